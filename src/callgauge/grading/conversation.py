"""Grading a whole conversation: finding its questions, and summing up its turns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import fmean

from callgauge.grading.compliance import forbidden, omitted
from callgauge.grading.habits import habits, strengths, weaknesses
from callgauge.grading.judge import AnswerJudge, JudgeError, TurnPair
from callgauge.grading.lines import Line
from callgauge.grading.passages import letters_only, without_surrogates
from callgauge.grading.results import Breach, Review, TurnGrade
from callgauge.grading.score import letter
from callgauge.grading.turn import grade_turn
from callgauge.grading.wording import join_phrases, say
from callgauge.scenario import Scenario


@dataclass
class _Exchange:
    """A line of the customer's that asks something, and all that the agent says until the next."""

    asked: str
    questions: Sequence[str] | JudgeError
    earlier: tuple[str, ...]
    replies: list[str] = field(default_factory=list)


def grade_conversation(scenario: Scenario, lines: Sequence[Line], judge: AnswerJudge) -> Review:
    """Grade a finished conversation, given as what each side said, in order."""
    lines = [(side, without_surrogates(text)) for side, text in lines]
    turns = []
    for exchange in _exchanges(scenario, lines, judge):
        asked, answer = exchange.asked, "\n".join(exchange.replies)
        if isinstance(exchange.questions, JudgeError):
            why = say("ungraded", scenario.language, cause=exchange.questions)
            turns.append(
                TurnGrade(question=None, asked=asked, answer=answer, score=None, explanation=why)
            )
            continue
        for question in map(scenario.question, exchange.questions):
            turns.append(
                grade_turn(scenario, question, answer, judge, asked=asked, earlier=exchange.earlier)
            )
    return review(scenario, turns, [text for side, text in lines if side == "agent"])


def review(
    scenario: Scenario, turns: Sequence[TurnGrade], said: Sequence[str] | None = None
) -> Review:
    """Sum up graded turns. A question that was asked again counts once, with its best answer.

    Args:
        said: All that the agent said, for compliance; by default, the turns' answers.
    """
    language = scenario.language
    numbered = dict(enumerate(turns, 1))
    breaches = _breaches(scenario, turns, [turn.answer for turn in turns] if said is None else said)
    best: dict[str | None, int] = {}
    for turn in turns:
        if turn.score is not None:
            best[turn.question] = max(turn.score, best.get(turn.question, 0))
    score = round(fmean(best.values()), 1) if best else None
    ungraded = sum(turn.score is None for turn in turns)
    notes = [
        say(
            "mean" if turns else "nothing_asked",
            language,
            count=len(best),
            of=len(scenario.questions),
        ),
        say("left_out", language, count=ungraded) if ungraded else "",
        say("capped", language, cap=scenario.compliance.cap) if breaches else "",
    ]
    asked = {turn.question for turn in turns}
    return Review(
        scenario=scenario.id,
        language=language,
        breaches=breaches,
        score=score,
        grade=None if score is None else letter(score, scenario, bool(breaches)),
        explanation=join_phrases(notes, language),
        strengths=tuple(strengths(numbered, language)),
        weaknesses=tuple(weaknesses(numbered, language)),
        habits=tuple(habits(numbered, language)),
        turns=tuple(turns),
        ungraded=ungraded,
        not_asked=tuple(question.id for question in scenario.questions if question.id not in asked),
    )


def _breaches(
    scenario: Scenario, turns: Sequence[TurnGrade], said: Sequence[str]
) -> tuple[Breach, ...]:
    def placed(breach: Breach) -> Breach:
        numbers = (n for n, turn in enumerate(turns, 1) if breach.evidence in turn.answer)
        return breach.model_copy(update={"turn": next(numbers, None)})

    claims = [breach for text in said for breach in forbidden(scenario, text)]
    # A pause can cut forbidden words in two, and then only the whole answer holds them.
    broken = {breach.text for breach in claims}
    claims += [breach for turn in turns for breach in turn.breaches if breach.text not in broken]
    return (*dict.fromkeys(map(placed, claims)), *omitted(scenario, " ".join(said)))


def _exchanges(scenario: Scenario, lines: Sequence[Line], judge: AnswerJudge) -> list[_Exchange]:
    """A line that asks nothing, such as "I see" or a date of birth, leaves the answer running."""
    merged = [
        (side, " ".join(text for _, text in run).strip())
        for side, run in groupby(lines, key=lambda line: line[0])
    ]
    pairs = pairwise([*merged, ("agent", "")])
    spoken = [TurnPair(text, reply) for (side, text), (_, reply) in pairs if side == "customer"]
    matches = _match(scenario, spoken, judge)
    exchanges: list[_Exchange] = []
    said: list[str] = []
    for side, text in merged:
        if side == "agent":
            said.append(text)
            if exchanges:
                exchanges[-1].replies.append(text)
        elif questions := next(matches):
            exchanges.append(_Exchange(text, questions, tuple(said)))
    return exchanges


def _match(
    scenario: Scenario, lines: Sequence[TurnPair], judge: AnswerJudge
) -> Iterator[Sequence[str] | JudgeError]:
    """The questions that each line asks. The judge is not needed for the scenario's own words."""
    known: dict[str, Sequence[str]] = {
        letters_only(text): ()
        for text in ("", scenario.customer.opening, scenario.customer.closing)
    }
    for question in scenario.questions:
        follow_ups = filter(None, (point.follow_up for point in question.checkpoints))
        known |= {letters_only(text): (question.id,) for text in (*follow_ups, *question.wordings)}
    found: dict[TurnPair, Sequence[str] | JudgeError] = {}
    if others := [one for one in lines if letters_only(one.line) not in known]:
        try:
            matches = judge.match(others, scenario.questions, scenario.language)
            found.update(zip(others, matches, strict=True))
        except JudgeError as error:
            found = dict.fromkeys(others, error)
    return (found[one] if one in found else known[letters_only(one.line)] for one in lines)
