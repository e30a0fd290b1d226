"""Whisper's network: windows of sound in, timed pieces of text out."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from callgauge.call import Language, Samples
from callgauge.errors import InputError, UsageError
from callgauge.messages import msg
from callgauge.speech.recognition.base import RATE

FULL_CONTEXT_S = 30  # What Whisper was trained on.
_HOP = 160  # Samples to a spectrogram frame. Two frames make one step of the encoder.
_STEP_S = 2 * _HOP / RATE
# Models up to this width (`small`) were measured to lose nothing on a shorter context.
_MEASURED_WIDTH = 768
# On a CPU each step waits on the weights, so five beams cost about a quarter more than one.
_BEAMS = 5
_TOKENS_PER_S = 12  # Above the fastest Korean, so only a loop runs into it.
_SPARE_TOKENS = 12
_MAX_TOKENS = 440  # The decoder has 448 positions.
_DETECT_S = 5.0  # A window shorter than this takes the language of the windows around it.
# Whisper is sure of a third language past this chance. Strongly accented English reached 0.78.
_SURE = 0.85
_LANGUAGES: tuple[Language, ...] = ("ko", "en")


class Piece(NamedTuple):
    """The shortest run of tokens that makes whole characters, and when Whisper says it ends."""

    text: str
    end: float


class Decoded(NamedTuple):
    """What Whisper made of one window.

    Attributes:
        logprob: The mean over its tokens.
        no_speech: Whisper's own estimate that nobody speaks in it.
        foreign: Whether it is surely in a third language; None where that was not told.
    """

    pieces: list[Piece]
    language: Language
    logprob: float
    no_speech: float
    foreign: bool | None = None


class Decoder:
    """One loaded model.

    Attributes:
        can_shorten: Whether a context may end soon after its sound, which saves most of the
            encoder's work: that grows faster than the context's length.
    """

    def __init__(self, folder: Path, threads: int, lanes: int) -> None:
        try:
            self._model, width = _load(folder, intra_threads=threads, inter_threads=lanes)
            vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # The tokenizer raises nothing narrower.
            raise InputError(
                folder, msg("not a Whisper model that can be loaded: {error}", error)
            ) from error
        self.can_shorten = width <= _MEASURED_WIDTH and self._model.device == "cpu"
        self._spectrogram = FeatureExtractor(self._model.n_mels)
        multilingual = self._model.is_multilingual
        self._tokenizers = {
            language: Tokenizer(vocabulary, multilingual, "transcribe", language)
            for language in (_LANGUAGES if multilingual else _LANGUAGES[1:])
        }

    def decode(
        self, windows: Sequence[Samples], context_s: float, language: Language | None
    ) -> list[Decoded]:
        """Decode windows side by side, with each padded to `context_s`."""
        if language and language not in self._tokenizers:
            raise UsageError(msg("this Whisper model knows only English"))
        size = RATE * min(math.ceil(context_s) if self.can_shorten else math.inf, FULL_CONTEXT_S)
        encoded = np.stack([self._encode(window, int(size)) for window in windows])
        seconds = np.array([len(window) / RATE for window in windows])
        told = [(language, None)] * len(windows) if language else self._detect(encoded, seconds)
        languages = [found for found, _ in told]
        decoded: dict[int, Decoded] = {}
        for each in set(languages):
            rows = [row for row, found in enumerate(languages) if found == each]
            decoded |= zip(rows, self._write(encoded[rows], seconds[rows], each), strict=True)
        return [decoded[row]._replace(foreign=foreign) for row, (_, foreign) in enumerate(told)]

    def _encode(self, window: Samples, size: int) -> Samples:
        """One at a time: a batch is no faster here, and its attention outgrows the cache."""
        frames = self._spectrogram(np.pad(window, (0, size - len(window))))[:, : size // _HOP]
        encoded: Samples = np.array(self._model.encode(_view(frames[None]), to_cpu=True))[0]
        return encoded

    def _detect(self, encoded: Samples, seconds: Any) -> Sequence[tuple[Language, bool | None]]:
        """Each window's likelier language of our two, and whether it is surely in neither."""
        if len(self._tokenizers) == 1:
            return [("en", None)] * len(encoded)
        found = [dict(each) for each in self._model.detect_language(_view(encoded))]
        chances = np.array([[each.pop(f"<|{code}|>") for code in _LANGUAGES] for each in found])
        foreign = [
            None if length < _DETECT_S else max(others.values()) > _SURE
            for length, others in zip(seconds, found, strict=True)
        ]
        chances[seconds < _DETECT_S] = seconds @ chances
        return [(_LANGUAGES[best], foreign[row]) for row, best in enumerate(chances.argmax(axis=1))]

    def _write(self, encoded: Samples, seconds: Any, language: Language) -> list[Decoded]:
        tokenizer, view = self._tokenizers[language], _view(encoded)
        limit = min(round(seconds.max() * _TOKENS_PER_S) + _SPARE_TOKENS, _MAX_TOKENS)
        results = self._model.generate(
            view,
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(encoded),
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
        frames = [math.ceil(length * RATE / _HOP) for length in seconds]
        paths = self._model.align(view, tokenizer.sot_sequence, texts, frames)
        return [
            Decoded(_pieces(tokenizer, text, path), language, r.scores[0], r.no_speech_prob)
            for text, path, r in zip(texts, paths, results, strict=True)
        ]


def _pieces(tokenizer: Any, tokens: list[int], path: Any) -> list[Piece]:
    """A piece ends at the step at which the alignment moves on to the next token."""
    first_step = dict(reversed(path.alignments))
    last_step = max(first_step.values(), default=0)
    texts, groups = tokenizer.split_tokens_on_unicode(tokens)
    ends = np.cumsum([len(group) for group in groups]).tolist()
    return [
        Piece(text.replace("\ufffd", ""), first_step.get(end, last_step) * _STEP_S)
        for text, end in zip(texts, ends, strict=True)
    ]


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
