"""Measure how well a judge agrees with a team's own labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, Unpack

from callgauge.api.options import Options
from callgauge.call import Language
from callgauge.grading import JudgeError, JudgeSpec
from callgauge.grading.calibration import Calibration, Label, each_finding, read_labels, row_json
from callgauge.grading.judge import Finding, Line
from callgauge.privacy.conversation import mask_lines
from callgauge.runs.executor import count_workers
from callgauge.suites.choices import check_choice
from callgauge.suites.grading.store import Outcome, Store


@dataclass(frozen=True)
class Calibrated(Outcome):
    """The judge's verdicts beside the labels."""

    calibration: Calibration

    def document(self) -> dict[str, Any]:
        """The result as JSON."""
        return self.calibration.document() | super().document()


def calibrate(
    labels: str | PathLike[str],
    *,
    judge: JudgeSpec | None = None,
    language: Language | None = None,
    workers: int | None = None,
    mask: bool = True,
    **options: Unpack[Options],
) -> Calibrated:
    """Have the judge decide each labelled row, and compare.

    Args:
        labels: JSON Lines or CSV of `id`, `language`, `question`, `answer`, `checkpoint`, `hit`;
            or, for a scorecard's checks, of `id`, `conversation`, `check`, `hit`.
        judge: The local one by default.
        language: Of the report, and of the rows that name none.
        workers: How many answers are judged at once; the cores available by default.
        mask: Whether personal numbers are masked in the run folder.
        options: `out`, without which nothing is stored; `report`, `junit`, `progress`; and
            `require`, as in `kappa>=0.6`.

    Raises:
        CallgaugeError: The labels cannot be used, or a gate is wrong.
    """
    check_choice("language", language, Language, optional=True)
    store = Store("calibrate", Calibration("", ()).summary, mask, **options)
    # A team's own ids may repeat, and a run's may not.
    rows = {str(number): row for number, row in enumerate(read_labels(labels, language), 1)}
    judge = judge or JudgeSpec()
    if judge.endpoint and mask:
        rows = {name: _masked(row) for name, row in rows.items()}
    with store.opened(fspath(labels), {}, judge):
        stored = store.resume(
            (name, _lines(row), (row.checkpoint, row.hit)) for name, row in rows.items()
        )
        found: dict[str, Finding | JudgeError] = {
            name: Finding(
                record["hit"],
                record["evidence"],
                sure=record.get("sure", False),
                probability=record.get("probability", 0.0),
            )
            for name, record in stored.items()
        }
        if left := {name: row for name, row in rows.items() if name not in stored}:
            findings = each_finding(left.values(), judge.load(), count_workers(workers, len(left)))
            for (name, row), finding in zip(left.items(), findings, strict=True):
                found[name] = finding
                record = row.to_json() | row_json(row, finding) | {"name": row.id}
                store.add(name, record, is_final=isinstance(finding, Finding))
                store.tell(len(found), len(rows))
        result = Calibration(judge.name, [(row, found[name]) for name, row in rows.items()])
        failures = [str(error) for error in found.values() if isinstance(error, JudgeError)]
        outcome = store.finish(result.summary, failures, language or "en")
    return Calibrated(*outcome, result)


def _lines(label: Label) -> Sequence[Line]:
    return label.conversation or [("customer", label.question), ("agent", label.answer)]


def _masked(label: Label) -> Label:
    """A call as `analyze` would send it to an endpoint."""
    sides = (side for side, _ in label.conversation)
    return label._replace(
        conversation=tuple(zip(sides, mask_lines(label.conversation), strict=True))
    )
