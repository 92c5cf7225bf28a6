"""What each of our CPU kernels gains in a training step, and a step's launches on a GPU. usage: kernels.py DATA"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import ROOT, Worker, print_table


def start(folder: Path, recipe: str, changes: dict[str, dict[str, object]]) -> Worker:
    (folder / "config.json").write_text(json.dumps({"extends": str(ROOT / f"configs/{recipe}.json"), **changes}))
    return Worker(ROOT / "build/bin/miva_bench", folder / "config.json", sys.argv[1], folder, "cpu")


def gains(folder: Path, recipe: str) -> dict[str, str]:
    """How much longer a step takes with each kernel alone replaced by plain LibTorch, as a median of 24 steps."""
    worker = start(folder, recipe, {})
    first, second = worker.ask("kernels"), worker.ask("kernels")
    worker.process.communicate()
    return {f"Without {name}": f"{statistics.median(first[name] + second[name]) - 1:+.0%}" for name in first}


def launches(folder: Path, recipe: str) -> str:
    """Without dropout, which a CPU does in other steps. On a GPU it adds two launches for each place that has it."""
    worker = start(folder, recipe, {"train": {"dropout": 0, "encoder_dropout": 0, "precision": "bfloat16"}})
    counts: dict[str, int] = worker.ask("launches")
    worker.process.communicate()
    return f"{sum(counts.values()):,}"


def main() -> None:
    rows = []
    for recipe in ("timing", "benchmark"):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            rows.append({"Config": recipe, **gains(folder, recipe), "Launches": launches(folder, recipe)})
    print_table(list(rows[0]), [list(row.values()) for row in rows])


if __name__ == "__main__":
    main()
