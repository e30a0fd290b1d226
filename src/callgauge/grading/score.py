"""The arithmetic: which points are required, what they score, and what a score is graded."""

from collections.abc import Sequence

from callgauge.scenario import Checkpoint, Grade, Scenario

# What the required points are worth together where there are optional ones, which share the rest.
REQUIRED_POINTS = 90
FULL_POINTS = 100
# With this many checkpoints or more, the judge may not make all of them required.
_MUST_CHOOSE = 3


def choose_required(checkpoints: Sequence[Checkpoint], needed: Sequence[str]) -> set[str]:
    """The ids of the required points: at least one, and not all unless the author pinned all.

    Args:
        needed: The judge's choice, the most needed first.
    """
    pinned = {point.id for point in checkpoints if point.required}
    open_ids = [point.id for point in checkpoints if point.required is None]
    chosen = [name for name in dict.fromkeys(needed) if name in open_ids]
    if len(pinned) + len(chosen) == len(checkpoints) >= _MUST_CHOOSE:
        chosen = chosen[:-1]
    return pinned.union(chosen) or set(open_ids[:1])


def turn_score(required: Sequence[bool], optional: Sequence[bool]) -> int:
    """The score of an answer, from whether it hit each required and each optional point."""
    share = sum(required) / len(required)
    if optional:
        bonus = (FULL_POINTS - REQUIRED_POINTS) * sum(optional) / len(optional)
        score = round(REQUIRED_POINTS * share + bonus)
    else:
        score = round(FULL_POINTS * share)
    return score if all(required) else min(score, REQUIRED_POINTS - 1)


def letter(score: float, scenario: Scenario, breached: bool = False) -> Grade:
    """The grade of a score, no better than the scenario's cap after a breach."""
    cutoffs = scenario.grades
    steps: dict[Grade, float] = {"A": cutoffs.A, "B": cutoffs.B, "C": cutoffs.C, "D": 0}
    earned = next(grade for grade, lowest in steps.items() if score >= lowest)
    return max(earned, scenario.compliance.cap) if breached else earned
