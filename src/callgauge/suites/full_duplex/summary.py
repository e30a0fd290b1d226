"""Samples' records pooled. Each mean has its count under `n`, and its deviation under `sd`."""

from collections.abc import Mapping, Sequence
from statistics import pstdev

from callgauge.runs.run import Record
from callgauge.runs.summary import Summary, rate
from callgauge.suites.benchmarking import mean
from callgauge.suites.full_duplex.conduct import OUTCOMES, PLACED
from callgauge.suites.full_duplex.layout import Task
from callgauge.timing.thresholds import Thresholds

# The benchmark's own means, and then ours.
COMPARABLE: Mapping[Task, tuple[str, ...]] = {
    "pause": ("tor",),
    "backchannel": ("tor", "frequency", "jsd"),
    "turn-taking": ("tor", "latency_s"),
    "interruption": ("tor", "rating", "latency_s"),
}
BESIDE: Mapping[Task, tuple[str, ...]] = {
    "pause": (),
    "backchannel": ("true_frequency", "true_jsd"),
    "turn-taking": ("answer_latency_s",),
    "interruption": ("answer_latency_s", "stop_s", "stored_rating"),
}


def summary_of(records: Sequence[Record], tasks: Mapping[str, Task]) -> Summary:
    """Each subset's metrics and, where all are of one task, those of all together.

    With no records, this is the shape that gates are checked against.
    """
    subsets = {
        subset: _pooled([record for record in records if record["subset"] == subset], task)
        for subset, task in tasks.items()
    }
    first, *others = set(tasks.values())
    together = {} if others else _pooled(records, first)
    return {"calls": len(records), **together, "subsets": subsets}


def _pooled(records: Sequence[Record], task: Task) -> Summary:
    values = {
        name: [record[name] for record in records if record[name] is not None]
        for name in (*COMPARABLE[task], *BESIDE[task])
    }
    outcomes = [record["outcome"] for record in records]
    later = [r["spoke_later"] for r in records if r["outcome"] == "silent"]
    summary = {
        "task": task,
        "calls": len(records),
        **{name: mean(each) for name, each in values.items()},
        "n": {name: len(each) for name, each in values.items()},
        "sd": {name: pstdev(each) if each else None for name, each in values.items()},
        **{f"{name}_rate": rate(outcomes.count(name), len(records)) for name in OUTCOMES},
        "mute_rate": rate(later.count(False), 0 if None in later else len(records)),
    }
    if "unplaced" in outcomes:  # Any of those turns may belong to any of these.
        summary |= {f"{name}_rate": rate(0, 0) for name in PLACED}
    if "latency_s" in values:
        summary["zero_latencies"] = values["latency_s"].count(0)
    if "stop_s" in values:
        yields = [stop_s <= Thresholds().yield_s for stop_s in values["stop_s"]]
        summary["barge_in_yield_rate"] = rate(sum(yields), len(yields))
    return summary
