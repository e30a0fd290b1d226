"""Whisper's network: windows of sound in, timed pieces of text out."""

import threading
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tokenizers
from faster_whisper.tokenizer import Tokenizer

from callgauge.call import Language, Samples
from callgauge.errors import InputError, UsageError
from callgauge.messages import msg
from callgauge.speech.recognition.base import RATE
from callgauge.speech.recognition.convert import is_ctranslate2
from callgauge.speech.recognition.ct2_network import Ct2Network
from callgauge.speech.recognition.network import FRAME_S, Network, Written
from callgauge.speech.recognition.onnx_network import OnnxNetwork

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
        window_s: How much sound it is best given at once.
    """

    def __init__(self, folder: Path, threads: int, lanes: int) -> None:
        try:
            self._network: Network = (
                Ct2Network(folder, threads, lanes)
                if is_ctranslate2(folder)
                else OnnxNetwork(folder, threads)
            )
            vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # The tokenizer raises nothing narrower.
            raise InputError(
                folder, msg("not a Whisper model that can be loaded: {error}", error)
            ) from error
        self.window_s = self._network.window_s
        self._lanes = threading.Semaphore(lanes)
        multilingual = self._network.multilingual
        self._tokenizers = {
            language: Tokenizer(vocabulary, multilingual, "transcribe", language)
            for language in (_LANGUAGES if multilingual else _LANGUAGES[1:])
        }

    def decode(
        self, windows: Sequence[Samples], language: Language | None, thorough: bool = False
    ) -> list[Decoded]:
        """Decode windows side by side. If `thorough`, the encoder takes no short cut."""
        if language and language not in self._tokenizers:
            raise UsageError(msg("this Whisper model knows only English"))
        seconds = np.array([len(window) / RATE for window in windows])
        limits = [min(round(s * _TOKENS_PER_S) + _SPARE_TOKENS, _MAX_TOKENS) for s in seconds]
        with self._lanes:
            encoded = self._network.encode(windows, thorough)
            told = [(language, None)] * len(windows) if language else self._detect(encoded, seconds)
            chosen = [self._tokenizers[found] for found, _ in told]
            written = self._network.write(encoded, chosen, limits)
        return [
            Decoded(_pieces(tokenizer, each), found, each.logprob, each.no_speech, foreign)
            for tokenizer, each, (found, foreign) in zip(chosen, written, told, strict=True)
        ]

    def _detect(self, encoded: Any, seconds: Any) -> Sequence[tuple[Language, bool | None]]:
        """Each window's likelier language of our two, and whether it is surely in neither."""
        if len(self._tokenizers) == 1:
            return [("en", None)] * len(seconds)
        found = self._network.languages(encoded)
        chances = np.array([[each.pop(f"<|{code}|>") for code in _LANGUAGES] for each in found])
        foreign = [
            None if length < _DETECT_S else bool(max(others.values()) > _SURE)
            for length, others in zip(seconds, found, strict=True)
        ]
        chances[seconds < _DETECT_S] = seconds @ chances
        return [(_LANGUAGES[best], foreign[row]) for row, best in enumerate(chances.argmax(axis=1))]


def _pieces(tokenizer: Any, written: Written) -> list[Piece]:
    texts, groups = tokenizer.split_tokens_on_unicode(written.tokens)
    return [
        Piece(text.replace("\ufffd", ""), written.ends[count - 1] * FRAME_S)
        for text, count in zip(texts, accumulate(map(len, groups)), strict=True)
    ]
