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
# An agent that stops for the customer does so within this of their last sound.
REACTION_S = 1.0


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
        live: Whether we made the call. Its events then need not hold every stop, as a probe keeps
            only those that it set up; but a bot's pace is even enough to tell the others by.
    """
    stops = spans.merge(
        (event["end_s"] - NEAR_S, event["end_s"] + NEAR_S)
        for event in events
        if event["kind"] == "false_barge_in" or event.get("yielded") or event.get("edge") == "end"
    )
    heard = (sound[:2] for sound in (*call.customer.speech, *call.customer.sounds))
    hang_up = (call.duration_s - NEAR_S, call.duration_s + NEAR_S)
    reactions = [(start, end + REACTION_S) for start, end in heard] if live else []
    disturbed = spans.merge([*stops, *reactions, hang_up])
    utterances = list(_utterances(call))
    pace = _pace([each for each in utterances if not _within(disturbed, each.end_s)])
    next_starts = [*(each.word.start for each in utterances[1:]), inf]
    cuts = {}
    for (word, end_s, speech_s, letters), next_s in zip(utterances, next_starts, strict=False):
        is_stopped = _within(stops, end_s) and next_s - end_s > NEAR_S
        most_s = max(TOO_LONG * speech_s, speech_s + MISSING_S)
        is_too_long = " " in word.text and letters > pace * most_s
        if is_stopped or (is_too_long and _within(disturbed, end_s)):
            cuts[word] = _parted(word.text, pace * speech_s) if is_too_long else Cut(word.text, "")
    return cuts


def _utterances(call: Call) -> Iterator[_Utterance]:
    """A live agent's text is timed by its first stretch of speech, and runs on to the next text."""
    words = call.agent.words
    ends = [*(word.start for word in words[1:]), call.duration_s]
    for word, until_s in zip(words, ends, strict=False):
        within = Span(word.start, until_s)
        speech = spans.intersect(spans.touching(call.agent.speech, *within), [within])
        if speech:
            yield _Utterance(word, speech[-1].end, spans.total(speech), _letters(word.text))


def _within(stretches: tuple[Span, ...], at_s: float) -> bool:
    return bool(spans.touching(stretches, at_s - spans.EPSILON_S, at_s))


def _pace(whole: list[_Utterance]) -> float:
    seconds = sum(each.speech_s for each in whole)
    pace = sum(each.letters for each in whole) / seconds if seconds else USUAL_PACE
    return min(max(pace, SLOWEST_PACE), FASTEST_PACE)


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
