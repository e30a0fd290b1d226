"""The agent's words, for protocols that send them well ahead of their sound.

Each text is noted once its sound has played, less any part that the caller never heard.
"""

import asyncio
import math
from dataclasses import dataclass
from functools import partial

from callgauge.live.faults import append_within_limit
from callgauge.live.transport import SAMPLE_BYTES, Receiver


@dataclass
class Utterance:
    """One stretch of the agent's speech.

    Attributes:
        text: Its words that have yet to be noted.
        worded: Whether all its words have come.
        ends_at: When its audio so far will have played, on the loop's clock.
        played_s: How much had played when it was cut; None if it was not.
        finished: Whether any more audio belongs to the next one.
        version: Rises with each change, so that a mark set before the change does nothing.
    """

    id: str = ""
    text: str = ""
    worded: bool = False
    length_s: float = 0.0
    ends_at: float = -math.inf
    played_s: float | None = None
    finished: bool = False
    version: int = 0

    def heard_part(self) -> str:
        if self.played_s is None or not self.length_s:
            return self.text.strip()
        words = self.text.split()
        return " ".join(words[: round(len(words) * self.played_s / self.length_s)])


class Utterances:
    """All that the agent says in one call."""

    def __init__(self, line: Receiver) -> None:
        self._line = line
        self._all: list[Utterance] = []

    def current(self, id: str = "") -> Utterance:
        """The one that is arriving. Another `id` begins a new one."""
        if not self._all or self._all[-1].id != id or self._all[-1].finished:
            self.finish()
            append_within_limit(self._all, Utterance(id))
        return self._all[-1]

    def named(self, id: str) -> Utterance:
        return next((each for each in reversed(self._all) if each.id == id), Utterance(id))

    def finish(self) -> None:
        if self._all:
            self._all[-1].finished = True

    def play(self, pcm: bytes, rate: int, id: str = "") -> None:
        """Queue more of the current one, unless it has been cut."""
        utterance = self.current(id)
        utterance.length_s += len(pcm) / SAMPLE_BYTES / rate
        if utterance.played_s is None:
            self._line.play(pcm, rate)
            utterance.ends_at = asyncio.get_running_loop().time() + self._line.queued_s
            if utterance.worded:
                self.note_when_played(utterance)

    def note_when_played(self, utterance: Utterance) -> None:
        utterance.worded = True
        utterance.version += 1
        if utterance.text:
            self._line.mark(partial(self._played, utterance, utterance.version))

    def _played(self, utterance: Utterance, version: int) -> None:
        if utterance.version == version:
            self.note(utterance)

    def note(self, utterance: Utterance) -> None:
        heard, utterance.text = utterance.heard_part(), ""
        if heard:
            self._line.said(heard)

    def interrupt(self) -> list[Utterance]:
        """Drop the audio that has not played, and return what that cut, still to be noted."""
        cut = self._cut()
        self._line.clear()
        return cut

    def hang_up(self) -> None:
        """Note what had been heard when the call ended."""
        self._cut()
        for utterance in self._all:
            if utterance.length_s:
                self.note(utterance)

    def _cut(self) -> list[Utterance]:
        now, cut = asyncio.get_running_loop().time(), []
        for utterance in reversed(self._all):
            unplayed_s = max(utterance.ends_at - now, 0.0)
            is_over = utterance.finished and utterance.length_s and not unplayed_s
            if utterance.played_s is not None or is_over:
                break
            utterance.played_s = max(utterance.length_s - unplayed_s, 0.0)
            utterance.version += 1
            if utterance.length_s:
                cut.append(utterance)
        return cut[::-1]
