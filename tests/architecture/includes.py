"""includes.py ROOT: prints each #include that runs against docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

root = Path(sys.argv[1])


def libraries() -> dict[str, set[str]]:
    """Each folder of src with all that it may use. A library comes after those that it depends on."""
    found = {"runtime": {"runtime"}}
    for name, words in re.findall(r"sheath_library\((\w+)([^)]*)\)", (root / "src/CMakeLists.txt").read_text()):
        found[name] = {name}.union(*(found[each] for each in re.findall(r"sheath_(\w+)", words)))
    return found


def includes(folder: str) -> Iterator[tuple[str, str]]:
    for path in sorted((root / folder).rglob("*.[ch]pp")):
        for header in re.findall(r'^#include ([<"][^>"]+)', path.read_text(), re.MULTILINE):
            yield path.relative_to(root).as_posix(), header


def may_include(file: str, header: str, usable: set[str]) -> bool:
    if header.startswith('"') and "/" in header:
        return header[1:].partition("/")[0] in usable
    if header.startswith(("<sheath/", "<sycl/")):
        return header.startswith("<sheath/abi/") or "runtime" in usable
    return not header.startswith("<z3") or file.startswith("src/verify/solver/")


may_use = libraries()
for file, header in includes("src"):
    if not may_include(file, header, may_use[file.split("/")[1]]):
        print(f"{file} includes {header[1:]}")
for file, header in [*includes("runtime"), *includes("include")]:
    if header[1:].partition("/")[0] in {"llvm", "clang", *may_use}:
        print(f"{file} includes {header[1:]}")
