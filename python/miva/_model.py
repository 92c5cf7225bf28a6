"""A trained model, and the games that it follows live."""

import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import torch

from miva._native import InputError, core
from miva._rows import (
    Rows,
    StrPath,
    Table,
    as_path,
    is_frame,
    json_lines,
    named_paths,
    optional_path,
    plain_value,
    typed_predictions,
)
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
        timestamp: str | float | timedelta | None = None,
        *,
        numbers: Mapping[str, float] | None = None,
        face: Iterable[float] = (),
        body: Iterable[float] = (),
        modalities: Mapping[str, Iterable[float | None] | None] | None = None,
    ) -> Verdict:
        """Judges the next line, whose `timestamp` is "MM:SS" or seconds. A refused line leaves the game as it was."""
        return self._verdict((speaker, line, timestamp), numbers, face, body, modalities, keeps=True)

    def judge(
        self,
        speaker: str,
        line: str,
        timestamp: str | float | timedelta | None = None,
        *,
        numbers: Mapping[str, float] | None = None,
        face: Iterable[float] = (),
        body: Iterable[float] = (),
        modalities: Mapping[str, Iterable[float | None] | None] | None = None,
    ) -> Verdict:
        """The verdict that `add` would give, with the game left as it is: for a bot that weighs what to say."""
        return self._verdict((speaker, line, timestamp), numbers, face, body, modalities, keeps=False)

    def _verdict(
        self,
        cells: tuple[object, object, object],
        numbers: Mapping[str, float] | None,
        face: Iterable[float],
        body: Iterable[float],
        modalities: Mapping[str, Iterable[float | None] | None] | None,
        keeps: bool,
    ) -> Verdict:
        speaker, line, time = ("" if cell is None else str(cell) for cell in map(plain_value, cells))
        vectors = {"face": list(map(float, face)), "body": list(map(float, body))}
        for name, values in (modalities or {}).items():
            if vectors.get(name):
                raise InputError(f"the line has {name} twice; leave one out")
            if values is not None:
                vectors[name] = [math.nan if value is None else float(value) for value in values]
        veracity, probabilities, strategies, reasoning = self._game.add(
            Screen(), speaker, line, time, dict(numbers or {}), vectors, keeps
        )
        return Verdict(veracity, dict(probabilities), strategies, reasoning)

    def add_event(self, event: str, speaker: str = "", targets: str | Iterable[str] = (), outcome: str = "") -> None:
        """Adds something that the whole table saw, such as a vote. `targets` are names, or one text with commas."""
        names = targets.split(",") if isinstance(targets, str) else list(targets)
        self._game.add_event(Screen(), event, speaker, names, outcome)

    def players(self) -> dict[str, dict[str, float]]:
        """For each player, the probability of each team, as things stand."""
        return {player: dict(teams) for player, teams in self._game.players(Screen())}


