"""Prints where PyTorch's AdamW, with clipping, takes three parameters in five steps on the sum of their cubes."""

import json

import torch

names = ["encoder.a.weight", "fusion.b.weight", "fusion.b.bias"]
values = [torch.tensor([[1.0, -2.0], [0.5, 3.0]], requires_grad=True) for _ in names]
optimizer = torch.optim.AdamW(
    [
        {"params": [value], "lr": rate, "weight_decay": decay}
        for value, rate, decay in zip(values, [0.02, 0.1, 0.1], [0.3, 0.3, 0], strict=True)
    ]
)
for step in range(5):
    # The odd steps are small enough to pass unclipped.
    (sum((value**3).sum() for value in values) * (0.001 if step % 2 else 1)).backward()
    torch.nn.utils.clip_grad_norm_(values, 1.0)
    optimizer.step()
    optimizer.zero_grad()
print(json.dumps({name: value.flatten().tolist() for name, value in zip(names, values, strict=True)}))
