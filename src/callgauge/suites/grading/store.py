"""What `grade` and `calibrate` share: they store a run only when given a folder."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from callgauge.call import Language
from callgauge.grading import JudgeSpec
from callgauge.grading.judge import Line
from callgauge.privacy.conversation import mask_lines, masker
from callgauge.privacy.masking import mask_label
from callgauge.report.exports import Exports, write_junit
from callgauge.runs.executor import Progress
from callgauge.runs.folder import RunWriter, open_run
from callgauge.runs.gates import GateResult, parse_gates
from callgauge.runs.run import Failure, Record


@dataclass(frozen=True)
class Outcome:
    """How a command that asks a judge ended.

    Attributes:
        failures: Why each ungraded answer is ungraded.
        folder: The run folder, if one was asked for.
    """

    gates: Sequence[GateResult]
    failures: Sequence[str]
    folder: Path | None

    @property
    def exit_status(self) -> int:
        """2 if something is ungraded, else 1 if a gate failed, else 0."""
        return 2 if self.failures else int(not all(gate.passed for gate in self.gates))

    def document(self) -> dict[str, Any]:
        return {"gates": [gate._asdict() for gate in self.gates]}


@dataclass
class Store:
    """Where results go: into a run folder or, without `out`, nowhere.

    Attributes:
        blank: A summary of nothing, which names every figure that a gate may.
    """

    command: str
    blank: Mapping[str, Any]
    mask: bool
    out: str | PathLike[str] | None = None
    require: Iterable[str] = ()
    report: bool = True
    junit: str | PathLike[str] | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        self._gates = parse_gates(self.require, self.blank)
        Exports(self.junit)
        self._source = ""
        self._writer: RunWriter | None = None
        self._lines: dict[str, Sequence[Line]] = {}
        self._stamps: dict[str, str] = {}

    @contextmanager
    def opened(self, source: str, settings: Mapping[str, Any], judge: JudgeSpec) -> Iterator[None]:
        """Claim the run folder, if one is asked for, before the work begins."""
        self._source = source
        if self.out is None:
            yield
            return
        settings = {"source": source, **settings, "votes": judge.votes, "mask": self.mask}
        with open_run(self.out, self.command, settings, {"judge": judge.name}) as self._writer:
            yield

    def resume(self, inputs: Iterable[tuple[str, Sequence[Line], object]]) -> dict[str, Record]:
        """The records, by id, that an earlier run made of the same inputs.

        Args:
            inputs: For each record, its id, its conversation, and any other JSON that decides it.
        """
        if self._writer is None:
            return {}
        for name, lines, rest in inputs:
            self._lines[name] = lines
            # A short personal number could be guessed from a digest of it.
            text = json.dumps([mask_lines(lines) if self.mask else lines, rest])
            self._stamps[name] = hashlib.sha256(text.encode()).hexdigest()[:16]
        self._writer.resume(self._stamps)
        return {record["id"]: record for record in self._writer.calls()}

    def add(self, name: str, record: Record, *, is_final: bool) -> None:
        """Keep a record. One that is not final is made again when the run is resumed."""
        if self._writer:
            kept = _masked(record, masker(self._lines[name])) if self.mask else record
            self._writer.append(
                kept | {"id": name, "stamp": self._stamps[name] if is_final else ""}
            )

    def tell(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(done, total)

    def finish(
        self, summary: dict[str, Any], failures: Sequence[str], language: Language
    ) -> tuple[Sequence[GateResult], Sequence[str], Path | None]:
        """Check the gates and write the report. Returns the fields of an `Outcome`."""
        failed = [Failure(self._source, cause) for cause in dict.fromkeys(failures)]
        verdicts = [gate.check(summary) for gate in self._gates]
        if self.junit:
            shown = mask_label(self._source) if self.mask else self._source
            errors = [Failure(shown, cause) for _, cause in failed]
            write_junit(Path(self.junit), self.command, verdicts, errors)
        if self._writer is None:
            return verdicts, failures, None
        run = self._writer.finish(summary, failed=failed, gates=self._gates, language=language)
        if self.report:
            from callgauge.report.html.frame import write_page
            from callgauge.report.wording import Wording

            write_page(run.folder, run.command, Wording("grading", language), run=run)
        return run.gates, failures, run.folder


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _masked(item, mask) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, mask) for item in value]
    return mask(value) if isinstance(value, str) else value
