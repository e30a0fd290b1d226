"""Putting a whole scorecard to one call."""

import hashlib

from callgauge.call import Language
from callgauge.call.scoring import CheckResult, Scores
from callgauge.grading.judge import JudgeError
from callgauge.grading.scorecard.checks import Checker, Item, questions_of, score_of, unanswered
from callgauge.grading.scorecard.outcome import Ending, Outcomes
from callgauge.grading.scorecard.reading import Reading
from callgauge.grading.scorecard.reasons import Reasons
from callgauge.grading.scorecard.rules import grade_rules, rule_items
from callgauge.scenario import Scenario

_GRADED = {"language", "questions", "compliance"}


def items_of(card: Scenario) -> list[Item]:
    """Each line of a scorecard, in the order of a call's `checks`."""
    checks = (Item(c.id, "check", c.ask, c.expect, c.weight, c.critical) for c in card.checks)
    return [*checks, *rule_items(card)]


def digest(card: Scenario, parts: set[str] | None = None) -> str:
    """What changes when these parts of a scorecard do; by default, all that decide a result."""
    content = card.model_dump_json(include=parts or {*_GRADED, "checks", "reasons", "grades"})
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def unscored(card: Scenario, why: str) -> Scores:
    """The scores of a call in which nothing could be judged."""
    return {
        "checks": [unanswered(item.id) for item in items_of(card)],
        "reason": None,
        "request": None,
        "outcome": None,
        "outcome_sure": None,
        "went_wrong": None,
        "score": None,
        "passed": None,
        "unscored": why,
    }


def score_call(
    card: Scenario, reading: Reading, ending: Ending, language: Language, shortlist: bool = True
) -> Scores:
    """Score a call. Where the judge fails, those answers are None and `reading.faults` says why.

    Args:
        language: That of the call.
        shortlist: False to ask the judge about every reason, which needs no local model.
    """
    outcomes = Outcomes(reading, ending, language)
    reasons = Reasons(reading, card.reasons, card.language, shortlist)
    reading.ask([*questions_of(card), *outcomes.questions(), *reasons.questions()])
    (outcome, sure), (reason, request) = outcomes.outcome(), reasons.reason()
    checks = [*map(Checker(card, reading, outcome, reason).result, card.checks)]
    checks += _graded(card, reading)
    score, passed = score_of(items_of(card), checks, card.grades.C)
    went_wrong = outcomes.went_wrong() if outcome in ("unresolved", "abandoned") else None
    is_blank = not (outcome or reason or any(check["answer"] is not None for check in checks))
    return {
        "checks": checks,
        "reason": reason,
        "request": request,
        "outcome": outcome,
        "outcome_sure": sure,
        "went_wrong": went_wrong,
        "score": score,
        "passed": passed,
        "unscored": reading.faults[0] if is_blank else None,
    }


def _graded(card: Scenario, reading: Reading) -> list[CheckResult]:
    if not (items := rule_items(card)):
        return []
    key, known = digest(card, _GRADED), reading.answers["graded"]
    if key not in known:
        try:
            known[key] = grade_rules(card, reading)
        except JudgeError as error:
            reading.faults.append(str(error))
            return [unanswered(item.id) for item in items]
    return known[key]
