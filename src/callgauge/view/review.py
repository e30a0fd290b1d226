"""Which findings to look at next, and how often each kind has proved right."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from callgauge.runs.labels import read_labels
from callgauge.runs.summary import Rate, rate
from callgauge.view.entries import Tag, digest, masks
from callgauge.view.findings import PASS, Finding, findings
from callgauge.view.index import read_record
from callgauge.view.marks import Judged, judge
from callgauge.view.table import Mask, Places, Table
from callgauge.view.transcript import lines
from callgauge.view.workspace import Call, Snapshot

# Thirty of a kind, all right, show a precision of 89% or more.
SAMPLE = 30


class Labelled(NamedTuple):
    place: int
    call: Call
    found: list[Finding]
    judged: Judged


class Precision(NamedTuple):
    """One kind of finding.

    Attributes:
        sampled: How many were right, of those labelled in its random sample.
        labelled: The same of all that were labelled, among which the doubtful ones weigh more.
    """

    tag: Tag
    found: int
    sampled: Rate
    labelled: Rate
    missed: int


class Queued(NamedTuple):
    """A finding, by its call's place in the table and its own in the call."""

    place: int
    number: int
    tag: Tag


def labelled_calls(snapshot: Snapshot, mask: Mask) -> Iterator[Labelled]:
    for opened in snapshot.runs.values():
        stored = read_labels(opened.run.folder)
        for who in map(digest, stored.by_call):
            row = snapshot.row(opened, "who", who)
            place = int(snapshot.table.places([row["id"]])[0]) if row else -1
            if not row or place < 0 or not mask[place]:
                continue
            if (record := read_record(opened.run, row)) and (labels := stored.of(record)):
                found = findings(record)
                yield Labelled(place, Call(opened, row, record), found, judge(found, labels))


def marks_of(each: Labelled) -> Iterator[tuple[str, Tag]]:
    """A call's labels as they count now, each with the kind of finding that it is of."""
    for number, (is_right, _) in each.judged.marks.items():
        yield "right" if is_right else "wrong", each.found[number][:2]
    for label in each.judged.loose:
        if label.mark in ("missed", "note"):
            yield label.mark, (label.facet, label.value)


