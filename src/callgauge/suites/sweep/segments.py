"""Groups of callers, by a column of the cases."""

from collections import Counter
from collections.abc import Mapping, Sequence

from callgauge.errors import UsageError
from callgauge.messages import msg
from callgauge.sources.table import column_name
from callgauge.suites.choices import listed
from callgauge.suites.grouping import UNKNOWN, group_names
from callgauge.suites.sweep.cases import Case

# Unasked, a column is shown only where it parts the cases into a table's worth of groups.
_SHOWN_GROUPS = range(2, 9)
# Fewer cases than this that pass when clean say nothing of a group's breaking point.
FEWEST_CASES = 3

# Column -> group -> its cases.
Segments = Mapping[str, Mapping[str, Sequence[Case]]]


def segments_of(cases: Sequence[Case], by: Sequence[str]) -> Segments:
    """The groups of each column in `by`; with none, of each column that has a few."""
    known = list(dict.fromkeys(column for case in cases for column in case.metadata))
    columns = list(dict.fromkeys(map(column_name, listed(by))))
    if unknown := [column for column in columns if column not in known]:
        others = (
            msg("there are {names}", ", ".join(known)) if known else msg("they have no metadata")
        )
        raise UsageError(msg("the cases have no column {unknown!r}; {others}", unknown[0], others))
    found = {column: _groups(cases, column) for column in columns or known}
    return {
        column: groups
        for column, groups in found.items()
        if columns or (len(groups) in _SHOWN_GROUPS and len(cases) >= FEWEST_CASES * len(groups))
    }


def _groups(cases: Sequence[Case], column: str) -> dict[str, list[Case]]:
    values = Counter(case.metadata[column] for case in cases if column in case.metadata)
    names = group_names(values)
    groups: dict[str, list[Case]] = {name: [] for name in (*names.values(), UNKNOWN)}
    for case in cases:
        groups[names.get(case.metadata.get(column, ""), UNKNOWN)].append(case)
    return {name: members for name, members in groups.items() if members}
