"""Prints the metrics of a predictions CSV as scikit-learn computes them. usage: metrics.py FILE.csv"""

import csv
import json
import sys

import numpy as np
from scipy import stats
from sklearn import metrics

CLASSES = ["TRUE", "FALSE", "NEUTRAL"]
STRATEGIES = ["Identity Declaration", "Accusation", "Defense", "Evidence", "Interrogation", "Call for Action"]


def key(name):
    return name.lower().replace(" ", "_")


def macro_f1(gold, said):
    return 100 * metrics.f1_score(gold, said, labels=range(3), average="macro", zero_division=0)


def macro_f1_interval(games, gold, said):
    without = [macro_f1(gold[games != game], said[games != game]) for game in np.unique(games)]
    freedom = len(without) - 1
    return stats.t.interval(0.95, freedom, macro_f1(gold, said), np.sqrt(freedom * np.var(without)))


def calibration_error(rows, gold):
    gaps = 0
    for number, name in enumerate(CLASSES):
        chances = np.array([float(row["p_" + key(name)]) for row in rows])
        bins = np.minimum((10 * chances).astype(int), 9)
        gaps += np.abs(np.bincount(bins, weights=(gold == number) - chances)).sum()
    return 100 * gaps / len(rows) / len(CLASSES)


def main():
    with open(sys.argv[1], newline="", encoding="utf-8") as file:
        every_row = list(csv.DictReader(file))
    rows = [row for row in every_row if not row["error"]]
    gold = np.array([CLASSES.index(row["Truthfulness"].upper()) for row in rows])
    said = np.array([CLASSES.index(row["pred_veracity"].upper()) for row in rows])
    used = np.array([[name in row["true_category"] for name in STRATEGIES] for row in rows])
    found = np.array([[row["pred_" + key(name)] == "TRUE" for name in STRATEGIES] for row in rows])
    lie_scores = np.array([float(row["p_false"]) / (float(row["p_true"]) + float(row["p_false"])) for row in rows])

    claims = gold != 2
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(gold, said, labels=range(3), zero_division=0)
    strategy_f1 = metrics.f1_score(used, found, average=None, zero_division=0)
    groups = {key(name): used[:, i] for i, name in enumerate(STRATEGIES)} | {"no_strategy": ~used.any(axis=1)}
    result = {
        "strategy": {f"f1_{key(name)}": 100 * value for name, value in zip(STRATEGIES, strategy_f1, strict=True)}
        | {"avg_f1": 100 * strategy_f1.mean(), "joint_accuracy": 100 * metrics.accuracy_score(used, found)},
        "veracity": {f"f1_{key(name)}": 100 * value for name, value in zip(CLASSES, f1, strict=True)}
        | {
            "accuracy": 100 * metrics.accuracy_score(gold, said),
            "binary_accuracy": 100 * metrics.accuracy_score(gold[claims], said[claims]),
            "macro_precision": 100 * precision.mean(),
            "macro_recall": 100 * recall.mean(),
            "macro_f1": 100 * f1.mean(),
            "calibration_error": calibration_error(rows, gold),
            "lie_f1": 100 * f1[1],
            "lie_auc": metrics.roc_auc_score(gold[claims], lie_scores[claims]),
        },
        "accuracy_by_strategy": {
            name: 100 * metrics.accuracy_score(gold[lines], said[lines]) for name, lines in groups.items()
        },
        "confusion": {"gold_by_predicted": metrics.confusion_matrix(gold, said, labels=range(3)).tolist()},
        "n_scored": len(rows),
        "n_errors": len(every_row) - len(rows),
    }
    interval = macro_f1_interval(np.array([row["game_id"] for row in rows]), gold, said)
    # An unanswered row is given every class but its own.
    wanted = np.array([[row["Truthfulness"].upper() == name for name in CLASSES] for row in every_row])
    given = np.array([[row["pred_veracity"].upper() == name for name in CLASSES] for row in every_row])
    whole = macro_f1(wanted, np.where([[bool(row["error"])] for row in every_row], ~wanted, given))
    print(json.dumps({"exact": result, "macro_f1_interval": interval, "macro_f1_of_every_row": whole}))


if __name__ == "__main__":
    main()
