"""Whether the agent finished its sentence or broke off, by its sound and by its words."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal

from callgauge.call import Track
from callgauge.language.phrases import Phrases
from callgauge.language.text import has_hangul, normalize, strip_tags
from callgauge.timing import grammar

Ending = Literal["finished", "broken"]

# The detector's edge of speech lies this close to the break that the sound shows.
EDGE_S = 0.1

_CLOSERS = "\"'”’)]* "
_FULL_STOPS = tuple(".?!。")
_TRAILING_OFF = ("...", "-", "—", "–")
# After its subject, a verb such as "is" or "can" ends a short answer: "yes it is", "I sure can".
# "Am" ends a time.
_SHORT_ANSWER = r"\b(?:i|you|we|it|they|he|she|that|there)(?: sure| certainly| really)? \w+$|\bam$"
# A clause with one of these may end in a preposition: "anything else I can help with".
_FRONTED = (
    r"\b(?:wh(?:at|o|om|ich|ere|en)|how|(?:any|some|every|no)(?:thing|one)|all|like to|want to)\b"
)
_HESITATIONS = ("uh", "um", "er")


def ending(track: Track, start: float, end: float, text: str, phrases: Phrases) -> Ending | None:
    """How the speech from `start` to `end`, whose words are `text`, ended; None if unclear.

    A sound that fades shows only that a word was over, so without words nothing is `finished`.
    Sound outweighs words: a recogniser adds full stops, and a bot reports all it meant to say.
    """
    if track.voice and is_near(track.voice.broken_ends, end):
        return "broken"
    return ending_of_words(text, phrases)


def ending_of_words(text: str, phrases: Phrases) -> Ending | None:
    """How `text` ends, by its punctuation, or else by the grammar of its last word."""
    written, plain = strip_tags(text).rstrip(_CLOSERS), normalize(text)
    if not plain:
        return None
    if written.endswith(_FULL_STOPS) and not written.endswith(_TRAILING_OFF):
        return "finished"
    last = plain.rpartition(" ")[2]
    closure = grammar.closure(last)
    if closure == grammar.FINISHED or phrases.is_filler(text):
        return "finished"
    if written.endswith(_TRAILING_OFF) or closure == grammar.UNFINISHED:
        return "broken"
    if closure == grammar.DANGLING and last not in _HESITATIONS:
        # "Plan A" ends well enough.
        return None if last in ("a", "i") and not _follows_function_word(plain) else "broken"
    if closure == grammar.STRANDED and not (
        phrases.is_question(text) or re.search(f"{_SHORT_ANSWER}|{_FRONTED}", last_sentence(text))
    ):
        return "broken"
    return "finished" if phrases.is_goodbye(text) and not has_hangul(text) else None


def _follows_function_word(plain: str) -> bool:
    """Whether the last word but one is a function word too, as in "is a" or "and I"."""
    before = plain.split()[-2:-1]
    return bool(before) and grammar.closure(before[0]) != grammar.UNREAD


def sentences(text: str) -> list[str]:
    """The sentences of `text` as its punctuation parts them."""
    return re.split(r"(?<=[.?!。])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)\s+(?![a-z])", text.strip())


def last_sentence(text: str) -> str:
    """The last sentence of `text`, normalised."""
    return normalize(sentences(text)[-1])


def is_near(times: Sequence[float], at_s: float) -> bool:
    """Whether one of the sorted `times` is at the edge of speech at `at_s`."""
    first = bisect_left(times, at_s - EDGE_S)
    return first < len(times) and times[first] <= at_s + EDGE_S
