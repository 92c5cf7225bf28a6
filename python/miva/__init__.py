"""A trainable baseline for spotting lies in social deduction games."""

from miva._build import VERSION as __version__
from miva._model import Game, Model, Verdict, load
from miva._native import InputError
from miva._runs import Run, dataset, score, simulate, train

__all__ = [
    "Game",
    "InputError",
    "Model",
    "Run",
    "Verdict",
    "__version__",
    "dataset",
    "load",
    "score",
    "simulate",
    "train",
]
