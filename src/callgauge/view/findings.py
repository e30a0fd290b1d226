"""What a record says was found in its call, in one shape for every command."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from callgauge.report.unsure import is_unsure
from callgauge.runs.run import Record
from callgauge.suites.analysis.faults import fault_of

# A call can have many findings under these facets, each at a moment. Under any other it has one.
MOMENTS = ("fault", "signal", "event", "timing")
PASS, FAIL = "pass", "fail"
_TIMING_FAULTS = ("cut_unfinished", "needless_wait")


class Finding(NamedTuple):
    """An event or a verdict, which a person can mark right or wrong.

    Attributes:
        facet, value: Its kind, as a filter names it: `fault` and `stall`, `check.ID` and `fail`.
        start_s, end_s: When it is heard, if it is.
        turn: The exchange that it belongs to, in a conversation that is stored by turns.
        evidence: The words that show it.
        repeat: How many before it are of the same kind, at the same time and in the same turn.
    """

    facet: str
    value: str
    start_s: float | None = None
    end_s: float | None = None
    sure: bool = True
    evidence: str = ""
    turn: int | None = None
    repeat: int = 0

    @property
    def is_bad(self) -> bool:
        bad = self.value in (FAIL, "unresolved", "abandoned") and self.facet != "reason"
        return bad or self.facet in ("fault", "cause")


def findings(record: Record) -> list[Finding]:
    """The verdicts on the whole call, and then its moments in order."""
    if exclusion(record) == "search_step":
        return []  # A search is meant to reach failure.
    moments = sorted(_moments(record), key=lambda each: (each.start_s or 0, each.turn or 0))
    found, seen = [], Counter[object]()
    for each in (*_result(record), *_scorecard(record), *_checkpoints(record), *moments):
        kind = (each.value, each.start_s) if each.facet in MOMENTS else None
        place = each.facet, each.turn, kind
        found.append(each._replace(repeat=seen[place]) if place in seen else each)
        seen[place] += 1
    return found


def details(record: Record) -> dict[str, str]:
    """What a call can be grouped by: its manifest's cells, or the case that a test was of."""
    own = {name: record.get(name) for name in ("task", "condition", "subset", "kind", "scenario")}
    own["probe"] = record.get("probe", {}).get("name")
    cells = own | record.get("metadata", {})
    if "task" in record:
        cells.pop("fault", None)  # It is among the findings.
    return {name: value for name, value in cells.items() if value and isinstance(value, str)}


def exclusion(record: Record) -> str | None:
    """Why a call counts in no figure, if it does not."""
    is_step = record.get("probe", {}).get("search_step") or "=" in record.get("condition", "")
    return "search_step" if is_step else record.get("excluded")


def _verdict(passed: object) -> str:
    return PASS if passed else FAIL


def _moments(record: Record) -> Iterator[Finding]:
    timed = record.get("timed", True)

    def at(facet: str, value: str, part: Mapping[str, Any]) -> Finding:
        start_s, sure = part["start_s"], part.get("certain") is not False
        if not timed:  # A chat's times give only an order.
            return Finding(facet, value, sure=sure, turn=int(start_s))
        return Finding(facet, value, start_s, part.get("end_s", start_s), sure)

    for event in record.get("events", ()):
        fault = fault_of(event)
        yield at("fault" if fault else "event", fault or event["kind"], event)
    for signal in record.get("signals", ()):
        yield at("signal", signal["kind"], signal)
    for verdict in record.get("verdicts", ()):
        if verdict["kind"] in _TIMING_FAULTS:
            yield at("timing", verdict["kind"], verdict)
    for each in record["faults"] if "success" in record else ():
        turns = record["turns"][each["turn"] :][:1]
        start_s = turns[0].get("start_s") if turns else None
        sure = each.get("sure") is not False
        yield Finding("fault", each["kind"], start_s, start_s, sure, each["detail"], each["turn"])


def _result(record: Record) -> Iterator[Finding]:
    """Whether a test's trial passed."""
    if probe := record.get("probe"):
        if probe["verdict"] in (PASS, FAIL):
            start_s, end_s = probe["moment"] or (None, None)
            yield Finding("result", probe["verdict"], start_s, end_s)
    elif replay := record.get("replay"):
        if replay.get("verdict") in (PASS, FAIL):
            yield Finding("result", replay["verdict"])
    elif "label" in record and record.get("hit") is not None:
        yield Finding("result", _verdict(record["hit"] == record["label"]))
    elif (passed := record.get("success", record.get("passed"))) is not None:
        yield Finding("result", _verdict(passed), sure=not is_unsure(record))


def _scorecard(record: Record) -> Iterator[Finding]:
    def quoted(facet: str, value: str, quote: Mapping[str, Any], sure: object) -> Finding:
        times = quote.get("start_s"), quote.get("end_s")
        return Finding(facet, value, *times, sure is not False, quote.get("evidence") or "")

    if outcome := record.get("outcome"):
        yield quoted("outcome", outcome, {}, record.get("outcome_sure"))
    if reason := record.get("reason"):
        # In a sweep, it is why the case failed.
        yield quoted(
            "cause" if "case" in record else "reason", reason, record.get("request") or {}, True
        )
    if wrong := record.get("went_wrong"):
        yield quoted("cause", wrong["cause"], wrong, wrong["sure"])
    for check in record.get("checks", ()):
        if check["passed"] is not None:
            yield quoted(f"check.{check['id']}", _verdict(check["passed"]), check, check["sure"])


def _checkpoints(record: Record) -> Iterator[Finding]:
    """The verdicts of `grade`."""
    for place, turn in enumerate(record.get("turns", ())):
        for point in turn.get("checkpoints", ()):
            if point["hit"] is not None:
                facet, sure = f"point.{point['label']}", point.get("sure") is not False
                value = _verdict(point["hit"])
                yield Finding(facet, value, None, None, sure, point["evidence"], place)
    for breach in record.get("breaches", ()):
        turn = breach["turn"] and breach["turn"] - 1
        yield Finding("fault", breach["rule"], evidence=breach["text"], turn=turn)
