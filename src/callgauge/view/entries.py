"""What the index keeps of one call. All of it is masked as the run is."""

import hashlib
from typing import NamedTuple

from callgauge.privacy.masking import mask_cell, mask_label
from callgauge.report.screening import is_old
from callgauge.runs.run import Record, Run
from callgauge.view import times
from callgauge.view.findings import Finding, details, exclusion, findings
from callgauge.view.folders import unicode
from callgauge.view.search import tokens
from callgauge.view.transcript import all_text

Tag = tuple[str, str]


class Entry(NamedTuple):
    """A call's row.

    Attributes:
        key: What stands for the call in an address.
        who: A digest of its id.
        stated: The manifest's cell that gives its time.
        metrics: Rows of a metric's shape and name, and two numbers.
    """

    key: str
    name: str
    who: int
    time: float
    time_from: str
    stated: str | None
    duration: float | None
    faults: int
    slowest: float | None
    score: float | None
    tags: list[Tag]
    findings: list[Finding]
    metrics: list[tuple[Tag, float, float]]
    text: str


def digest(data: bytes | str) -> int:
    """64 bits that tell one line or id from another."""
    data = data if isinstance(data, bytes) else data.encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.sha1(data, usedforsecurity=False).digest()[:8], signed=True)


def masks(run: Run) -> bool:
    return bool(run.settings.get("mask", True))


def shown_name(run: Run, record: Record) -> str:
    """A run that is still growing does not yet know the names in all of its files' names."""
    name = run.shown(record["id"])
    if masks(run) and (names := record.get("names_in_source")):
        name = mask_label(name, names)
    return unicode(name)


def shown_details(run: Run, record: Record) -> dict[str, str]:
    again = masks(run) and is_old(record)
    return {
        unicode(name): unicode(mask_cell(name, value) if again else value)
        for name, value in details(record).items()
    }


def entry(run: Run, record: Record) -> Entry:
    name, found, cells = shown_name(run, record), findings(record), shown_details(run, record)
    tags = [(each.facet, each.value) for each in found]
    tags += [(f"meta.{column}", value) for column, value in cells.items()]
    tags += [("excluded", why)] if (why := exclusion(record)) else []
    tags += [("unsure", "yes")] if not all(each.sure for each in found) else []
    stored = record.get("metrics") or {"samples": {}, "counts": {}, "shares": {}}
    metrics: list[tuple[Tag, float, float]]
    metrics = [(("samples", n), each, 1) for n, row in stored["samples"].items() for each in row]
    metrics += [(("counts", n), hits, of) for n, (hits, of) in stored["counts"].items() if of]
    metrics += [(("shares", n), 60 * k, of) for n, (k, _, of) in stored["shares"].items() if of]
    slowest_ms = max(stored["samples"].get("response_latency_ms", ()), default=None)
    score = record.get("score")
    return Entry(
        _key(name, record),
        name,
        digest(record["id"]),
        *times.own_time(run, record),
        times.stated_time(cells) if run.command == "analyze" else None,
        float(record["duration_s"]) if "duration_s" in record else None,
        sum(each.facet == "fault" for each in found),
        None if slowest_ms is None else slowest_ms / 1000,
        score if isinstance(score, int | float) else None,
        list(dict.fromkeys(tags)),
        found,
        metrics,
        tokens(unicode("\n".join([all_text(record, masks(run)), name, *cells.values()]))),
    )


def _key(name: str, record: Record) -> str:
    """Masked names are alike, and a phone number could be guessed from a digest of the true one."""
    if name == record["id"]:
        return name
    return f"{name}~{_outline(record)}"


def identity(run: Run, record: Record) -> str:
    """What tells a call from another that takes its address, as when a live run is repeated."""
    return f"{run.started} {_outline(record)}"


def _outline(record: Record) -> str:
    outline = ascii((record.get("duration_s"), record.get("speech")))
    return f"{digest(outline) % 16**8:08x}"
