"""A call's words as turns, so that an answer can be read in the light of its question."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callgauge.call import SIDES, Call, Side, Span, Word, spans
from callgauge.privacy import terms

# A longer pause than this, in seconds, lets the other side's words come between.
_PAUSE_S = 0.7
_ACKNOWLEDGES = re.compile(f"{terms('turn.acknowledges')}*+")
_LONGEST_ACKNOWLEDGEMENT = 4


class Turn(NamedTuple):
    """The words of one side from `first` up to `last`, which is not among them."""

    side: Side
    first: int
    last: int


def turns(call: Call) -> list[Turn]:
    """The turns in order. A listener's "okay" neither is one nor ends the speaker's."""
    utterances = sorted(
        (call.track(side).words[turn.first].start, turn)
        for side in SIDES
        for turn in _utterances(call, side)
    )
    found: list[Turn] = []
    for n, (_, turn) in enumerate(utterances):
        if found and found[-1].side == turn.side:
            found[-1] = found[-1]._replace(last=turn.last)
        elif not (found and n + 1 < len(utterances) and _only_listens(call, turn, found[-1])):
            found.append(turn)
    return found


def extent(call: Call, spoken: Sequence[Turn], n: int) -> Span:
    """When turn `n` is heard: its words, and its side's wordless speech before and after them."""

    def words(turn: Turn) -> Sequence[Word]:
        return call.track(turn.side).words[turn.first : turn.last]

    own = words(spoken[n])
    start, end = own[0].start, max(word.end for word in own)
    since = words(spoken[n - 1])[-1].end if n else 0.0
    until = words(spoken[n + 1])[0].start if n + 1 < len(spoken) else call.duration_s
    speech = spans.touching(call.track(spoken[n].side).speech, min(since, start), max(until, end))
    if not speech:
        return Span(start, end)
    return Span(min(start, speech[0].start), max(end, speech[-1].end))


def _utterances(call: Call, side: Side) -> Iterator[Turn]:
    words, first = call.track(side).words, 0
    for n in range(1, len(words)):
        # Words that are whole utterances already are never joined.
        if words[n].start - words[n - 1].end > _PAUSE_S or not call.timed or " " in words[n].text:
            yield Turn(side, first, n)
            first = n
    if words:
        yield Turn(side, first, len(words))


def _only_listens(call: Call, turn: Turn, speaker: Turn) -> bool:
    """After a question, the same word is an answer."""
    words = call.track(turn.side).words[turn.first : turn.last]
    if len(words) > _LONGEST_ACKNOWLEDGEMENT:
        return False
    if call.track(speaker.side).words[speaker.last - 1].text.endswith("?"):
        return False
    return _ACKNOWLEDGES.fullmatch(" ".join(word.text for word in words).lower()) is not None
