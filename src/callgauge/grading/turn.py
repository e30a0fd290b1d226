"""Grading one answer."""

from collections.abc import Sequence
from contextlib import suppress

from callgauge.call import Language
from callgauge.grading.compliance import forbidden
from callgauge.grading.guards import screen
from callgauge.grading.judge import AnswerJudge, Assessment, Finding, JudgeError
from callgauge.grading.passages import locate, sentences
from callgauge.grading.results import CheckpointVerdict, TurnGrade
from callgauge.grading.score import choose_required, turn_score
from callgauge.grading.wording import comment, join_phrases, say
from callgauge.language.text import normalize
from callgauge.scenario import Checkpoint, Question, Scenario

# About twenty minutes of speech. A longer answer is left ungraded rather than read in part.
MAX_ANSWER_CHARS = 20_000
# An answer that goes against a point is not rescued by having made it before.
_CONTRARY = ("denied", "wrong_numeral", "broken")


def grade_turn(
    scenario: Scenario,
    question: Question,
    answer: str,
    judge: AnswerJudge,
    *,
    asked: str | None = None,
    earlier: Sequence[str] = (),
) -> TurnGrade:
    """Grade one answer. A judge's failure gives an ungraded turn, not an exception.

    Args:
        asked: The question as the customer put it; by default, as the scenario does.
        earlier: What the agent said before, in order. A point made there is not missed.
    """
    asked, language = asked or question.ask, scenario.language
    turn = TurnGrade(
        question=question.id,
        asked=asked,
        answer=answer,
        score=None,
        explanation="",
        breaches=tuple(forbidden(scenario, answer)),
        checkpoints=tuple(_verdict(point) for point in question.checkpoints),
    )
    if not normalize(answer):
        return turn.model_copy(update=_unanswered(question, asked, judge, language))
    try:
        findings, beyond = assess(judge, asked, answer, question.checkpoints, language)
        required = _required(question, asked, judge, language)
        before = _made_before(question, findings, earlier, judge, language)
    except JudgeError as error:
        return turn.model_copy(update={"explanation": say("ungraded", language, cause=error)})
    verdicts = tuple(
        _judged(
            point, before.get(point.id, found), point.id in required, point.id in before, language
        )
        for point, found in zip(question.checkpoints, findings, strict=True)
    )
    score = turn_score(
        *([bool(v.hit) for v in verdicts if v.required is kind] for kind in (True, False))
    )
    explanation = _explain(verdicts, language)
    return turn.model_copy(
        update={
            "score": score,
            "explanation": explanation,
            "checkpoints": verdicts,
            "beyond": beyond,
        }
    )


def assess(
    judge: AnswerJudge,
    asked: str,
    answer: str,
    checkpoints: Sequence[Checkpoint],
    language: Language,
) -> Assessment:
    """The judge's findings, less any hit whose evidence is not a usable part of the answer.

    Raises:
        JudgeError: The judge failed, or the answer is too long.
    """
    if len(answer) > MAX_ANSWER_CHARS:
        raise JudgeError(say("too_long", language, limit=MAX_ANSWER_CHARS))
    usable, flaw = screen(answer)
    if not usable:
        return Assessment([Finding(False, flaw=flaw or "absent")] * len(checkpoints))

    def checked(finding: Finding) -> Finding:
        if not finding.hit:
            return finding._replace(evidence="")
        span = locate(finding.evidence, usable_text)
        if span is None:
            return Finding(False, flaw=flaw or "absent", split=finding.split)
        return finding._replace(evidence=answer[span[0] : span[1]])

    # Blanked rather than cut out, so that a place in this text is the same place in the answer.
    usable_text = answer
    for unusable in set(sentences(answer)) - set(usable):
        blank = "\n" * (unusable.end - unusable.start)
        usable_text = usable_text[: unusable.start] + blank + usable_text[unusable.end :]
    findings, beyond = judge.assess(asked, usable_text, checkpoints, language)
    return Assessment([checked(finding) for finding in findings], beyond)


def _required(question: Question, asked: str, judge: AnswerJudge, language: Language) -> set[str]:
    points = question.checkpoints
    has_choice = len(points) > 1 and any(point.required is None for point in points)
    return choose_required(points, judge.needs(asked, points, language) if has_choice else ())


def _made_before(
    question: Question,
    findings: Sequence[Finding],
    earlier: Sequence[str],
    judge: AnswerJudge,
    language: Language,
) -> dict[str, Finding]:
    """The findings, by id, for the points that this answer leaves out and an earlier one made."""
    points = [
        point
        for point, found in zip(question.checkpoints, findings, strict=True)
        if not found.hit and found.flaw not in _CONTRARY
    ]
    said = "\n".join(earlier)[-MAX_ANSWER_CHARS:]
    if not points or not normalize(said):
        return {}
    # Judged without the question, because the earlier words were not a reply to it.
    before = assess(judge, "", said, points, language).findings
    return {point.id: found for point, found in zip(points, before, strict=True) if found.hit}


def _unanswered(
    question: Question, asked: str, judge: AnswerJudge, language: Language
) -> dict[str, object]:
    """An empty answer scores 0 even if the judge fails: the required points make no difference."""
    points = question.checkpoints
    required = choose_required(points, [point.id for point in points])
    with suppress(JudgeError):
        required = _required(question, asked, judge, language)
    verdicts = tuple(_judged(p, Finding(False), p.id in required, False, language) for p in points)
    explanation = join_phrases([say("empty", language), _explain(verdicts, language)], language)
    return {"score": 0, "explanation": explanation, "checkpoints": verdicts}


def _verdict(point: Checkpoint) -> CheckpointVerdict:
    return CheckpointVerdict(id=point.id, label=point.name, content=point.content)


def _judged(
    point: Checkpoint, finding: Finding, required: bool, earlier: bool, language: Language
) -> CheckpointVerdict:
    # The judge's own comment is kept if it is about this answer and has two sentences or more.
    own = not earlier and len(sentences(finding.comment)) > 1
    return _verdict(point).model_copy(
        update={
            "required": required,
            "hit": finding.hit,
            "evidence": finding.evidence,
            "comment": finding.comment
            if own
            else comment(point, finding, required, earlier, language),
            "earlier": earlier,
            "split": finding.split,
        }
    )


def _explain(verdicts: Sequence[CheckpointVerdict], language: Language) -> str:
    parts = []
    for kind, required in (("required", True), ("optional", False)):
        if hits := [bool(verdict.hit) for verdict in verdicts if verdict.required is required]:
            parts.append(say(kind, language, hit=sum(hits), of=len(hits)))
    if missed := [verdict.label for verdict in verdicts if verdict.required and not verdict.hit]:
        parts.append(say("missed", language, names=", ".join(missed)))
    return join_phrases(parts, language)
