"""These tests are of whichever miva Python finds: the build's under `make test`, and wheels under `make test-torch`."""

import subprocess
import sys
from pathlib import Path

import pytest

import miva


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def tiny(root):
    return root / "tests/fixtures/tiny.json"


@pytest.fixture(scope="session")
def run(tiny, tmp_path_factory):
    return miva.train(tiny, out=tmp_path_factory.mktemp("trained") / "run", device="cpu")


@pytest.fixture(scope="session")
def transcript(tmp_path_factory):
    games = miva.simulate(tmp_path_factory.mktemp("simulated") / "games", games=1, seed=77)
    (path,) = games.glob("labels/*.csv")
    return path.rename(games.parent / "game.csv")


@pytest.fixture(scope="session")
def python():
    def call(*words, **options):
        done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done

    return call
