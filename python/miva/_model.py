"""A trained model, and the games that it follows live."""

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import torch

from miva._native import core
from miva._rows import Rows, StrPath, Table, is_frame, json_lines, typed_predictions
from miva._screen import Screen

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Verdict:
    """What the model makes of one line, by the thresholds and calibration from dev."""

    veracity: str
    probabilities: dict[str, float]
    strategies: list[str]
    reasoning: str


class Game:
    """One game in progress, from `Model.game`."""

    def __init__(self, game: core.Game) -> None:
        self._game = game

    def add(
        self,
        speaker: str,
        line: str,
        timestamp: str | float | None = None,
        *,
        numbers: Mapping[str, float] | None = None,
        face: Iterable[float] = (),
        body: Iterable[float] = (),
    ) -> Verdict:
        """Judges the next line, whose `timestamp` is "MM:SS" or seconds. A refused line leaves the game as it was."""
        time = "" if timestamp is None else str(timestamp)
        veracity, probabilities, strategies, reasoning = self._game.add(
            Screen(), speaker, line, time, dict(numbers or {}), list(map(float, face)), list(map(float, body))
        )
        return Verdict(veracity, dict(probabilities), strategies, reasoning)


class Model:
    """A run folder or an export, from `miva.load`. Any number of threads may use it at once."""

    def __init__(self, path: StrPath, device: str | torch.device = "cpu") -> None:
        self.path = Path(path).absolute()
        self._model = core.load(Screen(), path, str(device))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r}, device={self.device!r})"

    @cached_property
    def classes(self) -> list[str]:
        """The truth, the lie, and perhaps a neutral class."""
        return self._model.classes

    @cached_property
    def strategies(self) -> list[str]:
        return self._model.strategies

    @property
    def track(self) -> str:
        return self._model.track

    @property
    def device(self) -> str:
        return self._model.device

    @overload
    def predict(
        self,
        games: StrPath | Rows,
        *,
        argmax: bool = ...,
        videos: StrPath | None = ...,
        features: StrPath | None = ...,
        quiet: bool = ...,
    ) -> list[dict[str, Any]]: ...

    @overload
    def predict(
        self,
        games: "pandas.DataFrame",
        *,
        argmax: bool = ...,
        videos: StrPath | None = ...,
        features: StrPath | None = ...,
        quiet: bool = ...,
    ) -> "pandas.DataFrame": ...

    def predict(
        self,
        games: Any,
        *,
        argmax: bool = False,
        videos: StrPath | None = None,
        features: StrPath | None = None,
        quiet: bool = False,
    ) -> Any:
        """A row for each line, with the columns of `miva predict`.

        `games` is a file, a folder, a list of dicts or a DataFrame. A DataFrame gives one with the same index.
        """
        (header, *cells), kept = self._model.predict(Screen(quiet), _source(games, videos, features), argmax)
        rows = [typed_predictions(header, row) for row in cells]
        if not is_frame(games):
            return rows
        import pandas

        return pandas.DataFrame(rows, index=games.index[kept])

    def game(
        self,
        players: Sequence[str] = (),
        *,
        aliases: Mapping[str, Sequence[str]] | None = None,
        deck: Sequence[str] = (),
    ) -> Game:
        """Starts a live game. Without `players`, a name is known only from its owner's first line."""
        if isinstance(players, str):
            raise TypeError(f"players must be a list of names, such as [{players!r}]")
        record = {"playerNames": list(players), "aliases": dict(aliases or {}), "deck": list(deck)}
        return Game(self._model.game(Screen(), json.dumps(record)))

    def export(self, out: StrPath, *, quiet: bool = False) -> Path:
        """Writes the model in `path` as one TorchScript file."""
        core.export(Screen(quiet), self.path, out)
        return Path(out)

    def encode(
        self, games: Table, *, videos: StrPath | None = None, features: StrPath | None = None
    ) -> list[dict[str, Any]]:
        """For each game, its "id", its "lines", and as "inputs" the tensors that the export takes."""
        archive = self._model.encode(Screen(), _source(games, videos, features))
        encoded: list[dict[str, Any]] = torch.load(io.BytesIO(archive), map_location=self.device)["games"]
        return encoded


def load(path: StrPath, device: str | torch.device = "cpu") -> Model:
    """Opens a run folder or an export on "cpu", "cuda", "cuda:N" or "auto"."""
    return Model(path, device)


def _source(games: Table, videos: StrPath | None, features: StrPath | None) -> core.Source:
    if isinstance(games, str | PathLike):
        return core.Source(games, "", videos, features)
    return core.Source(None, json_lines(games), videos, features)
