"""A run for other programs: JUnit XML for CI, CSV for spreadsheets, and Parquet."""

import codecs
import csv
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from importlib.util import find_spec
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any, get_args, get_type_hints

from callgauge.call import Event
from callgauge.errors import InputError, MissingExtraError, UsageError
from callgauge.report.junit import Case, Tests, cases_of, write_cases
from callgauge.report.terminal import printable
from callgauge.runs.folder import SCORECARD, replacing
from callgauge.runs.gates import GateResult, flatten
from callgauge.runs.run import Failure, Record, Run
from callgauge.runs.summary import metrics_from_json, summarise, without_scorecard

# A cell that begins with one of these is a formula to a spreadsheet.
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
# Of one call's metrics, those worth a column.
_CALL_FIGURES = (".n", ".p50", ".p95", ".count", ".of", ".rate", ".per_minute", ".share")
_CALL_COLUMNS = ("id", "source", "duration_s")
_EXCLUSION = ("excluded", "excluded_cause")
# A scorecard's columns and their types: of the call, of where it went wrong, and of each check.
_SCORES = {"reason": "string", "outcome": "string", "score": "double", "passed": "bool"}
_QUOTE = {"sure": "bool", "evidence": "string", "start_s": "double"}
_WENT_WRONG = {"cause": "string", **_QUOTE}
_CHECK = {"answer": "bool", "passed": "bool", "applies": "bool", **_QUOTE}
_EVENT_COLUMNS = ("id", *(field.name for field in fields(Event)))
_PARQUET_SIGNATURE, _XML_SIGNATURE = b"PAR1", b"<?xml"
# Rows held in memory, and written as one row group.
_GROUP_ROWS = 20_000


@dataclass(frozen=True)
class Exports:
    """The files to write besides the run folder. Make it before the work, so that it fails early.

    Attributes:
        csv: Gets a row a call; a row an event goes beside it, to `NAME-events.csv`.
        parquet: The same two tables, with typed columns.
    """

    junit: str | PathLike[str] | None = None
    csv: str | PathLike[str] | None = None
    parquet: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.junit:
            _check_target(Path(self.junit), _XML_SIGNATURE)
        if self.csv:
            _check_target(Path(self.csv), _heading(_CALL_COLUMNS))
            _check_target(_events_path(Path(self.csv)), _heading(_EVENT_COLUMNS[:3]))
        if self.parquet:
            if not find_spec("pyarrow"):
                raise MissingExtraError("Parquet", "scale")
            _check_target(Path(self.parquet), _PARQUET_SIGNATURE)
            _check_target(_events_path(Path(self.parquet)), _PARQUET_SIGNATURE)

    def write(self, run: Run, tests: Tests | None = None) -> None:
        """Write each file that was asked for."""
        if self.junit:
            failed = [Failure(*map(run.shown, failure)) for failure in run.failed]
            if run.mostly_excluded:
                failed.append(Failure("excluded calls", "more than half of the calls are excluded"))
            write_junit(Path(self.junit), run.command, run.gates, failed, cases_of(run, tests))
        if self.csv:
            path = Path(self.csv)
            _write_csv(path, list(_call_columns(run)), _call_rows(run))
            _write_csv(_events_path(path), _EVENT_COLUMNS, _event_rows(run))
        if self.parquet:
            path = Path(self.parquet)
            _write_parquet(path, _call_columns(run), _call_rows(run))
            _write_parquet(_events_path(path), _event_columns(), _event_rows(run))


def _events_path(calls: Path) -> Path:
    return calls.with_stem(f"{calls.stem}-events")


def _heading(columns: Sequence[str]) -> bytes:
    return ",".join(columns).encode("utf-8-sig")


def _check_target(path: Path, ours: bytes) -> None:
    """Refuse a file that cannot be written, or that begins otherwise than an export does."""
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is a folder or a device; name the file to write")
    try:
        if path.exists():
            with path.open("r+b") as file:
                if file.read(len(ours)) not in (b"", ours):
                    raise UsageError(f"{path} is not an earlier export; name another file")
        else:
            from tempfile import TemporaryFile

            TemporaryFile(dir=next(filter(Path.exists, path.absolute().parents), None)).close()
    except OSError as error:
        raise InputError.unwritable(path, error) from error


@contextmanager
def _writing(path: Path) -> Iterator[IO[bytes]]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise InputError.unwritable(path, error) from error


