"""pass^k, and the paired drop from text to voice. Tasks, not trials, are the units.

pass^k is the mean over tasks of C(successes, k) / C(trials, k).
"""

from collections.abc import Iterable, Mapping
from math import comb, sqrt
from statistics import fmean
from typing import Any

from callgauge.call import Count
from callgauge.runs.summary import Z_95, rate, wilson

ByTask = Mapping[str, Count]


def by_task(outcomes: Iterable[tuple[str, bool]]) -> dict[str, Count]:
    """Each task's successes and trials."""
    counts: dict[str, Count] = {}
    for task, success in outcomes:
        hits, of = counts.get(task, (0, 0))
        counts[task] = Count(hits + success, of + 1)
    return counts


def success(tasks: ByTask, trials: int) -> dict[str, Any]:
    """The rate over all trials, and for each k up to `trials`, the chance that k all succeed.

    A task with fewer than k trials is left out of pass^k. The interval is Wilson's over the
    tasks, which allows for a task's trials being alike.
    """
    figures: dict[str, dict[str, Any]] = {"pass_k": {}, "pass_k_ci": {}}
    for k in range(1, trials + 1):
        chances = [comb(hits, k) / comb(of, k) for hits, of in tasks.values() if of >= k]
        figures["pass_k"][str(k)] = round(fmean(chances), 6) if chances else None
        figures["pass_k_ci"][str(k)] = wilson(sum(chances), len(chances)) if chances else None
    return {**pooled(tasks), **figures}


def pooled(tasks: ByTask) -> dict[str, Any]:
    return dict(rate(sum(hits for hits, _ in tasks.values()), sum(of for _, of in tasks.values())))


def drop(text: ByTask, voice: ByTask) -> dict[str, Any]:
    """The mean over tasks of the rate in text less that in voice, in Agresti and Min's interval."""
    pairs = [(text[task], voice[task]) for task in text if task in voice]
    drops = [first.hits / first.of - second.hits / second.of for first, second in pairs]
    if not drops:
        return {"drop": None, "ci": None, "tasks": 0}
    n, mean = len(drops) + 2, fmean(drops)
    spread = Z_95 * sqrt(sum(each**2 for each in drops) + 1 - sum(drops) ** 2 / n) / n
    low, high = (sum(drops) / n + side * spread for side in (-1, 1))
    ci = [round(max(min(low, mean), -1), 6), round(min(max(high, mean), 1), 6)]
    return {"drop": round(mean, 6), "ci": ci, "tasks": len(drops)}
