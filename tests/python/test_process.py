"""The package is a guest in its caller's process, and the command is at home in its own."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

import pytest
import torch

import miva

LONG = {"train.epochs": 12, "train.patience": 12}


def weights(run):
    return (Path(run) / "weights.safetensors").read_bytes()


def callers_state():
    status = Path("/proc/self/status").read_text().splitlines()
    return {
        "random": torch.get_rng_state().tolist(),
        "threads": torch.get_num_threads(),
        "tf32": (torch.backends.cudnn.allow_tf32, torch.backends.cuda.matmul.allow_tf32),
        "deterministic": torch.are_deterministic_algorithms_enabled(),
        "modes": (torch.is_grad_enabled(), torch.is_inference_mode_enabled(), torch.is_autocast_enabled("cpu")),
        "signals": [line for line in status if line.startswith(("SigCgt", "SigIgn"))],
        "environment": dict(os.environ),
    }


def test_the_callers_state_neither_changes_nor_counts(run, tiny, transcript, tmp_path):
    expected = run.predict(transcript)
    torch.manual_seed(5)
    torch.set_num_threads(2)
    with torch.inference_mode(), torch.autocast("cpu"):
        before = callers_state()
        again = miva.train(tiny, out=tmp_path / "run", device="cpu")
        assert callers_state() == before
        torch.set_num_threads(1)
        assert [row["p_false"] for row in again.predict(transcript)] == pytest.approx(
            [row["p_false"] for row in expected], abs=1e-5
        )
    assert weights(again) == weights(run)


def test_a_default_dtype_of_float64_is_refused(run, transcript):
    torch.set_default_dtype(torch.float64)
    try:
        with pytest.raises(miva.InputError, match="set_default_dtype"):
            run.predict(transcript)
    finally:
        torch.set_default_dtype(torch.float32)


def test_ctrl_c_saves_and_the_resumed_run_is_the_same(tiny, tmp_path, capsys):
    def interrupt():  # which gets to run only if the GIL is released
        while not list(tmp_path.glob("run/checkpoints/step-*")):
            time.sleep(0.005)
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        miva.train(tiny, out=tmp_path / "run", settings=LONG, device="cpu")
    assert "stopped and saved" in capsys.readouterr().err
    assert not (tmp_path / "run/summary.json").exists()

    resumed = miva.train(tiny, out=tmp_path / "run", settings=LONG, device="cpu", resume=True, quiet=True)
    assert weights(resumed) == weights(
        miva.train(tiny, out=tmp_path / "whole", settings=LONG, device="cpu", quiet=True)
    )
    assert capsys.readouterr().err == ""


def test_python_exits_while_a_daemon_thread_predicts(run, transcript, python):
    program = """
import sys, threading, miva
model, has_begun = miva.load(sys.argv[1]), threading.Event()
def work():
    while model.predict(sys.argv[2]):
        has_begun.set()
threading.Thread(target=work, daemon=True).start()
has_begun.wait()
"""
    assert "Traceback" not in python("-c", program, run.path, transcript).stderr


def test_ranks_under_torchrun_learn_what_one_process_does(tiny, python, tmp_path):
    settings = {"train.dropout": 0, "train.encoder_dropout": 0, "train.epochs": 1}
    alone = miva.train(tiny, out=tmp_path / "one", settings=settings, device="cpu")
    command = [sys.executable, "-m", "miva", "train", tiny, "--device", "cpu", "--out", tmp_path / "two"]
    command += [f"--set={key}={value}" for key, value in settings.items()]
    done = python("-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2", "--no-python", *command)
    assert "through gloo" in done.stderr
    assert len(done.stdout.splitlines()) == 1
    assert "in each of 2 ranks" in done.stderr
    assert miva.Run(tmp_path / "two").history[0]["loss"] == pytest.approx(alone.history[0]["loss"], abs=1e-3)
