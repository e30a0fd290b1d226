"""Tables as people save them: a workbook, CSV or TSV, JSON Lines, or a JSON array."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.addresses import as_path
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.headings import spelling
from callgauge.sources.text import MAX_NUMBER, decode, parse_json, read_bytes, read_text
from callgauge.sources.workbook import is_workbook, read_sheets

_JSON_SUFFIXES = (".jsonl", ".ndjson")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
SUFFIXES = frozenset((*SHEET_SUFFIXES, *_JSON_SUFFIXES))

_DELIMITERS = ",;\t|"
# How many rows of title and notes may stand above the header.
_TITLE_ROWS = 20
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,.])\d{3}")
_JSON_START = re.compile(r"\s*(\{|\[\s*[{\]])")

# A row that is not blank: the line on which it begins, and its cells.
_Record = tuple[int, list[str]]


class NoHeaderError(InputError):
    """A table has none of the columns that were expected."""


@dataclass(frozen=True)
class Row:
    """One row of a table.

    Attributes:
        path: The table's file.
        line: The line on which the row begins, counted from 1; in a JSON array, its place.
        cells: Its values by `column_name`, without the empty ones. Those of JSON keep their type;
            the others are trimmed text.
        delimiter: What separates the cells of CSV.
        sheet: The name of its sheet, in a workbook that has several.
    """

    path: Path
    line: int
    cells: Mapping[str, Any]
    delimiter: str = ""
    sheet: str = ""

    def text(self, column: str) -> str:
        """The cell as text; "" where it is empty."""
        value = self.cells.get(column, "")
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def number(self, column: str) -> float | None:
        """The cell as a number, with a decimal point or comma; None where it is empty."""
        return self.parse_number(self.text(column), column) if column in self.cells else None

    def parse_number(self, text: str, column: str) -> float:
        """A number that was written in the cell `column`."""
        plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
        # Spreadsheets that separate cells with semicolons also group thousands with points.
        marks = ",." if self.delimiter == ";" and column.endswith("_ms") else ","
        if (grouped := _THOUSANDS.fullmatch(plain)) and grouped[1] in marks:
            mark = msg("no comma") if grouped[1] == "," else msg("no point")
            raise self.error(
                msg(
                    "{column} is {text!r}, which is ambiguous: write it with {mark}",
                    column,
                    text,
                    mark,
                )
            )
        plain = plain.replace(",", ".")
        if not (_NUMBER.fullmatch(plain) and abs(float(plain)) < MAX_NUMBER):
            raise self.error(
                msg("{column} is {text!r}, which is not a plain number such as 2.5", column, text)
            )
        return float(plain)

    def error(self, cause: str) -> InputError:
        """An error that names this row."""
        where = msg("on the sheet {sheet!r}: {cause}", self.sheet, cause) if self.sheet else cause
        return InputError(self.path, where, self.line)


def column_name(heading: str) -> str:
    """A heading as it is looked up: "Age Band " and "age-band" are both `age_band`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", heading).strip().lower())


def read_table(path: str | PathLike[str], expect: Collection[str] = ()) -> list[Row]:
    """The rows of a table, without the blank ones.

    Args:
        path: The file. Its content, not its suffix, tells its kind. Of a workbook, each visible
            sheet that has a header is read.
        expect: Columns of which the header has at least one. They tell it from a title above it.

    Raises:
        InputError: The file is unreadable, has no such header, or has a broken row.
    """
    path = as_path(path)
    if is_workbook(data := read_bytes(path)):
        return _workbook_rows(path, data, expect)
    text = decode(path, data)
    if not text.strip():
        raise InputError(path, msg("the file is empty"))
    if _JSON_START.match(text) or (path.suffix.lower() in _JSON_SUFFIXES and "\n{" in text):
        return list(_json_rows(path, text))
    return list(_csv_rows(path, text, expect))


