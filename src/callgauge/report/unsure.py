"""Close verdicts of the judge, shown alike in every report. Older records have no `sure`."""

from collections.abc import Iterable

from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run


def is_unsure(record: Record) -> bool:
    return record.get("sure") is False


def marked(verdict: str, record: Record, t: Wording) -> str:
    """A verdict in words, saying so if it was close."""
    return t("close.marked", what=verdict) if is_unsure(record) else verdict


def notice(records: Iterable[Record], run: Run, t: Wording) -> str | None:
    """How many of these records a close verdict decided, if any, in the command's own words."""
    count = sum(map(is_unsure, records))
    return t("unsure.notice", count=count, of=run.summary["calls"]) if count else None


def among(records: Iterable[Record]) -> list[Record]:
    """The unsure records. The passes come first, since no other part of a page shows them."""
    close = filter(is_unsure, records)
    return sorted(close, key=lambda record: not record.get("success", record.get("passed")))
