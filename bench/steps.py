#!/usr/bin/env python3
"""Times one step of a CUDA pipeline as written and after each stage of Sheath. docs/performance.md has the method."""

import argparse
import dataclasses
import json
import subprocess
from pathlib import Path

import peers
import timing
from checkout import BIN, ROOT
from timing import Row

LANES = ROOT / "examples" / "lanes"


class Builder:
    """Builds the programs of the table in one folder, which another machine can then run."""

    def __init__(self, folder: Path, architecture: str, flags: list[str]) -> None:
        self.folder = folder
        self.architecture = architecture
        self.flags = flags
        self.rows: list[Row] = []

    def rewrite(self, command: str, sources: list[Path], name: str, *options: str) -> list[Path]:
        output = self.folder / "sources" / name
        done = subprocess.run(
            [BIN / "sheath", command, *sources, "-o", output, *options, "--", *self.flags],
            stdout=subprocess.DEVNULL,
            check=False,
        )
        if done.returncode not in (0, 1, 3):  # a finding does not stop a measurement
            raise SystemExit(f"sheath {command} ended with status {done.returncode}")
        return sorted(path for path in output.rglob("*") if path.suffix in (".cu", ".cpp"))

    def compile(self, command: list[str], sources: list[Path], name: str) -> None:
        print(f"Building {name}", flush=True)
        subprocess.run([*command, *self.flags, *sources, "-o", self.folder / name], check=True)

    def with_peer(self, peer: peers.Compiler | None, sources: list[Path], row: Row) -> None:
        if peer is None:
            print(f"Not built: {row.stage}, for want of its compiler")
            return
        self.compile(peer.command, sources, row.program)
        self.rows.append(dataclasses.replace(row, environment=peer.run_environment))

    def with_sheath(self, sources: list[Path], memory: str, stage: str, devices: list[str], *options: str) -> None:
        name = "".join([f"{stage}-{memory}", *options])
        title = " ".join([stage, *options])
        self.compile([str(BIN / "sheath++"), "-O2", f"--targets=cpu,{self.architecture}", *options], sources, name)
        self.rows += [Row(device, memory, title, name, {"SHEATH_DEVICE": device}) for device in devices]


def build(builder: Builder, sources: list[Path], devices: list[str], every_stage: bool) -> None:
    if "cuda" in devices:
        for memory in ["traditional", "zero-copy", "auto"] if every_stage else ["traditional"]:
            cuda = sources
            if memory != "traditional":
                cuda = builder.rewrite("memory", sources, f"nvcc-{memory}", "--to", memory)
            builder.with_peer(peers.nvcc(builder.architecture), cuda, Row("cuda", memory, "nvcc", f"nvcc-{memory}"))
            if every_stage and memory != "auto":
                migrated = builder.rewrite("migrate", cuda, f"migrated-{memory}")
                builder.with_sheath(migrated, memory, "migrated", ["cuda"])
                restricted = builder.rewrite("harden", sources, f"hardened-{memory}", "--memory", memory)
                builder.with_sheath(restricted, memory, "hardened", ["cuda"])
    hardened = builder.rewrite("harden", sources, "hardened-auto")
    if "cpu" in devices:
        builder.with_peer(peers.dpcpp(), hardened, Row("cpu", "auto", "hardened, DPC++", "dpcpp"))
    builder.with_sheath(hardened, "auto", "hardened", devices)
    if every_stage:
        builder.with_sheath(hardened, "auto", "hardened", devices, "-fno-guards")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="the pipeline's files (default: the lane model)")
    parser.add_argument("--argument", action="append", default=[], help="for the program, before the count of steps")
    parser.add_argument("--flag", action="append", default=[], help="for every compiler")
    parser.add_argument("--frame", type=Path, help="a picture for the lane model (default: a drawn road)")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "bench" / "steps")
    parser.add_argument("--devices", default="cuda,cpu")
    parser.add_argument("--architecture", default="sm_90")
    parser.add_argument("--brief", action="store_true", help="only the original and the default of `harden`")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["build", "run"], help="to build on one machine and run on another")
    options = parser.parse_args()
    folder: Path = options.folder.resolve()
    devices: list[str] = options.devices.split(",")
    plan = folder / "plan.json"

    if options.only != "run":
        folder.mkdir(parents=True, exist_ok=True)
        if not options.sources:
            job = ["convert", options.frame] if options.frame else ["draw", "600", "-0.2"]
            subprocess.run([BIN / "road-frame", *job, folder / "frame.ppm"], check=True)
        builder = Builder(folder, options.architecture, options.flag)
        build(builder, options.sources or [LANES / "lanes.cu", LANES / "main.cpp"], devices, not options.brief)
        arguments = options.argument if options.sources else ["frame.ppm"]
        plan.write_text(json.dumps({"arguments": arguments, "rows": [dataclasses.asdict(r) for r in builder.rows]}))

    if options.only != "build":
        planned = json.loads(plan.read_text())
        measured = []
        for device in devices:
            rows = [Row(**row) for row in planned["rows"] if row["device"] == device]
            steps = "1000" if device == "cuda" else "100"
            measured += timing.measure(rows, folder, [*planned["arguments"], steps], options.rounds)
        timing.print_table(measured)


if __name__ == "__main__":
    main()
