"""The replies that are about many calls: the runs, a list, a trend, a comparison, a review."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from starlette.datastructures import QueryParams

from callgauge.errors import CallgaugeError
from callgauge.runs.labels import read_labels
from callgauge.view import changes, search, times, trends
from callgauge.view.entries import masks
from callgauge.view.filters import DAY_S, FACETS, kind_of, selected, tags_of
from callgauge.view.index import read_record
from callgauge.view.review import Review
from callgauge.view.table import Mask
from callgauge.view.transcript import all_text
from callgauge.view.words import Words, unit
from callgauge.view.workspace import Opened, Snapshot

Json = dict[str, Any]

PAGE = 50
DEFAULT_SORT = "-faults"
# Under each facet, this many values are listed; and so many inputs that a run could not measure.
MOST_LISTED = 40
_IN_A_ROW = ("result", "outcome", "cause", "fault", "check", "point", "reason", "excluded")


class Overview:
    """One request's view of the runs, in its reader's language."""

    def __init__(self, snapshot: Snapshot, query: QueryParams) -> None:
        self._snapshot, self._table, self._query = snapshot, snapshot.table, query
        self._words = Words(query.get("language", "en"), snapshot.runs)
        self._by_id = {opened.id: opened for opened in snapshot.runs.values()}

    def _selected(self) -> Mask:
        return selected(self._snapshot, self._query)

    def runs(self) -> Json:
        note = self._words.t.note
        return {
            "runs": [self._run(opened) for opened in self._snapshot.runs.values()][::-1],
            "faults": [{"name": n, "cause": note(c)} for n, c in self._snapshot.faults.items()],
        }

    def _run(self, opened: Opened) -> Json:
        run, table, note = opened.run, self._table, self._words.t.note
        own = table.run == opened.id
        # Every page asks for the runs, and only one for their counts.
        facets = ("result", "outcome", "fault", "excluded") if "counts" in self._query else ()
        return {
            "name": opened.name,
            "command": run.command,
            "started": times.written(times.run_time(run)),
            "status": run.status,
            "calls": int(own.sum()),
            "damaged": opened.damaged,
            "damaged_labels": read_labels(run.folder).damaged,
            "writable": os.access(run.folder, os.W_OK),
            "faults": facets and self._counted(own, facets),
            "gates": [gate._asdict() for gate in run.gates],
            "failures": len(run.failed),
            "failed": [
                {"source": run.shown(source), "cause": note(run.shown(cause))}
                for source, cause in run.failed[:MOST_LISTED]
            ],
        }

    def _counted(self, mask: Mask, facets: Iterable[str]) -> list[Json]:
        """The tags of these calls under each facet in turn, the commonest first."""
        order, names = {facet: n for n, facet in enumerate(facets)}, self._table.names
        counted = sorted(
            (order[group], names[tag][0], -count, names[tag])
            for tag, count in self._table.counts(mask).items()
            if (group := names[tag][0].partition(".")[0]) in order
        )
        return [self._words.tag(tag) | {"calls": -count} for *_, count, tag in counted]

    def filters(self) -> Json:
        """What the address asks for, in words."""
        kind = kind_of(self._query)
        return {
            "tags": [self._words.tag(tag) for tag in tags_of(self._query)],
            "kind": kind and self._words.tag(kind),
        }

    def calls(self, page: int) -> Json:
        mask = self._selected()
        places = self._table.ordered(mask, self._query.get("sort", DEFAULT_SORT))
        page = min(page, max(-(-len(places) // PAGE), 1))
        facets = defaultdict(list)
        for tag in self._counted(mask, FACETS):
            facets[tag["facet"]].append(tag)
        return self.filters() | {
            "total": len(places),
            "page": page,
            "pages": -(-len(places) // PAGE),
            "calls": [
                self._row(row) for row in self._table.rows(places[(page - 1) * PAGE :][:PAGE])
            ],
            "facets": [
                {"facet": facet, "label": self._words.facet(facet), "values": tags[:MOST_LISTED]}
                for facet, tags in facets.items()
            ],
        }

    def _row(self, row: Json) -> Json:
        opened, names = self._by_id[row["run"]], self._table.names
        found = (names.get(code // 2) for code in np.frombuffer(row["findings"], np.int32).tolist())
        counts = Counter(found)
        tags = filter(None, map(names.get, np.frombuffer(row["tags"], np.int32).tolist()))
        sorted_by = self._query.get("sort", "").removeprefix("-")
        shown = [
            self._words.tag(tag) | {"count": counts[tag]}
            for tag in tags
            if tag[0] == sorted_by
            or (tag[0].partition(".")[0] in _IN_A_ROW and ("." not in tag[0] or tag[1] == "fail"))
        ]
        fields = {name: row[name] for name in ("key", "name", "duration", "slowest", "score")}
        fields |= {"run": opened.name, "time": times.written(row["time"]), "tags": shown}
        if (words := self._query.get("q")) and (record := read_record(opened.run, row)):
            text = all_text(record, masks(opened.run))
            fields["snippet"] = search.snippet(words, text.splitlines())
        return fields

    def neighbours(self, of_run: str, of_call: str) -> Json:
        """The calls before and after one, in a list."""
        row = self._snapshot.row(self._snapshot.named(of_run), "key", of_call)
        places = self._table.ordered(self._selected(), self._query.get("sort", DEFAULT_SORT))
        found = np.flatnonzero(self._table.ids[places] == (row["id"] if row else -1))
        if not len(found):
            return {}
        at = int(found[0])
        sides = {"previous": places[max(at - 1, 0) : at], "next": places[at + 1 : at + 2]}
        near = {
            side: self._link(row) for side, one in sides.items() for row in self._table.rows(one)
        }
        return near | {"place": at + 1, "page": at // PAGE + 1, "total": len(places)}

    def _link(self, row: Json) -> Json:
        return {"run": self._by_id[row["run"]].name, "call": row["key"]}

    def review(self, size: int) -> Json:
        review = Review(self._snapshot, self._selected(), size)
        return self.filters() | {
            "left": {name: review.queue(name, most=0)[0] for name in ("unsure", "sample")},
            "kinds": [row._asdict() | self._words.tag(row.tag) for row in review.precision()],
            "for_calibrate": sum(1 for _ in review.calibration_rows()),
        }

    def queue(self, name: str, size: int) -> Json:
        review = Review(self._snapshot, self._selected(), size)
        left, queued = review.queue(name, kind_of(self._query))
        rows = {row["id"]: row for row in self._table.rows({each.place for each in queued})}
        return {
            "left": left,
            "next": [
                self._link(row) | {"at": each.number}
                for each in queued
                if (row := rows.get(int(self._table.ids[each.place])))
            ],
        }

    def trend(self, metric: str, percentile: int, by: str, split: str) -> Json:
        mask, table, words = self._selected(), self._table, self._words
        owner, rows = table.measures
        measured = np.flatnonzero(np.bincount(rows[:, 0].astype(np.int32)[mask[owner]])).tolist()
        metrics = {name: shape for name, (n, shape) in table.metrics.items() if n in measured}
        facets = dict.fromkeys(
            tag["facet"] for tag in self._counted(mask, ("meta", "reason", "outcome"))
        )
        reply = self.filters() | {
            "metrics": [
                {"value": name, "label": words.metric(name), "shape": shape}
                for name, shape in sorted(metrics.items(), key=lambda pair: words.metric(pair[0]))
            ],
            "facets": [{"value": facet, "label": words.facet(facet)} for facet in facets],
        }
        if not metrics:
            return reply
        usual = "response_latency_ms" if "response_latency_ms" in metrics else min(metrics)
        metric = metric if metric in metrics else usual
        days = np.unique(table.columns["time"][mask] // DAY_S)
        by = by or ("day" if len(days) > 1 else "run")
        points, is_cut = trends.trend(self._snapshot, mask, metric, percentile, by, split or None)

        def group(each: trends.Group, facet: str) -> Json:
            is_named = facet == "run" or facet in trends.PERIODS
            return each._asdict() | {
                "label": each.value if is_named else words.value(facet, each.value)
            }

        return reply | {
            "metric": metric,
            "by": by,
            "unit": unit(metric),
            "cut": is_cut,
            "points": [
                {"x": group(x, by), "series": series and group(series, split), **found._asdict()}
                for x, series, found in points
            ],
        }

    def compare(self, before: str, after: str) -> Json:
        old, new, words = self._snapshot.named(before), self._snapshot.named(after), self._words
        shared, changed = changes.changed_calls(self._table, old, new)
        reply: Json = {"shared": shared, "changed": len(changed), "figures": [], "calls": []}
        try:
            compared = changes.figures(old.run, new.run)
        except CallgaugeError as error:
            reply["warnings"] = [words.t.note(getattr(error, "cause", str(error)))]
        else:
            reply["warnings"] = list(map(words.t.note, compared.warnings))
            reply["figures"] = [
                {"name": name, "label": words.part(name), "unit": unit(name), **change._asdict()}
                for name, change in compared.changes.items()
                if change.before is not None or change.after is not None
            ]
        page = self._query.get("page", "")
        start = PAGE * (int(page) - 1) if page.isdecimal() and int(page) else 0
        for each in changed[start : start + PAGE]:
            if len(rows := self._table.rows((each.before, each.after))) == 2:
                tags = {
                    side: [words.tag(tag) | {"count": n} for tag, n in Counter(found).items()]
                    for side, found in (("gained", each.gained), ("lost", each.lost))
                }
                links = {"before": self._link(rows[0]), "after": self._link(rows[1])}
                reply["calls"].append({"name": rows[1]["name"], **tags, **links})
        sides = [self._counted(self._table.run == one.id, _IN_A_ROW) for one in (old, new)]
        return reply | {
            "counts": sides,
            "page": start // PAGE + 1,
            "pages": -(-len(changed) // PAGE),
        }
