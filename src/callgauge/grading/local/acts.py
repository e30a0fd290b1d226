"""Whether an answer follows an instruction."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from callgauge.grading import cues
from callgauge.grading.judge import Finding
from callgauge.grading.local.instruction import ASK, Step
from callgauge.grading.local.numerals import numeral_flaw
from callgauge.grading.local.reading import EmbeddedAnswer
from callgauge.grading.passages import Sentence

# A logistic model of a sentence's `StepFeatures`, fitted by `python -m benchmarks.grading_fit`.
WEIGHTS = (0.88, -0.59, 2.1, 1.03, 1.33, -2.63)
# Log-odds so far from even that further wordings would seldom change the verdict.
_CLEAR = 3.0
# How many of the sentences nearest to a topic are put to the entailment model.
_CANDIDATES = 3
# The log-odds of entailment above which a sentence shows that an action was taken.
_DOES = 1.0


class StepFeatures(NamedTuple):
    """What is measured of a sentence for one step.

    Attributes:
        implies: The median log-odds over the step's wordings, as any one can mislead the model.
        is_marked: The step wants a question, a numeral or a reason, and the sentence has that form.
        has_unit: It gives a numeral in the topic's own unit: seconds for a delay, won for a fee.
    """

    implies: float
    contradicts: float
    cosine: float
    is_marked: bool
    has_unit: bool
    base: int = 1


def judge_instruction(reading: EmbeddedAnswer, steps: Sequence[Step]) -> Finding:
    """A hit if every step is taken, and no forbidden one."""
    if any(_performed(reading, step) for step in steps if step.forbidden):
        return Finding(False, flaw="broken")
    evidence = []
    for step in (step for step in steps if not step.forbidden):
        if not (sentence := _performed(reading, step)):
            return Finding(False)
        evidence.append(sentence)
    # That something was never done shows only in the whole answer.
    return Finding(True, reading.quote(evidence or reading.sentences))


def _performed(reading: EmbeddedAnswer, step: Step) -> Sentence | None:
    """The sentence that takes a step, if one does."""
    if step.act and not step.act.topical:
        return next((one for one in reading.sentences if _has_form(one.text, step)), None)
    for sentence, per_wording in candidates(reading, step):
        for features in per_wording:
            odds = np.dot(WEIGHTS, features) if step.act else features.implies - _DOES
            if abs(odds) > _CLEAR:
                break
        if odds > 0:
            return sentence
    return None


def candidates(
    reading: EmbeddedAnswer, step: Step
) -> Iterator[tuple[Sentence, Iterator[StepFeatures]]]:
    """The sentences that may take a step, each with its features after each further wording."""
    wordings = list(map(reading.match_spacing, step.wordings))
    topic = reading.networks.embed(wordings[0])
    is_marked = step.act is ASK or step.wants_numeral or step.wants_reason

    def per_wording(sentence: Sentence) -> Iterator[StepFeatures]:
        cosine, found = reading.cosine(topic, sentence), []
        for wording in wordings:
            found.append(reading.networks.entail(sentence.text, wording))
            implies, contradicts = np.median(found, axis=0)
            yield StepFeatures(
                implies, contradicts, cosine, is_marked, _has_unit(sentence.text, step)
            )

    fitting = (one for one in reading.ranked(wordings[0], topic) if _has_form(one.text, step))
    return ((sentence, per_wording(sentence)) for sentence in islice(fitting, _CANDIDATES))


def _has_unit(sentence: str, step: Step) -> bool:
    return step.wants_numeral and any(
        cues.has(step.topic, f"names_{kind}") and cues.has(sentence, f"{kind}_unit")
        for kind in ("latency", "time", "money")
    )


def _has_form(sentence: str, step: Step) -> bool:
    """Whether a sentence is of the kind that a step needs, whatever it is about."""
    if step.act and step.act.marks and not cues.has(sentence, *step.act.marks):
        return False
    if step.act and not step.act.topical:
        return not cues.has(sentence, "withheld")
    if cues.has(sentence, "doubt") and step.act is not ASK:
        return False
    if step.wants_numeral and not cues.has_numeral(sentence):
        return False
    if step.wants_reason and not cues.has(sentence, "reason"):
        return False
    return not numeral_flaw(step.topic, sentence, sentence, "")
