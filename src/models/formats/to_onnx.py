"""Converts miva's TorchScript export to ONNX. `miva export` runs this. usage: to_onnx.py MODEL INPUTS OUT

The graph is the export's own. What is here only teaches torch.onnx the operations that it would refuse, or would fix to
the example's number of lines.
"""

import json
import sys
import warnings
from typing import Any

import onnx
import torch
from torch.jit._serialization import load
from torch.onnx import symbolic_helper

OPSET = 17
OUTPUTS = ["probabilities", "veracity", "strategy_probabilities", "strategies"]
# What varies from game to game. Any other input has a row for each line.
AXES = {"token": {0: "rows", 1: "tokens"}, "phrase": {0: "phrases"}, "players": {0: "players"}}


def integers(g: Any, values: int | list[int]) -> Any:
    return g.op("Constant", value_t=torch.tensor(values, dtype=torch.int64))


@symbolic_helper.parse_args("v", "i", "is")  # type: ignore[untyped-decorator]
def unflatten(g: Any, x: Any, dim: int, sizes: list[int]) -> Any:
    parts = [g.op("Shape", x, end_i=dim), integers(g, sizes), *([g.op("Shape", x, start_i=dim + 1)] * (dim != -1))]
    reshaped = g.op("Reshape", x, g.op("Concat", *parts, axis_i=0))
    before = x.type().varyingSizes()
    at = dim % len(before)
    return reshaped.setType(x.type().with_sizes([*before[:at], *sizes, *before[at + 1 :]]))


@symbolic_helper.parse_args("v", "i", "i")  # type: ignore[untyped-decorator]
def flatten(g: Any, x: Any, first: int, last: int) -> Any:
    before = x.type().varyingSizes()
    first, last = first % len(before), last % len(before)
    size = g.op("ReduceProd", g.op("Shape", x, start_i=first, end_i=last + 1))
    shape = g.op("Concat", g.op("Shape", x, end_i=first), size, g.op("Shape", x, start_i=last + 1), axis_i=0)
    return g.op("Reshape", x, shape).setType(x.type().with_sizes([*before[:first], None, *before[last + 1 :]]))


@symbolic_helper.parse_args("v", "i", "i", "i")  # type: ignore[untyped-decorator]
def unfold(g: Any, x: Any, dim: int, size: int, step: int) -> Any:
    length = g.op("Gather", g.op("Shape", x), integers(g, dim))
    starts = g.op("Range", integers(g, 0), g.op("Sub", length, integers(g, size - 1)), integers(g, step))
    windows = g.op("Add", g.op("Unsqueeze", starts, integers(g, [1])), integers(g, list(range(size))))
    order = [*range(dim + 1), *range(dim + 2, x.type().dim() + 1), dim + 1]
    return g.op("Transpose", g.op("Gather", x, windows, axis_i=dim), perm_i=order)


@symbolic_helper.parse_args("v", "i", "v", "v", "f")  # type: ignore[untyped-decorator]
def index_add(g: Any, x: Any, dim: int, index: Any, values: Any, alpha: float) -> Any:
    """torch.onnx's own keeps only the last of the values that share an index."""
    shape = [-1 if axis == dim else 1 for axis in range(values.type().dim())]
    places = g.op("Expand", g.op("Reshape", index, integers(g, shape)), g.op("Shape", values))
    scaled = g.op("Mul", values, g.op("Constant", value_t=torch.tensor(alpha)))
    return g.op("ScatterElements", x, places, scaled, axis_i=dim, reduction_s="add")


@symbolic_helper.parse_args("v", "none", "v", "f")  # type: ignore[untyped-decorator]
def rms_norm(g: Any, x: Any, _shape: Any, weight: Any, epsilon: float) -> Any:
    mean_square = g.op("ReduceMean", g.op("Mul", x, x), axes_i=[-1])
    root = g.op("Sqrt", g.op("Add", mean_square, g.op("Constant", value_t=torch.tensor(epsilon))))
    return g.op("Mul", g.op("Div", x, root), weight)


def log_sigmoid(g: Any, x: Any) -> Any:
    """torch.onnx's own takes the logarithm of a sigmoid, which is 0 for a line that the model is sure of."""
    return g.op("Neg", g.op("Softplus", g.op("Neg", x)))


def logaddexp(g: Any, a: Any, b: Any) -> Any:
    return g.op("Add", g.op("Max", a, b), g.op("Softplus", g.op("Neg", g.op("Abs", g.op("Sub", a, b)))))


class Flat(torch.jit.ScriptModule):  # type: ignore[misc]
    """ONNX takes and gives lists of tensors where the export has dictionaries."""

    def __init__(self, model: Any, names: list[str]) -> None:
        super().__init__()
        self.model = model
        arguments = [f"x{number}" for number in range(len(names))]
        entries = [f"{name!r}: {argument}" for name, argument in zip(names, arguments, strict=True)]
        results = [f"answers[{name!r}]" for name in OUTPUTS]
        if "players" in names:
            results.append("self.model.judge_players(inputs)")
        header = f"def forward(self, {', '.join(arguments)}):"
        body = [f"inputs = {{{', '.join(entries)}}}", "answers = self.model(inputs)", f"return {', '.join(results)}"]
        self.define("\n    ".join([header, *body]) + "\n")


def main(model_file: str, inputs_file: str, out: str) -> None:
    warnings.simplefilter("ignore")
    for symbolic in (unflatten, flatten, unfold, index_add, rms_norm, log_sigmoid, logaddexp):
        torch.onnx.register_custom_op_symbolic(f"aten::{symbolic.__name__}", symbolic, OPSET)
    model, inputs = load(model_file), torch.load(inputs_file)["games"][0]["inputs"]
    flat = Flat(model, list(inputs)).eval()
    outputs = OUTPUTS + ["teams"] * ("players" in inputs)
    axes = {name: AXES.get(name.split("_")[0], {0: "lines"}) for name in [*inputs, *outputs]}
    axes["teams"] = AXES["players"]
    names = {"input_names": list(inputs), "output_names": outputs}
    torch.onnx.export(flat, tuple(inputs.values()), out, dynamo=False, opset_version=OPSET, dynamic_axes=axes, **names)

    converted = onnx.load(out)
    # torch.onnx drops the inputs that no answer needs, and ONNX Runtime would then refuse a game's whole dictionary.
    for name in sorted(set(inputs) - {known.name for known in converted.graph.input}):
        kind = onnx.helper.np_dtype_to_tensor_dtype(inputs[name].numpy().dtype)
        shape = [axes[name].get(axis, size) for axis, size in enumerate(inputs[name].shape)]
        converted.graph.input.append(onnx.helper.make_tensor_value_info(name, kind, shape))
    lists = {name: json.dumps(getattr(model, name)) for name in ("classes", "strategies", "teams")}
    onnx.helper.set_model_props(converted, {"format": "miva-onnx", "version": "1", "track": model.track, **lists})
    onnx.save(converted, out)


if __name__ == "__main__":
    main(*sys.argv[1:])