def write_junit(
    path: Path,
    command: str,
    gates: Sequence[GateResult],
    failed: Sequence[Failure] = (),
    tried: Iterable[Case] = (),
) -> None:
    with _writing(path) as file:
        write_cases(file, command, gates, failed, tried)


def _write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write a table that Excel opens rightly: with a byte order mark, and no text as a formula."""
    with _writing(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _write_parquet(
    path: Path, columns: Mapping[str, str], rows: Iterator[Mapping[str, Any]]
) -> None:
    """Write rows a group at a time. `columns` gives Arrow's name of each column's type."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema([(name, pa.type_for_alias(kind)) for name, kind in columns.items()])
    with _writing(path) as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(rows, _GROUP_ROWS)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _call_columns(run: Run) -> dict[str, str]:
    """Each column, and its type. A metric that only the whole run has gets none."""
    metadata: dict[str, str] = {}
    of_calls: set[str] = set()
    scores = _score_columns(run)
    for call in run.calls("metadata", "metrics"):
        metadata |= dict.fromkeys(_metadata(call, scores), "string")
        of_calls.update(*call["metrics"].values())
    measured = {
        name: "int64" if name.endswith((".n", ".count", ".of")) else "double"
        for name in flatten(without_scorecard(run.summary) if scores else run.summary)
        if name.endswith(_CALL_FIGURES) and name.rpartition(".")[0] in of_calls
    }
    own = dict(zip(_CALL_COLUMNS, ("string", "string", "double"), strict=True))
    if run.command == "analyze":
        measured |= dict.fromkeys(_EXCLUSION, "string")
    return {**own, **metadata, **scores, **measured, "notes": "string"}


def _score_columns(run: Run) -> dict[str, str]:
    if SCORECARD not in run.details:
        return {}
    checks = next(run.calls("checks"), {}).get("checks", ())
    parts = {"went_wrong": _WENT_WRONG} | {f"checks.{check['id']}": _CHECK for check in checks}
    nested = {f"{part}.{name}": kind for part in parts for name, kind in parts[part].items()}
    return _SCORES | {"unscored": "string"} | nested


def _score_cells(call: Record) -> dict[str, Any]:
    parts = {"went_wrong": call.get("went_wrong") or {}}
    parts |= {f"checks.{check['id']}": check for check in call.get("checks", ())}
    cells = {name: call[name] for name in (*_SCORES, "unscored") if name in call}
    return cells | {f"{part}.{name}": cell for part in parts for name, cell in parts[part].items()}


def _event_columns() -> dict[str, str]:
    types = {float: "double", bool: "bool"}
    return {"id": "string"} | {
        name: next((types[kind] for kind in (hint, *get_args(hint)) if kind in types), "string")
        for name, hint in get_type_hints(Event).items()
    }


def _metadata(call: Record, scores: Collection[str]) -> dict[str, str]:
    """The user's columns, renamed where one would hide a column of ours."""
    ours = (*_CALL_COLUMNS, *_EXCLUSION, *scores, "notes")
    return {
        f"metadata.{key}" if key in ours else key: value
        for key, value in call.get("metadata", {}).items()
    }


def _call_rows(run: Run) -> Iterator[dict[str, Any]]:
    scores = _score_columns(run)
    scored = (*_SCORES, "unscored", "went_wrong", "checks") if scores else ()
    for call in run.calls(*_CALL_COLUMNS, *_EXCLUSION, *scored, "metrics", "metadata", "notes"):
        yield {
            **flatten(summarise([metrics_from_json(call["metrics"])])),
            **_metadata(call, scores),
            **_score_cells(call),
            "id": printable(run.shown(call["id"])),
            "source": printable(run.shown(call.get("source", ""))),
            "duration_s": call.get("duration_s"),
            **{name: call.get(name) and printable(run.shown(call[name])) for name in _EXCLUSION},
            "notes": printable(run.shown("; ".join(call.get("notes", ())))),
        }


def _event_rows(run: Run) -> Iterator[dict[str, Any]]:
    for call in run.calls("id", "events", "signals"):
        call_id = printable(run.shown(call["id"]))
        moments = [*call.get("events", ()), *call.get("signals", ())]
        for moment in sorted(moments, key=lambda moment: moment["start_s"]):
            yield {"id": call_id, "cause": moment.get("after"), **moment}
