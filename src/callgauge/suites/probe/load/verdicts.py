"""Each level's figures and verdict, and the point at which the agent gives way."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from callgauge.live.recording import LATE_S
from callgauge.messages import msg
from callgauge.runs.run import Record
from callgauge.runs.summary import Percentiles, Summary, metrics_from_json, percentiles, summarise
from callgauge.suites.probe.load.scorer import BLANK, BREAKS, FAILURES

LATENCY, LATENESS = "response_latency_ms", "own_lateness_ms"
# An agent gives way when more than this share of its calls fail...
FAILED_SHARE = 0.01
# ...or a percentile of its latency is so many times the baseline's, and so many ms more...
SLOWER = {"p50": (1.5, 300), "p95": (2.0, 1000)}
# ...or its utterances surely break up more often than the baseline's, by this share.
BROKEN_SHARE = 0.05
# With more of its calls unscored than this, a level was not the load that it is named for.
_UNSCORED_SHARE = 0.05

Result = dict[str, Any]


def own_lateness(records: Iterable[Record]) -> Percentiles:
    """How late the callers' frames were sent."""
    frames: Counter[int] = Counter()
    for record in records:
        frames.update(dict(record["load"][LATENESS]))
    return percentiles(frames.elements())


def why_not_measured(records: Sequence[Record], reached: bool) -> str | None:
    """Why a level's calls say nothing about the agent, if they do not.

    Args:
        reached: Whether the agent has spoken in any call of the run.
    """
    if (late_ms := own_lateness(records)["p95"] or 0) > LATE_S * 1000:
        return msg(
            "callgauge itself ran {late_ms:.0f} ms late at p95 (the limit is {most:.0f} ms): give "
            "it more cores, or a machine of its own. An in-process agent must do slow work in a "
            "thread",
            late_ms,
            LATE_S * 1000,
        )
    failures = causes(record["load"]["failure"] for record in records)
    if failures and not reached:  # The address or a key is wrong, at any load.
        return failures[0][0]
    unscored = causes(record["unscored"] for record in records)
    if sum(calls for _, calls in unscored) > _UNSCORED_SHARE * len(records):
        return unscored[0][0]
    if not failures and not any(r["metrics"]["samples"].get(LATENCY) for r in records):
        return msg("no reply was timed: the greeting may have outlasted --hold")
    return None


def causes(each: Iterable[str | None]) -> list[tuple[str, int]]:
    """Each cause with its number of calls, the commonest first."""
    return Counter(filter(None, each)).most_common()


def figures(records: Sequence[Record]) -> Summary:
    scored = (metrics_from_json(record["metrics"]) for record in records if not record["unscored"])
    return summarise(scored, BLANK) | {LATENESS: own_lateness(records)}


def judged(
    levels: Mapping[int, Sequence[Record]], not_measured: Mapping[int, str]
) -> tuple[Summary, list[Result]]:
    """The `load` of a run's summary, and each level's verdict.

    The baseline, with which the others are compared, is the lowest level that held.
    """
    summaries = {calls: figures(records) for calls, records in levels.items()}
    results: list[Result] = []
    baseline: Summary | None = None
    for calls, summary in summaries.items():
        signs = list(_signs(summary, baseline or summary)) if summary["calls"] else []
        verdict = "gives_way" if signs else "holds" if summary["calls"] else "not_measured"
        failures = causes(record["load"]["failure"] for record in levels[calls])
        results.append(
            {
                "calls": calls,
                "verdict": verdict,
                "signs": signs,
                "baseline": verdict == "holds" and not baseline,
                "cause": not_measured.get(calls),
                "failures": [{"cause": cause, "calls": count} for cause, count in failures],
            }
        )
        baseline = summary if results[-1]["baseline"] else baseline
    below = list(takewhile(lambda result: result["verdict"] != "gives_way", results))
    gives_way_at = next((result["calls"] for result in results[len(below) :]), None)
    held = [result["calls"] for result in below if result["verdict"] == "holds"]
    point = {"holds": max(held, default=None), "gives_way_at": gives_way_at}
    return point | {str(calls): summary for calls, summary in summaries.items()}, results


def _signs(level: Summary, baseline: Summary) -> Iterator[str]:
    """The ways in which the agent gave way."""
    if level[FAILURES]["rate"] > FAILED_SHARE:
        yield "failures"
    for point, (times, more_ms) in SLOWER.items():
        now, usual = level[LATENCY][point], baseline[LATENCY][point]
        if None not in (now, usual) and now >= max(times * usual, usual + more_ms):
            yield f"latency_{point}"
            break
    for kind in BREAKS:
        interval, usual = level[f"{kind}_rate"]["ci"], baseline[f"{kind}_rate"]["rate"]
        if interval and interval[0] > (usual or 0) + BROKEN_SHARE:
            yield kind
