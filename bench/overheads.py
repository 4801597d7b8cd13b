#!/usr/bin/env python3
"""Times compiling, starting and submitting on the CPU, against DPC++. docs/sycl-results.md has the results."""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import peers
from checkout import BIN, ROOT
from timing import processor_seconds

BENCH = ROOT / "bench"
SHEATH = peers.Compiler([str(BIN / "sheath++")], {"SHEATH_DEVICE": "cpu"})


def seconds(command: Sequence[str | Path], environment: dict[str, str], rounds: int) -> tuple[float, float]:
    """The median wall time of a command, and its mean processor time."""
    walls = []
    spent = processor_seconds()
    for _ in range(rounds):
        start = time.perf_counter()
        subprocess.run(command, env=os.environ | environment, check=True)
        walls.append(time.perf_counter() - start)
    return statistics.median(walls), (processor_seconds() - spent) / rounds


def output_of(compiler: peers.Compiler, source: Path, program: Path) -> str:
    subprocess.run([*compiler.command, source, "-o", program], check=True)
    return subprocess.check_output([program], env=os.environ | compiler.run_environment, text=True)


def measure(compiler: peers.Compiler, program: Path, rounds: int) -> dict[str, float]:
    wall, processor = seconds([*compiler.command, BENCH / "overheads" / "first_result.cpp", "-o", program], {}, rounds)
    start, _ = seconds([program], compiler.run_environment, 3 * rounds)
    launches = output_of(compiler, BENCH / "launch" / "launch.cpp", program)
    return {
        "Compiling a small program, s": wall,
        "The same in processor time, s": processor,
        "From its start to its end, ms": 1000 * start,
        "A submit and a wait, µs": float(re.findall(r"a launch and a wait +median +(\S+)", launches)[0]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    peer = peers.dpcpp()
    if peer is None:
        raise SystemExit("DPC++ cannot be installed without micromamba, mamba or conda")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        ours, theirs = measure(SHEATH, program, rounds), measure(peer, program, rounds)
        print("| | Sheath | DPC++ | Speed |\n| --- | ---: | ---: | ---: |")
        for name, value in ours.items():
            print(f"| {name} | {value:.3g} | {theirs[name]:.3g} | {theirs[name] / value:.1f} |")
        print("\n" + output_of(SHEATH, BENCH / "overheads" / "endurance.cpp", program), end="")


if __name__ == "__main__":
    main()
