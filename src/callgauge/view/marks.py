"""Which finding each label is of, and whether that finding is right as it now stands."""

from collections.abc import Sequence
from typing import NamedTuple

from callgauge.runs.labels import SAME_S, Label
from callgauge.view.findings import FAIL, MOMENTS, PASS, Finding


class Judged(NamedTuple):
    """A call's labels, laid on its findings as they are now.

    Attributes:
        marks: Whether each labelled finding is right, and the label that says so, by its place.
        loose: Notes, missed events, and labels of findings that a rerun no longer makes.
    """

    marks: dict[int, tuple[bool, Label]]
    loose: list[Label]


def judge(found: Sequence[Finding], labels: Sequence[Label]) -> Judged:
    """Match labels to findings by their kind and moment, since a rerun numbers them anew."""
    marks, loose = {}, []
    for label in sorted(labels, key=lambda each: each.made):
        place = None if label.mark == "note" else place_of(found, label)
        is_right = None if place is None else _is_right(found[place], label)
        if place is None or is_right is None:
            loose.append(label)
        else:
            marks[place] = is_right, label
    return Judged(marks, loose)


def place_of(found: Sequence[Finding], label: Label) -> int | None:
    """Which finding a label is of, if any."""
    near = []
    for place, finding in enumerate(found):
        if (finding.facet, finding.turn, finding.repeat) != (label.facet, label.turn, label.repeat):
            continue
        if label.facet not in MOMENTS:
            return place
        apart_s = abs((finding.start_s or 0) - (label.start_s or 0))
        # A person marks a missed event as they hear it, anywhere within it.
        within = (finding.start_s or 0) <= (label.start_s or 0) <= (finding.end_s or 0)
        if finding.value == label.value and (
            apart_s <= SAME_S or (within and label.mark == "missed")
        ):
            near.append((apart_s, place))
    return min(near)[1] if near else None


def _is_right(finding: Finding, label: Label) -> bool | None:
    """None where a rerun has changed a wrong answer to another, of which nobody has said."""
    was_right = label.mark != "wrong"
    if finding.value == label.value:
        return was_right
    if was_right or {finding.value, label.value} == {PASS, FAIL}:
        return not was_right
    return None
