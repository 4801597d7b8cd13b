#!/usr/bin/env python3
"""Times `sheath verify` on a project of many files: at first, again, and after one edit of each kind."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from checkout import BIN
from timing import processor_seconds

STAGE = """#include "stages.h"
#include <cstdio>
#include <vector>

__global__ void smooth{index}(float *out, const float *in, int count) {{
  __shared__ float tile[block + 2];
  const int i = blockIdx.x * block + threadIdx.x;
  tile[threadIdx.x + 1] = i < count ? in[i] : 0;
  if (threadIdx.x < 2)
    tile[threadIdx.x * (block + 1)] = 0;
  __syncthreads();
  if (i < count)
    out[i] = tile[threadIdx.x] + {index}.5f * tile[threadIdx.x + 1] + tile[threadIdx.x + 2];
}}

void stage{index}(float *out, const float *in, int count) {{
  smooth{index}<<<(count + block - 1) / block, block>>>(out, in, count);
}}
"""


def write_project(folder: Path, count: int) -> None:
    stages = range(count - 1)
    for index in stages:
        (folder / f"stage{index}.cu").write_text(STAGE.format(index=index))
    declarations = "".join(f"void stage{index}(float *, const float *, int);\n" for index in stages)
    (folder / "stages.h").write_text("constexpr int block = 128;\n" + declarations)
    calls = "".join(f"  stage{index}(out, in, {1000 + index});\n" for index in stages)
    (folder / "main.cu").write_text(
        '#include "stages.h"\nint main() {\n  float *in, *out;\n'
        f"  cudaMalloc(&in, 1 << 20);\n  cudaMalloc(&out, 1 << 20);\n{calls}}}\n"
    )


def edit(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text().replace(old, new, 1))


def measure(label: str, folder: Path) -> None:
    files = sorted(path.name for path in folder.glob("*.cu"))
    start, spent = time.perf_counter(), processor_seconds()
    own_cache = os.environ | {"SHEATH_CACHE": str(folder / "cache")}
    printed = subprocess.check_output([BIN / "sheath", "verify", *files], cwd=folder, env=own_cache, text=True)
    seconds, cpu = time.perf_counter() - start, processor_seconds() - spent
    print(f"| {label} | {seconds:.1f} | {cpu:.1f} | {printed.splitlines()[-1]} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=200)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_project(folder, count)
        print("| Run | Seconds | CPU seconds | Result |\n| --- | ---: | ---: | --- |")
        measure("The first", folder)
        measure("Nothing has changed", folder)
        edit(folder / "stage1.cu", "  __syncthreads();", "  __syncthreads();\n  __syncthreads();")
        measure("A kernel has", folder)
        edit(folder / "main.cu", "1001", "77")
        measure("`main` has", folder)


if __name__ == "__main__":
    main()
