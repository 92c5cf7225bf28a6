"""Prints an export's answers for each line, with PyTorch alone. usage: export.py MODEL INPUTS"""

import json
import sys

import torch

model = torch.jit.load(sys.argv[1])
games = torch.load(sys.argv[2], weights_only=True)["games"]
answers = [model(game["inputs"]) for game in games]
result = {key: [row for answer in answers for row in answer[key].tolist()] for key in answers[0]}
halves = [model.judge(model.read(game["inputs"]), game["inputs"]) for game in games if hasattr(model, "judge")]
result["by_halves"] = [row for answer in halves for row in answer["probabilities"].tolist()]
result["players"] = [model.judge_players(game["inputs"]).tolist() for game in games if "players" in game["inputs"]]

# A tensor that the graph made on the CPU could not be combined with these.
elsewhere = torch.jit.load(sys.argv[1], map_location="meta")
with torch.jit.optimized_execution(False):
    moved = elsewhere({name: tensor.to("meta") for name, tensor in games[0]["inputs"].items()})
result["devices"] = sorted({tensor.device.type for tensor in moved.values()})
result["names_a_device"] = "torch.device" in "".join(
    model._c._get_method(name).code for name in model._c._method_names()
)
result["classes"] = model.classes
print(json.dumps(result))
