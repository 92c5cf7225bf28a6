"""Times miva beside the PyTorch peers on one device, with configs/timing.json on simulated games."""

import json
import os
import statistics
from pathlib import Path

import peers
import torch
from gpu_encoders import word_tokenizer
from measuring import Worker, print_table, spread, take_turns

import miva


def start_worker(folder: Path, encoder: Path, games: Path, device: str, repeatable: bool) -> Worker:
    package, libraries = Path(miva.__file__).parent, Path(torch.__file__).parent / "lib"
    config = {
        "extends": str(package / "share/configs/timing.json"),
        "data": {"source": "simulated"},
        "encoder": {"name": str(encoder)},
        "train": {"repeatable": repeatable},
    }
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    (package / "miva_bench").chmod(0o755)  # not every way of copying the kit keeps the mode
    # libtorch.so brings in the CUDA half, as `import torch` does.
    loading = ["env", f"LD_LIBRARY_PATH={libraries}:{os.environ.get('LD_LIBRARY_PATH', '')}", "LD_PRELOAD=libtorch.so"]
    return Worker(*loading, package / "miva_bench", folder / "config.json", games, folder, device)


def print_timings(folder: Path, encoder: Path, device: str) -> None:
    games = miva.simulate(folder / "timed-games", games=20)
    worker = start_worker(folder / "timed", encoder, games, device, repeatable=True)
    setup = json.loads((folder / "timed/setup.json").read_text())
    precision, talk, batch = setup["precision"], setup["games"], setup["config"]["train"]["batch_lines"]
    steps = 1 if device == "cpu" else 12
    usual = peers.UsualRecipe(str(encoder), word_tokenizer(talk), talk, precision, batch, steps, device)
    own = peers.OwnNetwork(str(encoder), folder / "timed", precision, device)

    def p99(seconds: list[float]) -> float:
        return 1000 * statistics.quantiles(seconds, n=100, method="inclusive")[-1]

    live_games = range(1 if device == "cpu" else len(talk))
    contenders = {
        "Training, lines a second: miva": lambda: own.lines / worker.ask("train"),
        "Training, lines a second: our network in PyTorch": lambda: own.lines / own.train(),
        "Training, lines a second: the usual recipe": lambda: usual.lines / usual.train(),
        "A live line, p99 ms: miva": lambda: p99([s for game in live_games for s in worker.ask(f"live {game} 9")]),
        "A live line, p99 ms: the usual recipe": lambda: p99([s for g in live_games for s in usual.live(talk[g], 20)]),
    }
    if device != "cpu":
        free = start_worker(folder / "timed-free", encoder, games, device, repeatable=False)
        contenders["Training, lines a second: miva, train.repeatable=false"] = lambda: own.lines / free.ask("train")
    turns = take_turns(*contenders.values())
    print(f"\nOn {device}, training in {precision}; the peers are not compiled. Medians, with the range.\n")
    print_table(["Work", "Figure"], sorted([name, spread(own)] for name, own in zip(contenders, turns, strict=True)))
