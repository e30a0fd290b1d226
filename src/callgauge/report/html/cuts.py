"""Where the agent was cut off, and which of its reported words were never spoken.

A bot reports the whole of a reply, however little of it gets played. No source tells the word at
which the sound stopped, so that is estimated from the pace of the agent's other speech.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from math import inf
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from callgauge.call import Call, Span, Word, spans

# Letters a second: the usual pace, and the slowest and fastest that speech can have.
USUAL_PACE, SLOWEST_PACE, FASTEST_PACE = 14.0, 8.0, 30.0
# A digit or a Korean syllable, masked or not, takes as long to say as this many letters.
SYLLABLE_LETTERS = 2.5
# A text was not spoken whole if it needs this many times as long as its sound, and this much more.
TOO_LONG, MISSING_S = 1.3, 1.0
# Speech that ends this near to a stop, or to the call's end, ends because of it.
NEAR_S = 0.3
# One reply runs on through pauses this long.
PAUSE_S = 1.5


class Cut(NamedTuple):
    """A text, parted where its sound stopped. `unspoken` is empty if the text stops there too."""

    spoken: str
    unspoken: str


class _Utterance(NamedTuple):
    word: Word
    end_s: float
    speech_s: float
    letters: float


def find_cuts(call: Call, events: Iterable[Mapping[str, Any]], live: bool) -> dict[Word, Cut]:
    """The agent's words or utterances that were cut off, given the call's stored events.

    Args:
        live: Whether we made the call. Its events need not hold every stop, as a probe keeps only
            those that it set up; but a bot's pace is even enough to tell the others by.
    """
    stops = spans.merge(
        (event["end_s"] - NEAR_S, event["end_s"] + NEAR_S)
        for event in events
        if event["kind"] == "false_barge_in" or event.get("yielded") or event.get("edge") == "end"
    )
    ends = spans.merge([*stops, (call.duration_s - NEAR_S, call.duration_s + NEAR_S)])
    utterances = list(_utterances(call))
    next_starts = [*(each.word.start for each in utterances[1:]), inf]
    cuts = {}
    for each, pace, next_s in zip(utterances, _paces(utterances, ends), next_starts, strict=False):
        word, end_s, speech_s, letters = each
        is_stopped = _within(stops, end_s) and next_s - end_s > NEAR_S
        most_s = max(TOO_LONG * speech_s, speech_s + MISSING_S)
        is_too_long = " " in word.text and letters > pace * most_s
        if is_stopped or (is_too_long and (live or _within(ends, end_s))):
            cuts[word] = _parted(word.text, pace * speech_s) if is_too_long else Cut(word.text, "")
    return cuts


def _utterances(call: Call) -> Iterator[_Utterance]:
    """A live agent's text is timed by only one stretch of its reply, the first or the last."""
    words = call.agent.words
    starts = [0.0, *(word.end for word in words)]
    ends = [*(word.start for word in words[1:]), call.duration_s]
    for word, start_s, end_s in zip(words, starts, ends, strict=False):
        free = spans.merge([(min(start_s, word.start), max(end_s, word.end))])
        speech = spans.intersect(free, call.agent.speech)
        reply = spans.touching(spans.merge(speech, PAUSE_S), word.start, word.end)
        if speech := spans.intersect(reply, speech):
            yield _Utterance(word, speech[-1].end, spans.total(speech), _letters(word.text))


def _within(stretches: tuple[Span, ...], at_s: float) -> bool:
    return bool(spans.touching(stretches, at_s - spans.EPSILON_S, at_s))


def _paces(utterances: list[_Utterance], ends: tuple[Span, ...]) -> Iterator[float]:
    """For each utterance, the pace of those others that could have been spoken whole."""
    whole = {
        each
        for each in utterances
        if each.letters <= FASTEST_PACE * each.speech_s and not _within(ends, each.end_s)
    }
    letters, seconds = sum(each.letters for each in whole), sum(each.speech_s for each in whole)
    for each in utterances:
        own = each in whole
        if len(whole) > own:
            pace = (letters - own * each.letters) / (seconds - own * each.speech_s)
            yield max(pace, SLOWEST_PACE)
        else:
            yield USUAL_PACE


def _letters(text: str) -> float:
    return sum(
        SYLLABLE_LETTERS if c.isdigit() or c == "*" or east_asian_width(c) == "W" else c.isalpha()
        for c in text
    )


def _parted(text: str, letters: float) -> Cut:
    """A word that was begun counts as spoken."""
    words = text.split()
    begun = 1 + sum(total < letters for total in accumulate(map(_letters, words)))
    return Cut(" ".join(words[:begun]), " ".join(words[begun:]))
