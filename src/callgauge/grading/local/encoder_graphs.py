"""The two small transformer encoders as ONNX graphs. Each reads one sequence of word vectors."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from callgauge.errors import InputError
from callgauge.grading.local import EMBEDDING
from callgauge.grading.local.graph import Graph, Weights
from callgauge.messages import msg

_HEADS = 12
_DEBERTA_LAYERS, _ROBERTA_LAYERS, _ROBERTA_PLACES = 12, 6, 514
# Letters of scripts other than Latin and Hangul, from Greek to Chinese.
_OTHER_SCRIPT = re.compile("[\u0370-\u10ff\u1200-\u1cff\u3040-\u30ff\u4e00-\u9fff]")


class _Encoder(Graph):
    epsilon = 1e-12

    def dense(self, x: str, *names: str) -> list[str]:
        weights, biases = zip(*map(self.layer, names), strict=True)
        products = self.products(x, *weights)
        return [self.op("Add", *pair) for pair in zip(products, biases, strict=True)]

    def exact_dense(self, x: str, name: str) -> str:
        return self.op("Gemm", x, *self.layer(name), transB=1)

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.layer(name), epsilon=self.epsilon)

    def projections(self, x: str, names: list[str]) -> list[str]:
        return [self.heads(product, _HEADS) for product in self.dense(x, *names)]

    def attend(
        self, x: str, scores: str, scale: float, values: str, layer: str, is_last: bool
    ) -> str:
        """The rest of a layer, once its attention scores are known."""
        if is_last:  # Only the first token is read.
            x, scores = self.op("Gather", x, [0]), self.op("Gather", scores, [0], axis=1)
        shares = self.op("Softmax", self.op("Mul", scores, np.float32(scale)))
        mixed = self.merged(self.op("MatMul", shares, values))
        x = self._add(x, mixed, f"{layer}.attention.output")
        inner = self.op("Gelu", *self.dense(x, f"{layer}.intermediate.dense"))
        return self._add(x, inner, f"{layer}.output")

    def _add(self, x: str, update: str, name: str) -> str:
        total = self.op("Add", *self.dense(update, f"{name}.dense"), x)
        return self.norm(total, f"{name}.LayerNorm")


def build_roberta(weights: Path, adapter: Mapping[str, Weights], path: Path) -> None:
    """Write a graph from `words` and their `places` to the text's vector."""
    g = _Encoder(weights, adapter)
    places = g.tensor("embeddings.position_embeddings.weight")
    if len(places) != _ROBERTA_PLACES:
        raise InputError(weights, msg("these are not the weights of {name}", EMBEDDING.name))
    # RoBERTa counts its places from 2.
    places = places[2:] + g.tensor("embeddings.token_type_embeddings.weight")[0]
    x = g.norm(g.op("Add", "words", g.op("Gather", places, "places")), "embeddings.LayerNorm")
    scale = (places.shape[1] / _HEADS) ** -0.5
    layers = [f"encoder.layer.{n}" for n in range(_ROBERTA_LAYERS)]
    for layer in layers:
        names = [f"{layer}.attention.self.{role}" for role in ("query", "key", "value")]
        query, key, value = g.projections(x, names)
        scores = g.op("MatMul", query, g.swapped(key))
        x = g.attend(x, scores, scale, value, layer, layer == layers[-1])
    g.save(path, {"words": float, "places": int}, g.op("LpNormalization", x))


def build_deberta(weights: Path, adapter: Mapping[str, Weights], path: Path) -> None:
    """Write a graph from `words` and the `buckets` of their distances to the classes' logits."""
    g = _Encoder(weights, adapter)
    g.epsilon = 1e-7
    distances = g.tensor("deberta.encoder.rel_embeddings.weight")
    gain, shift = g.layer("deberta.encoder.LayerNorm")
    distances = distances - distances.mean(axis=1, keepdims=True)
    distances = distances / np.sqrt(distances.var(axis=1, keepdims=True) + g.epsilon) * gain + shift

    # A short text reaches few of the 512 buckets, so only those are multiplied.
    every = g.op("Reshape", "buckets", [-1])
    first, end = g.op("ReduceMin", every), g.op("Add", g.op("ReduceMax", every), [1])
    forward = g.op("Expand", g.op("Sub", "buckets", first), [_HEADS, 1, 1])
    backward = g.swapped(forward)

    def by_distance(content: str, projection: str, buckets: str) -> str:
        weight, bias = g.layer(projection)
        table = (distances @ weight.T + bias).reshape(len(distances), _HEADS, -1)
        reached = g.op("Slice", table.transpose(1, 2, 0), first, end, [2])
        return g.op("GatherElements", g.op("MatMul", content, reached), buckets, axis=2)

    x = g.norm("words", "deberta.embeddings.LayerNorm")
    scale = (3 * distances.shape[1] / _HEADS) ** -0.5
    layers = [f"deberta.encoder.layer.{n}" for n in range(_DEBERTA_LAYERS)]
    for layer in layers:
        names = [f"{layer}.attention.self.{role}_proj" for role in ("query", "key", "value")]
        query, key, value = g.projections(x, names)
        scores = g.op("MatMul", query, g.swapped(key))
        scores = g.op("Add", scores, by_distance(query, names[1], forward))
        scores = g.op("Add", scores, g.swapped(by_distance(key, names[0], backward)))
        x = g.attend(x, scores, scale, value, layer, layer == layers[-1])
    pooled = g.op("Gelu", g.exact_dense(x, "pooler.dense"))
    g.save(path, {"words": float, "buckets": int}, g.exact_dense(pooled, "classifier"))


def trim_tokenizer(tokenizer: Path, path: Path) -> None:
    """Write a tokenizer that spells out other scripts by the letter, and so loads twice as fast."""
    settings = json.loads(tokenizer.read_bytes())
    for entry in settings["model"]["vocab"]:
        if len(entry[0]) > 1 and _OTHER_SCRIPT.search(entry[0]):
            # No piece is ever a plain space, and the others keep their numbers.
            entry[0] = " "
    path.write_text(json.dumps(settings, ensure_ascii=False), "utf-8")
