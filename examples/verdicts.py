"""Turns the tensors of `miva encode` into verdicts, with an export and nothing but PyTorch."""

import argparse

import torch
from torch.jit._serialization import load  # which newer PyTorch no longer offers as torch.jit.load

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="from `miva export`")
parser.add_argument("inputs", help="from `miva encode`")
parser.add_argument("--device", default="cpu")
arguments = parser.parse_args()

model = load(arguments.model, map_location=arguments.device)
print("game", "speaker", "verdict", *model.classes, sep="\t")
for game in torch.load(arguments.inputs, map_location=arguments.device)["games"]:
    answers = model(game["inputs"])
    rows = zip(game["lines"], answers["veracity"].tolist(), answers["probabilities"].tolist(), strict=True)
    for line, verdict, probabilities in rows:
        print(game["id"], line["speaker"], model.classes[verdict], *(f"{p:.6f}" for p in probabilities), sep="\t")
