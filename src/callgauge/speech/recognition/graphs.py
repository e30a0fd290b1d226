"""Whisper's published weights as 8-bit ONNX graphs, for a CPU.

Unlike CTranslate2's network, these take frames that stand for several others, lay out the weights
once instead of at every step, and give the attention that times the words while they decode.
"""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from callgauge.models.graph import CONTRIB, STEP, ZERO, GraphBuilder
from callgauge.speech.recognition.network import HEAD_WIDTH
from callgauge.speech.recognition.onnx_network import TABLES
from callgauge.speech.recognition.published import read_configs

_SCALE = np.float32(HEAD_WIDTH**-0.5)


def build(source: Path, target: Path) -> None:
    """Write the graphs, tables and settings of the Transformers model in `source`."""
    config, generation = read_configs(source)
    settings = {
        "mels": config["num_mel_bins"],
        "start": config["decoder_start_token_id"],
        "languages": generation["lang_to_id"],
        "never": generation["suppress_tokens"],
        "never_first": generation["begin_suppress_tokens"],
    }
    (target / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    weights, layers = safe_open(source / "model.safetensors", "np"), config["decoder_layers"]
    graph = _Graph(weights)
    for name in TABLES:
        np.save(target / f"{name}.npy", graph.tensor(f"{name}.weight"))
    _frames(graph, target / "frames.onnx")
    for index in range(config["encoder_layers"]):
        at, heads = f"encoder.layers.{index}", config["encoder_attention_heads"]
        _encoder_layer(_Graph(weights), at, heads, target / f"layer{index:02}.onnx")
    _memory(_Graph(weights), layers, target / "memory.onnx")
    _step(_Graph(weights), layers, generation["alignment_heads"], target / "step.onnx")


def _frames(g: "_Graph", path: Path) -> None:
    """(1, mel, 10 ms) to (20 ms, feature)."""
    x = "spectrogram"
    for stride in (1, 2):
        kernel, bias = (g.tensor(f"encoder.conv{stride}.{part}") for part in ("weight", "bias"))
        x = g.op("Gelu", g.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    g.save(path, {"spectrogram": float}, g.op("Transpose", g.op("Squeeze", x, [0])))


def _encoder_layer(g: "_Graph", at: str, heads: int, path: Path) -> None:
    """A frame that stands for n draws n times the attention: `weight` is log n."""
    normed = g.norm("x", f"{at}.self_attn_layer_norm")
    query, key, value = g.linear(normed, *(f"{at}.self_attn.{each}_proj" for each in "qkv"))
    # As one more feature, the weight is added within the product, with no pass over the scores.
    query = g.op("Pad", g.heads(query), [0, 0, 0, 0, 0, 1], np.float32(1))
    key = g.op("Concat", g.heads(key, (1, 2, 0)), "weight", axis=1)
    value, heard = g.heads(value), []
    # A head at a time: all their scores at once would need fresh memory from the system.
    for head in range(heads):
        asks, keys, values = (g.op("Gather", each, head) for each in (query, key, value))
        heard.append(g.op("MatMul", g.op("Softmax", g.op("MatMul", asks, keys)), values))
    x = g.op("Add", "x", *g.linear(g.op("Concat", *heard, axis=1), f"{at}.self_attn.out_proj"))
    g.save(path, {"x": float, "weight": float}, _feed_forward(g, x, at))


def _feed_forward(g: "_Graph", x: str, at: str) -> str:
    wide = g.op("Gelu", *g.linear(g.norm(x, f"{at}.final_layer_norm"), f"{at}.fc1"))
    return g.op("Add", x, *g.linear(wide, f"{at}.fc2"))


def _memory(g: "_Graph", layers: int, path: Path) -> None:
    """Each decoder layer's keys and values, for frames that `shape` deals to windows and heads."""
    names = [f"decoder.layers.{n}.encoder_attn.{each}_proj" for n in range(layers) for each in "kv"]
    found = g.linear(g.norm("x", "encoder.layer_norm"), *names)
    laid_out = [
        g.op("Transpose", g.op("Reshape", each, "shape"), perm=order)
        for each, order in zip(found, [(0, 2, 3, 1), (0, 2, 1, 3)] * layers, strict=True)
    ]
    g.save(path, {"x": float, "shape": int}, *laid_out)


def _step(g: "_Graph", layers: int, alignment_heads: Sequence[Sequence[int]], path: Path) -> None:
    """One more token for each beam, of any number of windows.

    `parents` gives each beam's row in the past. `seats` is (window, seat): the beams that listen
    to each window, of which `seated` picks each beam once. The outputs are the logits,
    the alignment heads' attention as (beam, head, frame), and the new past.
    """
    x, looks = "x", []
    past: list[str] = []
    for index in range(layers):
        at = f"decoder.layers.{index}"
        normed = g.norm(x, f"{at}.self_attn_layer_norm")
        query, *new = (
            g.op("Reshape", each, [0, -1, 1, HEAD_WIDTH])
            for each in g.linear(normed, *(f"{at}.self_attn.{each}_proj" for each in "qkv"))
        )
        for each in new:
            past.append(g.op("Concat", g.op("Gather", f"past{len(past)}", "parents"), each, axis=2))
        scores = g.op("FusedMatMul", query, past[-2], transB=1, domain=CONTRIB)
        read = g.op("Reshape", g.op("MatMul", g.op("Softmax", scores), past[-1]), [0, -1])
        x = g.op("Add", x, *g.linear(read, f"{at}.self_attn.out_proj"))

        [query] = g.linear(g.norm(x, f"{at}.encoder_attn_layer_norm"), f"{at}.encoder_attn.q_proj")
        query = g.op("Reshape", g.op("Gather", query, "seats"), [0, 0, -1, HEAD_WIDTH])
        scores = g.op("MatMul", g.op("Transpose", query, perm=[0, 2, 1, 3]), f"memory{2 * index}")
        attention = g.op("Softmax", g.op("Add", scores, "weight"))
        if heads := [head for layer, head in alignment_heads if layer == index]:
            looks.append(g.op("Gather", attention, heads, axis=1))
        heard = _by_beam(g, g.op("MatMul", attention, f"memory{2 * index + 1}"))
        heard = g.op("Reshape", heard, [0, -1])
        x = _feed_forward(g, g.op("Add", x, *g.linear(heard, f"{at}.encoder_attn.out_proj")), at)
    output = "proj_out" if g.has("proj_out.weight") else "decoder.embed_tokens"
    [logits] = g.linear(g.norm(x, "decoder.layer_norm"), output)
    inputs = {"x": float, "weight": float, "parents": int, "seats": int, "seated": int}
    inputs |= {f"{name}{n}": float for name in ("memory", "past") for n in range(2 * layers)}
    g.save(path, inputs, logits, _by_beam(g, g.op("Concat", *looks, axis=1)), *past)


def _by_beam(g: "_Graph", x: str) -> str:
    """(window, head, seat, any) as (beam, head, any)."""
    return g.op("GatherND", g.op("Transpose", x, perm=[0, 2, 1, 3]), "seated")


class _Graph(GraphBuilder):
    """A graph with Whisper's weights."""

    def __init__(self, weights: Any) -> None:
        self._weights = weights
        self._names = {name.removeprefix("model."): name for name in weights.keys()}  # noqa: SIM118
        super().__init__()

    def has(self, name: str) -> bool:
        return name in self._names

    def tensor(self, name: str) -> Any:
        return np.asarray(self._weights.get_tensor(self._names[name]), np.float32)

    def norm(self, x: str, name: str) -> str:
        gain, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.op("LayerNormalization", x, gain, bias)

    def heads(self, x: str, order: Sequence[int] = (1, 0, 2)) -> str:
        return self.op("Transpose", self.op("Reshape", x, [0, -1, HEAD_WIDTH]), perm=order)

    def linear(self, x: str, *names: str) -> list[str]:
        """`x`, which is (row, feature), through each layer. Every row is rounded by itself."""
        rounded, peak = self.quantized(x)

        def through(name: str) -> str:
            scale = _SCALE if name.endswith("q_proj") else np.float32(1)
            matrix = self.tensor(f"{name}.weight")
            steps = np.abs(matrix).max(axis=1).clip(1e-9) * STEP
            inputs = rounded, np.rint(matrix / steps[:, None]).astype(np.int8).T, STEP
            y = self.op("MatMulIntegerToFloat", *inputs, steps * scale, ZERO, domain=CONTRIB)
            y, bias = self.op("Mul", y, peak), f"{name}.bias"
            return self.op("Add", y, self.tensor(bias) * scale) if self.has(bias) else y

        return list(map(through, names))
