#!/usr/bin/env python3
"""Times kernels with and without guards, and under compute-sanitizer. docs/guards.md has the results."""

import argparse
import math
import os
import shutil
import statistics
import subprocess
from pathlib import Path

from checkout import BIN, ROOT

SOURCE = ROOT / "bench" / "guards" / "kernels.cpp"
Times = dict[str, tuple[float, float]]


def run(command: list[str | Path], environment: dict[str, str]) -> Times:
    """The milliseconds of each kernel, and the sum of its results."""
    lines = subprocess.check_output(command, env=os.environ | environment, text=True).splitlines()
    return {name: (float(time), float(total)) for name, time, total in (x.split() for x in lines if x[0] != "=")}


def measure(folder: Path, device: str, rounds: int) -> dict[str, Times]:
    """The programs take turns, and each kernel keeps its least time."""
    on_device = {"SHEATH_DEVICE": device, "SHEATH_SHARED_MEMORY": "pinned"}
    ways = {
        "No guards": (folder / "unguarded", on_device),
        "Guards": (folder / "guarded", on_device),
        "All checked": (folder / "guarded", on_device | {"SHEATH_GUARDS": "checked"}),
    }
    runs = [{title: run([program, "9"], env) for title, (program, env) in ways.items()} for _ in range(rounds)]
    best = {title: {name: min(each[title][name] for each in runs) for name in runs[0][title]} for title in ways}
    if device == "cuda" and (sanitizer := shutil.which("compute-sanitizer")):
        best["compute-sanitizer"] = run([sanitizer, folder / "unguarded", "1"], on_device)
    return best


def print_table(device: str, measured: dict[str, Times]) -> None:
    base = measured.pop("No guards")
    print(f"| Kernel, {device} | No guards, ms | {' | '.join(measured)} |\n| --- |{' ---: |' * (1 + len(measured))}")
    for name, (time, total) in base.items():
        if not all(math.isclose(total, each[name][1], rel_tol=1e-3) for each in measured.values()):
            raise SystemExit(f"{name}: the results differ")
        print(f"| {name} | {time:.3f} | {' | '.join(f'{each[name][0] / time:.2f}' for each in measured.values())} |")
    means = [statistics.geometric_mean(each[name][0] / base[name][0] for name in base) for each in measured.values()]
    print(f"| Geometric mean | | {' | '.join(f'{mean:.3f}' for mean in means)} |\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "bench" / "guards")
    parser.add_argument("--devices", default="cuda,cpu")
    parser.add_argument("--architecture", default="sm_90")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["build", "run"], help="to build on one machine and run on another")
    options = parser.parse_args()
    folder: Path = options.folder.resolve()
    devices: list[str] = options.devices.split(",")
    if options.only != "run":
        folder.mkdir(parents=True, exist_ok=True)
        targets = ",".join(options.architecture if device == "cuda" else device for device in devices)
        for name, flag in [("guarded", "-fguards"), ("unguarded", "-fno-guards")]:
            compiler = BIN / "sheath++"
            subprocess.run([compiler, "-O2", f"--targets={targets}", flag, SOURCE, "-o", folder / name], check=True)
    if options.only != "build":
        for device in devices:
            print_table(device, measure(folder, device, options.rounds))


if __name__ == "__main__":
    main()
