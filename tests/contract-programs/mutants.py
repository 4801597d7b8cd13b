"""Changes one thing at a time in kernels and contracts. Each mutant that execution shows to be wrong must be rejected.

mutants.py FOLDER FILE... [--seed N] [--count N]
"""

import argparse
import random
import re
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from execution import COMMENT, program_for

TOKEN = re.compile(r"/\*@|@\*/|//@|//[^\n]*|#[^\n]*|<<<|>>>|==>|\\?[\w]+(?:\.[xy])?|[-+*/<>=!]=|&&|\|\||\+\+|\S")
RIVALS = [
    ["<", "<="],
    [">", ">="],
    ["==", "!=", ">="],
    ["+", "-"],
    ["+=", "-=", "="],
    ["&&", "||"],
    ["min", "max"],
    ["threadIdx.x", "blockIdx.x", "threadIdx.y"],
    ["blockIdx.y", "blockIdx.x"],
    ["blockDim.x", "gridDim.x"],
    ["gridDim.y", "gridDim.x"],
]
DECLARED = re.compile(r"(?:int|float|cudaStream_t|,) (\*?)(\w+)(?=[,;)]| =)")
FAULT, OVERRUN = 7, -signal.SIGILL


def changes(source: str) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the replacement of each."""
    names = {name: star for star, name in DECLARED.findall(COMMENT.sub("", source))}
    before = ""
    for token in TOKEN.finditer(source):
        text, is_declared = token[0], before in ("int", "float")
        others = [other for group in RIVALS if text in group for other in group]
        if text.isdigit():
            others = [str(int(text) + 1), str(int(text) - 1)]
        elif (text in names or text == "\\gtid") and not is_declared:
            near = source[max(0, token.start() - 150) : token.end() + 150]
            others = [name for name in names if names[name] == names.get(text, "") and re.search(rf"\b{name}\b", near)]
            others = others[:2] + ([] if names.get(text) else [f"({text} + 1)", f"({text} - 1)"])
        yield from ((token.start(), token.end(), other) for other in dict.fromkeys(others) if other != text)
        before = before if text == "*" else text
    for dropped in re.finditer(r"__syncthreads\(\);|cuda(?!Malloc|\w*Create)\w+\(.*;| && [^&;()]*(?=;| &&)", source):
        yield dropped.start(), dropped.end(), ""
    for test in re.finditer(r"(?<=if \()[^\n]*(?=\)\n)", source):
        yield test.start(), test.end(), "true"


def execute(source: str, folder: Path) -> str:
    """Whether it is `wrong`, `not shown wrong`, or `ill-formed`."""
    (folder / "run.cpp").write_text(program_for(source))
    flags = ["-std=c++17", "-w", "-fwrapv", "-fsanitize=array-bounds", "-fsanitize-trap=array-bounds"]
    command = ["clang++", *flags, f"-I{Path(__file__).parent / 'Inputs'}", "run.cpp", "-o", "run"]
    if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode != 0:
        return "ill-formed"
    # It is not proved that loops end, so a run that uses up its time shows nothing.
    status = subprocess.run(["sh", "-c", "ulimit -t 1; ulimit -c 0; exec ./run"], cwd=folder, check=False).returncode
    return "wrong" if status in (FAULT, OVERRUN) else "not shown wrong"


def examine(path: Path, folder: Path, seed: int, count: int) -> Counter[str]:
    source = path.read_text()
    if execute(source, folder) != "not shown wrong":
        sys.exit(f"{path} itself does not run correctly")
    every = list(changes(source))
    random.Random(seed).shuffle(every)
    tally: Counter[str] = Counter()
    for start, end, text in every:
        if tally["wrong"] == count:
            break
        mutant = source[:start] + text + source[end:]
        outcome = execute(mutant, folder)
        tally[outcome] += 1
        if outcome != "wrong":
            continue
        saved = folder / f"{path.stem}_{tally['wrong']}.cu"
        saved.write_text(mutant)
        status = subprocess.run(["sheath", "verify", saved], capture_output=True, check=False).returncode
        verdict = {0: "PROVED", 1: "violated", 2: "refused", 3: "unknown"}.get(status, "CRASHED")
        tally[verdict] += 1
        line = source.count("\n", 0, start) + 1
        print(f"{saved.name}: line {line}, '{source[start:end]}' becomes '{text}': {verdict}", flush=True)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1, help="wrong mutants of each file")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    total = sum((examine(each, given.folder, given.seed, given.count) for each in given.files), Counter[str]())
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(total.items())))
    sys.exit(1 if total["PROVED"] or total["CRASHED"] else 0)


if __name__ == "__main__":
    main()
