"""Two runs side by side: their figures, and the calls that changed between them."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from callgauge.runs.comparison import Comparison, compare_runs
from callgauge.runs.run import Run
from callgauge.view.entries import Tag
from callgauge.view.findings import Finding
from callgauge.view.table import Table
from callgauge.view.workspace import Opened

_COMPARED = ("fault", "result", "outcome", "check", "point", "excluded")


class Changed(NamedTuple):
    """A call of both runs, by its place in each, with the findings that it gained and lost."""

    before: int
    after: int
    gained: list[Tag]
    lost: list[Tag]

    @property
    def harm(self) -> int:
        gained, lost = ([Finding(*tag).is_bad for tag in tags] for tags in (self.gained, self.lost))
        return sum(gained) - sum(lost)


class _Version:
    """A run that is equal only to the same reading of it, so that it can key a cache."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def __hash__(self) -> int:
        return id(self.run)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Version) and other.run is self.run


def figures(before: Run, after: Run) -> Comparison:
    """What `compare` gives. It reads both runs whole, so the last few are kept."""
    return _figures(_Version(before), _Version(after))


@lru_cache(8)
def _figures(before: _Version, after: _Version) -> Comparison:
    return compare_runs(before.run, after.run, (), False, 0)


def changed_calls(table: Table, before: Opened, after: Opened) -> tuple[int, list[Changed]]:
    """How many calls the two share by id, and those that changed, the most harmed first."""
    old, new = (np.flatnonzero(table.run == opened.id) for opened in (before, after))
    _, in_old, in_new = np.intersect1d(table.who[old], table.who[new], return_indices=True)
    old, new = old[in_old], new[in_new]
    kinds = [n for n, (facet, _) in table.names.items() if facet.partition(".")[0] in _COMPARED]
    compared = np.isin(table.tags.values, kinds)
    owner, tags = table.tags.owner[compared], table.tags.values[compared].astype(np.int64)
    held = []
    for places in (old, new):
        pair = np.full(len(table), -1)
        pair[places] = np.arange(len(places))
        held.append((pair[owner] << 32 | tags)[pair[owner] >= 0])
    moved: dict[int, tuple[list[Tag], list[Tag]]] = defaultdict(lambda: ([], []))
    for side, codes in enumerate((np.setdiff1d(held[1], held[0]), np.setdiff1d(held[0], held[1]))):
        for code in codes.tolist():
            moved[code >> 32][side].append(table.names[code & 0xFFFFFFFF])
    found = [Changed(int(old[pair]), int(new[pair]), *each) for pair, each in moved.items()]
    return len(old), sorted(found, key=lambda each: (-each.harm, each.after))
