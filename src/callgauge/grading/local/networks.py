"""The local judge's two models: one for entailment, one for likeness of meaning."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from callgauge.grading.local import EMBEDDING, ENTAILMENT, Model
from callgauge.models.cache import cache_dir
from callgauge.models.onnx import session
from callgauge.models.weights import derive, stamp

Vectors = NDArray[np.float32]

# Raise it when the graphs change, so that those built before are not used.
GRAPH_VERSION = 5
_MAX_TOKENS = 512
_BUCKETS = 256


class Entailment(NamedTuple):
    """The log-odds that a text implies a statement, and that it contradicts it."""

    implies: float
    contradicts: float


class Embedding(NamedTuple):
    """A text's meaning, as vectors of length 1.

    Attributes:
        whole: The text's.
        tokens: Each token's, in its context.
        shares: How much each token says: the model gives longer vectors to those that say more.
    """

    whole: Vectors
    tokens: Vectors
    shares: Vectors


class _Network:
    def __init__(self, model: Model, builder: str, words: str, *adapters: Path) -> None:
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
        words = np.concatenate([self._words[n : n + 1] for n in ids], dtype=np.float32)
        output: Vectors = self._session.run(None, {"words": words, **inputs})[0]
        return output


class Networks:
    """Both models. They keep nothing of the texts that they read, and any thread may call them."""

    def __init__(self) -> None:
        with ThreadPoolExecutor() as pool:
            words = "embeddings.word_embeddings.weight"
            entailment = pool.submit(_Network, ENTAILMENT, "build_deberta", f"deberta.{words}")
            self._embedding = _Network(EMBEDDING, "build_bert", words)
            self._entailment = entailment.result()

    def entail(self, text: str, statement: str) -> Entailment:
        ids = self._entailment.tokenizer.encode(text, statement).ids
        implies, neutral, contradicts = self._entailment.run(
            ids, buckets=distance_buckets(len(ids))
        )[0]
        return Entailment(
            float(implies - np.logaddexp(neutral, contradicts)),
            float(contradicts - np.logaddexp(neutral, implies)),
        )

    def embed(self, text: str) -> Embedding:
        encoding = self._embedding.tokenizer.encode(text)
        vectors = self._embedding.run(encoding.ids, places=np.arange(len(encoding), dtype=np.int64))
        is_word = [any(map(str.isalnum, token)) for token in encoding.tokens[1:-1]]
        shares = np.square(vectors[1:-1]).sum(axis=1) * is_word
        return Embedding(unit(vectors.mean(axis=0)), unit(vectors[1:-1]), shares)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def distance_buckets(length: int) -> NDArray[np.int64]:
    """DeBERTa's class for the distance between each two tokens: exact if near, else by its log."""
    places, near = np.arange(length), _BUCKETS // 2
    distances = places[:, None] - places
    spread = np.log(np.maximum(np.abs(distances), near) / near) / np.log((_MAX_TOKENS - 1) / near)
    far = np.sign(distances) * (np.ceil(spread * (near - 1)) + near)
    buckets = np.where(np.abs(distances) <= near, distances, far) + _BUCKETS
    return buckets.clip(0, 2 * _BUCKETS - 1).astype(np.int64)


_loading = Lock()
_networks: Callable[[], Networks] = cache(Networks)


def load_networks() -> Networks:
    """The models, which are downloaded and converted once, and loaded once in a process."""
    with _loading:
        return _networks()


def sentence_vectors(texts: Sequence[str]) -> Vectors:
    """A vector of length 1 for each text. Texts that mean much the same have a product near 1."""
    return np.stack([load_networks().embed(text).whole for text in texts])
