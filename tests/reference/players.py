"""Scores verdicts on players, the votes and chance on a run's test games. usage: players.py PLAYERS.csv CORPUS RUN"""

import json
import sys
from pathlib import Path

import pandas
from sklearn.metrics import roc_auc_score

verdicts = pandas.read_csv(sys.argv[1]).set_index(["game_id", "player"]).p_werewolves
rows = []
for game in json.loads(Path(sys.argv[3], "provenance.json").read_text())["test_ids"]:
    recording, key = game.rsplit("_", 1)
    record = json.loads(Path(sys.argv[2], "metadata/vote_outcome", recording + ".json").read_text())[key]
    for number, (player, role) in enumerate(zip(record["playerNames"], record["startRoles"], strict=True)):
        votes = record["votingOutcome"].count(number) / len(record["playerNames"])
        rows.append((game, role in ("Werewolf", "Minion"), verdicts[game, player], votes, 0))
table = pandas.DataFrame(rows, columns=["game", "wolf", "tiny", "the table's votes", "chance"])

figures = {}
for system in table.columns[2:]:
    games = [game for _, game in table.groupby("game") if game.wolf.any()]
    right = [game.wolf[game[system] == game[system].max()].mean() for game in games]
    figures[system] = {
        "werewolves_auc": roc_auc_score(table.wolf, table[system]),
        "werewolves_top": 100 * sum(right) / len(right),
    }
print(json.dumps(figures))
