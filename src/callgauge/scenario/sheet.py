"""A scenario written as a spreadsheet, with a row for each checkpoint or check."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from callgauge.language.text import compose, has_hangul
from callgauge.locales import all_lists
from callgauge.scenario.document import Document
from callgauge.scenario.faults import Fault, Place, ScenarioError, is_worded
from callgauge.scenario.ids import give_ids
from callgauge.scenario.lists import read_list
from callgauge.scenario.sheet_checks import CHECK_COLUMNS, check_columns, has_checkpoints
from callgauge.sources.headings import nearest, spelling
from callgauge.sources.table import (
    SHEET_SUFFIXES,
    NoHeaderError,
    Row,
    column_name,
    is_unicode_text,
    read_table,
)
from callgauge.sources.text import read_text

_Columns = Mapping[Any, list[str]]
_WORDS = all_lists("scenario")


def _columns(table: str, *parent: str) -> dict[Place, list[str]]:
    return {(*parent, key): headings for key, headings in _WORDS[table].items()}


# Where each column's value goes, and the headings that it is known by. A place is relative to the
# checkpoint, the question or the scenario.
_CHECKPOINT, _QUESTION, _SCENARIO = map(_columns, ("checkpoint", "question", "scenario"))
_SCENARIO |= _columns("customer", "customer") | _columns("compliance", "compliance")
_HEADINGS = [
    name
    for part in (_QUESTION, _CHECKPOINT, _SCENARIO)
    for names in part.values()
    for name in names
]
_ANY_HEADING = [*_HEADINGS, *(name for names in CHECK_COLUMNS.values() for name in names)]
_SPELLINGS = {spelling(name): name for name in _HEADINGS}
_RULE_WORDS = {key: re.compile("|".join(words)) for key, words in _WORDS["patterns"].items()}
_CELL_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NULL!|NUM!|ERROR!)")
# The cells of these columns hold lists.
_LISTS = ("alternatives", "hints", "never_say", "must_say", "reasons", "only_if")
_PINS = {word: answer for answer in ("yes", "no") for word in _WORDS[answer]}


@dataclass
class _Sheet(Document):
    """A spreadsheet, whose faults name its own headings in place of a YAML file's keys.

    Attributes:
        typed: Each heading as it stands in the file, by its `column_name`.
        header_line: Where the headings stand.
        of_checks: The `column_name` of each key of a check.
    """

    typed: dict[str, str] = field(default_factory=dict)
    header_line: int = 1
    of_checks: dict[str, str] = field(default_factory=dict)

    def read_headings(self, text: str, rows: list[Row]) -> None:
        """Find the headings in the file's text, since a row has lost their spacing and case."""
        self.typed = {name: name for row in rows for name in row.cells}
        above = text.split("\n")[: rows[0].line - 1 if rows else None]
        for line, cells in enumerate(above, 1):
            for cell in re.split(r'[,;\t|"]', cells):
                if (name := column_name(cell)) in self.typed or _known(name):
                    self.typed[name], self.header_line = cell.strip(), line

    def fault(self, line: int | None, kind: str, place: Place = (), **facts: Any) -> Fault:
        if place == ("questions",):
            kind = "empty"
        elif kind == "no_checkpoints" and not self._typed(_CHECKPOINT["content",]):
            kind, place = "missing", (*place, 0, "content")
        if place[:1] in (("checks",), ("reasons",)):
            key = str(place[2] if len(place) > 2 else "ask" if place[0] == "checks" else place[0])
            facts["key"] = self.typed.get(self.of_checks.get(key, "")) or self._heading(
                CHECK_COLUMNS[key]
            )
        elif names := _names(place):
            facts["key"] = self._heading(names)
            if kind == "missing" and not self._typed(names):
                line, kind = self.header_line, "no_column"
        columns = _QUESTION | _CHECKPOINT
        facts |= {key: self._heading(columns[key,]) for key in ("ask", "content", "required")}
        own = f"sheet_{kind}"
        return super().fault(line, own if is_worded(own) else kind, place, **facts)

    def _typed(self, names: list[str]) -> str | None:
        return next((typed for name, typed in self.typed.items() if _known(name) in names), None)

    def _heading(self, names: list[str]) -> str:
        """A column's heading or, if the sheet lacks it, one in the language of those it has."""
        korean = has_hangul("".join(self.typed)) if self.typed else self.language == "ko"
        usual = next((name for name in names if has_hangul(name) == korean), names[0])
        return self._typed(names) or usual.replace("_", " ")


def _names(place: Place) -> list[str] | None:
    """The headings of the column that fills a place."""
    if place[:1] == ("questions",):
        return _CHECKPOINT.get(place[4:5]) or _QUESTION.get(place[2:3])
    return _SCENARIO.get(place[:2]) or _SCENARIO.get(place[:1])


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEET_SUFFIXES or is_unicode_text(path, _ANY_HEADING)


