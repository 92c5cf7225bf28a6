"""Compares a GPU with the CPU, runs NCCL, trains, and times miva beside PyTorch. `make gpu-kit` packs it.

Without a GPU, the CPU stands in for one. That shows that the kit works, so a check can then fail, but never pass.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from gpu_encoders import write_encoders
from gpu_timing import print_timings
from safetensors.torch import load_file

import miva

KIT = Path(__file__).resolve().parent
CARDS = torch.cuda.device_count()
DEVICE = "cuda" if CARDS else "cpu"
CONFIG = "configs/demo.json"
# One step on one game. AdamW's first mean is then a tenth of the gradient.
ONE_STEP = {
    "data.simulation.games": 3,
    "data.simulation.cue_width": 4,
    "train.epochs": 1,
    "train.judging_epochs": 0,
    "train.batch_lines": 100000,
    "train.clip": 1e9,
    "train.dropout": 0,
    "train.encoder_dropout": 0,
}


class Skipped(Exception):
    pass


def require(condition: bool, finding: str) -> str:
    if not condition:
        raise AssertionError(finding)
    return finding


def at_most(tolerance: float, difference: float) -> str:
    return require(difference <= tolerance, f"a difference of {difference:.1e}, where {tolerance:.0e} is allowed")


def last_checkpoint(run: Path) -> Any:
    return load_file(max(run.glob("checkpoints/step-*")))


def gradient_difference(reference: Path, other: Path) -> float:
    """The length of the difference, as a share of the gradient's."""
    states = [last_checkpoint(run) for run in (reference, other)]
    if states[1]["optimizer.steps"] == 0:
        raise Skipped("the one step overflowed, as it may while the loss scale seeks its level")
    names = [name for name in states[0] if name.startswith("optimizer.means.")]
    ours, theirs = (torch.cat([state[name].flatten() for name in names]).double() for state in states)
    return float((ours - theirs).norm() / ours.norm())


def largest_difference(rows: list[dict[str, Any]], lie_odds: list[float]) -> float:
    return float((torch.tensor([row["p_false"] for row in rows]) - torch.tensor(lie_odds)).abs().max())


