"""Random images and timm's embeddings of them. usage: image_encoder.py MODEL FOLDER

MODEL is a hub name, or "basic" or "bottleneck" for a small random ResNet that is made in FOLDER/model.
"""

import json
import sys
from pathlib import Path

import timm
import torch
from safetensors.torch import save_file
from timm.models.resnet import BasicBlock, Bottleneck, ResNet

name, folder = sys.argv[1], Path(sys.argv[2])
torch.manual_seed(0)
if name in ("basic", "bottleneck"):
    model = ResNet(BasicBlock if name == "basic" else Bottleneck, (1, 2, 1, 1), channels=(8, 8, 16, 16), num_classes=0)
    for value in model.state_dict().values():
        if value.dim() == 1:
            value += 0.3 * torch.rand_like(value)
    config = {"mean": [0.4, 0.5, 0.6], "std": [0.2, 0.3, 0.4]}
    (folder / "model").mkdir()
    save_file(model.state_dict(), folder / "model/model.safetensors")
    (folder / "model/config.json").write_text(json.dumps({"architecture": "resnet18", "pretrained_cfg": config}))
else:
    model = timm.create_model(f"hf-hub:{name}", pretrained=True, num_classes=0)
    config = model.pretrained_cfg

pixels = torch.randint(256, (2, 112, 112, 3), dtype=torch.uint8)
normal = (pixels / 255 - torch.tensor(config["mean"])) / torch.tensor(config["std"])
with torch.no_grad():
    embeddings = model.eval()(normal.permute(0, 3, 1, 2))
save_file({"pixels": pixels, "embeddings": embeddings}, folder / "expected.safetensors")
