"""Whisper on ONNX Runtime, with silence thinned out and like frames merged."""

import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from callgauge.call import Samples
from callgauge.models.onnx import session
from callgauge.speech.recognition.alignment import token_ends
from callgauge.speech.recognition.merging import merge_alike, thin_silence
from callgauge.speech.recognition.network import HEAD_WIDTH, HOP, Written
from callgauge.speech.recognition.search import Search

# After so many of the encoder's layers, this share of the sound's frames is left.
_KEPT = {3: 0.8, 6: 0.65, 9: 0.5}
_DEEP = 12  # Layers, as in `small`. A shallower encoder loses words by merging, and gains little.
TABLES = ("encoder.embed_positions", "decoder.embed_positions", "decoder.embed_tokens")
_SILENT_FRAMES = 6  # Put after the sound, so that the last but one is of silence alone.
_USUAL_THREADS = 4  # As CTranslate2 takes, where no number is given.
_NEVER = -1e9  # A log-probability.


class _Encoded(NamedTuple):
    """Windows, as the decoder hears them.

    Attributes:
        memory: The inputs of a step that have a row for each window.
        sizes: For each window, how many frames each merged frame stands for.
        lengths: Of each window's sound, in frames.
        opening: The outputs of the first step, which is the same in every language.
    """

    memory: dict[str, Any]
    sizes: list[Any]
    lengths: list[int]
    opening: Sequence[Any] = ()


