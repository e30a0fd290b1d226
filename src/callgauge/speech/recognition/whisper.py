"""Local Whisper, given speech alone.

Utterances are packed end to end into windows, several windows are decoded side by side, and the
words are given back to their utterances. Those that come back empty or implausible, as short
ones after a long one do, are decoded again together and then alone: three times at most.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice

import numpy as np

from callgauge.call import Language, Samples, Word
from callgauge.locales import any_of
from callgauge.speech.recognition.base import RATE, Recognition, levelled, main_language
from callgauge.speech.recognition.decoder import Decoded, Decoder, Piece
from callgauge.speech.recognition.plausible import plausible

_GAP = np.zeros(RATE // 2, np.float32)  # Longer than the error in a word's end.
_UTTERANCES_PER_WINDOW = 12  # Whisper loses count in a longer row of "Yes. Yes. Yes."
_WORTH_PACKING = 3  # Fewer skipped utterances than this go straight to being heard alone.
_BATCH = 6  # Windows. The decoder takes little longer over these than over one.
# Whisper's authors call a window silent past a no-speech chance of 0.6 and a log-probability of
# -1. A sneeze can fall just short of one and far beyond the other, so we bound their product.
_MAX_DOUBT = 0.6
# For a sound too short to be more than a word or two, the bound is just over what real ones get.
_BRIEF_S = 1.0
_MAX_BRIEF_DOUBT = {"en": 0.3, "ko": 0.8}
# A longer sound that Whisper passed over among others, and then doubts alone, is a noise.
_MAX_SKIPPED_DOUBT = {"en": 0.15, "ko": _MAX_DOUBT}
_SPOKEN = re.compile(rf"(?!{any_of('text', 'noise')})\w")


class Whisper:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._room_s = decoder.window_s

    def recognize(
        self, utterances: Iterable[Samples], language: Language | None
    ) -> Iterator[Recognition]:
        windows = _pack(map(levelled, utterances), self._room_s)
        last = None
        while batch := list(islice(windows, _BATCH)):
            # A last few words are too little to tell a language by.
            results = self._settle(_evened(batch), language or (last if len(batch) == 1 else None))
            last = results[-1].language
            yield from results

    def _settle(self, batch: list[list[Samples]], language: Language | None) -> list[Recognition]:
        sounds = [sound for window in batch for sound in window]
        alone = [len(window) == 1 for window in batch for _ in window]
        results = self._hear(batch, language)
        foreign = [result.foreign for result in results]

        def doubtful() -> list[int]:
            rows = enumerate(zip(sounds, results, strict=True))
            return [row for row, (s, result) in rows if not plausible(result.text, len(s) / RATE)]

        if len(skipped := doubtful()) >= _WORTH_PACKING:
            windows = list(_pack((sounds[row] for row in skipped), self._room_s))
            again = self._hear(windows, language or main_language(results))
            for row, result in zip(skipped, again, strict=True):
                results[row] = result
        for row in doubtful():
            # What was already heard alone can change only without the short cuts.
            if results[row].words or not alone[row]:
                [results[row]] = self._hear_alone(sounds[row], results[row], alone[row])
        for row in doubtful():
            results[row] = Recognition((), results[row].language)
        return [replace(each, foreign=told) for each, told in zip(results, foreign, strict=True)]

    def _hear_alone(self, sound: Samples, before: Recognition, thorough: bool) -> list[Recognition]:
        [decoded] = self._decoder.decode([sound], before.language, thorough)
        limit = _MAX_DOUBT if before.words else _MAX_SKIPPED_DOUBT[decoded.language]
        return _unpack(decoded, [sound], limit)

    def _hear(
        self, windows: Sequence[list[Samples]], language: Language | None
    ) -> list[Recognition]:
        sounds = [
            np.concatenate([part for each in window for part in (each, _GAP)])[: -len(_GAP)]
            for window in windows
        ]
        decoded = self._decoder.decode(sounds, language)
        return [result for pair in zip(decoded, windows, strict=True) for result in _unpack(*pair)]


def _pack(utterances: Iterable[Samples], room_s: float) -> Iterator[list[Samples]]:
    window: list[Samples] = []
    for utterance in utterances:
        size = sum(len(each) + len(_GAP) for each in window) + len(utterance)
        if window and (size > room_s * RATE or len(window) == _UTTERANCES_PER_WINDOW):
            yield window
            window = []
        window.append(utterance)
    if window:
        yield window


def _evened(batch: list[list[Samples]]) -> list[list[Samples]]:
    """As many windows, of like lengths: side by side, they take as many steps as the longest."""
    sounds = [sound for window in batch for sound in window]
    sizes = [sum(len(sound) + len(_GAP) for sound in window) for window in batch]
    for room in range(sum(sizes) // len(batch), max(sizes) - len(_GAP), len(_GAP)):
        if len(windows := list(_pack(sounds, room / RATE))) <= len(batch):
            return windows
    return batch


def _unpack(
    decoded: Decoded, window: list[Samples], limit: float = _MAX_DOUBT
) -> list[Recognition]:
    starts = list(accumulate(((len(each) + len(_GAP)) / RATE for each in window[:-1]), initial=0.0))
    found: list[list[Word]] = [[] for _ in window]
    brief = sum(map(len, window)) <= _BRIEF_S * RATE
    limit = _MAX_BRIEF_DOUBT[decoded.language] if brief else limit
    if decoded.no_speech * -decoded.logprob < limit:
        for index, text, end in _words(decoded.pieces, starts):
            words = found[index]
            end = min(end - starts[index], len(window[index]) / RATE)
            words.append(Word(words[-1].end if words else 0.0, end, text))
    return [Recognition(tuple(words), decoded.language, decoded.foreign) for words in found]


@dataclass
class _Written:
    utterance: int
    text: str
    end: float


def _words(pieces: list[Piece], starts: list[float]) -> Iterator[tuple[int, str, float]]:
    """Join pieces into words, and give each to the utterance in which its first piece ends.

    Whisper counts a pause as part of the piece after it, and now and then of the one before, so
    neither end of a word is a safe guide. A number read with pauses is a word in each utterance.
    """
    words: list[_Written] = []
    for text, end in pieces:
        utterance = max(bisect_left(starts, end) - 1, 0)
        if not words or text.startswith(" "):
            words.append(_Written(utterance, "", end))
        word = words[-1]
        if _SPOKEN.search(text):
            if not _SPOKEN.search(word.text):
                word.utterance = utterance
            elif utterance > word.utterance and text[0].isdigit() and re.search(r"\d", word.text):
                words.append(word := _Written(utterance, "", end))
            word.end = end
        word.text += text
    return ((w.utterance, w.text.strip(), w.end) for w in words if _SPOKEN.search(w.text))
