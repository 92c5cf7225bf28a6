"""Prints an export's answers for each line, with PyTorch alone. usage: export.py MODEL INPUTS"""

import json
import sys

import torch

model = torch.jit.load(sys.argv[1])
games = torch.load(sys.argv[2], weights_only=True)["games"]
answers = [model(game["inputs"]) for game in games]
result = {key: [row for answer in answers for row in answer[key].tolist()] for key in answers[0]}

# A tensor that the graph made on the CPU could not be combined with these.
elsewhere = torch.jit.load(sys.argv[1], map_location="meta")
with torch.jit.optimized_execution(False):
    moved = elsewhere({name: tensor.to("meta") for name, tensor in games[0]["inputs"].items()})
result["devices"] = sorted({tensor.device.type for tensor in moved.values()})
result["names_a_device"] = "torch.device" in model.network.code + model.code
result["classes"] = model.classes
print(json.dumps(result))
