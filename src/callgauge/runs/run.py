"""A run as it lies on disk, for reading. `docs/run-folder.md` describes the files."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, NotRequired, cast

from callgauge.call import Language, Metrics
from callgauge.errors import NO_SUCH_FILE, InputError
from callgauge.messages import msg
from callgauge.runs.gates import GateResult
from callgauge.runs.lines import READ_BYTES, is_intact, parser
from callgauge.runs.lines import Record as Record
from callgauge.runs.summary import EXCLUDED, Percentiles, Rate, Summary, metrics_from_json
from callgauge.runs.templates import restore_messages

FORMAT = 1
RUN_FILE = "run.json"
CALLS_FILE = "calls.jsonl"
REPORT_FILE = "report.html"


class Failure(NamedTuple):
    """An input or call that could not be measured, and why."""

    source: str
    error: str


@dataclass(frozen=True)
class Run:
    """The result of a command that measures.

    Attributes:
        folder: Where its files are.
        settings: Everything that decides the metrics, inputs and thresholds included.
        models: The version of each model that was used.
        status: Only a `finished` run has a summary.
        language: The language of its summary and report.
        summary: The pooled metrics, by name.
        details: What the suite adds beyond the summary, such as `segments`.
        checksums: Whether every line of `calls.jsonl` was written with one.
    """

    folder: Path
    command: str
    callgauge: str
    started: str
    settings: Mapping[str, Any]
    models: Mapping[str, str]
    status: Literal["running", "withdrawn", "finished"] = "running"
    language: Language = "en"
    summary: Summary = field(default_factory=dict, repr=False)
    details: Mapping[str, Any] = field(default_factory=dict, repr=False)
    gates: tuple[GateResult, ...] = ()
    failed: tuple[Failure, ...] = ()
    checksums: bool = field(default=False, repr=False)

    @classmethod
    def read(cls, folder: str | PathLike[str]) -> "Run":
        """Open a run folder.

        Raises:
            InputError: It is not a run folder, or is of another format version.
        """
        path = Path(folder, RUN_FILE)
        if not path.is_file():
            lack = msg("not a run folder: it has no {file}", file=RUN_FILE)
            raise InputError(folder, lack if Path(folder).exists() else NO_SUCH_FILE)
        try:
            stored = json.loads(path.read_bytes())
            if isinstance(stored, dict) and (version := stored.get("format", FORMAT)) != FORMAT:
                raise InputError(
                    path,
                    msg(
                        "has format {version!r}, and this callgauge reads {format}",
                        version=version,
                        format=FORMAT,
                    ),
                )
            _check_run(stored)
        except OSError as error:
            raise InputError.unreadable(path, error) from error
        except (ValueError, RecursionError) as error:
            raise InputError(
                path, msg("damaged, or not written by callgauge ({error})", error=error)
            ) from error
        restore_messages(stored)
        for name, row in (("gates", GateResult), ("failed", Failure)):
            stored[name] = tuple(row._make(map(each.get, row._fields)) for each in stored[name])
        names = {item.name for item in fields(cls)[1:]}
        return cls(Path(folder), **{name: stored[name] for name in names & stored.keys()})

    def to_json(self) -> dict[str, Any]:
        """The content of `run.json`."""
        stored = {item.name: getattr(self, item.name) for item in fields(self)[1:]}
        stored["gates"] = [verdict._asdict() for verdict in self.gates]
        stored["failed"] = [failure._asdict() for failure in self.failed]
        return {"format": FORMAT, **stored}

    def document(self) -> dict[str, Any]:
        """What `--json` prints; its `calls` is an iterator."""
        stored = self.to_json()
        return {
            "summary": self.summary,
            "calls": self.calls(),
            "failed": stored["failed"],
            "gates": stored["gates"],
            **self.details,
            "folder": str(self.folder),
        }

    def calls(self, *only: str) -> Iterator[Record]:
        """Each call's record, read from disk one at a time.

        Args:
            only: The fields that are needed. Leaving the others unread is several times faster.

        Raises:
            InputError: A line has been changed, and those fields no longer have their types.
        """
        path, parse = self.folder / CALLS_FILE, parser(*only)
        try:
            lines = path.open("rb", READ_BYTES)
        except OSError as error:
            raise InputError.unreadable(path, error) from error
        with lines:
            for number, line in enumerate(lines, 1):
                try:
                    if is_intact(line):
                        yield parse(line)
                    elif not line.isspace():
                        yield self.checked(line, *only)
                except ValueError as error:
                    cause = msg(
                        "damaged; run the same command again to repair it ({error})", error=error
                    )
                    raise InputError(path, cause, number) from error

    def checked(self, line: bytes, *only: str) -> Record:
        """The record in a line that no checksum vouches for; ValueError if it is misshapen."""
        from callgauge.runs.schema import check_record

        record = parser(*only)(line)
        check_record(record, self.command, only)
        return record

    def metrics(self) -> Iterator[Metrics]:
        """Each call's metrics, before they are pooled."""
        for number, record in enumerate(self.calls("metrics"), 1):
            if "metrics" not in record:
                raise InputError(self.folder / CALLS_FILE, msg("it has no metrics"), number)
            yield metrics_from_json(record["metrics"])

    def percentiles(self, name: str) -> Percentiles:
        """A distribution in the summary, such as `response_latency_ms`."""
        return cast("Percentiles", self.summary[name])

    def rate(self, name: str) -> Rate:
        """A rate in the summary, such as `false_barge_in_rate`."""
        return cast("Rate", self.summary[name])

    def shown(self, text: str) -> str:
        """An id, file name or other text of the user's, as a report or export may show it."""
        if not self.settings.get("mask", True):
            return text
        from callgauge.privacy.masking import mask_label

        return mask_label(text, self._names_in_sources if self.status == "finished" else ())

    @cached_property
    def _names_in_sources(self) -> frozenset[str]:
        if self.command not in ("analyze", "replay"):
            return frozenset()
        records = self.calls("names_in_source")
        return frozenset(name for record in records for name in record.get("names_in_source", ()))

    @property
    def report(self) -> Path | None:
        """The HTML report, if one was written."""
        path = self.folder / REPORT_FILE
        return path if path.is_file() else None

    @property
    def mostly_excluded(self) -> bool:
        """Whether over half of its calls count in no metric, so that the rest prove little."""
        excluded = self.summary.get(EXCLUDED)
        return bool(excluded and 2 * excluded["count"] > excluded["of"])

    @property
    def exit_status(self) -> int:
        """2 if an input failed or most calls are excluded, else 1 if a gate failed, else 0."""
        if self.failed or self.mostly_excluded:
            return 2
        return 0 if all(verdict.passed for verdict in self.gates) else 1


def _check_run(stored: object) -> None:
    """Raise ValueError, naming the field, unless this is a `Run` as `to_json` writes it."""
    from msgspec import convert

    from callgauge.runs.schema import json_type

    gate: Any = json_type(GateResult, value=float | bool | None)
    failure: Any = json_type(Failure)
    lists = {"gates": list[gate], "failed": list[failure]}
    convert(stored, json_type(Run, folder=NotRequired[Any], checksums=NotRequired[bool], **lists))
