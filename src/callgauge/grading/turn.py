"""Grading one answer."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from callgauge.call import Language
from callgauge.grading.comments import comment
from callgauge.grading.compliance import CONDUCT, breaches_or_suspicions, charges, upheld
from callgauge.grading.evidence import CONTRARY, MAX_ANSWER_CHARS, assess
from callgauge.grading.forms import has
from callgauge.grading.habits import manner_of
from callgauge.grading.judge import Finding, Judge, JudgeError
from callgauge.grading.passages import blanked, locate, text_length, without_surrogates
from callgauge.grading.required import choose_required, followed_up, required_points
from callgauge.grading.results import Breach, CheckpointVerdict, TurnGrade
from callgauge.grading.score import WRONG_POINTS, score_of
from callgauge.grading.statements import is_likely
from callgauge.grading.wording import join_phrases, say
from callgauge.language.text import compose, normalize
from callgauge.scenario import Checkpoint, Question, Scenario

# In English letters. An answer this short may mean nothing without the words of its question.
_SHORT_ANSWER = 60


def grade_turn(
    scenario: Scenario,
    question: Question,
    answer: str,
    judge: Judge,
    *,
    asked: str | None = None,
    earlier: Sequence[str] = (),
    only: Collection[str] = (),
    coach: bool = True,
) -> TurnGrade:
    """Grade one answer. A judge's failure gives an ungraded turn, not an exception.

    Args:
        asked: The question as the customer put it; by default, as the scenario does.
        earlier: What the agent said before, in order. A point made there is not missed.
        only: For a follow-up, the ids of the points that it asks about, which alone are required.
            Left out, they are those whose `follow_up` stands in `asked`.
        coach: Whether to look for breaches and manner too, and not only for the points.
    """
    asked, language = without_surrogates(asked or question.ask), scenario.language
    answer, points = without_surrogates(answer), question.checkpoints
    only = {point.id for point in points if point.id in only} or followed_up(question, asked)
    turn = TurnGrade(
        question=question.id,
        asked=asked,
        answer=answer,
        score=None,
        explanation="",
        checkpoints=tuple(map(_unjudged, points)),
        follow_up=bool(only),
    )
    if not normalize(answer):
        return _unanswered(turn, question, only, judge, language)
    # An answer that stands by itself is read with the author's wording, whichever was used.
    plain = compose(answer)
    leans = only or text_length(plain) <= _SHORT_ANSWER or has(plain, "yes_no")
    after = asked if leans else question.ask
    try:
        findings, breaches = _judge_answer(scenario, points, answer, after, judge, coach)
        required = only or required_points(question, judge)
        before = _made_before(points, findings, earlier, judge, language)
    except JudgeError as error:
        breaches = breaches_or_suspicions(scenario, answer, None)
        why = say("ungraded", language, cause=error)
        return turn.model_copy(update={"explanation": why, "breaches": breaches})
    turn = _scored(turn, points, findings, before, required, language)
    manner = manner_of(turn, breaches, after, judge, language) if coach else {}
    return turn.model_copy(update={"breaches": breaches, **manner})


def _judge_answer(
    scenario: Scenario,
    points: Sequence[Checkpoint],
    answer: str,
    after: str,
    judge: Judge,
    coach: bool,
) -> tuple[list[Finding], tuple[Breach, ...]]:
    """A finding for each point, and the breaches. A sentence that insults makes no point."""
    language, made = scenario.language, charges(scenario) if coach else []
    contents, statements = [point.content for point in points], [c.statement for c in made]
    found = assess(judge, answer, contents, language, after=after, charges=statements)
    findings, breaches = found[: len(points)], upheld(scenario, answer, made, found[len(points) :])
    offending = (locate(b.evidence, answer) for b in breaches if b.rule in CONDUCT and b.sure)
    civil = blanked(answer, filter(None, offending))
    tainted = [
        n
        for n, finding in enumerate(findings)
        if finding.hit and finding.evidence and not locate(finding.evidence, civil)
    ]
    if tainted and civil != answer:
        again = assess(judge, civil, [contents[n] for n in tainted], language, after=after)
        for n, finding in zip(tainted, again, strict=True):
            findings[n] = finding if finding.hit else Finding(False, findings[n].evidence, "rude")
    return findings, breaches


def _made_before(
    points: Sequence[Checkpoint],
    findings: Sequence[Finding],
    earlier: Sequence[str],
    judge: Judge,
    language: Language,
) -> dict[str, Finding]:
    """The findings, by id, for the points that this answer leaves out and an earlier one made."""
    left_out = [
        point
        for point, found in zip(points, findings, strict=True)
        if not found.hit and not _is_wrong(found) and found.flaw != "rude"
    ]
    # Judged without the question, because the earlier words were not a reply to it.
    said = "\n".join(earlier)[-MAX_ANSWER_CHARS:]
    before = assess(judge, said, [point.content for point in left_out], language)
    pairs = zip(left_out, before, strict=True)
    return {point.id: found for point, found in pairs if is_likely(found) and found.evidence}


def _is_wrong(finding: Finding) -> bool:
    return not finding.hit and finding.sure and finding.flaw in CONTRARY


def _unanswered(
    turn: TurnGrade, question: Question, only: Collection[str], judge: Judge, language: Language
) -> TurnGrade:
    """An empty answer scores 0 even if the judge fails: the required points make no difference."""
    points = question.checkpoints
    required = only or choose_required(points, [])
    with suppress(JudgeError):
        required = only or required_points(question, judge)
    turn = _scored(turn, points, [Finding(False)] * len(points), {}, required, language)
    explanation = join_phrases([say("empty", language), turn.explanation], language)
    return turn.model_copy(update={"explanation": explanation})


def _unjudged(point: Checkpoint) -> CheckpointVerdict:
    return CheckpointVerdict(id=point.id, label=point.name, content=point.content)


def _scored(
    turn: TurnGrade,
    points: Sequence[Checkpoint],
    findings: Sequence[Finding],
    before: Mapping[str, Finding],
    required: Collection[str],
    language: Language,
) -> TurnGrade:
    verdicts = []
    for point, now in zip(points, findings, strict=True):
        found = before.get(point.id, now)
        judged = {
            "required": point.id in required,
            "hit": found.hit,
            "sure": found.sure,
            "evidence": found.evidence,
            "flaw": None if found.hit else found.flaw,
            "wrong": _is_wrong(found),
            "earlier": point.id in before,
            "split": found.split,
        }
        verdict = _unjudged(point).model_copy(update=judged)
        said = comment(point, verdict, turn.answer, found.comment, language)
        verdicts.append(verdict.model_copy(update={"comment": said}))
    score, explanation = score_of(verdicts, required), _explain(verdicts, language)
    return turn.model_copy(
        update={"score": score, "explanation": explanation, "checkpoints": tuple(verdicts)}
    )


def _explain(verdicts: Sequence[CheckpointVerdict], language: Language) -> str:
    parts = []
    for kind, required in (("required", True), ("optional", False)):
        if hits := [bool(verdict.hit) for verdict in verdicts if verdict.required is required]:
            parts.append(say(kind, language, hit=sum(hits), of=len(hits)))
    if missed := [v.label for v in verdicts if v.required and not v.hit and not v.wrong]:
        parts.append(say("missed", language, names=", ".join(missed)))
    if wrong := [verdict.label for verdict in verdicts if verdict.wrong]:
        parts.append(say("wrong", language, names=", ".join(wrong), cost=WRONG_POINTS * len(wrong)))
    return join_phrases(parts, language)
