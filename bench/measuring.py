"""What the benchmarks share."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MIVA = ROOT / "build/bin/miva"
TURNS = 3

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


@dataclass
class Row:
    name: str
    ours: list[float]
    peer: list[float]
    target: float | None
    better: str  # "more" or "less"

    @property
    def ratio(self) -> float:
        """How many times better we are."""
        ratio = statistics.median(self.ours) / statistics.median(self.peer)
        return 1 / ratio if self.better == "less" else ratio

    @property
    def met(self) -> bool | None:
        return None if self.target is None else self.ratio >= self.target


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


class Worker:
    """miva_bench, which waits while it is a peer's turn."""

    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("")

    def ask(self, command: str) -> Any:
        print(command, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline() if self.process.stdout else ""
        return json.loads(answer) if answer else sys.exit("miva_bench failed")


def take_turns(*contenders: Callable[[], Any]) -> list[list[Any]]:
    """Each one's results, after a turn to warm up."""
    results = [[contender() for contender in contenders] for _ in range(TURNS + 1)]
    return [list(column) for column in zip(*results[1:], strict=True)]
