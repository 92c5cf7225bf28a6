"""Prints an ONNX export's answers for each line, from ONNX Runtime. usage: onnx_export.py MODEL INPUTS"""

import json
import sys

import onnx
import onnxruntime
import torch

onnx.checker.check_model(sys.argv[1])
session = onnxruntime.InferenceSession(sys.argv[1])
names = [output.name for output in session.get_outputs()]
result = {name: [] for name in [*names, "players"]}
for game in torch.load(sys.argv[2])["games"]:
    answers = session.run(None, {name: tensor.numpy() for name, tensor in game["inputs"].items()})
    for name, answer in zip(names, answers, strict=True):
        if name == "teams":
            result["players"].append(answer.tolist())
        else:
            result[name] += answer.tolist()
result["classes"] = json.loads(session.get_modelmeta().custom_metadata_map["classes"])
print(json.dumps(result))