class Model:
    """A run folder or an export, from `miva.load`. Any number of threads may use it at once."""

    def __init__(self, path: StrPath, device: str | torch.device = "cpu", precision: str = "float32") -> None:
        self.path = as_path(path, "path").absolute()
        self.precision = precision
        self._model = core.load(Screen(), self.path, str(device), precision)
        self._stamp = self._read_stamp()

    def _read_stamp(self) -> tuple[int, int]:
        status = (self.path / "model.json" if self.path.is_dir() else self.path).stat()
        return status.st_ino, status.st_mtime_ns

    def __fspath__(self) -> str:
        """`path`, for whatever reads the model from there again."""
        if self._read_stamp() != self._stamp:
            raise InputError(f"{self.path} has been replaced since this model was loaded; load it again")
        return str(self.path)

    def __reduce__(self) -> tuple[type["Model"], tuple[str, str, str]]:
        return type(self), (self.__fspath__(), self.device, self.precision)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r}, device={self.device!r})"

    @property
    def classes(self) -> list[str]:
        """The truth, the lie, and perhaps a neutral class."""
        return self._model.classes

    @property
    def strategies(self) -> list[str]:
        return self._model.strategies

    @property
    def teams(self) -> list[str]:
        return self._model.teams

    @property
    def track(self) -> str:
        return self._model.track

    @property
    def modalities(self) -> dict[str, list[str]]:
        """All that it sees beside the words, each with the names of its features in order."""
        return dict(self._model.modalities)

    @property
    def device(self) -> str:
        return self._model.device

    @overload
    def predict(
        self,
        games: StrPath | Rows,
        *,
        argmax: bool = ...,
        encoding: str | None = ...,
        speakers: Mapping[str, str] | None = ...,
        time_unit: str | None = ...,
        date_order: str | None = ...,
        videos: StrPath | None = ...,
        features: StrPath | None = ...,
        modalities: Mapping[str, StrPath] | None = ...,
        claims: StrPath | None = ...,
        quiet: bool = ...,
    ) -> list[dict[str, Any]]: ...

    @overload
    def predict(
        self,
        games: "pandas.DataFrame",
        *,
        argmax: bool = ...,
        encoding: str | None = ...,
        speakers: Mapping[str, str] | None = ...,
        time_unit: str | None = ...,
        date_order: str | None = ...,
        videos: StrPath | None = ...,
        features: StrPath | None = ...,
        modalities: Mapping[str, StrPath] | None = ...,
        claims: StrPath | None = ...,
        quiet: bool = ...,
    ) -> "pandas.DataFrame": ...

    def predict(
        self,
        games: Any,
        *,
        argmax: bool = False,
        encoding: str | None = None,
        speakers: Mapping[str, str] | None = None,
        time_unit: str | None = None,
        date_order: str | None = None,
        videos: StrPath | None = None,
        features: StrPath | None = None,
        modalities: Mapping[str, StrPath] | None = None,
        claims: StrPath | None = None,
        quiet: bool = False,
    ) -> Any:
        """A row for each line, with the columns of `miva predict`.

        `games` is a file, a folder, a list of dicts or a DataFrame. A DataFrame gives one with the same index,
        less the rows that are events or private.
        """
        source = _source(
            games,
            videos,
            features,
            modalities,
            claims,
            encoding=encoding,
            speakers=speakers,
            time_unit=time_unit,
            date_order=date_order,
        )
        (header, *cells), kept = self._model.predict(Screen(quiet), source, bool(argmax))
        rows = [typed_predictions(header, row) for row in cells]
        if not is_frame(games):
            return rows
        import pandas

        return pandas.DataFrame(rows, index=games.index[kept])

    def predict_players(
        self,
        games: Table,
        *,
        encoding: str | None = None,
        speakers: Mapping[str, str] | None = None,
        time_unit: str | None = None,
        date_order: str | None = None,
        claims: StrPath | None = None,
        quiet: bool = False,
    ) -> list[dict[str, Any]]:
        """A row for each player as of their game's end, with the columns of `miva predict --players-out`."""
        source = _source(
            games,
            None,
            None,
            None,
            claims,
            encoding=encoding,
            speakers=speakers,
            time_unit=time_unit,
            date_order=date_order,
        )
        header, *cells = self._model.predict_players(Screen(quiet), source)
        return [typed_predictions(header, row) for row in cells]

    def vectors(
        self,
        games: Table,
        *,
        encoding: str | None = None,
        speakers: Mapping[str, str] | None = None,
        time_unit: str | None = None,
        date_order: str | None = None,
        videos: StrPath | None = None,
        features: StrPath | None = None,
        modalities: Mapping[str, StrPath] | None = None,
        claims: StrPath | None = None,
    ) -> dict[str, torch.Tensor]:
        """The "line", "fused" and "history" vectors, on the CPU, with a row for each that `predict` gives."""
        options = {"encoding": encoding, "speakers": speakers, "time_unit": time_unit, "date_order": date_order}
        named = self._model.vectors(Screen(), _source(games, videos, features, modalities, claims, **options))
        return {
            name: torch.frombuffer(bytearray(data), dtype=torch.float32).view(-1, width) for name, width, data in named
        }

    def game(
        self,
        players: Sequence[str] = (),
        *,
        aliases: Mapping[str, Sequence[str]] | None = None,
        deck: Sequence[str] = (),
    ) -> Game:
        """Starts a live game. Without `players`, a name is known only from its owner's first line."""
        for names in (players, deck, *(aliases or {}).values()):
            if isinstance(names, str):
                raise TypeError(f"expected a list of names, such as [{names!r}]")
        record = {"playerNames": list(players), "aliases": dict(aliases or {}), "deck": list(deck)}
        return Game(self._model.game(Screen(), json.dumps(record)))

    def export(self, out: StrPath, *, quiet: bool = False) -> Path:
        """Writes the model in float32 as one file: ONNX if `out` ends in .onnx, and otherwise TorchScript."""
        file = as_path(out, "out")
        core.export(Screen(quiet), Path(self), file)
        return file

    def encode(
        self,
        games: Table,
        *,
        encoding: str | None = None,
        speakers: Mapping[str, str] | None = None,
        time_unit: str | None = None,
        date_order: str | None = None,
        videos: StrPath | None = None,
        features: StrPath | None = None,
        modalities: Mapping[str, StrPath] | None = None,
        claims: StrPath | None = None,
    ) -> list[dict[str, Any]]:
        """For each game, its "id", its "lines", and as "inputs" the tensors that the export takes."""
        source = _source(
            games,
            videos,
            features,
            modalities,
            claims,
            encoding=encoding,
            speakers=speakers,
            time_unit=time_unit,
            date_order=date_order,
        )
        archive = self._model.encode(Screen(), source)
        encoded: list[dict[str, Any]] = torch.load(io.BytesIO(archive), map_location=self.device)["games"]
        return encoded


def load(path: StrPath, device: str | torch.device = "cpu", precision: str = "float32") -> Model:
    """Opens a run folder or an export on "cpu", "cuda", "cuda:N" or "auto". On a CPU, `precision` may be "int8"."""
    return Model(path, device, precision)


def _source(
    games: Table,
    videos: StrPath | None,
    features: StrPath | None,
    modalities: Mapping[str, StrPath] | None,
    claims: StrPath | None,
    **options: Any,
) -> core.Source:
    files = json.dumps({key: value for key, value in options.items() if value is not None}, default=dict)
    folders = optional_path(videos, "videos"), optional_path(features, "features"), named_paths(modalities)
    if isinstance(games, str | PathLike):
        return core.Source(as_path(games, "games"), "", files, *folders, optional_path(claims, "claims"))
    if options["encoding"] is not None:
        raise InputError("encoding has no effect on rows, which are text already; leave it out")
    rows = json_lines(games)
    if not rows:
        raise InputError("there are no rows; give at least one line")
    return core.Source(None, rows, files, *folders, optional_path(claims, "claims"))
