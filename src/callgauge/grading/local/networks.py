"""The local judge's two small models: one for entailment, one for likeness of meaning."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401  # It lets NumPy read bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from callgauge.grading.local import ADAPTER, EMBEDDING, ENTAILMENT, Model
from callgauge.models.cache import cache_dir
from callgauge.models.onnx import session
from callgauge.models.weights import derive, stamp

Vectors = NDArray[np.float32]

# Raise it when the graphs change, so that those built before are not used.
GRAPH_VERSION = 5
_MAX_TOKENS = 512
_BUCKETS = 256
# Each model's builder in `encoder_graphs`, its table of word vectors, and its adapters.
_PARTS: dict[Model, tuple[str, str, list[Path]]] = {
    ENTAILMENT: ("build_deberta", "deberta.embeddings.word_embeddings.weight", [ADAPTER]),
    EMBEDDING: ("build_roberta", "embeddings.word_embeddings.weight", []),
}


class Entailment(NamedTuple):
    """The log-odds that a text implies a statement, and that it contradicts it."""

    implies: float
    contradicts: float


class _Network:
    """It keeps nothing of the texts that it reads, and any thread may call it."""

    def __init__(self, model: Model) -> None:
        builder, words, adapters = _PARTS[model]
        weights, tokenizer = model.paths()

        def build(target: Path) -> None:
            from callgauge.grading.local import encoder_graphs

            adapter = {name: one for path in adapters for name, one in load_file(path).items()}
            getattr(encoder_graphs, builder)(weights, adapter, target / "model.onnx")
            encoder_graphs.trim_tokenizer(tokenizer, target / "tokenizer.json")

        built = derive(
            cache_dir() / "judge" / f"{stamp(weights, *adapters)}-{GRAPH_VERSION}", build
        )
        # Texts run side by side, a core each, which is faster than sharing out one short text.
        self._session = session(built / "model.onnx")
        # The word vectors are most of each model, and are read from the file as they are needed.
        file: Any = safe_open(weights, "np")
        self._words = file.get_slice(words)
        self.tokenizer = Tokenizer.from_file(str(built / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MAX_TOKENS)

    def run(self, ids: Sequence[int], **inputs: Any) -> Vectors:
        words = np.concatenate([self._words[n : n + 1] for n in ids]).astype(np.float32)
        output: Vectors = self._session.run(None, {"words": words, **inputs})[0][0]
        return output


_loading = {model: Lock() for model in _PARTS}
_loaded = cache(_Network)


def network(model: Model) -> _Network:
    """A small model, which is downloaded and converted once, and loaded once in a process."""
    with _loading[model]:
        return _loaded(model)


def entail(text: str, statement: str) -> Entailment:
    deberta = network(ENTAILMENT)
    ids = deberta.tokenizer.encode(text, statement).ids
    implies, neutral, contradicts = deberta.run(ids, buckets=distance_buckets(len(ids)))
    return Entailment(
        float(implies - np.logaddexp(neutral, contradicts)),
        float(contradicts - np.logaddexp(neutral, implies)),
    )


def sentence_vectors(texts: Sequence[str]) -> Vectors:
    """A vector of length 1 for each text. Texts that mean much the same have a product near 1."""
    roberta = network(EMBEDDING)
    encoded = (roberta.tokenizer.encode(text).ids for text in texts)
    return np.stack(
        [roberta.run(ids, places=np.arange(len(ids), dtype=np.int64)) for ids in encoded]
    )


def distance_buckets(length: int) -> NDArray[np.int64]:
    """DeBERTa's class for the distance between each two tokens: exact if near, else by its log."""
    places, near = np.arange(length), _BUCKETS // 2
    distances = places[:, None] - places
    spread = np.log(np.maximum(np.abs(distances), near) / near) / np.log((_MAX_TOKENS - 1) / near)
    far = np.sign(distances) * (np.ceil(spread * (near - 1)) + near)
    buckets = np.where(np.abs(distances) <= near, distances, far) + _BUCKETS
    return buckets.clip(0, 2 * _BUCKETS - 1).astype(np.int64)
