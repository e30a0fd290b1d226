"""One pass over a run's calls that keeps counts and the worst few, however many there are."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from callgauge.call import SIDES
from callgauge.call.spans import EPSILON_S
from callgauge.runs.run import Record, Run
from callgauge.runs.summary import Rate, rate
from callgauge.suites.analysis.faults import CHANCES, fault_of, length_s, unseen_faults

# The latency histogram's bins are this wide. There are at least enough to show the slow ones'
# start, and the last of at most 41 holds all from 8 s up.
BIN_S = 0.2
FEWEST_BINS, MOST_BINS = 16, 41

MOMENTS_OF_A_FAULT = 3
WORST_CALLS = 5
TABLE_ROWS = 100

# What the stats, and the timelines of the calls that it keeps, read of a record.
_FIELDS = (
    *("id", "duration_s", "origin", "has_audio", "separate_sides", "precision_s", "transfer_s"),
    *("speech", "words", "sounds", "masked", "events", "signals", "stages"),
    *("excluded", "excluded_cause", "timed", "metrics"),
    *("checks", "outcome", "outcome_sure", "request", "went_wrong"),
)

T = TypeVar("T")


class Finding(NamedTuple):
    """A kind of fault, how often it happened, and in how many calls."""

    fault: str
    rate: Rate
    calls: int


class Moment(NamedTuple):
    record: Record
    event: Mapping[str, Any]


class Row(NamedTuple):
    """A line of the table of calls.

    Attributes:
        unseen: The faults that could not have been found, for want of audio, words or channels.
        outcome: What a scorecard found, if anything; `sure` goes with it.
    """

    id: str
    duration_s: float
    faults: Counter[str]
    slowest_s: float | None
    unseen: Collection[str]
    outcome: str | None
    sure: bool


class Excluded(NamedTuple):
    """A call that counts in no metric, and why."""

    id: str
    duration_s: float
    kind: str
    cause: str


class Top(Generic[T]):
    """The `size` items with the highest scores. Among equals, the first come are kept."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._heap: list[tuple[tuple[float, ...], int, T]] = []
        self._seen = 0

    def offer(self, item: T, *score: float) -> None:
        self._seen += 1
        if len(self._heap) < self._size:
            heapq.heappush(self._heap, (score, -self._seen, item))
        elif score > self._heap[0][0]:
            heapq.heapreplace(self._heap, (score, -self._seen, item))

    def __iter__(self) -> Iterator[T]:
        return (item for _, _, item in sorted(self._heap, reverse=True))


def _harm(event: Mapping[str, Any]) -> float:
    """How bad an event is among its kind: the longer the worse, but the hastier a cut-in."""
    if event["kind"] == "early_endpoint":
        return -length_s(event)
    return float(event.get("dead_air_s", 0)) + length_s(event)


class CallStats:
    """What the report needs of a run's calls, beyond the summary.

    Attributes:
        specimen: The call whose two sides are played as samples.
        coarsest_s: The most that an edge may be off, in the calls timed by a transcript.
        counted: How many calls are `faulty`, `coarse`, `mixed` in one channel or of an `unsure`
            outcome, and how many events were `uninterruptible`.
        uncertain: How many of each fault could be told only with words.
        excluded: The first of the calls that count in no metric.
        records: The calls that were `wanted`, by id.
    """

    def __init__(self, run: Run, wanted: Collection[str] = ()) -> None:
        self._summary = run.summary
        self._latencies: Counter[int] = Counter()
        self._faults: Counter[str] = Counter()
        self._calls_with: Counter[str] = Counter()
        self.moments: dict[str, Top[Moment]] = defaultdict(lambda: Top(MOMENTS_OF_A_FAULT))
        self.worst: Top[Record] = Top(WORST_CALLS)
        self.rows: Top[Row] = Top(TABLE_ROWS)
        self.specimen: Top[Record] = Top(1)
        self.counted: Counter[str] = Counter()
        self.coarsest_s = 0.0
        self.uncertain: Counter[str] = Counter()
        self.excluded: list[Excluded] = []
        self.records: dict[str, Record] = {}
        for record in run.calls(*_FIELDS):
            if record["id"] in wanted:
                self.records[record["id"]] = record
            if not record.get("excluded"):
                self._add(record)
                self._note(record)
            elif len(self.excluded) < TABLE_ROWS:
                fields = ("id", "duration_s", "excluded", "excluded_cause")
                self.excluded.append(Excluded(*(record[field] for field in fields)))

    def _add(self, record: Record) -> None:
        waits, found, timed = [], [], record.get("timed", True)
        for event in record["events"]:
            if event["kind"] == "response":
                waits.append(wait := length_s(event))
                self._latencies[min(int(max(wait, 0) / BIN_S + EPSILON_S), MOST_BINS - 1)] += 1
            if fault := fault_of(event):
                found.append((_harm(event), fault, event))

        faults: Counter[str] = Counter()
        for harm, fault, event in sorted(found, key=itemgetter(0), reverse=True):
            before = faults.get(fault, 0)
            # Each call's worst goes ahead of any call's second, so that one does not fill the page.
            if timed:
                self.moments[fault].offer(Moment(record, event), -before, harm)
            self.uncertain[fault] += event.get("certain") is False
            faults[fault] = before + 1
            self._faults[fault] += 1
            self._calls_with[fault] += not before
        self.counted["faulty"] += bool(faults)

        slowest_s = max(waits, default=None)
        score = (len(found), slowest_s or 0)
        outcome, sure = record.get("outcome"), bool(record.get("outcome_sure"))
        self.counted["unsure"] += bool(outcome and not sure)
        unseen = unseen_faults(record)
        row = Row(record["id"], record["duration_s"], faults, slowest_s, unseen, outcome, sure)
        self.rows.offer(row, outcome in ("unresolved", "abandoned"), *score)
        if not timed:
            return
        self.worst.offer(record, *score)
        speaking = sum(bool(record["speech"][side]) for side in SIDES)
        self.specimen.offer(record, speaking, record["has_audio"], *score)

    def _note(self, record: Record) -> None:
        self.counted["coarse"] += record["precision_s"] is not None
        self.counted["mixed"] += not record["separate_sides"]
        self.coarsest_s = max(self.coarsest_s, record["precision_s"] or 0)
        self.counted["uninterruptible"] += sum(
            event["kind"] == "uninterruptible" for event in record["events"]
        )

    def findings(self) -> list[Finding]:
        """Every kind of fault, those that touch the most calls first."""
        chances: dict[str, Rate] = {
            fault: self._summary.get(name, rate(0, 0)) for fault, name in CHANCES.items()
        }
        chances["slow_response"] = rate(self._faults["slow_response"], self._latencies.total())
        chances["ignored_barge_in"] = rate(
            self._faults["ignored_barge_in"], chances["ignored_barge_in"]["of"]
        )
        found = [Finding(fault, each, self._calls_with[fault]) for fault, each in chances.items()]
        return sorted(found, key=lambda one: (-one.calls, -(one.rate["rate"] or 0)))

    def histogram(self) -> list[int]:
        """The number of replies in each bin of latency."""
        bins = min(max(max(self._latencies, default=0) + 3, FEWEST_BINS), MOST_BINS)
        return [self._latencies[index] for index in range(bins)]
