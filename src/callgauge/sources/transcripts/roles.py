"""Telling the agent from the customer, where a transcript only numbers its two speakers."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from callgauge.call import Word, spans
from callgauge.language.phrases import ROLE_MARGIN, Phrases, load_phrases
from callgauge.language.text import strip_tags
from callgauge.messages import msg

# A stretch this long, in seconds, is a greeting or an introduction, and not a mere "hello".
_INTRODUCTION_S = 1.5
# Words this close together, in seconds, are one stretch.
_PAUSE_S = 0.7


class Guess(NamedTuple):
    """The agent's label, and what shows it, as in "speaker A, who ..."."""

    label: str
    reason: str


def likely_agent(said: Mapping[str, Sequence[Word]], timed: bool = True) -> Guess | None:
    """The agent, by the words or else by the opening; None where they do not tell, or disagree."""
    phrases = load_phrases()
    (less, _), (more, leader) = sorted(
        (phrases.agent_evidence(" ".join(word.text for word in words)), label)
        for label, words in said.items()
    )
    if more - less >= ROLE_MARGIN:
        return Guess(leader, msg("says what agents say"))
    # Either side may open a chat.
    opener = _opener(said, phrases) if timed else None
    if more > less and opener != leader:
        return None if opener else Guess(leader, msg("says what agents say"))
    return Guess(opener, msg("opens the call")) if opener else None


def _opener(said: Mapping[str, Sequence[Word]], phrases: Phrases) -> str | None:
    """Who greets the other: the first to speak, or the second where the first only picks up."""
    stretches = sorted(
        (span, label)
        for label, words in said.items()
        for span in spans.merge(filter(None, map(_spoken, words)), _PAUSE_S)
    )
    if not stretches:
        return None
    first = stretches[0][1]
    (second,) = said.keys() - {first}
    at_length = next((label for span, label in stretches if span.length >= _INTRODUCTION_S), first)
    answered = next((span.start for span, label in stretches if label == second), math.inf)
    text = " ".join(word.text for word in said[first] if word.start < answered).strip()
    if not text:
        return at_length
    if any(span.length >= _INTRODUCTION_S for span, _ in stretches if span.start < answered):
        return first
    if phrases.is_hello(text) or phrases.is_backchannel(text):
        return second
    # A few words and then a long turn may be "Acme Bank" and a request, or "Kim speaking" and an
    # introduction.
    return first if at_length == first else None


def _spoken(word: Word) -> tuple[float, float] | None:
    """Its span, unless it is only a tag such as [noise]."""
    return word[:2] if strip_tags(word.text).strip() or not word.text else None
