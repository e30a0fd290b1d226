"""Two runs side by side: their figures, and the calls that changed between them."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from callgauge.runs.comparison import Comparison, compare_runs
from callgauge.runs.run import Run
from callgauge.view.entries import Tag
from callgauge.view.findings import Finding
from callgauge.view.table import Flat, Table
from callgauge.view.workspace import Opened

_COMPARED = ("fault", "result", "outcome", "check", "point")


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


@lru_cache(8)
def figures(before: Run, after: Run) -> Comparison:
    """What `compare` gives. It reads both runs whole, so the last few are kept."""
    return compare_runs(before, after, (), False, 0)


def changed_calls(table: Table, before: Opened, after: Opened) -> tuple[int, list[Changed]]:
    """How many calls the two share by id, and those that changed, the most harmed first."""
    old, new = (np.flatnonzero(table.run == opened.id) for opened in (before, after))
    _, in_old, in_new = np.intersect1d(table.who[old], table.who[new], return_indices=True)
    old, new = old[in_old], new[in_new]
    owner, tags = _compared(table)
    held = []
    for places in (old, new):
        pair = np.full(len(table), -1)
        pair[places] = np.arange(len(places))
        held.append((pair[owner] << 32 | tags)[pair[owner] >= 0])
    codes, where = np.unique(np.concatenate(held), return_inverse=True)
    rises = np.bincount(where, np.repeat([-1, 1], list(map(len, held)))).astype(int)
    moved: dict[int, tuple[list[Tag], list[Tag]]] = defaultdict(lambda: ([], []))
    for code, rise in zip(codes[rises != 0].tolist(), rises[rises != 0].tolist(), strict=True):
        moved[code >> 32][rise < 0].extend([table.names[code & 0xFFFFFFFF]] * abs(rise))
    found = [Changed(int(old[pair]), int(new[pair]), *each) for pair, each in moved.items()]
    return len(old), sorted(found, key=lambda each: (-each.harm, each.after))


def _compared(table: Table) -> Flat:
    """The tag of each finding, as often as it was found, and of each reason to exclude a call."""
    owners, tags = [], []
    found = Flat(table.findings.owner, table.findings.values // 2)
    for flat, facets in ((found, _COMPARED), (table.tags, ("excluded",))):
        kinds = [n for n, (facet, _) in table.names.items() if facet.partition(".")[0] in facets]
        wanted = np.isin(flat.values, kinds)
        owners.append(flat.owner[wanted])
        tags.append(flat.values[wanted])
    return Flat(np.concatenate(owners), np.concatenate(tags))
