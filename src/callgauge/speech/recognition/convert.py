"""Whisper's published weights in the format that runs them, made without PyTorch.

CTranslate2's own converter needs PyTorch and Transformers, some gigabytes, only to read the file.
"""

import hashlib
import json
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.models import weights
from callgauge.models.cache import cache_dir
from callgauge.speech.recognition.network import MEASURED_WIDTH
from callgauge.speech.recognition.published import read_configs

_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_SIZES = ("tiny", "base", "small", "medium", "large", "turbo")
_ALIASES = {"large": "large-v3", "turbo": "large-v3-turbo"}  # As OpenAI's own package has them.
_FORMAT = 1  # Raise it when `_convert` writes something different.
_GRAPHS_FORMAT = "onnx-2"  # The same, for `graphs.build`.


def whisper_model(model: str) -> weights.HubModel:
    """What a size, a hub name or a folder in the format of Transformers stands for."""
    is_folder = Path(model, "config.json").is_file()
    if model.startswith(_SIZES) and Path(model).name == model and not is_folder:
        model = f"openai/whisper-{_ALIASES.get(model, model)}"
    return weights.HubModel(model, _FILES)


def whisper_folder(model: str, *, for_ctranslate2: bool = False) -> Path:
    """The folder from which `model` is loaded, which is fetched and converted only once.

    Up to `small`, on a machine without a GPU, it holds our own graphs. Otherwise it is in
    CTranslate2's format.

    Args:
        model: A size such as `small` or `large-v3`, a hub name, or a folder in the format of
            either Transformers or CTranslate2.
    """
    from safetensors import SafetensorError

    if is_ctranslate2(Path(model).expanduser()):
        return weights.fetch(model, ("model.bin", "config.json", "tokenizer.json"))
    model = whisper_model(model).name
    source = weights.fetch(model, _FILES)
    tensors = (source / "model.safetensors").resolve()
    stat = tensors.stat()
    try:
        ours = not for_ctranslate2 and _suits_our_graphs(source)
        form, build = (_GRAPHS_FORMAT, _build_graphs) if ours else (_FORMAT, _convert)
        key = hashlib.sha256(repr((form, tensors, stat.st_size, stat.st_mtime_ns)).encode())
        folder = cache_dir() / "whisper" / key.hexdigest()[:16]
        return weights.derive(folder, partial(build, source))
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise InputError(
            model, msg("not a Whisper model that can be read: {error!r}", error)
        ) from error


def is_ctranslate2(folder: Path) -> bool:
    return (folder / "model.bin").is_file()


def _suits_our_graphs(source: Path) -> bool:
    import ctranslate2

    config, _ = read_configs(source)
    return config["d_model"] <= MEASURED_WIDTH and not ctranslate2.get_cuda_device_count()


def _build_graphs(source: Path, target: Path) -> None:
    from callgauge.speech.recognition import graphs

    graphs.build(source, target)


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    config, generation = read_configs(source)
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    tensors = load_file(source / "model.safetensors")
    _fill(spec, {name.removeprefix("model."): value for name, value in tensors.items()})

    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)[: config["vocab_size"]]
    times = [f"<|{n * 0.02:.2f}|>" for n in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + times)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _fill(spec: Any, tensors: dict[str, Any]) -> None:
    """Put each tensor, known by its Transformers name, in its place in CTranslate2's `spec`."""

    def dense(target: Any, *names: str) -> None:
        matrices = [tensors[f"{name}.weight"] for name in names]
        biases = [
            tensors.get(f"{name}.bias", np.zeros(len(matrix), matrix.dtype))
            for name, matrix in zip(names, matrices, strict=True)
        ]
        target.weight, target.bias = np.concatenate(matrices), np.concatenate(biases)

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def attention(target: Any, name: str, *fused: str) -> None:
        norm(target.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(target.linear, (*fused, "out"), strict=True):
            dense(linear, *(f"{name}.{part}_proj" for part in parts.split()))

    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = tensors[f"{name}.embed_positions.weight"]
        norm(stack.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(stack.layer):
            at = f"{name}.layers.{index}"
            attention(layer.self_attention, f"{at}.self_attn", "q k v")
            if name == "decoder":
                attention(layer.attention, f"{at}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            dense(layer.ffn.linear_0, f"{at}.fc1")
            dense(layer.ffn.linear_1, f"{at}.fc2")
    dense(spec.encoder.conv1, "encoder.conv1")
    dense(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = tensors["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = tensors.get("proj_out.weight", spec.decoder.embeddings.weight)
