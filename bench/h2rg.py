#!/usr/bin/env python3
"""Times the H2RG pipeline and its two baselines, and compares their bits. docs/h2rg.md has the results.

SHEATH_DEVICE picks the device. With `cuda`, nvcc builds the CUDA baseline too.
"""

import argparse
import os
import subprocess
from pathlib import Path

from checkout import BIN, ROOT

SOURCES = ROOT / "examples" / "h2rg"

# Side, groups, and frames in a group. The last is a mode of Euclid's.
CASES = [(1024, 5, 1), (2048, 5, 1), (4096, 5, 1), (8192, 5, 1), (2048, 4, 16)]


def build(folder: Path, with_cuda: bool) -> None:
    """Both programs link the very objects of the application for the reference and the simulator."""
    objects = [ROOT / f"build/examples/CMakeFiles/h2rg.dir/h2rg/{name}.cpp.o" for name in ["sequential", "simulator"]]
    folder.mkdir(parents=True, exist_ok=True)
    sheath = [BIN / "sheath++", ROOT / "bench/h2rg/measure.cpp"]
    subprocess.run([*sheath, "-O2", *objects, "-o", folder / "measure"], check=True)
    if with_cuda:
        cuda = [SOURCES / "cuda/baseline.cu", SOURCES / "cuda/main.cpp"]
        nvcc = ["nvcc", "-O3", "-std=c++20", "-arch=sm_90"]
        subprocess.run([*nvcc, *cuda, *objects, "-o", folder / "baseline"], check=True)


def run(program: Path, *numbers: int) -> dict[str, float]:
    """The program fails unless its bits are the reference's."""
    line = subprocess.check_output([program, *map(str, numbers)], text=True)
    return {name: float(value) for name, value in (pair.split("=") for pair in line.split())}


def row(folder: Path, case: tuple[int, int, int], with_cuda: bool) -> dict[str, str]:
    side, groups, frames = case
    ours = run(folder / "measure", *case)
    cells = {
        "Frames": f"{side}², {groups} groups of {frames}",
        "Sequential, ms": f"{ours['sequential_ms']:.1f}",
        "From the host, ms": f"{ours['from_host_ms']:.3f}",
        "Speed-up": f"{ours['sequential_ms'] / ours['from_host_ms']:.1f}",
    }
    if "copy_ms" in ours:
        cells["Pinned copies, GB/s"] = f"{2e-6 * side * side * groups * frames / ours['copy_ms']:.1f}"
        cells["Share of that"] = f"{ours['copy_ms'] / ours['from_host_ms']:.0%}"
        cells["Share of copies both ways"] = f"{ours['both_copies_ms'] / ours['from_host_ms']:.0%}"
        cells["On the device, ms"] = f"{ours['on_device_ms']:.3f}"
    if with_cuda:
        theirs = run(folder / "baseline", side, groups, frames, max(round(200 / ours["from_host_ms"]), 10))
        cells["CUDA from the host, ms"] = f"{theirs['from_host_ms']:.3f}"
        cells["CUDA on the device, ms"] = f"{theirs['on_device_ms']:.3f}"
        cells["Speed-up on the device"] = f"{theirs['on_device_ms'] / ours['on_device_ms']:.1f}"
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=ROOT / "build/bench/h2rg", help="where the programs are")
    parser.add_argument("--only", choices=["build", "run"], help="for a GPU that is in another machine")
    parser.add_argument("--case", type=int, nargs=3, metavar=("SIDE", "GROUPS", "FRAMES"), help="time only this")
    given = parser.parse_args()
    cases = [tuple(given.case)] if given.case else CASES
    with_cuda = os.environ.get("SHEATH_DEVICE") == "cuda"
    if given.only != "run":
        build(given.folder.resolve(), with_cuda)
    for number, case in enumerate(cases if given.only != "build" else []):
        cells = row(given.folder.resolve(), case, with_cuda)
        if number == 0:
            print("|", " | ".join(cells), "|\n| --- |" + " ---: |" * (len(cells) - 1))
        print("|", " | ".join(cells.values()), "|", flush=True)


if __name__ == "__main__":
    main()
