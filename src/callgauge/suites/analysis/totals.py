"""What `analyze` adds up over its calls, holding none of their records."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import chain
from typing import Any

from callgauge.call import SIDES, Count, Metrics
from callgauge.messages import joined, msg
from callgauge.runs.run import Record
from callgauge.runs.summary import EXCLUDED, Pool
from callgauge.suites.analysis.verdicts import ClearestVerdicts
from callgauge.timing.judge.metrics import TURN_METRICS, VERDICT_RATES
from callgauge.timing.metrics import blank_metrics, optional_metrics

# The numbers and file names in a note.
_PARTICULARS = re.compile(r"(?<!\S)(?:\S*[\d/\\]\S*|\S+\.\w+)")

# The metrics that every summary has, measured or not.
BLANK = blank_metrics() | Metrics(
    counts=dict.fromkeys(("barge_in_uptake_rate", EXCLUDED), Count(0, 0))
)
_JUDGED = Metrics(counts=dict.fromkeys(chain(VERDICT_RATES, *TURN_METRICS.values()), Count(0, 0)))
# All that a gate can name.
GATEABLE = BLANK | optional_metrics() | _JUDGED
# The most kinds of note that `run.json` lists; each call's record has all of its own.
MOST_NOTES = 50
_REMOVED = msg("Its file has been removed, so it is kept as it was measured.")


def _kind(note: str) -> str:
    """Notes that differ only in a number or a file name are one kind."""
    return _PARTICULARS.sub("", note)


class Totals:
    """The pooled metrics of a run, and the details beside them.

    Args:
        blank: The metrics to report even where no call has them.
        removed: The ids of the calls whose files are no longer there.

    Attributes:
        inferred: The channels that were taken for the customer's, where no side was named.
    """

    # What `add` reads of a record.
    FIELDS = (
        *("id", "source", "metrics", "sides", "has_audio", "separate_sides", "duration_s"),
        *("precision_s", "faults", "speech", "signals", "notes", "verdicts"),
        *("excluded", "excluded_cause", "timed", "transfer_s", "scoring"),
    )

    def __init__(self, blank: Metrics, removed: Collection[str] = ()) -> None:
        self.pool = Pool(blank)
        self.inferred: set[str] = set()
        self._removed = removed
        self._exclusions: dict[str, dict[str, Any]] = {}
        self._transferred = {"calls": 0, "duration_s": 0.0}
        self._untimed = 0
        self.faults: dict[str, str] = {}
        self.two_channels = False
        self._clearest = ClearestVerdicts()
        self._duration_s = 0.0
        self._precision_s = 0.0
        self._silent = dict.fromkeys(SIDES, 0)
        self._notes: dict[str, dict[str, Any]] = {}
        self._causes: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: Record) -> None:
        """Take in a measured call."""
        self.pool.add(record["metrics"])
        if side := record.get("sides", {}).get("customer"):
            self.inferred.add(side)
        self.two_channels |= record["has_audio"] and record["separate_sides"]
        removed = [_REMOVED] if record["id"] in self._removed else []
        for note in {_kind(note): note for note in (*record["notes"], *removed)}.values():
            first = {"note": note, "calls": 0, "example": record["id"]}
            self._notes.setdefault(_kind(note), first)["calls"] += 1
        if record.get("excluded"):
            self._add_excluded(record)
        else:
            self._add_counted(record)

    def _add_excluded(self, record: Record) -> None:
        cause = record["excluded_cause"]
        first = {"excluded": record["excluded"], "cause": cause, "calls": 0, "duration_s": 0.0}
        alike = self._exclusions.setdefault(_kind(cause), first | {"example": record["id"]})
        alike["calls"] += 1
        alike["duration_s"] = round(alike["duration_s"] + record["duration_s"], 3)

    def _add_counted(self, record: Record) -> None:
        self._clearest.add(record)
        self._duration_s += record["duration_s"]
        self._precision_s = max(self._precision_s, record["precision_s"] or 0.0)
        if faults := [*record["faults"], *record.get("scoring", {}).get("faults", ())]:
            self.faults[record["source"]] = msg(
                "{faults}; its timing was measured", faults=joined("; ", faults)
            )
        if record["transfer_s"] is not None:
            self._transferred["calls"] += 1
            self._transferred["duration_s"] += max(record["duration_s"] - record["transfer_s"], 0)
        if record.get("timed", True):
            for side in SIDES:
                self._silent[side] += not record["speech"][side]
        else:
            self._untimed += 1
        for signal in record["signals"]:
            self._causes[signal["kind"]][signal.get("after", "none")] += 1

    def details(self) -> dict[str, Any]:
        """Their part of `details` in `run.json`."""
        return {
            "duration_s": round(self._duration_s, 3),
            "precision_s": self._precision_s or None,
            "silent": self._silent,
            "untimed": self._untimed,
            "exclusions": sorted(self._exclusions.values(), key=lambda alike: -alike["calls"]),
            "transferred": {name: round(value, 3) for name, value in self._transferred.items()},
            "notes": sorted(self._notes.values(), key=lambda note: -note["calls"])[:MOST_NOTES],
            "clearest_verdicts": self._clearest.listed(),
            "signal_causes": {kind: dict(n.most_common()) for kind, n in self._causes.items()},
        }
