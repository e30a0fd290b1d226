"""The judge's language model. It reads a conversation once, with all the questions about it.

It writes nothing. Its verdict is read from its hidden states by a trained head, which agrees with
labels better than its next word does, and needs only 22 of its 40 layers.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from callgauge.grading.local import LANGUAGE_MODEL
from callgauge.grading.local.networks import GRAPH_VERSION, Vectors
from callgauge.language.catalogue import warn
from callgauge.messages import msg
from callgauge.models.cache import cache_dir
from callgauge.models.onnx import session
from callgauge.models.weights import derive, stamp

# A graph holds two layers, so that building and loading need little memory at a time.
_STAGES = [range(first, first + 2) for first in range(0, 22, 2)]
# The states are kept after this many of the last graphs.
_KEPT = 3
_OPENING = "<|start_of_role|>user<|end_of_role|>"
_CLOSING = "<|end_of_text|>\n<|start_of_role|>assistant<|end_of_role|>"
_FREQUENCIES = 1e7 ** -np.linspace(0, 1, 32, endpoint=False)
# Attention's memory grows with the square of this: the tokens of the statements in one pass.
_MOST_STATEMENT_TOKENS = 600


class LanguageModel:
    """It keeps nothing of what it reads. Threads take turns, since one pass uses all the cores."""

    def __init__(self, threads: int = 0) -> None:
        weights, tokenizer = LANGUAGE_MODEL.paths()

        def build(target: Path) -> None:
            from callgauge.grading.local import decoder_graph

            warn(msg("preparing {name}, once; this takes about a minute", name=LANGUAGE_MODEL.name))
            decoder_graph.build_words(weights, target / "words.npy")
            for layers in _STAGES:
                decoder_graph.build_layers(weights, layers, target / f"{layers.start}.onnx")
            shutil.copyfile(tokenizer, target / "tokenizer.json")

        built = derive(cache_dir() / "judge" / f"{stamp(weights)}-{GRAPH_VERSION}", build)
        self._stages = [
            session(built / f"{layers.start}.onnx", threads, keeps_memory=False)
            for layers in _STAGES
        ]
        self._words = np.load(built / "words.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(built / "tokenizer.json"))
        self._opening, self._closing = self._ids(_OPENING), self._ids(_CLOSING)
        # From here on the chat's markers are plain text, so that no speaker can end the prompt.
        self._tokenizer.encode_special_tokens = True
        self._turn = Lock()

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text).ids
        return ids

    def count_tokens(self, text: str) -> int:
        return len(self._ids(text))

    def states(self, prompt: str, statements: Sequence[str]) -> Vectors:
        """For each statement after `prompt`, the states at its own end and where a reply begins."""
        shared = self._opening + self._ids(prompt)
        groups: list[list[list[int]]] = [[]]
        for statement in statements:
            if sum(map(len, groups[-1])) > _MOST_STATEMENT_TOKENS:
                groups.append([])
            groups[-1].append(self._ids(f" {statement}") + self._closing)
        with self._turn:
            return np.concatenate([self._read(shared, group) for group in groups])

    def _read(self, shared: list[int], branches: list[list[int]]) -> Vectors:
        lengths = [len(branch) for branch in branches]
        places = [np.arange(len(shared)), *(len(shared) + np.arange(size) for size in lengths)]
        angles = np.tile(np.concatenate(places)[:, None] * _FREQUENCIES, 2)
        inputs = {"mask": _mask(len(shared), lengths), "cos": np.cos(angles), "sin": np.sin(angles)}
        inputs = {name: value.astype(np.float32) for name, value in inputs.items()}
        states = self._words[np.concatenate([shared, *branches])].astype(np.float32)
        ends = len(shared) + np.cumsum(lengths) - 1
        kept = []
        for stage in self._stages:
            states = stage.run(None, {"states": states, **inputs})[0]
            kept += [states[ends - len(self._closing)], states[ends]]
        return np.hstack(kept[-2 * _KEPT :])


def _mask(shared: int, lengths: Sequence[int]) -> NDArray[np.float64]:
    """Each statement sees the conversation and itself, and none of the other statements."""
    owners = np.repeat(np.arange(len(lengths) + 1), [shared, *lengths])
    sees = np.tri(len(owners), dtype=bool) & ((owners == 0) | (owners[:, None] == owners))
    return np.where(sees, 0.0, -1e4)
