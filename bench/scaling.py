"""Shows how time and memory grow at 1, 10 and 100 times the benchmark's size, in simulated games. usage: scaling.py"""

import csv
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from measuring import MIVA, ROOT, Run, print_table, run, say

GAMES = 250  # about as many lines as the benchmark's train and dev games
SETTINGS = [
    "video.view=npy",
    "train.epochs=1",
    "train.judging_epochs=0",
    "train.unpunctuated=0",
    "claims.source=rules",
    "train.batch_lines=256",
    "model.width=16",
    "encoder.width=16",
    "encoder.layers=1",
]


def lay_out_pictures(corpus: Path, folder: Path) -> list[dict[str, str]]:
    """Made-up features as .npy files, which need no video, with the split file that numbers their rows."""
    (folder / "split").mkdir(parents=True)
    values = np.random.default_rng(1).normal(size=(400, 256)).astype(np.float32)
    games = []
    all_rows = []
    for path in sorted(corpus.glob("labels/*.csv")):
        with path.open(newline="") as file:
            rows = list(csv.DictReader(file))
        lines = [
            {"Rec_Id": i + 1, "speaker": r["Speaker"], "timestamp": r["Timestamp"], "utterance": r["Line"]}
            for i, r in enumerate(rows)
        ]
        recording, number = path.stem.rsplit("_", 1)
        games.append({"video_name": recording, "Game_ID": number, "Dialogue": lines})
        shared = folder / f"{len(rows)}-rows.npy"
        if not shared.exists():
            np.save(shared, values[: len(rows)])
        (folder / f"{path.stem}.npy").symlink_to(shared.name)
        all_rows += rows
    (folder / "split/all.json").write_text(json.dumps(games))
    return all_rows


def cell(done: Run) -> str:
    return f"{done.seconds:.1f} s, {done.mebibytes:,.0f} MiB"


def measure(times: int, folder: Path) -> list[str]:
    corpus, features = folder / "games", folder / "features"
    run(MIVA, "simulate", "--games", str(GAMES * times), "--out", corpus)
    rows = lay_out_pictures(corpus, folder / "npy")
    read = run(MIVA, "data", "stats", corpus)
    run(MIVA, "extract", corpus, "--videos", folder / "npy", "--out", features, "--set", SETTINGS[0])
    stored = sum(path.stat().st_size for path in features.iterdir()) / 2**20
    settings = [word for setting in SETTINGS for word in ("--set", setting)]
    start = time.time()
    trained = run(
        MIVA,
        "train",
        ROOT / "configs/demo.json",
        "--data",
        corpus,
        "--features",
        features,
        "--out",
        folder / "run",
        *settings,
    )

    # Up to the epoch's checkpoint. The head for players, which comes after, takes at most 1,000 games of any corpus.
    trained.seconds = max(path.stat().st_mtime for path in (folder / "run/checkpoints").iterdir()) - start

    # One game of a tenth as many lines, among five people. Among sixteen, the beliefs would take most of the time.
    names = sorted({row["Speaker"] for row in rows})
    talk = [[names[names.index(row["Speaker"]) % 5], row["Line"]] for row in rows[: len(rows) // 10]]
    with (folder / "long.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Speaker", "Line"], *talk])
    long_game = run(MIVA, "predict", folder / "run", folder / "long.csv", "--out", folder / "p.csv")
    return [str(times), f"{len(rows):,}", f"{stored:,.0f} MiB", cell(read), cell(trained), cell(long_game)]


def main() -> None:
    rows = []
    for times in (1, 10, 100):
        with tempfile.TemporaryDirectory() as name:
            rows.append(measure(times, Path(name)))
        say(" | ".join(rows[-1]))
    print_table(
        ["Times", "Lines", "Features on disk", "Reading", "Training an epoch", "One game of a tenth of the lines"], rows
    )


if __name__ == "__main__":
    main()
