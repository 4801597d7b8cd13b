"""Runs built programs in turns, and prints their step times as a table."""

import os
import resource
import subprocess
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One program on one device. The first row of each device is the baseline of its ratios."""

    device: str
    memory: str
    stage: str
    program: str
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    result: str
    times: dict[str, float]


def processor_seconds() -> float:
    """Of all the programs that have been run so far."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def run_once(row: Row, folder: Path, arguments: list[str]) -> Run | str:
    """A program prints its result on one line, and `name=value` pairs for its step times on the next."""
    environment = {**os.environ, "SHEATH_SHARED_MEMORY": "pinned", **row.environment}
    done = subprocess.run(
        [f"./{row.program}", *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    lines = done.stdout.splitlines()
    if done.returncode != 0 or len(lines) < 2:
        return done.stderr.strip().partition("\n")[0] or f"status {done.returncode}"
    return Run(lines[-2], {name: float(value) for name, value in (pair.split("=") for pair in lines[-1].split())})


def measure(rows: list[Row], folder: Path, arguments: list[str], rounds: int) -> list[tuple[Row, Run]]:
    """Each row's round with the middle median. A row that cannot run here is named and left out."""
    runs: list[tuple[Row, list[Run]]] = [(row, []) for row in rows]
    for number in range(rounds):
        for row, so_far in runs:
            if len(so_far) == number:
                run = run_once(row, folder, arguments)
                if isinstance(run, Run):
                    so_far.append(run)
                else:
                    print(f"Not run: {row.stage}, {row.memory}, on {row.device}: {run}")
    return [
        (row, sorted(all_rounds, key=lambda run: run.times["median_ms"])[rounds // 2])
        for row, all_rounds in runs
        if len(all_rounds) == rounds
    ]


def print_table(measured: list[tuple[Row, Run]]) -> None:
    print(
        "| Device | Memory | Program | Median, ms | 99th, ms | Mean ± deviation, ms | Steps a second | Speed | At 99th |"
    )
    print("| --- " * 9 + "|")
    baselines: dict[str, dict[str, float]] = {}
    for row, run in measured:
        times = run.times
        base = baselines.setdefault(row.device, times)
        print(
            f"| {row.device} | {row.memory} | {row.stage} | {times['median_ms']:.3f} | {times['p99_ms']:.3f} "
            f"| {times['mean_ms']:.3f} ± {times['sd_ms']:.3f} | {1000 / times['mean_ms']:.0f} "
            f"| {base['median_ms'] / times['median_ms']:.2f} | {base['p99_ms'] / times['p99_ms']:.2f} |"
        )
    print()
    for result in dict.fromkeys(run.result for _, run in measured):
        programs = dict.fromkeys(f"{row.program} ({row.device})" for row, run in measured if run.result == result)
        print(f"{result}\n    from {', '.join(programs)}")
