"""Whisper on CTranslate2: for a GPU, the larger sizes, and folders in that format."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from callgauge.call import Samples
from callgauge.speech.recognition.base import RATE
from callgauge.speech.recognition.network import CONTEXT_S, HOP, MEASURED_WIDTH, Written

_SHORT_CONTEXT_S = 20  # Costs 40% of the full context, at the same error rate.
_MIN_CONTEXT_S = 15  # With less, Whisper starts to say things twice.
_BEAMS = 5  # On a CPU each step waits on the weights, so five cost little more than one.
_TAIL_S = 1.0  # Of silence at a context's end, by which Whisper knows that the speech is over.


class _Encoded(NamedTuple):
    """The encoder's output, and how many columns of each window's spectrogram hold sound."""

    frames: Samples
    columns: list[int]


class Ct2Network:
    def __init__(self, folder: Path, threads: int, lanes: int) -> None:
        self._model, width = _load(folder, intra_threads=threads, inter_threads=lanes)
        self._can_shorten = width <= MEASURED_WIDTH and self._model.device == "cpu"
        self._spectrogram = FeatureExtractor(self._model.n_mels)
        self.multilingual = bool(self._model.is_multilingual)
        self.window_s = (_SHORT_CONTEXT_S if self._can_shorten else CONTEXT_S) - _TAIL_S

    def encode(self, windows: Sequence[Samples], thorough: bool) -> _Encoded:
        needed_s = max(math.ceil(max(map(len, windows)) / RATE + _TAIL_S), _MIN_CONTEXT_S)
        context_s = min(needed_s, CONTEXT_S) if self._can_shorten and not thorough else CONTEXT_S
        frames = np.stack([self._encode(window, context_s * RATE) for window in windows])
        return _Encoded(frames, [math.ceil(len(window) / HOP) for window in windows])

    def _encode(self, window: Samples, size: int) -> Samples:
        """One at a time: a batch is no faster here, and its attention outgrows the cache."""
        frames = self._spectrogram(np.pad(window, (0, size - len(window))))[:, : size // HOP]
        encoded: Samples = np.array(self._model.encode(_view(frames[None]), to_cpu=True))[0]
        return encoded

    def languages(self, encoded: _Encoded) -> list[dict[str, float]]:
        return [dict(each) for each in self._model.detect_language(_view(encoded.frames))]

    def write(
        self, encoded: _Encoded, tokenizers: Sequence[Any], limits: Sequence[int]
    ) -> list[Written]:
        written: dict[int, Written] = {}
        for tokenizer in set(tokenizers):
            rows = [row for row, each in enumerate(tokenizers) if each is tokenizer]
            part = _Encoded(encoded.frames[rows], [encoded.columns[row] for row in rows])
            written |= zip(rows, self._write(part, tokenizer, max(limits)), strict=True)
        return [written[row] for row in range(len(limits))]

    def _write(self, encoded: _Encoded, tokenizer: Any, limit: int) -> list[Written]:
        view = _view(encoded.frames)
        results = self._model.generate(
            view,
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(encoded.frames),
            beam_size=_BEAMS,
            max_length=2 * limit,  # CTranslate2 keeps half of it for a prompt.
            return_scores=True,
            return_no_speech_prob=True,
        )
        # An empty row cannot be aligned, so it gets a space, which makes no word.
        texts = [
            [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            or tokenizer.encode(" ")
            for result in results
        ]
        paths = self._model.align(view, tokenizer.sot_sequence, texts, encoded.columns)
        return [
            Written(text, _ends(path, len(text)), result.scores[0], result.no_speech_prob)
            for text, path, result in zip(texts, paths, results, strict=True)
        ]


def _ends(path: Any, count: int) -> list[int]:
    """A token ends at the frame at which the alignment moves on to the next."""
    first_frame = dict(reversed(path.alignments))
    last = max(first_frame.values(), default=0)
    return [first_frame.get(token + 1, last) for token in range(count)]


def _load(folder: Path, **threads: int) -> tuple[Any, int]:
    """The model and its width, on a GPU if there is one that works."""
    if ctranslate2.get_cuda_device_count():
        try:
            return _start(folder, "cuda", "auto", **threads)
        except (RuntimeError, ValueError):
            pass  # A card without CUDA's libraries, as in most laptops, or with too little memory.
    return _start(folder, "cpu", "int8", **threads)


def _start(folder: Path, device: str, compute_type: str, **threads: int) -> tuple[Any, int]:
    model = ctranslate2.models.Whisper(str(folder), device, compute_type=compute_type, **threads)
    return model, model.encode(_view(np.zeros((1, model.n_mels, 10), np.float32))).shape[-1]


def _view(array: Samples) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))
