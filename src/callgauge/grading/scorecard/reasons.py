"""Which of a list of reasons a customer called for.

Where likeness of meaning is plain, it settles a call at a fraction of the judge's cost, or leaves
two or three reasons. Where it is not, as with a list of broad headings, the judge is asked of all.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from callgauge.call import Language, Side
from callgauge.call.scoring import Quote
from callgauge.grading.passages import char_ngrams
from callgauge.grading.scorecard.likeness import topic_vectors, unit
from callgauge.grading.scorecard.reading import Answer, Reading
from callgauge.language.phrases import load_phrases
from callgauge.locales import lists

if TYPE_CHECKING:
    from callgauge.grading.local.networks import Vectors

# How many of each side's first turns tell the reason, and how much each counts.
_OPENING: dict[Side, tuple[int, float]] = {"customer": (4, 1.0), "agent": (3, 0.5)}
# The nearest turns count most: likenesses are summed as this power.
_POWER = 3
# So much of what all reasons share, such as "find or book", is taken from each.
_SHARED = 0.5
# What it adds to a reason's score that its own words are spoken.
_SPOKEN = 0.05
# From this score on, likeness is plain.
_PLAIN = 0.3
# It then leaves the reasons that score within this of the best.
_CLOSE, _MOST_CLOSE = 0.12, 3
# Each question costs the local judge half a second.
_MOST_ASKED = 12
# The judge's log-odds that the square of a score is worth. A low score says next to nothing.
_ODDS = 20


class Candidate(NamedTuple):
    """A reason, its score, and the customer's turn that is most like it."""

    reason: str
    score: float = 0.0
    turn: int | None = None


def ranked(reading: Reading, reasons: tuple[str, ...], language: Language) -> list[Candidate]:
    """The reasons, from the most like the opening of the call to the least."""
    opening = {side: _first_turns(reading, side, count) for side, (count, _) in _OPENING.items()}
    if not opening["customer"]:
        return []
    texts = [reading.lines[n][1] for turns in opening.values() for n in turns]
    weights = np.array([_OPENING[side][1] for side, turns in opening.items() for _ in turns])
    alike = topic_vectors(texts, language) @ _vectors(reasons, language).T
    scores = (weights @ alike.clip(0) ** _POWER) ** (1 / _POWER)
    scores += _SPOKEN * np.array(_spoken(reasons, " ".join(texts)))
    nearest = alike[: len(opening["customer"])].argmax(axis=0)
    candidates = (
        Candidate(reason, float(score), opening["customer"][place])
        for reason, score, place in zip(reasons, scores, nearest, strict=True)
    )
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _first_turns(reading: Reading, side: Side, count: int) -> list[int]:
    spoken = (
        n
        for n, (speaker, text) in enumerate(reading.lines)
        if speaker == side and text and not load_phrases().is_backchannel(text)
    )
    return list(islice(spoken, count))


@lru_cache(4)
def _vectors(reasons: tuple[str, ...], language: Language) -> "Vectors":
    request = lists("call_questions", language)["request"]
    meant = unit(topic_vectors([request.format(reason=reason) for reason in reasons], language))
    return unit(meant - _SHARED * meant.mean(axis=0))


def _spoken(reasons: Sequence[str], text: str) -> list[float]:
    """From 0 to 1, how much of each reason's own spelling the text has."""
    own, said = [char_ngrams(reason) for reason in reasons], char_ngrams(text)
    holders = Counter(gram for grams in own for gram in grams)
    return [math.tanh(sum(holders[gram] ** -2 for gram in grams & said) / 4) for grams in own]


class Reasons:
    """The questions that settle one call's reason, and what their answers come to.

    Args:
        shortlist: False to ask the judge about every reason, which needs no local model.
    """

    def __init__(
        self, reading: Reading, reasons: tuple[str, ...], language: Language, shortlist: bool
    ) -> None:
        self._reading = reading
        self._question: str = lists("call_questions", language)["reason"]
        self._close = list(map(Candidate, reasons))
        if shortlist and reasons:
            self._close = ranked(reading, reasons, language)[:_MOST_ASKED]
        if self._close and (best := self._close[0].score) >= _PLAIN:
            self._close = [one for one in self._close[:_MOST_CLOSE] if best - one.score < _CLOSE]

    def questions(self) -> list[str]:
        if len(self._close) == 1 and self._close[0].score >= _PLAIN:
            return []
        return [self._question.format(reason=each.reason) for each in self._close]

    def reason(self) -> tuple[str | None, Quote | None]:
        """The reason, if one fits, and where the customer gives it."""
        answers = list(map(self._reading.answer, self.questions())) or [Answer(True)]
        if not self._close or None in answers:
            return None, None
        judged = zip(self._close, filter(None, answers), strict=True)
        possible = [
            (each, answer)
            for each, answer in judged
            if answer.hit or (answer.probability and not answer.sure) or each.score >= _PLAIN
        ]
        if not possible:
            return None, None
        best, answer = max(possible, key=lambda pair: _rank(*pair))
        if answer.turn is None or self._reading.turns[answer.turn].speaker != "customer":
            answer = Answer(True, turn=best.turn)
        return best.reason, None if answer.turn is None else self._reading.quote(answer)


def _rank(candidate: Candidate, answer: Answer) -> tuple[float, bool, int]:
    """Among equals, the reason that the customer gave first."""
    chance = min(max(answer.probability, 0.01), 0.99)
    odds = math.log(chance / (1 - chance)) + _ODDS * candidate.score**2
    return odds, answer.sure, -(answer.turn or 0)
