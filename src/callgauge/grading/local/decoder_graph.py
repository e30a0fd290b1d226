"""Granite's layers as ONNX graphs. They take any attention mask, and give hidden states.

CTranslate2 and llama.cpp offer neither, and so would read a conversation again for each question.
"""

from pathlib import Path

import numpy as np

from callgauge.grading.local.graph import Graph

_HEADS, _KEY_HEADS, _HEAD_SIZE = 32, 8, 64
# The multipliers of the model's config.json.
_EMBEDDING, _ATTENTION, _RESIDUAL = np.float32(12), np.float32(1 / 64), np.float32(0.22)


def build_words(weights: Path, path: Path) -> None:
    """Write the vector of each token, as the first layer takes it."""
    np.save(path, (Graph(weights).tensor("model.embed_tokens.weight") * _EMBEDDING).astype("f2"))


def build_layers(weights: Path, layers: range, path: Path) -> None:
    """Write a graph from `states`, a `mask` and each token's `cos` and `sin` to the next states."""
    g, x = Graph(weights), "states"
    for layer in layers:
        x = _layer(g, x, f"model.layers.{layer}")
    g.save(path, dict.fromkeys(("states", "mask", "cos", "sin"), float), x)


def _layer(g: Graph, x: str, name: str) -> str:
    def norm(value: str, part: str) -> str:
        gain = g.tensor(f"{name}.{part}.weight")
        return g.op("SimplifiedLayerNormalization", value, gain, epsilon=1e-5, axis=-1)

    def rotated(heads: str) -> str:
        half = _HEAD_SIZE // 2
        first, second = (g.op("Slice", heads, [at], [at + half], [2]) for at in (0, half))
        turned = g.op("Concat", g.op("Neg", second), first, axis=2)
        return g.op("Add", g.op("Mul", heads, "cos"), g.op("Mul", turned, "sin"))

    def shared(heads: str) -> str:
        """Four query heads share each key head."""
        return g.op("Gather", heads, np.arange(_HEADS) // (_HEADS // _KEY_HEADS))

    q, k, v, o = (g.tensor(f"{name}.self_attn.{role}_proj.weight") for role in "qkvo")
    query, key, value = g.products(norm(x, "input_layernorm"), q * _ATTENTION, k, v)
    key = g.swapped(shared(rotated(g.heads(key, _KEY_HEADS))))
    scores = g.op("Add", g.op("MatMul", rotated(g.heads(query, _HEADS)), key), "mask")
    mixed = g.op("MatMul", g.op("Softmax", scores), shared(g.heads(value, _KEY_HEADS)))
    x = g.op("Add", x, *g.products(g.merged(mixed), o * _RESIDUAL))

    gate, up, down = (g.tensor(f"{name}.mlp.{role}_proj.weight") for role in ("gate", "up", "down"))
    gated, raised = g.products(norm(x, "post_attention_layernorm"), gate, up)
    inner = g.op("Mul", g.op("Mul", gated, g.op("Sigmoid", gated)), raised)
    return g.op("Add", x, *g.products(inner, down * _RESIDUAL))
