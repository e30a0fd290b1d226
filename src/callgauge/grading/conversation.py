"""Grading a whole conversation: finding its questions, and summing up its turns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean

from callgauge.grading.compliance import breaches_or_suspicions, omitted
from callgauge.grading.habits import habits, strengths, weaknesses
from callgauge.grading.judge import Judge, JudgeError, Line
from callgauge.grading.passages import letters_only, without_surrogates
from callgauge.grading.questions import Asked, asked_in
from callgauge.grading.results import Breach, Review, TurnGrade
from callgauge.grading.score import letter, score_of
from callgauge.grading.turn import grade_turn
from callgauge.grading.wording import join_phrases, say
from callgauge.scenario import Scenario


@dataclass
class _Exchange:
    """A line of the customer's that asks something, and all that the agent says until the next."""

    asked: str
    questions: Sequence[Asked] | JudgeError
    earlier: tuple[str, ...]
    replies: list[str] = field(default_factory=list)


def grade_conversation(scenario: Scenario, lines: Sequence[Line], judge: Judge) -> Review:
    """Grade a finished conversation, given as what each side said, in order."""
    lines = [
        (side, without_surrogates(" ".join(text for _, text in run).strip()))
        for side, run in groupby(lines, key=lambda line: line[0])
    ]
    turns = []
    for exchange in _exchanges(scenario, lines, judge):
        asked, answer = exchange.asked, "\n".join(exchange.replies)
        if isinstance(exchange.questions, JudgeError):
            turns.append(
                TurnGrade(
                    question=None,
                    asked=asked,
                    answer=answer,
                    score=None,
                    explanation=say("ungraded", scenario.language, cause=exchange.questions),
                    breaches=breaches_or_suspicions(scenario, answer, None),
                )
            )
            continue
        turns += [
            grade_turn(
                scenario, question, answer, judge, asked=asked, earlier=exchange.earlier, only=only
            )
            for question, only in exchange.questions
        ]
    return review(scenario, turns, [text for side, text in lines if side == "agent"], judge)


def review(
    scenario: Scenario,
    turns: Sequence[TurnGrade],
    said: Sequence[str] | None = None,
    judge: Judge | None = None,
) -> Review:
    """Sum up graded turns. A question that was asked again counts once, with its best answer.

    Args:
        said: All that the agent said, for compliance; by default, the turns' answers.
        judge: For what was said outside the turns. Without one, only the very words of a
            `never_say` rule are found there, as a breach that is not sure.
    """
    language = scenario.language
    numbered = dict(enumerate(turns, 1))
    said = [turn.answer for turn in turns] if said is None else said
    breaches = _breaches(scenario, turns, said, judge)
    best = _best_scores(turns)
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


def _best_scores(turns: Sequence[TurnGrade]) -> dict[str | None, int]:
    """Each question's best score. A follow-up counts for what it leaves of the whole question."""
    best: dict[str | None, int] = {}
    whole: dict[str | None, TurnGrade] = {}
    for turn in turns:
        if (score := turn.score) is None:
            continue
        if not turn.follow_up:
            whole[turn.question] = turn
        elif first := whole.get(turn.question):
            # A short reply made its point only with its own question, so it is not found again.
            made = {point.id: point for point in first.checkpoints if point.hit}
            now = [p if p.hit or p.wrong else made.get(p.id, p) for p in turn.checkpoints]
            required = {p.id for p in first.checkpoints if p.required} & {p.id for p in now}
            score = score_of(now, required) if required else score
        best[turn.question] = max(score, best.get(turn.question, 0))
    return best


def _breaches(
    scenario: Scenario, turns: Sequence[TurnGrade], said: Sequence[str], judge: Judge | None
) -> tuple[Breach, ...]:
    answers = [letters_only(turn.answer) for turn in turns]
    outside = [text for text in said if not any(letters_only(text) in each for each in answers)]
    found = [b for text in outside for b in breaches_or_suspicions(scenario, text, judge)]
    # One answer to two questions is two turns, and breaks a rule once.
    once: dict[object, Breach] = {}
    for number, turn in enumerate(turns, 1):
        for breach in turn.breaches:
            placed = breach.model_copy(update={"turn": number})
            once.setdefault((turn.asked, turn.answer, breach.text), placed)
    return (*dict.fromkeys(found), *once.values(), *omitted(scenario, " ".join(said)))


def _exchanges(scenario: Scenario, lines: Sequence[Line], judge: Judge) -> list[_Exchange]:
    """A line that asks nothing, such as "I see" or a date of birth, leaves the answer running."""
    exchanges: list[_Exchange] = []
    said: list[str] = []
    before: set[str] = set()
    for side, text in lines:
        if side == "agent":
            said.append(text)
            if exchanges:
                exchanges[-1].replies.append(text)
            continue
        try:
            if found := asked_in(scenario, text, judge, after="".join(said[-1:]), before=before):
                exchanges.append(_Exchange(text, found, tuple(said)))
                before |= {asked.question.id for asked in found}
        except JudgeError as error:
            exchanges.append(_Exchange(text, error, tuple(said)))
    return exchanges
