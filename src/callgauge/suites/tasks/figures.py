"""A run's records, summed up."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from callgauge.degrade import PRESETS
from callgauge.report.unsure import is_unsure
from callgauge.runs.run import Record
from callgauge.runs.summary import Summary, metrics_from_json, summarise
from callgauge.suites.tasks.quality import cause, quality
from callgauge.suites.tasks.record import BLANK
from callgauge.suites.tasks.reliability import ByTask, by_task, drop, pooled, success
from callgauge.suites.tasks.trial import CLEAN, TEXT

CAUSES = ("mishearing", "turn_taking", "untraced")
_MODALITIES = {"text": TEXT, "voice": CLEAN}


def summary(records: Sequence[Record], trials: int, seed: int, blames: Sequence[str]) -> Summary:
    """With no records, this is the shape that gates are checked against.

    Args:
        blames: Who is to blame for each trial that counts neither way.
    """
    passed = {name: _tasks(records, kind, "success") for name, kind in _MODALITIES.items()}
    kept = {name: _tasks(records, kind, "guardrails") for name, kind in _MODALITIES.items()}
    timing = summarise((metrics_from_json(record["metrics"]) for record in records), BLANK)
    causes = Counter(cause(record, records) or "untraced" for record in voice_only(records))
    return {
        "calls": timing["calls"],
        "quality": quality(records, seed),
        "task_success": {name: success(tasks, trials) for name, tasks in passed.items()},
        "guardrails": {name: pooled(tasks) for name, tasks in kept.items()},
        "text_to_voice_drop": {**drop(*passed.values()), "guardrails": drop(*kept.values())},
        "voice_only_failures": {name: causes[name] for name in CAUSES},
        "unsure": sum(map(is_unsure, records)),
        "counted_apart": {blame: blames.count(blame) for blame in ("simulator", "harness")},
        **timing,
    }


def voice_only(records: Sequence[Record]) -> list[Record]:
    """The calls that failed at a task which does not always fail in text."""
    text = _tasks(records, TEXT, "success")
    hopeless = {task for task, (hits, _) in text.items() if not hits}
    failed = (r for r in records if r["condition"] != TEXT and not r["success"])
    return [record for record in failed if record["task"] not in hopeless]


def task_rows(records: Sequence[Record], titles: dict[str, str]) -> list[dict[str, Any]]:
    """Each task's successes and trials under each condition."""
    counts = {kind: _tasks(records, kind, "success") for kind in (TEXT, CLEAN, *PRESETS)}
    return [
        {"id": task, "title": title}
        | {kind: list(tasks[task]) for kind, tasks in counts.items() if task in tasks}
        for task, title in titles.items()
    ]


def _tasks(records: Sequence[Record], condition: str, outcome: str) -> ByTask:
    return by_task((r["task"], r[outcome]) for r in records if r["condition"] == condition)
