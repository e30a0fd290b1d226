"""What the report shows of a scorecard: its worst reasons, causes and checks, with evidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from callgauge.call.scoring import Quote
from callgauge.runs.run import Record

# The most reasons that are listed, and the most missed checks whose evidence is quoted.
MOST_REASONS, MOST_QUOTED_CHECKS = 15, 5

Entry = Mapping[str, Any]


class Example(NamedTuple):
    """A call that shows a failure. What was left unsaid has no `quotes`."""

    record: Record
    sure: bool
    quotes: Sequence[Quote]


class Failing(NamedTuple):
    """An entry of `details.scorecard`, how many calls fail there, and some of those."""

    entry: Entry
    failed: int
    examples: Sequence[Example]


def example_ids(card: Entry) -> set[str]:
    """The calls that `Outcomes` may quote."""
    entries = (*_worst_reasons(card), *card["causes"], *_missed_checks(card))
    return {call_id for entry in entries for call_id in entry["examples"]}


class Outcomes:
    """The failures of a scored run, the commonest first. `records` are those of `example_ids`."""

    def __init__(self, card: Entry, records: Mapping[str, Record]) -> None:
        def calls(entry: Entry) -> list[Record]:
            return [records[call_id] for call_id in entry["examples"]]

        self.reasons = [
            Failing(each, _failed(each["resolved"]), _typical(each, calls(each)))
            for each in _worst_reasons(card)
        ]
        self.causes = [
            Failing(each, each["calls"], [*map(_went_wrong, calls(each))])
            for each in card["causes"]
        ]
        self.checks = [
            Failing(each, _failed(each["passed"]), [_missed(one, each) for one in calls(each)])
            for each in _missed_checks(card)
        ]

    def quoted(self) -> Iterator[tuple[Record, Quote]]:
        for failing in (*self.reasons, *self.causes, *self.checks):
            for example in failing.examples:
                yield from ((example.record, quote) for quote in example.quotes)


def _failed(rate: Entry) -> int:
    return int(rate["of"] - rate["count"])


def _worst_reasons(card: Entry) -> list[Entry]:
    if not any(each["reason"] for each in card["reasons"]):
        return []
    return sorted(card["reasons"], key=lambda each: -_failed(each["resolved"]))[:MOST_REASONS]


def _missed_checks(card: Entry) -> list[Entry]:
    return [each for each in card["checks"] if _failed(each["passed"])][:MOST_QUOTED_CHECKS]


def _with_words(*quotes: Quote | None) -> list[Quote]:
    """Each turn once, as it was last quoted."""
    return list({quote["turn"]: quote for quote in quotes if quote and quote["evidence"]}.values())


def _typical(reason: Entry, records: Sequence[Record]) -> list[Example]:
    """One of a reason's calls: if it can be, one that went wrong in the commonest way."""
    if not records:
        return []
    causes = reason["causes"]
    record = max(
        records, key=lambda one: causes[one["went_wrong"]["cause"]] if one["went_wrong"] else 0
    )
    quotes = _with_words(record["went_wrong"]) or _with_words(record["request"])
    return [Example(record, bool(record["outcome_sure"]), quotes)]


def _went_wrong(record: Record) -> Example:
    wrong = record["went_wrong"]
    return Example(record, wrong["sure"], _with_words(record["request"], wrong))


def _missed(record: Record, check: Entry) -> Example:
    (result,) = (each for each in record["checks"] if each["id"] == check["id"])
    return Example(record, bool(result["sure"]), _with_words(result))
