#!/usr/bin/env python3
"""Times `sheath migrate` on generated CUDA of growing size, in one file and in many. docs/migrate.md has the figures."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from checkout import BIN
from timing import processor_seconds

SHEATH = BIN / "sheath"

HEADER = """#pragma once
#include <cstdio>
#define CHECKED(call) if (const cudaError_t status = (call)) std::puts(cudaGetErrorString(status))
__device__ inline int position() { return blockIdx.x * blockDim.x + threadIdx.x; }
"""

STAGE = """// Stage NUMBER
__global__ void stageNUMBER(const float *in, float *out, int n) {
  __shared__ float tile[256];
  int i = position();
  tile[threadIdx.x] = i < n ? in[i] : 0.0f;
  __syncthreads();
  if (i < n)
    out[i] = sqrtf(tile[255 - threadIdx.x]) + NUMBER;
}

void runNUMBER(float *host, int n) {
  float *in, *out;
  CHECKED(cudaMalloc(&in, n * sizeof(float)));
  CHECKED(cudaMalloc(&out, n * sizeof(float)));
  cudaMemcpy(in, host, n * sizeof(float), cudaMemcpyHostToDevice);
  stageNUMBER<<<(n + 255) / 256, 256>>>(in, out, n);
  cudaMemcpy(host, out, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(in), cudaFree(out);
}

"""


def generate(folder: Path, lines: int, lines_in_file: int) -> list[Path]:
    """A kernel, a launch, two allocations and two copies in every twenty lines."""
    (folder / "common.h").write_text(HEADER)
    stages = [STAGE.replace("NUMBER", str(number)) for number in range(lines // 20)]
    each = lines_in_file // 20
    sources = [folder / f"part{first}.cu" for first in range(0, len(stages), each)]
    for index, path in enumerate(sources):
        path.write_text('#include "common.h"\n' + "".join(stages[index * each : (index + 1) * each]))
    return sources


def migrate(lines: int, lines_in_file: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        sources = generate(Path(name), lines, lines_in_file)
        start = processor_seconds()
        subprocess.run([SHEATH, "migrate", *sources, "-o", Path(name) / "out"], stdout=subprocess.DEVNULL, check=True)
        return processor_seconds() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--lines-in-file", type=int, default=500, help="for the column of many files")
    options = parser.parse_args()
    migrate(20, 20)  # precompiles the headers
    print("| Lines | In one file | In many |\n| --- | --- | --- |")
    for lines in options.lines:
        print(f"| {lines:,} | {migrate(lines, lines):.1f} s | {migrate(lines, options.lines_in_file):.1f} s |")


if __name__ == "__main__":
    main()
