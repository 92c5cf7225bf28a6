"""Other people's systems, vectors, lines on trial, fewer bits and ONNX."""

import pickle

import onnxruntime
import pandas
import pytest
import torch

import miva


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return miva.simulate(tmp_path_factory.mktemp("corpus") / "games", games=16)


@pytest.fixture(scope="module")
def trained(games):
    settings = {"train.epochs": 1, "train.judging_epochs": 0}
    return miva.train(
        "configs/demo.json", data=games, out=games.parent / "run", settings=settings, device="cpu", quiet=True
    )


def test_the_dataset_scores_itself_by_ids_alone(games):
    lines = miva.dataset(games)
    assert lines.groupby("split").game_id.nunique().to_dict() == {"train": 12, "dev": 2, "test": 2}
    answers = lines[lines.split != "train"].sample(frac=1, random_state=1)
    answers = answers[["game_id", "line_id"]].assign(pred_veracity=answers.Truthfulness)
    scores = miva.score(answers, data=games)
    assert {split: metrics["veracity"]["accuracy"] for split, metrics in scores.items()} == {"dev": 100, "test": 100}


def test_vectors_follow_the_rows_of_interleaved_games(trained):
    rows = pandas.DataFrame(
        {"game": list("abab"), "Speaker": list("PQRS"), "Line": ["I was the Seer.", "Hm.", "No.", "Why?"]}
    )
    vectors = trained.vectors(rows)
    assert {name: tuple(tensor.shape) for name, tensor in vectors.items()} == dict.fromkeys(
        ["line", "fused", "history"], (4, 64)
    )
    for name, alone in trained.vectors(rows[rows.game == "b"]).items():
        torch.testing.assert_close(vectors[name][1::2], alone)


def test_a_line_on_trial_leaves_the_game_as_it_was(trained):
    game = trained.game(["Ana", "Bo"])
    verdict = game.judge("Ana", "I was the Seer.")
    game.judge("Bo", "I was the Seer.")
    assert game.add("Ana", "I was the Seer.") == verdict
    assert game.add("Ana", "I was the Seer.") != verdict


def test_int8_is_near_float32_and_survives_pickling(trained, games):
    small = pickle.loads(pickle.dumps(miva.load(trained, precision="int8")))
    exact, rounded = (pandas.DataFrame(model.predict(games, quiet=True)).p_false for model in (trained, small))
    assert 0 < (exact - rounded).abs().mean() < 0.005
    with pytest.raises(miva.InputError, match="float32 or int8"):
        miva.load(trained, precision="int4")


def test_this_pytorch_converts_the_model_to_onnx(trained, transcript, tmp_path):
    session = onnxruntime.InferenceSession(trained.export(tmp_path / "model.onnx", quiet=True))
    (game,) = trained.encode(transcript)
    (probabilities,) = session.run(["probabilities"], {name: tensor.numpy() for name, tensor in game["inputs"].items()})
    expected = pandas.DataFrame(trained.predict(transcript, quiet=True)).p_false
    assert probabilities[:, 1].tolist() == pytest.approx(expected.tolist(), abs=1e-4)
