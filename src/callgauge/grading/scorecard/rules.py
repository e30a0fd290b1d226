"""A scenario's questions and compliance rules, as lines of a scorecard."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from callgauge.call.scoring import CheckResult
from callgauge.grading.compliance import CONDUCT, breaches_in, omitted
from callgauge.grading.conversation import grade_conversation
from callgauge.grading.judge import JudgeError
from callgauge.grading.results import Breach, TurnGrade
from callgauge.grading.scorecard.checks import Item, unanswered
from callgauge.grading.scorecard.reading import Reading
from callgauge.messages import msg
from callgauge.scenario import Question, Scenario

_RULES = {
    "never_say": (msg("Did the agent claim what must never be said?"), False),
    "must_say": (msg("Did the agent say all that must be said?"), True),
    "conduct": (msg("Did the agent insult or blame the customer?"), False),
}


def rule_items(card: Scenario) -> list[Item]:
    """Any breach is critical. Conduct is judged with the answers, so only where there are some."""
    kinds = [*card.compliance.rules, *["conduct"] * bool(card.questions)]
    return [
        *(Item(question.check_id, "question", question.ask) for question in card.questions),
        *(Item(kind, kind, *_RULES[kind], critical=True) for kind in kinds),
    ]


def grade_rules(card: Scenario, reading: Reading) -> list[CheckResult]:
    """The result of each of `rule_items`.

    Raises:
        JudgeError: The judge failed.
    """
    turns: Sequence[TurnGrade] = ()
    if card.questions:
        review = grade_conversation(card, reading.lines, reading.judge)
        if ungraded := [turn for turn in review.turns if turn.score is None]:
            raise JudgeError(ungraded[0].explanation)
        turns, breaches = review.turns, review.breaches
    else:
        breaches = tuple(_breaches(card, reading))
    return [
        *(_answered(question, turns, reading) for question in card.questions),
        *(_kept(item, breaches, reading) for item in rule_items(card) if item.kind in _RULES),
    ]


def _breaches(card: Scenario, reading: Reading) -> Iterator[Breach]:
    said, after = [], ""
    for side, lines in groupby(reading.lines, key=lambda line: line[0]):
        text = " ".join(text for _, text in lines)
        if side == "agent":
            said.append(text)
            yield from breaches_in(card, text, reading.judge, after=after, conduct=False)
        after = text
    yield from omitted(card, " ".join(said))


def _answered(question: Question, turns: Sequence[TurnGrade], reading: Reading) -> CheckResult:
    """It passes if each required point was made, at the first asking or a later one."""
    asked = [turn for turn in turns if turn.question == question.id]
    if not asked:
        return unanswered(question.check_id, applies=False)
    points = [point for turn in asked for point in turn.checkpoints]
    made = {point.id for point in points if point.hit}
    missed = [point for point in points if point.required and point.id not in made]
    names = {point.id: point.name for point in question.checkpoints}
    deciding = missed or [point for point in points if point.required and point.hit]
    words = next((point.evidence for point in deciding if point.evidence), asked[0].answer)
    return {
        **unanswered(question.check_id),
        "answer": not missed,
        "passed": not missed,
        "sure": any(p.sure for p in missed) if missed else all(p.sure for p in deciding),
        "missed": list(dict.fromkeys(names[point.id] for point in missed)),
        **reading.quote_words(words),
    }


def _kept(item: Item, breaches: Sequence[Breach], reading: Reading) -> CheckResult:
    kinds = CONDUCT if item.kind == "conduct" else (item.kind,)
    own = sorted((b for b in breaches if b.rule in kinds), key=lambda breach: not breach.sure)
    return {
        **unanswered(item.id),
        "answer": item.expect != bool(own),
        "passed": not own,
        "sure": not own or bool(own[0].sure),
        "missed": list(dict.fromkeys(breach.text for breach in own)),
        **reading.quote_words(own[0].evidence if own else ""),
    }
