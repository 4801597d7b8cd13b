#!/usr/bin/env python3
"""run.py FUZZER FOLDER [READER...] [-OPTION...]: fuzzes the readers, or all of them, with libFuzzer's options.

Each has FOLDER/READER, with its corpus, its log, and any input that fails. A later run goes on from that corpus.
"""

import random
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "tests/fuzz/Inputs"
COMMENT = re.compile(rb"/\*@.*?@\*/|//@[^\n]*", re.DOTALL)
READERS = ["contract", "assume", "model.m", "model.slx", "chart.xml"]
READERS += ["sheath.yaml", "deviations.yaml", "baseline.json", "result.json"]


def contract_seeds(base: bytes) -> list[bytes]:
    """The base's own contracts at their places, alone and together, and the examples' at any of those places."""
    own = {found.start(): found[0] for found in COMMENT.finditer(base)}
    others = [
        text for path in sorted(ROOT.glob("examples/contracts/*.cu")) for text in COMMENT.findall(path.read_bytes())
    ]
    places = random.Random(1).choices(list(own), k=len(others))
    records = [b"%d%s" % each for each in [*own.items(), *zip(places, others)]]
    return [b"\f".join(records[: len(own)]), *records]


def seeds_in(folder: Path, sheath: Path) -> dict[str, list[bytes]]:
    """Also leaves the files there that the readers need beside their input."""
    base = next(ROOT.glob("tests/contract-programs/a-damaged-contract-*.cu")).read_bytes()
    (folder / "base.cu").write_bytes(base)
    (folder / "a.cl").write_text("kernel void k(global int *a) { a[0] = get_global_id(0); }\n")
    verify = [sheath, "verify", "a.cl", "--config", "none", "--results", ".", "--write-baseline", "known.json"]
    subprocess.run(verify, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    pack = [
        sys.executable,
        ROOT / "tests/model/pack.py",
        "old",
        "base.slx",
        f"Varying={ROOT}/examples/lanes/threshold.m",
    ]
    subprocess.run(pack, cwd=folder, check=True)
    scripts = [path.read_bytes() for path in sorted(ROOT.glob("tests/model/Inputs/*.m"))]
    return {
        "contract": contract_seeds(base),
        "assume": (INPUTS / "assumptions.txt").read_bytes().splitlines(),
        "model.m": [part for script in scripts for part in re.split(rb"(?m)^(?=function )", script)],
        "model.slx": [(folder / "base.slx").read_bytes()],
        "chart.xml": [zipfile.Path(folder / "base.slx", "simulink/stateflow.xml").read_bytes()],
        "sheath.yaml": [(INPUTS / "sheath.yaml").read_bytes()],
        "deviations.yaml": [(INPUTS / "deviations.yaml").read_bytes()],
        "baseline.json": [(folder / "known.json").read_bytes()],
        "result.json": [(folder / "a.cl.json").read_bytes()],
    }


def survives(fuzzer: Path, reader: str, seeds: list[bytes], scratch: Path, options: list[str]) -> bool:
    own = scratch.parent / reader
    (own / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (own / "corpus" / f"seed-{number}").write_bytes(seed)
    limits = [
        "-max_len=4096",
        "-len_control=10",
        "-timeout=20",
        "-detect_leaks=0",
        "-reload=0",
        f"-artifact_prefix={own}/",
    ]
    with (own / "log").open("w") as log:
        run = subprocess.run(
            [fuzzer, f"--as={reader}", *limits, *options, own / "corpus"], cwd=scratch, stderr=log, check=False
        )
    lines = (own / "log").read_text(errors="replace").splitlines()
    shown = lines[-60:] if run.returncode != 0 else [line for line in lines if "\tDONE" in line]
    print(f"{reader}:", "\n".join(shown), flush=True)
    return run.returncode == 0


def main(fuzzer: Path, folder: Path, words: list[str]) -> int:
    chosen = [word for word in words if not word.startswith("-")]
    if not set(chosen) <= set(READERS):
        sys.exit("The readers are " + ", ".join(READERS) + ".")
    scratch = folder / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    seeds = seeds_in(scratch, fuzzer.parents[2] / "bin/sheath")
    options = [word for word in words if word not in chosen]
    outcomes = [survives(fuzzer, reader, seeds[reader], scratch, options) for reader in chosen or READERS]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:]))
