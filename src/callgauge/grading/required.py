"""Which points an answer needs. The answer itself plays no part, nor the question's wording."""

from collections.abc import Sequence
from functools import lru_cache

from callgauge.grading.judge import Judge
from callgauge.grading.passages import letters_only
from callgauge.scenario import Checkpoint, Question

# How many points a question needs, where the author has pinned fewer.
_FEWEST, _MOST = 2, 4
# With this many checkpoints or more, the judge may not make all of them required.
_MUST_CHOOSE = 3


@lru_cache(maxsize=256)
def required_points(question: Question, judge: Judge) -> frozenset[str]:
    """The ids of the points that the question needs, as its author worded it.

    Raises:
        JudgeError: The judge failed.
    """
    points = question.checkpoints
    unpinned = [point for point in points if point.required is None]
    by_order = choose_required(points, [])
    ids = [point.id for point in unpinned]
    if by_order == choose_required(points, ids) == choose_required(points, ids[::-1]):
        return by_order  # Nothing that the judge could say would change it.
    statements = [f"Asks for: {point.name}" for point in unpinned]
    asking = " ".join(question.wordings)
    found = judge.judge_turn(asking, statements, speaker="customer", quick=True)
    ranked = sorted(zip(unpinned, found, strict=True), key=lambda pair: -pair[1].probability)
    return choose_required(points, [point.id for point, finding in ranked if finding.hit])


def choose_required(points: Sequence[Checkpoint], asked_for: Sequence[str]) -> frozenset[str]:
    """The pinned points; then those asked for; then, to make two, the first that the author wrote.

    Args:
        asked_for: The ids that the judge chose, the surest first.
    """
    pinned = [point.id for point in points if point.required]
    unpinned = [point.id for point in points if point.required is None]
    chosen = [name for name in dict.fromkeys(asked_for) if name in unpinned]
    most = min(_MOST, len(points) - (len(points) >= _MUST_CHOOSE))
    count = max(min(max(len(pinned) + len(chosen), _FEWEST), most), len(pinned))
    return frozenset(list(dict.fromkeys([*pinned, *chosen, *unpinned]))[:count])


def followed_up(question: Question, asked: str) -> list[str]:
    """The ids of the points whose `follow_up` the customer's line holds word for word."""
    line = letters_only(asked)
    if any(letters_only(wording) in line for wording in question.wordings):
        return []
    lines = {point.id: letters_only(point.follow_up) for point in question.checkpoints}
    return [name for name, follow_up in lines.items() if follow_up and follow_up in line]
