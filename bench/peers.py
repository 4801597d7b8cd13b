"""Finds the compilers that Sheath is measured against."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from checkout import ROOT

CACHE = Path(os.environ.get("SHEATH_CACHE", Path.home() / ".cache" / "sheath"))


@dataclass(frozen=True)
class Compiler:
    command: list[str]
    run_environment: dict[str, str]


def nvcc(architecture: str) -> Compiler | None:
    return Compiler(["nvcc", "-O3", f"-arch={architecture}"], {}) if shutil.which("nvcc") else None


def dpcpp() -> Compiler | None:
    """DPC++ at Sheath's floating-point strictness. It is installed on first use, where there is a conda client."""
    client = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if client is None:
        return None
    prefix = CACHE / "dpcpp"
    if not (prefix / "bin" / "icpx").exists():
        recipe = ROOT / "bench" / "dpcpp.yml"
        subprocess.run([client, "env", "create", "--yes", "--quiet", "--prefix", prefix, "--file", recipe], check=True)
    return Compiler(
        [client, "run", "--prefix", str(prefix), "icpx", "-fsycl", "-O2", "-std=c++20", "-fp-model=precise"],
        {"LD_LIBRARY_PATH": str(prefix / "lib"), "OCL_ICD_VENDORS": str(prefix / "etc" / "OpenCL" / "vendors")},
    )
