"""Which stored calls a run keeps, when it is resumed over files that have since changed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from callgauge.addresses import as_path
from callgauge.call import SIDES
from callgauge.runs.folder import RunWriter
from callgauge.runs.run import Record
from callgauge.sources import CallSource

# Two readings of one recording agree on each edge to within this, even by another version.
_SAME_EDGE_S = 0.03


class StoredCalls:
    """A run's finished calls. One whose recording has been removed is kept as it was measured.

    Attributes:
        done: The ids of the inputs that need no measuring.
        gone: The file of each kept call that has been removed, by the call's id.
    """

    def __init__(
        self, writer: RunWriter, sources: Sequence[CallSource], stamps: Mapping[str, str]
    ) -> None:
        self._writer = writer
        self.done: set[str] = set()
        self.gone: dict[str, str] = {}
        if writer.resume():
            self._sort_out({source.id: source for source in sources}, stamps)
        writer.order([*self.gone, *stamps])

    def _sort_out(self, sources: Mapping[str, CallSource], stamps: Mapping[str, str]) -> None:
        stale, displaced = set(), set()
        for record in self._writer.calls("id", "stamp", "source", "origin"):
            call_id, recordings = record["id"], record["origin"]["audio"]
            if stamps.get(call_id) == record.get("stamp", ""):
                self.done.add(call_id)
            elif all(as_path(file).exists() for file in recordings or [record["source"]]):
                stale.add(call_id)
            elif call_id not in sources:
                self.gone[call_id] = record["source"]
            elif recordings and not sources[call_id].audio:
                self.done.add(call_id)  # Only its transcript is left, which tells less.
                self.gone[call_id] = record["source"]
            else:
                displaced.add(call_id)
        if displaced:  # Another file now has its id.
            for record in [each for each in self._writer.calls() if each["id"] in displaced]:
                moved = f"{record['id']} ({record['stamp']})"
                self._writer.append(record | {"id": moved})
                self._move_labels({record["id"]: moved})
                self.gone[moved] = record["source"]
        self._writer.drop(stale | displaced)

    @cached_property
    def _by_length(self) -> dict[float, list[Record]]:
        """The outlines of the removed calls that a new file may replace, by their duration."""
        outlines = defaultdict(list)
        if self.gone:
            for record in self._writer.calls("id", "duration_s", "speech", "words"):
                if record["id"] in self.gone and record["id"] not in self.done:
                    outlines[record["duration_s"]].append(_outline(record))
        return outlines

    def replaced_by(self, new: Record) -> str | None:
        """The id of the removed call that `new` is under another name, if it is one."""
        alike = self._by_length.get(new["duration_s"], [])
        outline = _outline(new) if alike else {}
        twin = next((old for old in alike if _is_same_call(old, outline)), None)
        if twin:
            alike.remove(twin)
        return twin["id"] if twin else None

    def drop_renamed(self) -> None:
        """Remove the calls that newer ones replace. Those say so, in case the run is cut off."""
        if self.gone:
            records = self._writer.calls("id", "replaces")
            new_ids = {record.get("replaces"): record["id"] for record in records}
            renamed = {old: new_ids[old] for old in self.gone.keys() & new_ids.keys() - self.done}
            self._move_labels(renamed)
            self._writer.drop(renamed)
            self.gone = {key: file for key, file in self.gone.items() if key not in renamed}

    def _move_labels(self, new_ids: Mapping[str, str]) -> None:
        from callgauge.runs.labels import follow

        follow(self._writer.run.folder, new_ids)


def _outline(record: Record) -> Record:
    """What tells one call from another of the same length."""
    edges = sorted(edge for side in SIDES for span in record["speech"][side] for edge in span)
    words = () if edges else (word[2] for side in SIDES for word in record["words"][side])
    return {"id": record["id"], "edges": edges, "words": hash(tuple(words))}


def _is_same_call(old: Record, new: Record) -> bool:
    if old["words"] != new["words"] or len(old["edges"]) != len(new["edges"]):
        return False
    return all(abs(a - b) <= _SAME_EDGE_S for a, b in zip(old["edges"], new["edges"], strict=True))
