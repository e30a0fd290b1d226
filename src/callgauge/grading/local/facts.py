"""Whether an answer states a fact."""

from collections.abc import Sequence

import numpy as np

from callgauge.grading import cues
from callgauge.grading.judge import Finding, Flaw
from callgauge.grading.local.networks import Entailment
from callgauge.grading.local.numerals import numeral_flaw
from callgauge.grading.local.reading import EmbeddedAnswer, joined, window
from callgauge.grading.passages import Sentence, text_length

# A logistic model of `Claim.features`, fitted by `python -m benchmarks.grading_fit`.
WEIGHTS = (0.32, 4.39, 0.69, 4.56, 1.8, -2.78, -0.23, 0.1, -3.94)
# Hits are the rarer class, so Cohen's kappa peaks at log-odds a little under 0.
_THRESHOLD = -0.25
# This far from the threshold, the two costly features hardly ever change the verdict.
_CLEAR = 2.0
# A sentence that implies the point this surely needs none of its words, only its subject.
_SURELY, _SAME_SUBJECT = 1.25, 0.25
# The log-odds of contradiction from which a point counts as denied.
_DENIAL = 0.5
# A lower bar, if the answer has a fifth of the point's n-grams and contradicts more than implies.
_NEAR_DENIAL, _SOME_WORDS = -1.25, 0.2
# From this share of the point's n-grams, a sentence uses the point's own words. If it does so
# without implying the point, it says something else with them.
_OWN_WORDS = 0.5
# Log-odds just under even come of leaving out a qualifier: "no setup fee" for "no initial one".
_UNLIKELY = -0.5
# Coverage plus n-gram recall from which an answer is on the point's subject, so that a denial
# or a numeral in it is about this point.
_ON_SUBJECT = 0.7
# In English letters: a sentence or two, and the length from which an answer is long.
_SHORT, _LONG = 150, 450
# In English letters: a longer point is more than its numeral, and can be made without it.
_NUMERAL_POINT = 110
# A neighbour joins the evidence if it adds this share of the point's n-grams.
_ADDS = 0.2


class Claim:
    """That an answer states a point. It is measured on the sentences nearest to the point."""

    def __init__(self, reading: EmbeddedAnswer, point: str) -> None:
        self._reading, self._point = reading, point
        self._text = reading.match_spacing(point)
        self._entailments: dict[tuple[str, str], Entailment] = {}
        embedding = reading.networks.embed(self._text)
        ranked = reading.ranked(self._text, embedding)
        self._nearest, self._passage = ranked[0], window(ranked, self._text)
        self._coverage = reading.coverage(embedding, self._passage)
        self._ngram_recall = reading.ngram_recall(self._text, self._passage)
        length = np.log(text_length(joined(reading.sentences)) / _SHORT) / np.log(_LONG / _SHORT)
        # From 0 for a short answer to 1 for a long one.
        self._length = float(np.clip(length, 0, 1))
        self._in_context = self._entail(f"{reading.asked} {joined(self._passage)}".strip())

    def finding(self, weights: Sequence[float] = WEIGHTS) -> Finding:
        """A hit if the measures suffice and no rule forbids one."""
        suffices = self._suffices(weights)
        if not (flaw := self._flaw(suffices)) and suffices:
            return Finding(True, self._reading.quote(self._evidence()))
        is_on_subject = self._coverage + self._ngram_recall >= _ON_SUBJECT
        return Finding(False, flaw=flaw) if flaw and is_on_subject else Finding(False)

    def features(self, closely: bool = True) -> tuple[float, ...]:
        """The logistic model's inputs. N-gram recall counts only with a question or long answer.

        Args:
            closely: Whether to compute the two that each need another pass of the model. A point
                that the question alone implies is no credit to the answer, and a sentence that
                makes a point is often implied by it in turn.
        """
        question, ngram_recall, length = self._reading.asked, self._ngram_recall, self._length
        asked, presumed, in_turn = float(bool(question)), 0.0, 0.0
        if question and closely:
            presumed = self._entail(question).implies
            in_turn = self._entail(f"{question} {self._text}", self._nearest.text).implies
        return (
            self._in_context.implies,
            self._coverage,
            asked,
            asked * ngram_recall,
            length * ngram_recall,
            asked * length,
            presumed,
            in_turn,
            1,
        )

    def _entail(self, text: str, statement: str = "") -> Entailment:
        pair = (text, statement or self._text)
        if pair not in self._entailments:
            self._entailments[pair] = self._reading.networks.entail(*pair)
        return self._entailments[pair]

    def _suffices(self, weights: Sequence[float]) -> bool:
        odds = np.dot(weights, self.features(closely=False))
        if abs(odds - _THRESHOLD) < _CLEAR:
            odds = np.dot(weights, self.features())
        return bool(odds >= _THRESHOLD) or self._is_paraphrased()

    def _is_paraphrased(self) -> bool:
        """In a long answer the model finds some sentence to imply nearly any general point."""
        return (
            self._length < 1
            and self._coverage > _SAME_SUBJECT
            and self._in_context.implies > _SURELY
            and self._entail(self._nearest.text).implies > _SURELY
        )

    def _flaw(self, suffices: bool) -> Flaw | None:
        asked, nearest = self._reading.asked, self._nearest.text
        flaw = numeral_flaw(self._point, joined(self._passage), nearest, asked)
        if flaw and text_length(self._point) <= _NUMERAL_POINT:
            return flaw
        # The model sees denials in long speech that are not there, so one that would overturn a
        # hit must be borne out by a single sentence.
        is_doubtful = suffices and self._length == 1
        if self._denies(self._in_context) and (
            not is_doubtful or self._denies(self._entail(nearest))
        ):
            return "denied"
        return "absent" if suffices and self._says_otherwise() else None

    def _denies(self, found: Entailment) -> bool:
        leans_against = found.contradicts > max(found.implies, _NEAR_DENIAL)
        return found.contradicts > _DENIAL or (leans_against and self._ngram_recall > _SOME_WORDS)

    def _says_otherwise(self) -> bool:
        """Whether the answer has the point's words, but doubts, asks or recombines them."""
        ngram_recall = self._reading.ngram_recall(self._text, [self._nearest])
        if ngram_recall < _OWN_WORDS:
            return False
        if cues.has(self._nearest.text, "doubt") and not cues.has(self._text, "doubt"):
            return True
        # In a long answer, one sentence seldom holds the whole of a point that sums it up.
        is_one_thought = self._length < 1 or ngram_recall >= self._ngram_recall
        if self._in_context.implies >= _UNLIKELY or not is_one_thought:
            return False
        return self._entail(self._nearest.text).implies < _UNLIKELY

    def _evidence(self) -> list[Sentence]:
        def ngram_recall(*others: Sentence) -> float:
            return self._reading.ngram_recall(self._text, [self._nearest, *others])

        place = self._reading.sentences.index(self._nearest)
        around = self._reading.sentences[max(place - 1, 0) : place + 2]
        return [
            self._nearest,
            *(one for one in around if ngram_recall(one) >= ngram_recall() + _ADDS),
        ]
