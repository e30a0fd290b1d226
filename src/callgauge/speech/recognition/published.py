"""The settings that come with Whisper's weights in the format of Transformers."""

import json
import re
from itertools import product
from pathlib import Path
from typing import Any

_MULTILINGUAL = 51865  # Tokens. The English-only models have one fewer.


def read_configs(source: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The model's and the generation's settings, with those that a fine-tuned model may lack."""
    config, generation = (
        json.loads((source / name).read_bytes())
        for name in ("config.json", "generation_config.json")
    )
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    if "lang_to_id" not in generation:
        generation["lang_to_id"] = (
            _languages(source) if config["vocab_size"] >= _MULTILINGUAL else {}
        )
    usual: dict[str, Any] = {
        "suppress_tokens": [],
        "begin_suppress_tokens": [],
        "alignment_heads": list(product(range(layers // 2, layers), range(heads))),
    }
    return config, generation | {key: generation.get(key) or value for key, value in usual.items()}


def _languages(source: Path) -> dict[str, int]:
    added = json.loads((source / "tokenizer.json").read_bytes())["added_tokens"]
    return {t["content"]: t["id"] for t in added if re.fullmatch(r"<\|[a-z]{2,3}\|>", t["content"])}
