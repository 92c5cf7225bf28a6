# What src/python defines.
from collections.abc import Mapping, Sequence
from os import PathLike

from miva._screen import Screen

_Path = str | PathLike[str]

class InputError(ValueError): ...

class Source:
    def __init__(
        self,
        path: _Path | None,
        rows: str,
        files: str,
        videos: _Path | None,
        features: _Path | None,
        modalities: Mapping[str, _Path],
        claims: _Path | None,
        /,
    ) -> None: ...

class Game:
    def add(
        self,
        screen: Screen,
        speaker: str,
        line: str,
        timestamp: str,
        numbers: dict[str, float],
        modalities: dict[str, list[float]],
        keeps: bool,
        /,
    ) -> tuple[str, list[tuple[str, float]], list[str], str]: ...
    def add_event(self, screen: Screen, kind: str, speaker: str, targets: list[str], outcome: str, /) -> None: ...
    def players(self, screen: Screen, /) -> list[tuple[str, list[tuple[str, float]]]]: ...

class Model:
    classes: list[str]
    strategies: list[str]
    teams: list[str]
    track: str
    modalities: list[tuple[str, list[str]]]
    device: str
    def predict(self, screen: Screen, source: Source, argmax: bool, /) -> tuple[list[list[str]], list[int]]: ...
    def predict_players(self, screen: Screen, source: Source, /) -> list[list[str]]: ...
    def encode(self, screen: Screen, source: Source, /) -> bytes: ...
    def vectors(self, screen: Screen, source: Source, /) -> list[tuple[str, int, bytes]]: ...
    def game(self, screen: Screen, record: str, /) -> Game: ...

def load(screen: Screen, path: _Path, device: str, precision: str, /) -> Model: ...
def train(
    screen: Screen,
    config: _Path,
    settings: Sequence[str],
    out: _Path,
    data: Sequence[_Path],
    init: _Path | None,
    videos: _Path | None,
    features: _Path | None,
    modalities: Mapping[str, _Path],
    device: str,
    resume: bool,
    overwrite: bool,
    /,
) -> None: ...
def score(screen: Screen, file: _Path, encoding: str, data: _Path | None, config: _Path | None, /) -> str: ...
def dataset(
    screen: Screen, data: _Path | None, config: _Path | None, settings: Sequence[str], /
) -> list[list[str]]: ...
def export(screen: Screen, run: _Path, out: _Path, /) -> None: ...
def simulate(screen: Screen, out: _Path, games: int, seed: int, /) -> None: ...
def main(words: Sequence[bytes], installed: _Path, certificates: _Path, python: _Path, /) -> int: ...
