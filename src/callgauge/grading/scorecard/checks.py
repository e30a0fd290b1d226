"""From the judge's answers to each check's result, and from those to a call's score."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callgauge.call.scoring import NO_QUOTE, OUTCOMES, CheckResult, Outcome
from callgauge.grading.scorecard.reading import Answer, Reading
from callgauge.scenario import Scenario
from callgauge.scenario.checks import Check


class Item(NamedTuple):
    """A line of a scorecard: a check, one of a scenario's questions, or a kind of rule."""

    id: str
    kind: str
    ask: str
    expect: bool = True
    weight: float = 1
    critical: bool = False


def unanswered(check_id: str, applies: bool = True) -> CheckResult:
    return {
        "id": check_id,
        "answer": None,
        "passed": None,
        "sure": None,
        "applies": applies,
        "probability": None,
        "missed": [],
        **NO_QUOTE,
    }


def questions_of(card: Scenario) -> Iterator[str]:
    """All that the judge must answer for the checks."""
    named = {*(check.id for check in card.checks), *OUTCOMES, *card.reasons}
    for check in card.checks:
        yield from filter(None, (check.ask, check.before))
        yield from (condition for condition in check.only_if if condition not in named)


class Checker:
    """Gives the results of one call's checks, once the judge has answered."""

    def __init__(
        self, card: Scenario, reading: Reading, outcome: Outcome | None, reason: str | None
    ) -> None:
        self._card, self._reading = card, reading
        self._outcome, self._reason = outcome, reason
        self._checks = {check.id: check for check in card.checks}

    def result(self, check: Check) -> CheckResult:
        conditions = [self._any_of(check.only_if)] if check.only_if else []
        later = self._reading.answer(check.before) if check.before else None
        conditions += [later] if check.before else []
        if failed := [each for each in conditions if each and not each.hit]:
            return {**unanswered(check.id, applies=False), "sure": any(no.sure for no in failed)}
        answer = self._answer(check)
        if answer is None or None in conditions:
            return unanswered(check.id)
        probability: float | None = answer.probability
        if later:
            answer, probability = _in_order(answer, later), None
        return {
            "id": check.id,
            "answer": answer.hit,
            "passed": answer.hit == check.expect,
            "sure": answer.sure and all(each and each.sure for each in conditions),
            "applies": True,
            "probability": probability,
            "missed": [],
            **self._reading.quote(answer),
        }

    def _answer(self, check: Check) -> Answer | None:
        answer = self._reading.answer(check.ask)
        if answer is None or check.threshold is None:
            return answer
        hit = answer.probability >= check.threshold
        if hit == answer.hit:
            return answer
        return Answer(hit, sure=False, probability=answer.probability)

    def _any_of(self, conditions: Sequence[str]) -> Answer | None:
        answers = [self._holds(condition) for condition in conditions]
        if hits := [answer for answer in answers if answer and answer.hit]:
            return Answer(True, any(answer.sure for answer in hits))
        if None in answers:
            return None
        return Answer(False, all(answer and answer.sure for answer in answers))

    def _holds(self, condition: str) -> Answer | None:
        if condition in self._checks:
            return self._answer(self._checks[condition])
        if condition in OUTCOMES:
            return Answer(self._outcome == condition) if self._outcome else None
        if condition in self._card.reasons:
            is_known = self._reason or not self._reading.faults
            return Answer(self._reason == condition) if is_known else None
        return self._reading.answer(condition)


def _in_order(first: Answer, later: Answer) -> Answer:
    """Whether `first` came before `later`. If it did not, the evidence is what came too soon."""
    sure = first.sure and later.sure
    if not first.hit:
        return later._replace(hit=False, sure=sure)
    if first.turn is None or later.turn is None:
        return first._replace(sure=False)
    places = [(answer.turn, answer.first) for answer in (first, later)]
    if places[0] > places[1]:
        # Evidence is the clearest place, and the same may have been said earlier too.
        return later._replace(hit=False, sure=False)
    return first._replace(sure=sure and places[0] != places[1])


def score_of(
    items: Sequence[Item], results: Sequence[CheckResult], pass_mark: float
) -> tuple[float | None, bool | None]:
    """A call's score and whether it passes. A check that could not be judged leaves both open."""
    applying = [(i, r["passed"]) for i, r in zip(items, results, strict=True) if r["applies"]]
    if any(item.critical and passed is False for item, passed in applying):
        return 0.0, False
    counted = [(item, passed) for item, passed in applying if item.weight or item.critical]
    if not counted or any(passed is None for _, passed in counted):
        return None, None
    total = sum(item.weight for item, _ in counted)
    earned = sum(item.weight for item, passed in counted if passed)
    score = round(100 * earned / total, 1) if total else 100.0
    return score, score >= pass_mark
