"""Scoring from process start, by miva and by its exports. The model is untrained, so no test game is scored."""

import csv
import logging
import pickle
import shutil
import statistics
import sys
from functools import partial
from pathlib import Path

import torch
from measuring import MIVA, ROOT, Row, Run, run, take_turns
from onnxruntime.quantization import quantize_dynamic

PEERS = ("PyTorch", "ONNX Runtime")


def race(folder: Path, games: Path) -> dict[str, list[Run]]:
    """Python is given its tensors ready made."""
    run(MIVA, "encode", folder / "model", games, "--out", folder / "inputs.pt")
    encoded = [game["inputs"] for game in torch.load(folder / "inputs.pt")["games"]]
    arrays = [{name: tensor.numpy() for name, tensor in inputs.items()} for inputs in encoded]
    (folder / "inputs.pickle").write_bytes(pickle.dumps(arrays))
    ours = partial(run, MIVA, "predict", folder / "model", games, "--device", "cpu", "--out")

    def onnx_runtime(model: str) -> Run:
        threads = str(torch.get_num_threads())
        return run(sys.executable, ROOT / "bench/onnx_peer.py", folder / model, folder / "inputs.pickle", threads)

    contenders = {
        "miva": partial(ours, folder / "p.csv"),
        "miva, int8": partial(ours, folder / "int8.csv", "--precision", "int8"),
        "PyTorch": partial(
            run, sys.executable, ROOT / "examples/verdicts.py", folder / "model.pt", folder / "inputs.pt"
        ),
        "ONNX Runtime": partial(onnx_runtime, "model.onnx"),
        "ONNX Runtime, int8": partial(onnx_runtime, "int8.onnx"),
    }
    results = dict(zip(contenders, take_turns(*contenders.values()), strict=True))
    with (folder / "p.csv").open(newline="") as file:
        lies = [float(row["p_false"]) for row in csv.DictReader(file)]
    for peer in PEERS:
        rows = csv.DictReader(results[peer][0].output.splitlines(), delimiter="\t")
        if max(abs(lie - float(row["FALSE"])) for lie, row in zip(lies, rows, strict=True)) > 1e-4:
            sys.exit(f"{peer} and the program disagree")
    return results


def scoring(data: Path, folder: Path) -> list[Row]:
    for corpus in ("ego4d", "youtube"):
        shutil.copytree(data / "mida" / corpus, folder / "test", dirs_exist_ok=True, copy_function=shutil.copyfile)
    (folder / "one.csv").write_text("Speaker,Line\nAna,I was the Seer and I saw a Werewolf in the middle.\n")
    for name in ("model.pt", "model.onnx"):
        run(MIVA, "export", folder / "model", "--out", folder / name)
    logging.disable(logging.WARNING)
    quantize_dynamic(folder / "model.onnx", folder / "int8.onnx", op_types_to_quantize=["MatMul"], per_channel=True)
    first, whole = race(folder, folder / "one.csv"), race(folder, folder / "test")
    faster = min(PEERS, key=lambda peer: statistics.median(done.seconds for done in whole[peer]))
    name = f"Scoring {len(whole[faster][0].output.splitlines()) - 1:,} lines from process start"

    def row(title: str, results: dict[str, list[Run]], ours: str, peer: str, measure: str, target: float | None) -> Row:
        values = ([getattr(done, measure) for done in results[who]] for who in (ours, peer))
        return Row(f"{title}, {measure}: {ours} against {peer}", next(values), next(values), target, "less")

    return [
        *(row(name, whole, "miva", peer, "seconds", 3 if peer == faster else None) for peer in PEERS),
        row(name, whole, "miva, int8", faster, "seconds", 3),
        row(name, whole, "miva, int8", "ONNX Runtime, int8", "seconds", None),
        *(row("Its peak", whole, "miva", peer, "mebibytes", 2 if peer == faster else None) for peer in PEERS),
        row("Its peak", whole, "miva, int8", "ONNX Runtime, int8", "mebibytes", None),
        *(row("Start to first verdict", first, "miva", peer, "seconds", 4) for peer in PEERS),
    ]
