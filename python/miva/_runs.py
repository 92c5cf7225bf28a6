"""Training, scoring, and games to try them on."""

import csv
import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from miva._model import Model
from miva._native import InputError, core
from miva._rows import StrPath, Table, as_path, named_paths, optional_path, plain_rows, plain_value
from miva._screen import Screen

if TYPE_CHECKING:
    import pandas


class Run(Model):
    """A finished run: the model of its best epoch, and how it got there."""

    @property
    def summary(self) -> dict[str, Any]:
        """Its summary.json. The best epoch's figures on dev are under "best"."""
        summary: dict[str, Any] = json.loads(Path(self, "summary.json").read_bytes())
        return summary

    @property
    def history(self) -> list[dict[str, Any]]:
        """Each epoch's loss and figures on dev."""
        return [json.loads(line) for line in Path(self, "metrics.jsonl").read_bytes().splitlines()]


def _as_options(settings: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={json.dumps(plain_value(value), default=os.fspath)}" for key, value in (settings or {}).items()]


def train(
    config: StrPath,
    *,
    out: StrPath,
    data: StrPath | Sequence[StrPath] | None = None,
    init: StrPath | None = None,
    settings: Mapping[str, Any] | None = None,
    videos: StrPath | None = None,
    features: StrPath | None = None,
    modalities: Mapping[str, StrPath] | None = None,
    device: str | torch.device = "auto",
    resume: bool = False,
    overwrite: bool = False,
    quiet: bool = False,
) -> Run:
    """As `miva train`, in this process alone. `settings`, such as {"train.epochs": 2}, are its --set.

    Ctrl-C saves a checkpoint, from which `resume=True` carries on.
    """
    changes = _as_options(settings)
    folder = as_path(out, "out")
    several = data if isinstance(data, Sequence) and not isinstance(data, str | bytes) else [data]
    corpora = [as_path(one, "data") for one in several if one is not None]
    sources = {"init": init, "videos": videos, "features": features}
    init, videos, features = (optional_path(value, name) for name, value in sources.items())
    recipe, flags = as_path(config, "config"), (bool(resume), bool(overwrite))
    core.train(
        Screen(quiet),
        recipe,
        changes,
        folder,
        corpora,
        init,
        videos,
        features,
        named_paths(modalities),
        str(device),
        *flags,
    )
    return Run(folder, device)


def dataset(
    data: StrPath | None = None, *, config: StrPath | None = None, settings: Mapping[str, Any] | None = None
) -> "pandas.DataFrame":
    """The very lines and labels that miva trains and tests on, as `miva data export` writes them. It needs pandas."""
    import pandas

    header, *rows = core.dataset(
        Screen(), optional_path(data, "data"), optional_path(config, "config"), _as_options(settings)
    )
    return pandas.DataFrame(rows, columns=header).astype({"line_id": int})


def score(
    predictions: Table, *, data: StrPath | None = None, config: StrPath | None = None, encoding: str | None = None
) -> dict[str, Any]:
    """The benchmark's metrics, as `miva score --json` gives them, for a predictions CSV or the rows of one.

    With `data` or `config`, rows need no gold labels but a game_id and a line_id, and the metrics come by split.
    """
    gold = optional_path(data, "data"), optional_path(config, "config")
    if isinstance(predictions, str | PathLike):
        metrics: dict[str, Any] = json.loads(
            core.score(Screen(), as_path(predictions, "predictions"), encoding or "", *gold)
        )
        return metrics
    if encoding is not None:
        raise InputError("encoding has no effect on rows, which are text already; leave it out")
    rows = plain_rows(predictions)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", prefix="rows-", suffix=".csv") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
        writer.writeheader()
        writer.writerows(rows)
        file.flush()
        try:
            return score(file.name, data=data, config=config)
        except InputError as error:
            raise InputError(str(error).replace(file.name, "the table")) from None


def simulate(out: StrPath, *, games: int = 200, seed: int = 1) -> Path:
    """Writes simulated games with exact labels into a new folder."""
    folder = as_path(out, "out")
    core.simulate(Screen(), folder, games, seed)
    return folder
