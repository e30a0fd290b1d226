"""A run's metrics for each group of calls: by a manifest column, or by what was measured."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import timedelta
from difflib import get_close_matches
from typing import Any

from callgauge.call import Metrics
from callgauge.errors import UsageError
from callgauge.messages import N_, joined, msg
from callgauge.runs.run import Record
from callgauge.runs.summary import Pool
from callgauge.sources.table import column_name
from callgauge.suites.dates import read_times
from callgauge.suites.grouping import MOST_GROUPS, UNKNOWN, group_names

# A group of fewer calls than this is marked as small: one odd call moves its metrics.
SMALL_CALLS = 20
# Calls spread over more than these are grouped by the day, and then by the month.
HOURLY_UP_TO = timedelta(days=2)
DAILY_UP_TO = timedelta(days=MOST_GROUPS)

NODE = "node"
# What a scorecard finds. A manifest's column of such a name is then `metadata.NAME`.
SCORED = ("reason", "outcome")
# Measured column -> a band with its unit, and where its groups part.
MEASURED: dict[str, tuple[str, tuple[float, ...]]] = {
    # Most conversation, in either language, runs at 4 to 6 syllables a second.
    "speaking_rate": (N_("{band} syllables/s"), (4.0, 6.0)),
    # The customer's speech over their background: noisy, ordinary, and quiet lines.
    "line_noise": (N_("{band} dB SNR"), (15.0, 30.0)),
}


def check_columns(
    by: Iterable[str], manifest_columns: Collection[str], scored: bool = False
) -> list[str]:
    """The columns that `--by` names, spelled as they are stored.

    Raises:
        UsageError: One is neither in the manifest nor measured.
    """
    found = [*SCORED, *(f"metadata.{name}" for name in SCORED if name in manifest_columns)]
    known = sorted({*manifest_columns, *MEASURED, NODE, *(found if scored else ())})
    columns = list(dict.fromkeys(map(column_name, by)))
    for column in columns:
        if column not in known and column in SCORED:
            raise UsageError(msg("--by {column} needs --scorecard", column=column))
        if column not in known:
            close = joined(
                "",
                (
                    msg(" Did you mean {name}?", name=name)
                    for name in get_close_matches(column, known, 1)
                ),
            )
            raise UsageError(
                msg(
                    "there is no column {column!r}; there are {names}.{close}",
                    column=column,
                    names=", ".join(known),
                    close=close,
                )
            )
    return columns


def segment(calls: Callable[..., Iterator[Record]], column: str, blank: Metrics) -> dict[str, Any]:
    """Summarise each group. `calls` is read twice: to find the groups, and to fill them."""
    fields = ("metadata", "measured", "metrics", *SCORED, *(["nodes"] if column == NODE else []))
    values = Counter(value for call in calls(*fields) for value, _ in _parts(call, column))
    del values[UNKNOWN]
    trend = _periods(values)
    groups = trend or group_names(values, *MEASURED.get(column, ()))
    pools: defaultdict[str, Pool] = defaultdict(lambda: Pool(blank))
    for call in calls(*fields):
        for value, metrics in _parts(call, column):
            pools[groups.get(value, UNKNOWN)].add(metrics)
    return {
        "trend": bool(trend),
        "groups": [
            {"value": name, "small": pool.calls < SMALL_CALLS, "summary": pool.summary()}
            for name in dict.fromkeys([*groups.values(), UNKNOWN])
            if (pool := pools.get(name))
        ],
    }


def _parts(call: Record, column: str) -> Iterable[tuple[str, Any]]:
    """A call's metrics under its value in the column; a call passes through many nodes."""
    if column == NODE and call.get("nodes"):
        return list(call["nodes"].items())
    if column in SCORED and column in call:
        value = call[column]
    else:
        own = column if column in call["metadata"] else column.removeprefix("metadata.")
        value = call["metadata"].get(own, call["measured"].get(column))
    return [(UNKNOWN if value is None else str(value), call["metrics"])]


def _periods(values: Collection[str]) -> dict[str, str]:
    """Each value's hour, day or month, in time order, if all are times that read one way only."""
    if not (times := read_times(values)):
        return {}
    span = max(times.values()) - min(times.values())
    if span <= HOURLY_UP_TO and any(":" in value for value in values):
        period = "%Y-%m-%d %H:00"
    else:
        period = "%Y-%m-%d" if span <= DAILY_UP_TO else "%Y-%m"
    return {value: f"{times[value]:{period}}" for value in sorted(times, key=times.__getitem__)}
