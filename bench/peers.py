"""What a researcher would write in PyTorch: the usual recipe, and miva's own network."""

import copy
import ctypes
import json
import math
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import T5EncoderModel, logging

logging.set_verbosity_error()
logging.disable_progress_bar()

HISTORY = 5  # lines in front of each, in the usual recipe
Batch = dict[str, Any]


def keep_freed_memory() -> None:
    """As miva does, since faulting fresh pages in for each large tensor is slow."""
    trim_threshold, mmap_threshold = -1, -3
    ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
    ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)


def load_encoder(name: str, device: str) -> Any:
    """As in miva, the word embeddings are frozen, and dropout is only on what a layer adds."""
    encoder = T5EncoderModel.from_pretrained(name)
    encoder.get_input_embeddings().requires_grad_(False)
    encoder.encoder.block[0].layer[0].SelfAttention.relative_attention_bias.requires_grad_(False)
    for block in encoder.encoder.block:
        block.layer[0].SelfAttention.dropout = 0
        block.layer[1].DenseReluDense.dropout.p = 0
    return encoder.to(device)


class Learner:
    def __init__(self, parameters: list[Tensor], precision: str) -> None:
        self.parameters = [parameter for parameter in parameters if parameter.requires_grad]
        self.optimizer = torch.optim.AdamW(self.parameters, lr=1e-4, fused=True)
        half = torch.float16 if precision == "float16" else torch.bfloat16
        self.autocast = torch.autocast(self.parameters[0].device.type, half, enabled=precision != "float32")

    def seconds(self, loss_of: Callable[[Batch], Any], batches: list[Batch]) -> float:
        start = time.perf_counter()
        for batch in batches:
            with self.autocast:
                loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(self.parameters, 1, foreach=True)
            self.optimizer.step()
            self.optimizer.zero_grad()
        if self.parameters[0].is_cuda:
            torch.cuda.synchronize()
        return time.perf_counter() - start


class UsualRecipe:
    """Each line is encoded together with the lines before it, and classified."""

    def __init__(
        self,
        name: str,
        tokenizer: Any,
        games: list[list[str]],
        precision: str,
        lines: int,
        steps: int,
        device: str = "cpu",
    ) -> None:
        self.encoder = load_encoder(name, device)
        self.head = nn.Linear(self.encoder.config.d_model, 3 + 6, device=device)
        self.tokenizer, self.device = tokenizer, device
        self.learner = Learner([*self.encoder.parameters(), *self.head.parameters()], precision)
        # Sorted by length over the whole corpus, so with hardly any padding. The steps are spread over all lengths.
        texts = [self.text(game, at) for game in games for at in range(len(game))]
        lengths = map(len, self.tokenizer(texts)["input_ids"])
        ordered = [text for _, text in sorted(zip(lengths, texts, strict=True))]
        starts = [int((step + 0.5) / steps * len(ordered)) for step in range(steps)]
        self.batches = [self.tokenize(ordered[at : at + lines]) for at in starts]
        self.lines = lines * steps

    @staticmethod
    def text(game: list[str], at: int) -> str:
        return " ".join(game[max(0, at - HISTORY) : at + 1])

    def tokenize(self, texts: list[str]) -> Any:
        return self.tokenizer(texts, padding=True, return_tensors="pt").to(self.device)

    def logits(self, batch: Batch) -> Any:
        mask = batch["attention_mask"].unsqueeze(-1)
        return self.head((self.encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))

    def loss(self, batch: Batch) -> Tensor:
        logits = self.logits(batch).float()
        classes = torch.randint(3, (len(logits),), device=self.device)  # which they are does not change the time
        return functional.cross_entropy(logits[:, :3], classes) + functional.softplus(logits[:, 3:]).mean()

    def train(self) -> float:
        self.encoder.train()
        return self.learner.seconds(self.loss, self.batches)

    def in_int8(self) -> "UsualRecipe":
        """For prediction, with PyTorch's own dynamic quantisation."""
        twin = copy.copy(self)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            twin.encoder = torch.ao.quantization.quantize_dynamic(self.encoder.eval(), {nn.Linear})
        return twin

    def live(self, game: list[str], lines: int) -> list[float]:
        """The game's first lines, each after five others as it would be later on."""
        self.encoder.eval()
        talk = game[-HISTORY:] + game
        seconds = []
        for at in range(min(lines, len(game))):
            start = time.perf_counter()
            with torch.inference_mode():
                self.logits(self.tokenize([self.text(talk, HISTORY + at)])).softmax(1).tolist()
            seconds.append(time.perf_counter() - start)
        return seconds


