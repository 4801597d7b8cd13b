#!/usr/bin/env python3
"""Times common kinds of kernel on the CPU, built by sheath++ and by DPC++. docs/cpu-back-end.md has the results."""

import math
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import peers
from checkout import BIN, ROOT

SOURCE = ROOT / "bench" / "cpu_kernels" / "kernels.cpp"
SHEATH = peers.Compiler([str(BIN / "sheath++"), "--targets=cpu", "-O2", "-std=c++20"], {})


def build(compiler: peers.Compiler, program: Path) -> Path:
    subprocess.run([*compiler.command, SOURCE, "-o", program], check=True)
    return program


def run(compiler: peers.Compiler, program: Path) -> dict[str, tuple[float, float]]:
    """The milliseconds of each kernel, and the sum of its results."""
    output = subprocess.check_output([program], env=os.environ | compiler.run_environment, text=True)
    return {name: (float(wall), float(total)) for name, wall, _, total in map(str.split, output.splitlines())}


def main() -> None:
    peer = peers.dpcpp()
    if peer is None:
        raise SystemExit("DPC++ cannot be installed without micromamba, mamba or conda")
    with tempfile.TemporaryDirectory() as folder:
        programs = build(SHEATH, Path(folder, "sheath")), build(peer, Path(folder, "dpcpp"))
        ours, theirs = run(SHEATH, programs[0]), run(peer, programs[1])

    print("| Kernel | Sheath, ms | DPC++, ms | Speed |\n| --- | ---: | ---: | ---: |")
    speeds = []
    for name, (time, total) in ours.items():
        peer_time, peer_total = theirs[name]
        if not math.isclose(total, peer_total, rel_tol=1e-3):
            raise SystemExit(f"{name}: the results sum to {total}, but with DPC++ to {peer_total}")
        speeds.append(peer_time / time)
        print(f"| {name} | {time:.2f} | {peer_time:.2f} | {speeds[-1]:.1f} |")
    print(f"| Geometric mean | | | {statistics.geometric_mean(speeds):.1f} |")


if __name__ == "__main__":
    main()
