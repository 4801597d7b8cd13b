"""Prints each file's lines of annotation, as it is and with its permissions written out. It fails past a half."""

import subprocess
import sys
from pathlib import Path

from execution import COMMENT


def lines_in(source: str) -> int:
    return sum(comment[0].count("\n") + 1 for comment in COMMENT.finditer(source))


def main() -> None:
    is_within = True
    for path in map(Path, sys.argv[1:]):
        written = subprocess.check_output(["sheath", "verify", "--emit-contracts", path], text=True)
        own, whole = lines_in(path.read_text()), lines_in(written)
        print(f"| `{path.name}` | {own} | {whole} | {written.count('stay inferred')} |", flush=True)
        is_within &= 2 * own <= whole
    sys.exit(0 if is_within else 1)


if __name__ == "__main__":
    main()