def is_unicode_text(path: Path, expect: Collection[str]) -> bool:
    """Whether a `.txt` file is a table as Excel saves one, with tabs, and has such a header."""
    try:
        text = read_text(path) if path.suffix.lower() == ".txt" else ""
    except InputError:
        return False
    return _find_header(_records(path, text, "\t", strict=False), expect) is not None


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    if text.lstrip().startswith("["):
        records = list(enumerate(parse_json(text, path), 1))
    else:
        lines = enumerate(text.split("\n"), 1)
        records = [(n, parse_json(line, path, n)) for n, line in lines if line.strip()]
    for line, record in records:
        if not isinstance(record, dict):
            raise InputError(path, msg("each row must be a JSON object, {{...}}"), line)
        values = (value.strip() if isinstance(value, str) else value for value in record.values())
        pairs = zip(map(column_name, record), values, strict=True)
        if cells := {name: value for name, value in pairs if value not in (None, "")}:
            yield Row(path, line, cells)


class _Header(NamedTuple):
    """A row that may be the header. Of two, the greater is the likelier."""

    known: int
    earliness: int
    names: list[str]


def _csv_rows(path: Path, text: str, expect: Collection[str]) -> Iterator[Row]:
    headers = {
        delimiter: header
        for delimiter in _DELIMITERS
        if (header := _find_header(_records(path, text, delimiter, strict=False), expect))
    }
    if not headers:
        raise _no_header(path, expect)
    delimiter = max(headers, key=lambda delimiter: headers[delimiter][:2])
    records = _records(path, text, delimiter, strict=True)
    return _rows(Row(path, 0, {}, delimiter), headers[delimiter], records)


def _workbook_rows(path: Path, data: bytes, expect: Collection[str]) -> list[Row]:
    sheets = read_sheets(path, data)
    tables = []
    for name, cells in sheets:
        records = [(line, values) for line, values in enumerate(cells, 1) if any(values)]
        if header := _find_header(records, expect):
            blank = Row(path, 0, {}, sheet=name if len(sheets) > 1 else "")
            tables.append(_rows(blank, header, records))
    if not tables:
        raise _no_header(path, expect)
    return [row for table in tables for row in table]


def _no_header(path: Path, expect: Collection[str]) -> NoHeaderError:
    return NoHeaderError(
        path, msg("no header row with one of the columns {names}", ", ".join(expect))
    )


def _rows(blank: Row, header: _Header, records: Iterable[_Record]) -> Iterator[Row]:
    """The records under the header, each as `blank` with its own line and cells."""
    names, header_line = header.names, -header.earliness
    if twice := next((name for name, count in Counter(names).items() if name and count > 1), None):
        raise replace(blank, line=header_line).error(msg("two columns are named {twice!r}", twice))
    for line, values in records:
        if line <= header_line or _is_header(values, names):
            continue
        cells = {name: value for name, value in zip(names, values, strict=False) if name and value}
        row = Row(blank.path, line, cells, blank.delimiter, blank.sheet)
        if any(values[len(names) :]):
            raise row.error(
                msg(
                    "more cells than the header has. Put a value with {delimiter!r} in quotes",
                    row.delimiter,
                )
            )
        if cells:
            yield row


def _is_header(values: list[str], names: list[str]) -> bool:
    """Whether a row repeats the header, as where exports were joined."""
    return all(column_name(value) == name for value, name in zip(values, names, strict=False))


def _find_header(records: Iterable[_Record], expect: Collection[str]) -> _Header | None:
    """The first row that looks most like a header."""
    found, expected = [], set(map(spelling, expect))
    for line, values in islice(records, _TITLE_ROWS):
        names = [column_name(value) for value in values]
        known = len(set(map(spelling, names)) & expected)
        if (known or not expect) and not values[0].lower().startswith("sep="):
            found.append(_Header(known or sum(map(bool, names)), -line, names))
    return max(found, default=None)


def _records(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[_Record]:
    skip_spaces = delimiter != "\t"
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=skip_spaces, strict=strict
    )
    line = 1
    try:
        for values in reader:
            if any(trimmed := [value.strip() for value in values]):
                yield line, trimmed
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                path, msg("a quotation mark is out of place ({error})", error), line
            ) from error
