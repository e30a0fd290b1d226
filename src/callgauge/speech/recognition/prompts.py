"""A bot plays the same prompts in every call, so their words are worked out only twice."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from callgauge.call import Language, Samples
from callgauge.speech.recognition.base import RATE, Recognition, Recognizer
from callgauge.speech.recognition.sameness import Wave

_SHORTEST_S = 1.0  # A shorter sound needs its neighbours to be heard rightly.
_HELD_S = 600  # Of sound: 40 MB.
_TELLING_S = 10.0  # So much of a call is always decoded where its language must be detected.


@dataclass(eq=False)
class _Prompt:
    """A sound and its last hearing. It is `sure` once two calls in a row agree on its words.

    One hearing is not trusted, since it may hold a word of the utterance that was packed beside it.
    """

    wave: Wave
    asked: Language | None
    heard: Recognition | None = None
    call: object = None
    sure: bool = False


class Prompts:
    """What one run has heard. It lies in memory alone, and a copy for another process is empty."""

    def __init__(self) -> None:
        self._held: list[_Prompt] = []
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Prompts, ()

    def find(self, utterance: Samples, language: Language | None) -> _Prompt:
        """The prompt that this utterance is, which may be a new one."""
        wave = Wave(utterance)
        with self._lock:
            same = (p for p in self._held if p.asked == language and p.wave.same_as(wave))
            if prompt := next(same, None):
                self._held.remove(prompt)
            self._held.append(prompt := prompt or _Prompt(wave, language))
            while sum(len(each.wave.samples) for each in self._held) > _HELD_S * RATE:
                # The oldest goes, but one that is not sure goes first.
                older = self._held[: len(self._held) // 2 + 1]
                self._held.remove(min(older, key=lambda each: each.sure))
            return prompt

    def note(self, prompt: _Prompt, heard: Recognition, call: object) -> None:
        with self._lock:
            if prompt.sure or prompt.call is call:
                return
            last, prompt.heard, prompt.call = prompt.heard, heard, call
            prompt.sure = bool(last and heard.words and _gist(last) == _gist(heard))


def _gist(heard: Recognition) -> tuple[object, ...]:
    """Case and the marks after a word aside. The point in "1.50" counts."""
    words = [word.text.casefold().rstrip(".,?!") for word in heard.words]
    return words, heard.language, bool(heard.foreign)


class Remembering:
    """A recogniser that is not asked again about prompts of which it is sure."""

    def __init__(self, recognizer: Recognizer, prompts: Prompts) -> None:
        self._recognizer = recognizer
        self._prompts = prompts

    def recognize(
        self, utterances: Iterable[Samples], language: Language | None
    ) -> Iterator[Recognition]:
        call = object()
        waiting: deque[Recognition | _Prompt | None] = deque()

        def unknown() -> Iterator[Samples]:
            decoded_s = 0.0
            for utterance in utterances:
                seconds = len(utterance) / RATE
                prompt = self._prompts.find(utterance, language) if seconds >= _SHORTEST_S else None
                if prompt and prompt.sure and (language or decoded_s >= _TELLING_S):
                    waiting.append(prompt.heard)
                else:
                    waiting.append(prompt)
                    decoded_s += seconds
                    yield utterance

        for heard in self._recognizer.recognize(unknown(), language):
            while isinstance(turn := waiting.popleft(), Recognition):
                yield turn
            if turn:
                self._prompts.note(turn, heard, call)
            yield heard
        yield from (turn for turn in waiting if isinstance(turn, Recognition))
