"""Which calls an address asks for."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np
from starlette.datastructures import QueryParams

from callgauge.view import times
from callgauge.view.entries import Tag
from callgauge.view.review import labelled_calls, marks_of
from callgauge.view.table import Mask
from callgauge.view.workspace import Snapshot
from callgauge.web.guard import RefusalError

DAY_S = 86400
# In the order in which the summary lists them.
FACETS = (
    *("result", "outcome", "cause", "fault", "check", "point", "reason", "signal", "timing"),
    *("meta", "event", "unsure", "excluded"),
)


def tags_of(query: QueryParams) -> Iterator[Tag]:
    return (pair for pair in query.multi_items() if pair[0].partition(".")[0] in FACETS)


def kind_of(query: QueryParams) -> Tag | None:
    """The kind of finding that a queue, or a filter by label, is held to."""
    return (query["facet"], query.get("value", "")) if "facet" in query else None


def selected(snapshot: Snapshot, query: QueryParams) -> Mask:
    """The calls that are of any run named, and meet everything else that is asked."""
    table = snapshot.table
    names = query.getlist("run") or snapshot.runs
    mask = np.isin(table.run, [snapshot.named(name).id for name in names])
    for tag in tags_of(query):
        mask &= table.tagged(*tag)
    if words := query.get("q", "").strip():
        mask &= table.matching(words)
    if since := query.get("from"):
        mask &= table.columns["time"] >= _time(since)
    if until := query.get("to"):
        # A day, an hour or a minute is taken in whole.
        length_s = {10: DAY_S, 13: 3600, 16: 60}.get(len(until), 1)
        mask &= table.columns["time"] < _time(until) + length_s
    if wanted := query.get("label"):
        kind = kind_of(query)
        places = [
            each.place
            for each in labelled_calls(snapshot, mask)
            if any(wanted in ("any", mark) and kind in (None, tag) for mark, tag in marks_of(each))
        ]
        mask = table.only(np.array(places, int))
    return mask


def _time(text: str) -> float:
    try:
        return times.seconds(datetime.fromisoformat(text))
    except ValueError:
        raise RefusalError(422, "invalid", "a date is written 2026-03-02") from None
