"""Every call's sortable values and tags as arrays, in which a filter takes milliseconds."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.view import search
from callgauge.view.entries import Tag
from callgauge.view.index import Index

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]

# A column with more values than this names calls rather than groups them. It is still searched.
MOST_VALUES = 500
SHAPES = ("samples", "counts", "shares")
COLUMNS = ("time", "duration", "faults", "slowest", "score")


class Flat(NamedTuple):
    """A list for each call, end to end, beside the place of the call that each item belongs to."""

    owner: NDArray[np.int32]
    values: NDArray[Any]


class Table:
    """The index as it was at one time. A call's place is its row in each array.

    Attributes:
        names: The tags that group calls, by id.
        metrics: The id of each metric, with its shape, by name.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        with index.open() as db:
            rows = db.execute(f"SELECT id, run, who, tags, {', '.join(COLUMNS)} FROM calls")
            ids, runs, who, tags, *columns = list(zip(*rows, strict=True)) or [()] * 9
            few = "SELECT facet FROM tags GROUP BY facet HAVING count(*) <= ?"
            find = f"SELECT id, facet, value FROM tags WHERE facet IN ({few})"
            named = {tag: (facet, value) for tag, facet, value in db.execute(find, [MOST_VALUES])}
        self.ids, self.run, self.who = (np.array(each, np.int64) for each in (ids, runs, who))
        self.columns = {n: np.array(each, float) for n, each in zip(COLUMNS, columns, strict=True)}
        self.tags = _flat(np.arange(len(ids)), tags, np.int32)
        self.names: dict[int, Tag] = {n: tag for n, tag in named.items() if tag[0] not in SHAPES}
        self.metrics = {name: (n, shape) for n, (shape, name) in named.items() if shape in SHAPES}

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def findings(self) -> Flat:
        """Each finding's tag, doubled, plus 1 if it is unsure."""
        return self._load("SELECT id, findings FROM calls", np.int32)

    @cached_property
    def measures(self) -> Flat:
        """Rows of a metric's id and two numbers: a sample and 1, or a count and what it is of."""
        return self._load("SELECT id, rows FROM metrics", np.dtype((np.float32, 3)))

    def _load(self, select: str, kind: Any) -> Flat:
        with self.index.open() as db:
            ids, blobs = list(zip(*db.execute(select), strict=True)) or [(), ()]
        flat = _flat(self.places(ids), blobs, kind)
        return flat if (known := flat.owner >= 0).all() else Flat(*(each[known] for each in flat))

    def places(self, ids: Sequence[int]) -> Places:
        """Where calls are in the arrays; -1 for one that has been indexed since."""
        wanted = np.array(ids, np.int64)
        places = np.searchsorted(self.ids, wanted)
        return np.where(np.append(self.ids, [-1])[places] == wanted, places, -1)

    def only(self, places: NDArray[Any]) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[places[places >= 0]] = True
        return mask

    def tagged(self, facet: str, value: str) -> Mask:
        with self.index.open() as db:
            find = "SELECT id FROM tags WHERE facet = ? AND value = ?"
            (tag,) = db.execute(find, [facet, value]).fetchone() or (-1,)
        return self.only(self.tags.owner[self.tags.values == tag])

    def matching(self, words: str) -> Mask:
        with self.index.open() as db:
            find = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
            query = search.query(words)
            found = json.loads(db.execute(find, [query]).fetchone()[0]) if query else []
        return self.only(self.places(found))

    def counts(self, mask: Mask) -> dict[int, int]:
        """How many of these calls have each tag that groups calls."""
        counts = np.bincount(self.tags.values[mask[self.tags.owner]])
        return {n: int(counts[n]) for n in self.names if n < len(counts) and counts[n]}

    def groups(self, facet: str) -> tuple[Places, list[str]]:
        """The rank of each call's value under a facet, or -1; and the values, numbers in order."""
        with self.index.open() as db:
            find = "SELECT id, value FROM tags WHERE facet = ? ORDER BY CAST(value AS REAL), value"
            tags = db.execute(find, [facet]).fetchall()
        most = max(self.tags.values.max(initial=0), *(tag for tag, _ in tags), 0)
        rank = np.full(most + 1, -1)
        rank[[tag for tag, _ in tags]] = np.arange(len(tags))
        ranks, groups = rank[self.tags.values], np.full(len(self), -1)
        groups[self.tags.owner[ranks >= 0]] = ranks[ranks >= 0]
        return groups, [value for _, value in tags]

    def ordered(self, mask: Mask, sort: str) -> Places:
        """By a column or a facet, falling after a minus sign. Calls with no value come last."""
        name, places = sort.removeprefix("-"), np.flatnonzero(mask)
        if (values := self.columns.get(name)) is None:
            groups, _ = self.groups(name)
            values = np.where(groups < 0, np.nan, groups)
        return places[np.argsort(values[places] * (1 if name == sort else -1), kind="stable")]

    def rows(self, places: Iterable[Any]) -> list[dict[str, Any]]:
        """The index's rows of these calls, in order, less any that have gone since."""
        with self.index.open() as db:
            db.row_factory = sqlite3.Row
            find = "SELECT * FROM calls WHERE id = ?"
            rows = (db.execute(find, [int(self.ids[place])]).fetchone() for place in places)
            return [dict(row) for row in rows if row]


def _flat(owners: NDArray[Any], blobs: Sequence[bytes], kind: Any) -> Flat:
    sizes = np.fromiter(map(len, blobs), np.intp, len(blobs)) // np.dtype(kind).itemsize
    return Flat(np.repeat(owners.astype(np.int32), sizes), np.frombuffer(b"".join(blobs), kind))
