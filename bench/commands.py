#!/usr/bin/env python3
"""Times each command on the lane model, and on generated pipelines of growing size. docs/performance.md has the figures."""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from checkout import BIN, ROOT

BODIES = [
    "out[i] = in[i] * NUMBER.5f + 1.0f;",
    "out[i] = i > 0 && i < SIZE - 1 ? in[i - 1] + in[i + 1] * NUMBER.0f : 0.0f;",
    """__shared__ float tile[128];
  tile[threadIdx.x] = in[i];
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    if (threadIdx.x < half)
      tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  out[i] = in[i] - tile[0] / (128.0f + NUMBER);""",
    """float sum = 0.0f;
  for (int k = 0; k < 3 + NUMBER % 5; k++)
    sum += in[(i + k * 64) % SIZE];
  out[i] = fminf(sum, 9.0f);""",
]

KERNEL = """__global__ void stageNUMBER(const float *in, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  BODY
}
"""

FUNCTION = """function y = stageNUMBER(x)
y = zeros(64, 64);
for i = 1:64
    for j = 1:64
        y(i, j) = x(i, j) + NUMBER;
    end
end
end
"""

COMMANDS = [
    "sheath model input/*.m -o prepared",
    "sheath memory input/*.c* -o mapped --to auto",
    "sheath migrate input/*.c* -o sycl",
    "sheath restrict sycl/*.cpp -o restricted",
    "sheath spaces input/*.c*",
    "sheath verify input/*.c*",
    "sheath check restricted/*.cpp",
    "sheath harden input/*.c* -o hardened",
    "sheath++ -O2 hardened/*.cpp -o app",
]


def cuda_pipeline(stages: int) -> str:
    """Each stage has a kernel and a buffer of its own, and `main` runs them all in a loop."""
    each = range(stages)
    kernels = [KERNEL.replace("BODY", BODIES[n % len(BODIES)]).replace("NUMBER", str(n)) for n in each]
    buffers = [f"buffer{n}" for n in range(stages + 1)]
    lines = [
        "#include <cstdio>\nconstexpr int SIZE = 4096;\nstatic float frame[SIZE], result[SIZE];",
        *(f"static float *{name};" for name in buffers),
        *kernels,
        "static void step() {\n  cudaMemcpy(buffer0, frame, sizeof frame, cudaMemcpyHostToDevice);",
        *(f"  stage{n}<<<SIZE / 128, 128>>>({buffers[n]}, {buffers[n + 1]});" for n in each),
        f"  cudaMemcpy(result, {buffers[-1]}, sizeof result, cudaMemcpyDeviceToHost);\n}}\nint main() {{",
        *(f"  cudaMalloc(&{name}, sizeof frame);" for name in buffers),
        '  for (int n = 0; n < 10; n++) {\n    frame[n] = n;\n    step();\n    std::printf("%f\\n", result[n]);\n  }',
        *(f"  cudaFree({name});" for name in buffers),
        "}\n",
    ]
    return "\n".join(lines)


def matlab_pipeline(stages: int) -> str:
    calls = "".join(f"x = stage{n}(x);\n" for n in range(stages))
    functions = "".join(FUNCTION.replace("NUMBER", str(n)) for n in range(stages))
    return f"function x = pipeline(x)\n{calls}end\n{functions}"


def cost(command: str, folder: Path) -> str:
    program, *words = command.split()
    arguments = [each for word in words for each in (sorted(map(str, folder.glob(word))) if "*" in word else [word])]
    child = subprocess.Popen([BIN / program, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, waited, used = os.wait4(child.pid, 0)
    status = os.waitstatus_to_exitcode(waited)
    figure = f"{used.ru_utime + used.ru_stime:.2f} s, {used.ru_maxrss // 1024} MiB"
    return figure if status == 0 else f"{figure}, status {status}"


def measure(size: str, folder: Path, commands: list[str]) -> list[str]:
    sources = folder / "input"
    if size == "lanes":
        shutil.copytree(ROOT / "examples" / "lanes", sources)
    else:
        sources.mkdir(parents=True)
        (sources / "pipeline.cu").write_text(cuda_pipeline(int(size)))
        (sources / "pipeline.m").write_text(matlab_pipeline(int(size)))
    (folder / "sheath.yaml").write_text("version: 1\nno-cache: true\n")
    return [cost(command, folder) for command in commands]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["lanes", "20", "200"], help="`lanes`, or a number of kernels")
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as name:
        measure("1", Path(name) / "warm-up", COMMANDS[:-1])  # `sheath` precompiles the headers
        columns = [measure(size, Path(name) / size, COMMANDS) for size in sizes]
    titles = ["The lane model" if size == "lanes" else f"{size} kernels" for size in sizes]
    print("| Command | " + " | ".join(titles) + " |")
    print("| --- " * (1 + len(columns)) + "|")
    for command, *figures in zip(COMMANDS, *columns, strict=True):
        print(f"| `{' '.join(command.split()[:2])}` | " + " | ".join(figures) + " |")


if __name__ == "__main__":
    main()