class OwnNetwork:
    """src/models/network.cpp for configs/timing.json, on the same weights and the same steps.

    It is given miva's packed rows, on which it is faster than on lines that are sorted by length and padded.
    """

    def __init__(self, name: str, folder: Path, precision: str, device: str = "cpu") -> None:
        self.options = json.loads((folder / "model/model.json").read_text())["model"]
        self.encoder = load_encoder(name, device)
        stored = load_file(folder / "model/weights.safetensors", device)
        self.weights = {key: value for key, value in stored.items() if not key.startswith("encoder.")}
        self.weights["seats"] = stored["encoder.seats"]
        self.learner = Learner(
            [*self.encoder.parameters(), *(w.requires_grad_() for w in self.weights.values())], precision
        )
        self.batches = [load_file(path, device) for path in sorted(folder.glob("step-*"))]
        self.lines = sum(len(batch["seats"]) for batch in self.batches)
        self.tokens = sum(int((batch["token_lines"] >= 0).sum()) for batch in self.batches)
        self.encoder.eval()
        with torch.no_grad():
            torch.testing.assert_close(self.outputs(self.batches[0])[0], self.batches[0]["expected"], atol=1e-4, rtol=0)
        self.encoder.train()

    def linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, 0.1, self.encoder.training)

    def encode(self, batch: Batch) -> Tensor:
        ids, lines = batch["token_ids"], batch["token_lines"]
        words = self.encoder.get_input_embeddings()(ids.clamp_min(0))
        embedded = torch.where((ids < 0).unsqueeze(-1), self.weights["seats"][(-1 - ids).clamp_min(0)], words)
        mask = (lines.unsqueeze(1) != lines.unsqueeze(2)).unsqueeze(1) * -1e9
        tokens = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        shares = (tokens * batch["token_shares"].unsqueeze(-1)).flatten(0, 1)
        return shares.new_zeros(len(batch["seats"]), shares.size(1)).index_add(0, lines.flatten().clamp_min(0), shares)

    def history(self, x: Tensor, batch: Batch) -> Tensor:
        heads, window = self.options["heads"], self.options["window"]
        recency = torch.logspace(0, -6, heads, 2, device=x.device).unsqueeze(1)
        recency = recency * torch.arange(1 - window, 1, device=x.device)
        for name in (f"history.blocks.{layer}." for layer in range(self.options["history_layers"])):
            normal = self.norm(name + "attention_norm", x)
            both = functional.pad(self.linear(name + "key_value", normal), (0, 0, window - 1, 0))
            keys, values = both.unflatten(1, (2 * heads, -1)).unfold(0, window, 1).chunk(2, 1)
            fit = (self.linear(name + "query", normal).unflatten(1, (heads, -1, 1)) * keys).sum(2) / math.sqrt(
                keys.size(2)
            )
            bias = self.weights[name + "distance_bias"] + (batch["relations"] @ self.weights[name + "relation_bias"]).mT
            shares = (fit + recency + 8 * bias).masked_fill(~batch["visible"].unsqueeze(1), -math.inf).softmax(-1)
            x = x + self.drop(self.linear(name + "attended", (shares.unsqueeze(2) * values).sum(3).flatten(1)))
            inner = functional.gelu(self.linear(name + "up", self.norm(name + "feed_norm", x)))
            x = x + self.drop(self.linear(name + "down", inner))
        return self.norm("heads.norm", x)

    def outputs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        text = self.linear("text", self.drop(self.norm("text_norm", self.encode(batch))))
        state = self.weights["modalities.state.seats"][batch["seats"]] + self.linear(
            "modalities.state.embed", batch["state"]
        )
        state = state + self.linear("modalities.clock.embed", batch["clock"]) * batch["has_clock"].unsqueeze(1)
        lines = self.history(
            text + self.linear("fusion.modalities.state", torch.cat([text, state], 1)).sigmoid() * state, batch
        )
        words = self.weights["heads.lie_words"][batch["phrase_bins"]] * batch["phrase_shares"]
        lie = 40 * words.new_zeros(len(lines)).index_add(0, batch["phrase_lines"], words).unsqueeze(1)
        lie = lie + 8 * self.linear("modalities.state.lie_claims", batch["state"])
        lie = lie + 0.1 * self.linear("heads.lie", lines.detach())
        claim = self.linear("heads.claim", lines).float()
        given_claim = functional.logsigmoid(torch.cat([-lie, lie], 1))
        veracity = torch.cat([functional.logsigmoid(claim) + given_claim, functional.logsigmoid(-claim)], 1)
        return veracity, self.linear("heads.strategies", lines).float()

    def loss(self, batch: Batch) -> Tensor:
        veracity, strategies = self.outputs(batch)
        used = functional.binary_cross_entropy_with_logits(strategies, batch["strategies"].clamp_min(0).float())
        return functional.nll_loss(veracity, batch["veracity"], ignore_index=-1) + 3 * used

    def train(self) -> float:
        return self.learner.seconds(self.loss, self.batches)


def compile_if_it_helps(peer: UsualRecipe | OwnNetwork) -> str:
    """Compiles the feed-forward and normalising layers, whose one graph each serves all blocks and lengths."""
    peer.train()
    eager = peer.train()
    layers = [part for block in peer.encoder.encoder.block for part in (block.layer[0].layer_norm, block.layer[1])]
    for layer in layers:
        layer.forward = torch.compile(layer.forward, dynamic=True)
    peer.train()
    compiled = peer.train()
    if compiled > eager:
        for layer in layers:
            del layer.forward
    return f"{eager:.2f} s eager and {compiled:.2f} s compiled, and the faster is used"


def product_rate(precision: str) -> float:
    """The best GFLOP/s of large matrix products, by either of PyTorch's libraries."""
    side = 2048
    a = torch.randn(side, side).to(getattr(torch, precision))
    one_dnn = torch.ops.mkldnn._linear_pointwise
    products: list[Callable[[], Any]] = [lambda: a @ a.T, lambda: one_dnn(a, a, None, "none", [], None)]
    seconds = []
    for product in products * 6:
        start = time.perf_counter()
        product()
        seconds.append(time.perf_counter() - start)
    return 2 * side**3 / min(seconds) / 1e9