def read_sheet(path: Path, as_scorecard: bool = False) -> Document:
    """Read a spreadsheet. A row that names no question continues the one above it.

    Args:
        as_scorecard: Questions with no column of checkpoints are checks, and no fault.
    """
    text = compose(read_text(path))
    document = _Sheet(path, "ko" if has_hangul(text) else "en", {"questions": []})
    try:
        rows = read_table(path, expect=_ANY_HEADING)
    except NoHeaderError:
        raise (
            _no_checks(document) if as_scorecard else document.error(None, "no_header")
        ) from None
    document.read_headings(text, rows)
    document.of_checks = check_columns(rows, as_scorecard)
    only_checks = bool(as_scorecard or document.of_checks) and not has_checkpoints(document.typed)
    _check_headings(document, rows, only_checks)
    current = None
    for row in rows:
        for heading in row.cells:
            is_read = _known(heading) or heading in document.of_checks.values()
            if is_read and _CELL_ERROR.fullmatch(row.text(heading)):
                key = document.typed[heading]
                raise document.error(row.line, "cell_error", key=key, text=row.text(heading))
        for place, cell in _cells(row, _SCENARIO):
            _fill(document, (), {place: cell}, row.line)
        _add_check(document, row)
        if only_checks:
            continue
        question, checkpoint = dict(_cells(row, _QUESTION)), dict(_cells(row, _CHECKPOINT))
        if ("id",) in question or ("ask",) in question:
            current = _question_index(document, question, row.line)
        if current is None:
            if question or checkpoint:
                raise document.error(row.line, "no_question")
            continue
        _fill(document, ("questions", current), question, row.line)
        if checkpoint:
            checkpoints = document.data["questions"][current]["checkpoints"]
            place = ("questions", current, "checkpoints", len(checkpoints))
            checkpoints.append({})
            document.lines[place] = row.line
            _fill(document, place, checkpoint, row.line)
    give_ids(document.data["questions"])
    give_ids(document.data.get("checks", []))
    if only_checks and not document.data.keys() & {"checks", "reasons"}:
        raise _no_checks(document)
    return document


def _no_checks(document: _Sheet) -> ScenarioError:
    return document.error(document.header_line, "no_column", place=("checks", 0, "ask"))


def _add_check(document: _Sheet, row: Row) -> None:
    cells: dict[Place, str] = {
        (key,): row.text(heading)
        for key, heading in document.of_checks.items()
        if heading in row.cells
    }
    if reasons := cells.pop(("reasons",), None):
        _fill(document, (), {("reasons",): reasons}, row.line)
    if cells:
        checks = document.data.setdefault("checks", [])
        place = ("checks", len(checks))
        checks.append({})
        document.lines[place] = row.line
        _fill(document, place, cells, row.line)


def unread_columns(path: Path) -> list[str]:
    """The columns that are taken for the author's own notes."""
    rows = read_table(path, expect=_ANY_HEADING)
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    of_checks = check_columns(rows, as_scorecard=False).values()
    return [heading for heading in headings if not (_known(heading) or heading in of_checks)]


def _known(heading: str) -> str | None:
    return _SPELLINGS.get(spelling(heading))


def _check_headings(document: _Sheet, rows: list[Row], only_checks: bool) -> None:
    """A column of the author's own notes is ignored, but not one that seems meant for us."""
    used = dict.fromkeys(heading for row in rows for heading in row.cells)
    present = set(map(_known, used))
    absent = [
        names
        for part in ((_SCENARIO,) if only_checks else (_QUESTION, _CHECKPOINT, _SCENARIO))
        for names in part.values()
        if present.isdisjoint(names)
    ]
    if only_checks or "ask" in document.of_checks:
        absent += [names for key, names in CHECK_COLUMNS.items() if key not in document.of_checks]
    for heading in used:
        for names in () if _known(heading) or heading in document.of_checks.values() else absent:
            words = _RULE_WORDS.get(names[0])
            close = nearest(heading, names)
            if not close and words and words.search(heading):
                close = next(name for name in names if has_hangul(name) == has_hangul(heading))
            if close:
                key, close = document.typed[heading], close.replace("_", " ")
                raise document.error(document.header_line, "misspelt_key", key=key, close=close)


def _cells(row: Row, columns: _Columns) -> list[tuple[Place, str]]:
    """Each filled cell among `columns`, with the place that its value goes to."""
    places = {name: place for place, names in columns.items() for name in names}
    return [
        (places[name], row.text(heading))
        for heading in row.cells
        if (name := _known(heading)) in places
    ]


def _question_index(document: Document, cells: dict[Place, str], line: int) -> int:
    """The question that a row names, which is added if it is new."""
    questions = document.data["questions"]
    key = "id" if ("id",) in cells else "ask"
    for index, question in enumerate(questions):
        if question.get(key) == cells[key,]:
            return index
    document.lines["questions", len(questions)] = line
    questions.append({"checkpoints": []})
    return len(questions) - 1


def _fill(document: Document, base: Place, cells: dict[Place, str], line: int) -> None:
    for relative, text in cells.items():
        *parents, key = place = (*base, *relative)
        holder: Any = document.data
        for step in parents:
            holder = holder[step] if isinstance(step, int) else holder.setdefault(step, {})
        document.lines.setdefault(place, line)
        if key in _LISTS:
            items = read_list(str(key), text)
            holder[key] = list(dict.fromkeys((*holder.get(key, ()), *items)))
        elif key in ("required", "expect", "critical"):
            holder[key] = _PINS.get(compose(text).lower(), text)
        elif holder.setdefault(key, text) != text:
            raise document.error(line, "conflict", place=place, first=holder[key])