class Review:
    """The findings of some calls, each kind in an order drawn by lot.

    The lot comes from the call's id and the finding's place among those of its kind. So everyone
    has the same sample, and it stays when a rerun adds findings of other kinds.
    """

    def __init__(self, snapshot: Snapshot, mask: Mask, size: int = SAMPLE) -> None:
        self._table = table = snapshot.table
        self._labelled = list(labelled_calls(snapshot, mask))
        self._marks = {
            (each.place, number): is_right
            for each in self._labelled
            for number, (is_right, _) in each.judged.marks.items()
        }
        owner, codes = table.findings
        numbers = np.arange(len(owner)) - np.searchsorted(owner, np.arange(len(table)))[owner]
        kinds = [tag for tag, (facet, _) in table.names.items() if facet != "event"]
        wanted = mask[owner] & np.isin(codes // 2, kinds)
        self._owner, self._codes, self._numbers = owner[wanted], codes[wanted], numbers[wanted]
        tags = self._codes // 2
        self._lots = _lots(table, self._owner, tags)
        self._found = {int(t): int(n) for t, n in enumerate(np.bincount(tags)) if n}
        self._samples = {tag: self._first(np.flatnonzero(tags == tag), size) for tag in self._found}

    def _first(self, among: Places, size: int) -> list[Queued]:
        if len(among) > size:
            among = among[np.argpartition(self._lots[among], size)[:size]]
        among = among[np.argsort(self._lots[among])]
        columns = (each[among].tolist() for each in (self._owner, self._numbers, self._codes))
        return [
            Queued(place, number, self._table.names[code // 2])
            for place, number, code in zip(*columns, strict=True)
        ]

    def precision(self) -> list[Precision]:
        counts: dict[Tag, Counter[str]] = defaultdict(Counter)
        for each in self._labelled:
            for mark, tag in marks_of(each):
                if mark != "note":
                    counts[tag][mark] += 1
        ids = {self._table.names[tag]: tag for tag in self._found}
        rows = []
        for tag in {**ids, **counts}:
            drawn = (each[:2] for each in self._samples.get(ids.get(tag, -1), ()))
            marks = [self._marks[key] for key in drawn if key in self._marks]
            right, wrong, missed = (counts[tag][mark] for mark in ("right", "wrong", "missed"))
            found = self._found.get(ids.get(tag, -1), 0)
            sampled = rate(sum(marks), len(marks))
            rows.append(Precision(tag, found, sampled, rate(right, right + wrong), missed))
        return sorted(rows, key=lambda row: (row.tag[0] != "fault", row.tag[0], -row.found))

    def queue(
        self, name: str, kind: Tag | None = None, most: int = 200
    ) -> tuple[int, list[Queued]]:
        """How many are left in the queue of `unsure` or `sample`, and the first of them."""
        if name == "unsure":
            among = self._codes % 2 == 1
            if kind:
                tags = [tag for tag in self._found if self._table.names[tag] == kind]
                among &= np.isin(self._codes // 2, tags)
            total = int(among.sum())
            queued = self._first(np.flatnonzero(among), most + len(self._marks))
            done = sum(
                not each.found[number].sure and kind in (None, each.found[number][:2])
                for each in self._labelled
                for number in each.judged.marks
                if each.found[number].facet != "event"
            )
        else:
            # One of each kind in turn, so that every kind has a figure soon.
            ranked = (pair for sample in self._samples.values() for pair in enumerate(sample))
            queued = [each for _, each in sorted(ranked) if kind in (None, each.tag)]
            total, done = len(queued), sum(each[:2] in self._marks for each in queued)
        return total - done, [each for each in queued if each[:2] not in self._marks][:most]

    def calibration_rows(self) -> Iterator[dict[str, Any]]:
        """The labels of checks and checkpoints, with the words judged, for `calibrate`."""
        for _, (opened, row, record), found, judged in self._labelled:
            card = opened.run.details.get("scorecard") or {}
            for number, (is_right, _) in judged.marks.items():
                finding = found[number]
                group, _, name = finding.facet.partition(".")
                about = {"id": f"{row['key']}: {name}", "language": record.get("language")}
                if group == "point" and finding.turn is not None:
                    turn = record["turns"][finding.turn]
                    graded = (each for each in turn["checkpoints"] if each["hit"] is not None)
                    point = [each for each in graded if each["label"] == name][finding.repeat]
                    words = {"question": turn["asked"], "answer": turn["answer"]}
                    hit = (finding.value == PASS) == is_right
                    yield about | words | {"checkpoint": point["content"], "hit": hit}
                elif group == "check" and _by_id(card, name).get("kind") == "check":
                    said = lines(record, masks(opened.run))
                    yield about | {
                        "check": _by_id(card, name)["ask"],
                        "conversation": [{"role": each.side, "text": each.text} for each in said],
                        "hit": _by_id(record, name)["answer"] == is_right,
                    }


def _by_id(holder: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    return next((check for check in holder.get("checks", ()) if check["id"] == name), {})


def _lots(table: Table, owner: Any, tags: Any) -> Any:
    """SplitMix64's finaliser, over the call's digest and the finding's place in its kind."""
    kinds = owner.astype(np.int64) << 32 | tags
    order, numbers = np.argsort(kinds, kind="stable"), np.empty(len(kinds), np.int64)
    numbers[order] = np.arange(len(kinds)) - np.searchsorted(kinds[order], kinds[order])
    lots = (table.who[owner] + numbers * 0x1E3779B97F4A7C15).view(np.uint64)
    lots = (lots ^ (lots >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    lots = (lots ^ (lots >> 27)) * np.uint64(0x94D049BB133111EB)
    return lots ^ (lots >> 31)