def python(*words: object) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "PYTHONPATH": str(KIT), "MIVA_TIMEOUT": "60"}
    command = ["timeout", "--kill-after=10", "90", sys.executable, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def on_ranks(
    count: int, command: str, out: Path, *options: str, device: str = DEVICE
) -> subprocess.CompletedProcess[str]:
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={count}"]
    settings = [f"--set={key}={value}" for key, value in ONE_STEP.items()]
    return python(*torchrun, "-m", "miva", command, CONFIG, "--device", device, "--out", out, *settings, *options)


class Checks:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.games = miva.simulate(folder / "games", games=3, seed=9)  # TorchScript optimises after its first calls
        learned = self.train("pieces", "cpu", {**ONE_STEP, "data.simulation.games": 10})
        self.encoders = {"small": "", **write_encoders(folder, learned.path / "tokenizer.model")}

    def train(self, name: str, device: str, settings: dict[str, Any]) -> miva.Run:
        """A run that is there already is used again."""
        return miva.train(CONFIG, out=self.folder / name, settings=settings, device=device, resume=True, quiet=True)

    def reference(self, encoder: str) -> miva.Run:
        return self.train(f"{encoder}-reference", "cpu", {**ONE_STEP, **self.recipe(encoder)})

    def recipe(self, encoder: str) -> dict[str, Any]:
        if encoder == "small":
            return {}
        return {"encoder.name": self.encoders[encoder], "train.encoder_learning_rate": 1e-4}

    def forward(self, encoder: str) -> str:
        run = self.reference(encoder)
        theirs = [row["p_false"] for row in miva.load(run.path, DEVICE).predict(self.games, argmax=True)]
        return at_most(1e-4, largest_difference(run.predict(self.games, argmax=True), theirs))

    def gradients(self, encoder: str, precision: str, tolerance: float) -> str:
        stand_in = not CARDS and precision != "float32"  # a CPU may take minutes over a large encoder in 16 bits
        encoder = "small" if stand_in else encoder
        settings = {**ONE_STEP, **self.recipe(encoder), "train.precision": precision}
        run = self.train(f"{encoder}-{precision}", DEVICE, settings)
        finding = at_most(tolerance, gradient_difference(self.reference(encoder).path, run.path))
        return f"and a small encoder, {finding}" if stand_in else finding

    def resume(self, device: str) -> str:
        """A run of two epochs, with dropout, is wound back to its first."""
        settings = {**self.recipe("T5"), "data.simulation.games": 3, "train.epochs": 2, "train.precision": "auto"}
        whole = self.train("whole", DEVICE, settings).path
        stopped = Path(shutil.copytree(whole, tempfile.mkdtemp(dir=self.folder), dirs_exist_ok=True))
        (stopped / "summary.json").unlink()
        max(stopped.glob("checkpoints/step-*")).unlink()
        resumed = self.train(stopped.name, device, settings)
        if device != DEVICE:
            return at_most(0.1, abs(resumed.history[1]["loss"] / miva.Run(whole).history[1]["loss"] - 1))
        ours, theirs = last_checkpoint(whole), last_checkpoint(stopped)
        different = [name for name in ours if "." in name and not torch.equal(ours[name], theirs[name])]
        return require(not different, f"{len(different)} tensors differ in any bit")

    def export(self) -> str:
        run = self.reference("T5")
        run.export(self.folder / "model.pt", quiet=True)
        torch.save({"games": run.encode(self.games)}, self.folder / "inputs.pt")
        done = python(KIT / "verdicts.py", self.folder / "model.pt", self.folder / "inputs.pt", "--device", DEVICE)
        require(done.returncode == 0, done.stderr)
        theirs = [float(row["FALSE"]) for row in csv.DictReader(done.stdout.splitlines(), delimiter="\t")]
        return at_most(1e-4, largest_difference(run.predict(self.games), theirs))

    def collective(self, count: int) -> str:
        if count > (CARDS or 2):
            raise Skipped(f"it needs {count} GPUs")
        done = on_ranks(count, "train", self.folder / f"ranks-{count}")
        require(done.returncode == 0 and f"through {'nccl' if CARDS else 'gloo'}" in done.stderr, done.stderr)
        return at_most(1e-4, gradient_difference(self.reference("small").path, self.folder / f"ranks-{count}"))

    def shared_card(self) -> str:
        if not CARDS:
            raise Skipped("it needs a GPU")
        done = on_ranks(2, "train", self.folder / "shared", device="cuda:0")
        require("have the same GPU" in done.stderr, done.stderr)
        return "refused by name"

    def sweep(self) -> str:
        done = on_ranks(2, "sweep", self.folder / "sweep", "--seeds=2")
        require(done.returncode == 0 and "by rank 1" in done.stderr, done.stderr)
        return at_most(1e-4, gradient_difference(self.reference("small").path, self.folder / "sweep/seed=1"))

    def learning(self) -> str:
        run = self.train("learned", DEVICE, {"data.simulation.games": 60, "train.precision": "auto"})
        score = run.summary["best"]["dev_tuned"]["veracity.macro_f1"]
        return require(score > 55, f"a macro-F1 of {score:.1f} on simulated games, where one answer to all gets 30")

    def timing(self) -> str:
        print_timings(self.folder, self.folder / "t5", DEVICE)
        return "our network in PyTorch gives our outputs; the figures are above"

    def all(self) -> Iterator[tuple[str, Callable[[], str]]]:
        for encoder in ("T5", "MiniLM"):
            yield f"{encoder}: verdicts against the CPU's", partial(self.forward, encoder)
            for precision, tolerance in (("float32", 1e-3), ("bfloat16", 1e-1), ("float16", 2e-2)):
                name = f"{encoder}: gradients in {precision} against the CPU's"
                yield name, partial(self.gradients, encoder, precision, tolerance)
        yield "resuming on the GPU repeats the run", partial(self.resume, DEVICE)
        yield "the CPU resumes the GPU's run", partial(self.resume, "cpu")
        yield "the export on the GPU", self.export
        for count in (1, 2, 4, 8):
            yield f"NCCL with {count}", partial(self.collective, count)
        yield "two ranks of one run on one GPU", self.shared_card
        yield "a sweep on two ranks", self.sweep
        yield "training learns", self.learning
        yield "timing", self.timing


def outcome_of(check: Callable[[], str]) -> tuple[str, str]:
    try:
        finding = check()
    except Skipped as reason:
        return "skipped", str(reason)
    except (Exception, SystemExit):
        return "FAILED", traceback.format_exc()
    return ("passed", finding) if CARDS else ("skipped", f"no GPU; with the CPU in its place, {finding}")


def main() -> int:
    start = time.perf_counter()
    cards = f"{CARDS} x {torch.cuda.get_device_name()}" if CARDS else "no GPU"
    print(f"miva {miva.__version__}, torch {torch.__version__}, {cards}, {torch.get_num_threads()} threads", flush=True)
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        for name, check in Checks(Path(folder)).all():
            outcome, finding = outcome_of(check)
            outcomes.append(outcome)
            print(f"{time.perf_counter() - start:4.0f} s  {outcome:8}{name}: {finding}", flush=True)
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in dict.fromkeys(outcomes)))
    return 1 if "FAILED" in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
