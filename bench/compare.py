"""Measures miva beside PyTorch and ONNX Runtime, taking turns, and writes build/bench.json. usage: compare.py DATA"""

import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import peers
import torch
from measuring import ROOT, Row, Worker, print_table, say, spread, take_turns
from scoring import scoring
from transformers import AutoTokenizer

LIVE_LINES = 20  # of each game, as in worker.cpp
LIVE_GAMES = 15


def training(worker: Worker, usual: peers.UsualRecipe, own: peers.OwnNetwork, precision: str) -> list[Row]:
    say("the usual recipe: " + peers.compile_if_it_helps(usual))
    say("our network in PyTorch: " + peers.compile_if_it_helps(own))
    ours, usuals, owns, rates = take_turns(
        lambda: worker.ask("train"), usual.train, own.train, lambda: peers.product_rate(precision)
    )
    speeds = [own.lines / seconds for seconds in ours]
    # Two operations for each weight and real token of the encoder's products going forward, and four coming back.
    useful = 6 * own.tokens * sum(p.numel() for p in own.encoder.parameters() if p.requires_grad and p.dim() == 2) / 1e9
    return [
        Row("Training, lines a second, against the usual recipe", speeds, [usual.lines / s for s in usuals], 5, "more"),
        Row(
            "Training, lines a second, against our network in PyTorch",
            speeds,
            [own.lines / s for s in owns],
            2,
            "more",
        ),
        Row("Training, useful GFLOP/s, against matrix products alone", [useful / s for s in ours], rates, 0.35, "more"),
    ]


def live_lines(worker: Worker, usual: peers.UsualRecipe, games: list[list[str]]) -> list[Row]:
    def p99(seconds_in: Callable[[int], list[float]]) -> float:
        seconds = [value for game in range(LIVE_GAMES) for value in seconds_in(game * (len(games) // LIVE_GAMES))]
        return 1000 * statistics.quantiles(seconds, n=100)[-1]

    usual_int8 = usual.in_int8()
    early, late, int8, peer, peer_int8 = take_turns(
        lambda: p99(lambda game: worker.ask(f"live {game} 9")),
        lambda: p99(lambda game: worker.ask(f"live {game} 999")),
        lambda: p99(lambda game: worker.ask(f"live {game} 999 int8")),
        lambda: p99(lambda game: usual.live(games[game], LIVE_LINES)),
        lambda: p99(lambda game: usual_int8.live(games[game], LIVE_LINES)),
    )
    return [
        Row("A live line from line 10, p99 ms: miva against the usual recipe", early, peer, 8, "less"),
        Row("A live line from line 1,000, p99 ms: miva against the usual recipe", late, peer, 8, "less"),
        Row("The same: miva, int8 against the usual recipe", int8, peer, 8, "less"),
        Row("The same: miva, int8 against the usual recipe, int8", int8, peer_int8, None, "less"),
    ]


def main() -> None:
    data = Path(sys.argv[1])
    peers.keep_freed_memory()
    os.environ.setdefault("CXX", str(Path(sys.executable).with_name("x86_64-conda-linux-gnu-g++")))  # for torch.compile
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        worker = Worker(ROOT / "build/bin/miva_bench", ROOT / "configs/timing.json", data, folder, "cpu")
        setup = json.loads((folder / "setup.json").read_text())
        encoder, precision = setup["config"]["encoder"]["name"], setup["precision"]
        torch.set_num_threads(setup["threads"])
        tokenizer, lines = AutoTokenizer.from_pretrained(encoder), setup["config"]["train"]["batch_lines"]
        usual = peers.UsualRecipe(encoder, tokenizer, setup["games"], precision, lines, steps=4)
        say("live lines")
        live = live_lines(worker, usual, setup["games"])
        rows = training(worker, usual, peers.OwnNetwork(encoder, folder, precision), precision)
        worker.process.communicate()
        say("scoring")
        rows += scoring(data, folder) + live

    print(f"{setup['threads']} threads; training in {precision}. Medians, with the range.\n")
    cells = [
        [
            r.name,
            spread(r.ours),
            spread(r.peer),
            f"{r.ratio:.2f}",
            str(r.target or ""),
            {True: "yes", False: "no", None: ""}[r.met],
        ]
        for r in rows
    ]
    print_table(["Work", "miva", "Peer", "Times better", "Target", "Met"], cells)
    records = [
        {"name": r.name, "ratio": r.ratio, "target": r.target, "met": r.met, "ours": r.ours, "peer": r.peer}
        for r in rows
    ]
    (ROOT / "build/bench.json").write_text(
        json.dumps({"format": "miva-bench", "version": 1, "rows": records}, indent=2)
    )


if __name__ == "__main__":
    main()
