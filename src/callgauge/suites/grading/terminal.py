"""Grades, calibrations and scenarios in the terminal."""

from collections.abc import Sequence

from callgauge.call import Language
from callgauge.grading import Review, TurnGrade
from callgauge.grading.calibration import Calibration
from callgauge.report.terminal import print_line, print_table
from callgauge.report.wording import Wording, brief
from callgauge.scenario import Scenario

# More disagreements than this would push the figures off the screen.
_MOST_LISTED = 20
_QUOTE_CHARS = 200
_CHECK_COLUMNS = ("check", "judged", "agreement", "kappa", "threshold", "fitted_kappa")


def print_review(review: Review, not_asked: Sequence[str]) -> None:
    """Print the breaches, then each turn, then the whole, with the questions `not_asked`."""
    t = Wording("grading", review.language)
    for breach in review.breaches:
        close = f" ({t('close')})" if breach.sure is False else ""
        _print(f"{t('breach')}{close}: {breach.comment}")
        if breach.evidence:
            _print(f"“{breach.evidence}”", 1)
    for number, turn in enumerate(review.turns, 1):
        print(end="\n" * bool(number > 1 or review.breaches))
        _print_turn(number, turn, t)
    for kind in ("strengths", "weaknesses", "habits"):
        if remarks := getattr(review, kind):
            print(f"\n{t(kind)}")
        for remark in remarks:
            turns = t("turns", n=len(remark.turns), numbers=", ".join(map(str, remark.turns)))
            _print(f"{remark.comment} ({turns})", 1)
    if not_asked:
        print(f"\n{t('not_asked')}")
    for question in not_asked:
        _print(_short(question), 1)
    print()
    grade = t("grade", grade=review.grade, score=review.score) if review.grade else t("no_grade")
    _print(f"{grade} ({review.explanation})")


def _print_turn(number: int, turn: TurnGrade, t: Wording) -> None:
    _print(f"{number}. {_short(turn.asked)}")
    score = "" if turn.score is None else f"{t('score', score=turn.score)}: "
    # An ungraded turn's explanation ends with the judge's own failure.
    _print(score + turn.explanation if score else t.note(turn.explanation), 1)
    for point in turn.checkpoints if turn.score is not None else ():
        marks = [t("required" if point.required else "optional"), *[t("split")] * point.split]
        marks += [t("close")] * (point.sure is False)
        verdict = t("hit" if point.hit else "wrong" if point.wrong else "missed")
        _print(f"[{verdict}] {point.label} ({', '.join(marks)})", 1)
        if point.evidence and point.evidence.rstrip(".") not in point.comment:
            _print(f"“{_short(point.evidence)}”", 2)
        _print(point.comment, 2)
    if turn.beyond:
        _print(turn.beyond, 1)


def print_calibration(calibration: Calibration, language: Language) -> None:
    """Print the disagreements, then the agreement."""
    t = Wording("grading", language)
    disagreements, summary = calibration.disagreements, calibration.summary
    for label, finding in disagreements[:_MOST_LISTED]:
        close = "" if finding.sure else f" ({t('close')})"
        if label.conversation:
            _print(f"{label.id}: {t('judge_yes' if finding.hit else 'judge_no')}{close}")
            for text in filter(None, (label.checkpoint, finding.evidence)):
                _print(_short(text), 1)
            continue
        _print(f"{label.id}: {t('too_lenient' if finding.hit else 'too_strict')}{close}")
        _print(f"{t('checkpoint')}: {_short(label.checkpoint)}", 1)
        _print(f"{t('answer')}: {_short(finding.evidence or label.answer)}", 1)
    if len(disagreements) > _MOST_LISTED:
        print(t("rest", shown=_MOST_LISTED, total=len(disagreements), file="--json"))
    print(end="\n" * bool(disagreements))
    kappa, agreement = t.number(summary["kappa"], 2), t.percent(summary["agreement"])
    print(t("agreement", kappa=kappa, agreement=agreement, n=summary["judged"]))
    print(t("errors", **summary))
    if summary["sure_agreement"] is not None:
        share, right = t.percent(summary["sure_share"]), t.percent(summary["sure_agreement"])
        print(t("sure", share=share, agreement=right))
    rows = (
        [
            _short(check["check"]),
            *(t.number(check["judged"]), t.percent(check["agreement"])),
            *(brief(check[name]) for name in ("kappa", "threshold", "fitted_kappa")),
        ]
        for check in summary["checks"]
    )
    print_table([t(f"checks.{name}") for name in _CHECK_COLUMNS], rows)
    if any(check["threshold"] is not None for check in summary["checks"]):
        print(t("checks.advice"))


def print_scenario(source: str, scenario: Scenario) -> None:
    """Print one line on a sound scenario."""
    questions = scenario.questions
    counts = Wording("grading", scenario.language)(
        "sound_tasks" if scenario.tasks else "sound" if questions else "sound_checks",
        checks=len(scenario.checks),
        reasons=len(scenario.reasons),
        tasks=len(scenario.tasks),
        tools=len(scenario.tools),
        questions=len(questions),
        checkpoints=sum(len(question.checkpoints) for question in questions),
        hints=sum(len(question.hints) for question in questions),
    )
    _print(f"{source}: {scenario.title or scenario.id} ({counts})")


def print_reading(scenario: Scenario, unread_columns: tuple[str, ...]) -> None:
    """Print each check, reason and rule as it was read, and the columns that were not read."""
    say, rules = Wording("grading", scenario.language), scenario.compliance
    for check in scenario.checks:
        _print(say("expects_yes" if check.expect else "expects_no", id=check.id, ask=check.ask), 1)
    for reason in scenario.reasons:
        _print(say("reason", text=reason), 1)
    for rule in rules.never_say:
        _print(say("never_say_rule", text=rule.text), 1)
    for rule in rules.must_say:
        _print(say("must_say_rule", text=rule.text), 1)
    if not (rules.never_say or rules.must_say):
        _print(say("no_rules"), 1)
    if unread_columns:
        _print(say("unread_columns", names=", ".join(unread_columns)), 1)


def _print(text: str, depth: int = 0) -> None:
    print_line("   " * depth + text)


def _short(text: str) -> str:
    return text if len(text) <= _QUOTE_CHARS else f"{text[:_QUOTE_CHARS]}..."
