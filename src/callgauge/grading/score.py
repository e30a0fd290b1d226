"""The arithmetic: what the points score, and what a score is graded."""

from collections.abc import Collection, Sequence

from callgauge.grading.results import CheckpointVerdict
from callgauge.scenario import Grade, Scenario

# What the required points are worth together where there are optional ones, which share the rest.
REQUIRED_POINTS = 90
FULL_POINTS = 100
# What each wrong point costs, besides not being made. One is enough to lose an A.
WRONG_POINTS = 15


def turn_score(required: Sequence[bool], optional: Sequence[bool], wrong: int = 0) -> int:
    """The score of an answer, from whether it hit each point and how many it got wrong."""
    share = sum(required) / len(required)
    if optional:
        bonus = (FULL_POINTS - REQUIRED_POINTS) * sum(optional) / len(optional)
        score = round(REQUIRED_POINTS * share + bonus)
    else:
        score = round(FULL_POINTS * share)
    score = score if all(required) else min(score, REQUIRED_POINTS - 1)
    return max(score - WRONG_POINTS * wrong, 0)


def score_of(verdicts: Sequence[CheckpointVerdict], required: Collection[str]) -> int:
    """The score of these verdicts, if the points with these ids are the required ones."""
    return turn_score(
        [bool(verdict.hit) for verdict in verdicts if verdict.id in required],
        [bool(verdict.hit) for verdict in verdicts if verdict.id not in required],
        sum(verdict.wrong for verdict in verdicts),
    )


def letter(score: float, scenario: Scenario, breached: bool = False) -> Grade:
    """The grade of a score, no better than the scenario's cap after a breach."""
    cutoffs = scenario.grades
    steps: dict[Grade, float] = {"A": cutoffs.A, "B": cutoffs.B, "C": cutoffs.C, "D": 0}
    earned = next(grade for grade, lowest in steps.items() if score >= lowest)
    return max(earned, scenario.compliance.cap) if breached else earned
