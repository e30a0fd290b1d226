"""Recognisers behind an endpoint or a function. Each gets one utterance at a time."""

import inspect
import io
import math
import re
import threading
import wave
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import Any

from callgauge.audio import pcm
from callgauge.call import Language, Samples, Word
from callgauge.errors import InputError
from callgauge.language.text import detect_language, normalize
from callgauge.messages import joined, msg
from callgauge.models.endpoint import Endpoint, EndpointError, is_openai
from callgauge.speech.recognition.base import RATE, Recognition, RecognitionError
from callgauge.speech.recognition.plausible import plausible

_REQUESTS = 4  # At once: hides the round trip, and stays under any rate limit.
_GROUP = 16  # Utterances, of which the longest tells the language of the short ones.
_TELLING_S = 3.0  # Whisper takes a shorter sound for any of its hundred languages.
_OUR_LANGUAGES = re.compile(r"(ko|kor|korean|en|eng|english|unknown|auto)\b", re.IGNORECASE)
# Few model wrappers can be entered by two threads.
_ONE_AT_A_TIME = threading.Lock()


class RemoteRecognizer:
    def __init__(self, url: str, model: str | None) -> None:
        self._endpoint = Endpoint(url, model or ("gpt-transcribe" if is_openai(url) else None))

    def recognize(
        self, utterances: Iterable[Samples], language: Language | None
    ) -> Iterator[Recognition]:
        utterances = iter(utterances)
        with ThreadPoolExecutor(_REQUESTS) as pool:
            while group := list(islice(utterances, _GROUP)):
                longest = max(group, key=len)
                first = self._ask(longest, language)
                rest = [each for each in group if each is not longest]
                hints = [first.language if len(e) < _TELLING_S * RATE else language for e in rest]
                answers = pool.map(self._ask, rest, hints)
                yield from [first if each is longest else next(answers) for each in group]

    def _ask(self, utterance: Samples, language: Language | None) -> Recognition:
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, RATE, 0, "NONE", ""))
            wav.writeframes(pcm.encode(utterance))
        try:
            heard = self._endpoint.transcribe(file.getvalue(), language)
        except EndpointError as error:
            raise RecognitionError(str(error)) from error
        if not plausible(heard.text, len(utterance) / RATE):
            return Recognition((), language)
        result = _recognition(_punctuated(heard.words, heard.text), utterance, language)
        if language or not heard.language or len(utterance) < _TELLING_S * RATE:
            return result
        return replace(result, foreign=not _OUR_LANGUAGES.match(heard.language))


class FunctionRecognizer:
    """Calls `function(samples, rate, language)`, or with as many of those as it takes."""

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function = function
        self._name = name
        self._arity = _arity(function, name)

    def recognize(
        self, utterances: Iterable[Samples], language: Language | None
    ) -> Iterator[Recognition]:
        for utterance in utterances:
            try:
                with _ONE_AT_A_TIME:
                    answer = self._function(*(utterance, RATE, language)[: self._arity])
                    result = _recognition(answer, utterance, language)
            except Exception as error:
                raise RecognitionError(
                    joined(": ", (self._name, type(error).__name__, error))
                ) from error
            yield result


def _arity(function: Callable[..., Any], name: str) -> int:
    for count in (3, 2, 1):
        try:
            inspect.signature(function).bind(*range(count))
        except TypeError:
            continue
        return count
    raise InputError(name, msg("a recogniser is a function of (samples, rate, language)"))


def _punctuated(words: tuple[Word, ...], text: str) -> tuple[Word, ...] | str:
    """OpenAI's timed words lack the text's question marks, which the timing rules read."""
    written = text.split()
    if len(written) != len(words):
        return words or text
    return tuple(word._replace(text=each) for word, each in zip(words, written, strict=True))


def _recognition(answer: Any, utterance: Samples, language: Language | None) -> Recognition:
    seconds = len(utterance) / RATE
    timed = [(0.0, seconds, answer)] if isinstance(answer, str) else answer
    try:
        words = [Word(float(start), float(end), text.strip()) for start, end, text in timed]
    except (AttributeError, TypeError, ValueError):
        raise ValueError(
            msg("it must return the text, or a list of (start_s, end_s, word)")
        ) from None
    if not all(math.isfinite(word.start + word.end) for word in words):
        raise ValueError(msg("it gave a word a time that is not a number"))
    heard = Recognition(tuple(word for word in words if normalize(word.text)))
    return Recognition(heard.words, language or detect_language(heard.text))
