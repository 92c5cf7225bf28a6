"""What the benchmarks share."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MIVA = ROOT / "build/bin/miva"

# A process counts the memory of the one that it was forked from in its own peak, so a small one must start it.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, file=open(sys.argv[1], "w"), flush=True)
sys.exit(status != 0)
"""


@dataclass
class Run:
    seconds: float
    mebibytes: float  # at its peak
    output: str


def run(*command: str | Path, environment: Mapping[str, str] | None = None) -> Run:
    with tempfile.NamedTemporaryFile("r") as usage:
        launch: list[str | Path] = [sys.executable, "-I", "-S", "-c", LAUNCHER, usage.name, *command]
        done = subprocess.run(launch, capture_output=True, text=True, env={**os.environ, **(environment or {})})
        if done.returncode != 0:
            sys.exit(f"{command[0]} failed:\n{done.stderr}")
        seconds, mebibytes = map(float, usage.read().split())
    return Run(seconds, mebibytes, done.stdout)


def spread(values: Sequence[float]) -> str:
    """The median and the range."""
    digits = 0 if statistics.median(values) >= 100 else 1 if statistics.median(values) >= 10 else 2
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|")


def say(text: str) -> None:
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)
