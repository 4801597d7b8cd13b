"""Rewrites generated host programs, and compares their output with the reference's.

They run on a CPU queue that defers work as long as it may, so that a missing wait shows.
"""

import argparse
import collections
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import generate

REWRITES = {
    "migrate": [["migrate"]],
    "restrict": [["migrate"], ["restrict"]],
    "every-kernel": [["migrate"], ["restrict", "--sync", "every-kernel"]],
    **{f"memory-{model}": [["memory", "--to", model], ["migrate"]] for model in ["auto", "zero-copy", "unified"]},
    **{f"harden-{model}": [["harden", "--memory", model]] for model in ["auto", "traditional", "zero-copy", "unified"]},
}


def run(command, statuses=(0,), **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=900, **options)
    if done.returncode not in statuses:
        raise RuntimeError(
            f"{' '.join(map(str, command))}: status {done.returncode}\n{done.stdout[-1500:]}{done.stderr[:1500]}"
        )
    return done.stdout


def output_after(rewrite, folder, with_main, changes):
    """Without main.cpp in its input, a rewrite must allow for any caller."""
    sources = [folder / "models.cu"] + [folder / "main.cpp"] * with_main
    for number, stage in enumerate(REWRITES[rewrite]):
        output = folder / f"{rewrite}.{number}"
        report = run(["sheath", *stage, *sources, "-o", output, "--format", "json"], statuses=(0, 1, 3))
        changes.update(finding["rule"] for finding in json.loads(report)["findings"])
        sources = sorted([*output.glob("*.cu"), *output.glob("*.cpp")])
    sources += [folder / "main.cpp"] * (not with_main)
    run(["sheath++", "-O0", "-w", "--targets=cpu", *sources, "-o", output / "program"])
    return run([output / "program"], env={**os.environ, "SHEATH_DEVICE": "cpu", "SHEATH_CPU_QUEUE": "deferred"})


def failures(seeds, rewrites, folder, with_main, changes):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in zip(["models.cu", "main.cpp", "reference.cpp"], generate.program(seeds), strict=True):
        (folder / name).write_text(text)
    run(["clang++", "-w", folder / "reference.cpp", folder / "main.cpp", "-o", folder / "reference"])
    expected = run([folder / "reference"]).splitlines()
    for rewrite in rewrites:
        try:
            actual = output_after(rewrite, folder, with_main, changes).splitlines()
            wrong = sorted({line.split()[0] for line in set(expected) ^ set(actual)})
            if actual != expected:
                yield f"{folder}: {rewrite} changes the output of {' '.join(wrong)}"
        except RuntimeError as error:
            yield f"{folder}: {error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first model's seed")
    parser.add_argument("--programs", type=int, default=1)
    parser.add_argument("--models", type=int, default=6, help="in each program")
    parser.add_argument("--rewrites", default=",".join(REWRITES))
    parser.add_argument("--without-main", action="store_true", help="keep the callers out of the rewrites' input")
    options = parser.parse_args()
    rewrites = options.rewrites.split(",")

    changes, failed = collections.Counter(), 0
    for number in range(options.programs):
        first = options.first + number * options.models
        folder = options.folder / str(first)
        for failure in failures(
            range(first, first + options.models), rewrites, folder, not options.without_main, changes
        ):
            print(failure, flush=True)
            failed += 1
    print(*(f"{rule}: {count}" for rule, count in sorted(changes.items())), sep="\n")
    print(f"{options.programs * options.models} models, {len(rewrites)} rewrites, {failed} failures")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