class OnnxNetwork:
    window_s = 19.0

    def __init__(self, folder: Path, threads: int) -> None:
        threads = threads or min(os.cpu_count() or 1, _USUAL_THREADS)
        self._settings = json.loads((folder / "settings.json").read_bytes())
        self.multilingual = bool(self._settings["languages"])
        self._spectrogram = FeatureExtractor(self._settings["mels"])
        self._frames, self._memory, self._step = (
            session(folder / f"{name}.onnx", threads, keeps_memory=name == "step")
            for name in ("frames", "memory", "step")
        )
        self._layers = [
            session(path, threads, keeps_memory=False)
            for path in sorted(folder.glob("layer*.onnx"))
        ]
        self._times, self._positions, self._tokens = (
            np.load(folder / f"{name}.npy", mmap_mode="r") for name in TABLES
        )
        self._heads = self._tokens.shape[1] // HEAD_WIDTH

    def encode(self, windows: Sequence[Samples], thorough: bool) -> _Encoded:
        lengths = [min(math.ceil(len(each) / (2 * HOP)), len(self._times)) for each in windows]
        found = [self._encode(*pair, thorough) for pair in zip(windows, lengths, strict=True)]
        shape = len(found), max(len(sizes) for _, sizes in found)
        x = np.zeros((*shape, self._tokens.shape[1]), np.float32)
        weight = np.full(shape, _NEVER, np.float32)
        for row, (frames, sizes) in enumerate(found):
            x[row, : len(sizes)], weight[row, : len(sizes)] = frames, np.log(sizes)
        inputs = {"x": np.concatenate(x), "shape": np.array([*shape, self._heads, HEAD_WIDTH])}
        memory = _numbered("memory", self._memory.run(None, inputs))
        heard = _Encoded(memory | {"weight": weight[:, None, None]}, [s for _, s in found], lengths)
        starts = [self._settings["start"]] * len(found)
        return heard._replace(opening=self._run(heard, range(len(found)), starts))

    def _encode(self, window: Samples, length: int, thorough: bool) -> tuple[Any, Any]:
        frames, sizes = self._first_frames(window, length)
        first, sounding = len(sizes), np.count_nonzero(sizes == 1)
        kept = {} if thorough or len(self._layers) < _DEEP else _KEPT
        for index, layer in enumerate(self._layers):
            if index in kept:
                count = first - round(sounding * (1 - kept[index]))
                frames, sizes = merge_alike(frames, sizes, count)
            weight = np.tile(np.log(sizes, dtype=np.float32), (self._heads, 1, 1))
            [frames] = layer.run(None, {"x": frames, "weight": weight})
        return frames, sizes

    def _first_frames(self, window: Samples, length: int) -> tuple[Any, Any]:
        """The whole context, with each run of digital silence given by its middle frame."""
        columns = 2 * (length + _SILENT_FRAMES)
        padded = np.pad(window, (0, HOP * columns))[: HOP * columns]
        spectrogram = self._spectrogram(padded)[None, :, :columns]
        heard = self._frames.run(None, {"spectrogram": spectrogram})[0][:-1]
        rows = np.minimum(np.arange(len(self._times)), len(heard) - 1)
        sizes = thin_silence(np.isclose(heard, heard[-1], atol=1e-3).all(axis=1)[rows])
        middles = sizes.cumsum() - (sizes + 1) // 2
        return heard[rows[middles]] + self._times[middles], sizes

    def languages(self, encoded: _Encoded) -> list[dict[str, float]]:
        names, tokens = zip(*self._settings["languages"].items(), strict=True)
        logits, *_ = encoded.opening
        chances = np.exp(_log_softmax(logits[:, tokens])).tolist()
        return [dict(zip(names, row, strict=True)) for row in chances]

    def write(
        self, encoded: _Encoded, tokenizers: Sequence[Any], limits: Sequence[int]
    ) -> list[Written]:
        windows, end = range(len(limits)), tokenizers[0].eot
        _, *prompt = zip(*([*t.sot_sequence, t.no_timestamps] for t in tokenizers), strict=True)
        logits, looks, *past = encoded.opening
        silence = tokenizers[0].no_timestamps - 1  # The token `<|nospeech|>`.
        no_speech = np.exp(_log_softmax(logits)[:, silence]).tolist()
        for column in prompt:
            logits, looks, *past = self._run(encoded, windows, column, windows, past)
        logits[:, self._settings["never_first"]] = _NEVER
        searches = [Search(end, limit) for limit in limits]
        owners = list(windows)
        while True:
            logits[:, self._settings["never"]] = _NEVER
            logprobs = _log_softmax(logits[:, : end + 1])  # No special token is written.
            for window in set(owners):
                rows = [row for row, owner in enumerate(owners) if owner == window]
                searches[window].advance(rows, logprobs, looks)
            beams = [beam for search in searches for beam in search.beams]
            if not beams:
                break
            owners = [window for window in windows for _ in searches[window].beams]
            tokens, parents = [beam.tokens[-1] for beam in beams], [beam.row for beam in beams]
            logits, looks, *past = self._run(encoded, owners, tokens, parents, past)
        return list(map(_written, searches, encoded.sizes, encoded.lengths, no_speech))

    def _run(
        self,
        encoded: _Encoded,
        owners: Sequence[int],
        tokens: Sequence[int],
        parents: Sequence[int] = (),
        past: Sequence[Any] = (),
    ) -> list[Any]:
        """One step for each beam. `owners` are their windows, in order."""
        live = slice(owners[0], owners[-1] + 1)
        seated = np.array([(w - live.start, row - owners.index(w)) for row, w in enumerate(owners)])
        seats = np.zeros(seated.max(axis=0) + 1, np.int64)
        seats[tuple(seated.T)] = range(len(owners))
        if not past:
            parents = [0] * len(owners)
            past = [np.zeros((1, self._heads, 0, HEAD_WIDTH), np.float32)] * (
                len(encoded.memory) - 1
            )
        inputs = {name: rows[live] for name, rows in encoded.memory.items()}
        inputs |= {"seats": seats, "seated": seated, "parents": np.array(parents)}
        inputs["x"] = self._tokens[list(tokens)] + self._positions[past[0].shape[2]]
        outputs: list[Any] = self._step.run(None, inputs | _numbered("past", past))
        return outputs


def _log_softmax(logits: Any) -> Any:
    logits = logits - logits.max(axis=1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


def _numbered(name: str, arrays: Sequence[Any]) -> dict[str, Any]:
    return {f"{name}{index}": array for index, array in enumerate(arrays)}


def _written(search: Search, sizes: Any, length: int, no_speech: float) -> Written:
    best = search.best
    attention = np.repeat(np.array(best.looks)[..., : len(sizes)] / sizes, sizes, axis=2)
    ends = token_ends(attention[..., : max(length, 1)].astype(np.float32))
    return Written(list(best.tokens), ends, best.mean_logprob, no_speech)
