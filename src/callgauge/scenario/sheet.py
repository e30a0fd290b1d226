"""A scenario written as a spreadsheet, with a row for each checkpoint."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from callgauge.language.text import compose, has_hangul
from callgauge.locales import all_lists
from callgauge.scenario.document import Document, Place
from callgauge.scenario.lists import read_list
from callgauge.sources.headings import nearest, spelling
from callgauge.sources.table import SHEET_SUFFIXES, Row, is_unicode_text, read_table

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
_SPELLINGS = {spelling(name): name for name in _HEADINGS}
_RULE_WORDS = {key: re.compile("|".join(words)) for key, words in _WORDS["patterns"].items()}
_CELL_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NULL!|NUM!|ERROR!)")
# The cells of these columns hold lists.
_LISTS = ("alternatives", "hints", "never_say", "must_say")
_PINS = {word: answer for answer in ("yes", "no") for word in _WORDS[answer]}


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEET_SUFFIXES or is_unicode_text(path, _HEADINGS)


def read_sheet(path: Path) -> Document:
    """Read a spreadsheet. A row that names no question continues the one above it."""
    rows = read_table(path, expect=_HEADINGS)
    korean = any(has_hangul(compose(str(row.cells))) for row in rows)
    document = Document(path, "ko" if korean else "en", {"questions": []})
    _check_headings(document, rows)
    current = None
    for row in rows:
        for heading in filter(_known, row.cells):
            if _CELL_ERROR.fullmatch(row.text(heading)):
                raise document.error(row.line, "cell_error", key=heading, text=row.text(heading))
        for place, text in _cells(row, _SCENARIO):
            _fill(document, (), {place: text}, row.line)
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
    _number(document.data["questions"], "q")
    return document


def unread_columns(path: Path) -> list[str]:
    """The columns that are taken for the author's own notes."""
    headings = (heading for row in read_table(path, expect=_HEADINGS) for heading in row.cells)
    return [heading for heading in dict.fromkeys(headings) if not _known(heading)]


def _known(heading: str) -> str | None:
    return _SPELLINGS.get(spelling(heading))


def _check_headings(document: Document, rows: list[Row]) -> None:
    """A column of the author's own notes is ignored, but not one that seems meant for us."""
    lines = {heading: row.line for row in reversed(rows) for heading in row.cells}
    present = set(map(_known, lines))
    absent = [
        names
        for part in (_QUESTION, _CHECKPOINT, _SCENARIO)
        for names in part.values()
        if present.isdisjoint(names)
    ]
    for heading, line in lines.items():
        for names in () if _known(heading) else absent:
            words = _RULE_WORDS.get(names[0])
            close = nearest(heading, names)
            if not close and words and words.search(heading):
                close = next(name for name in names if has_hangul(name) == has_hangul(heading))
            if close:
                raise document.error(line, "misspelt_key", key=heading, close=close)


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
        first = document.lines.setdefault(place, line)
        if key in _LISTS:
            items = read_list(str(key), text)
            holder[key] = list(dict.fromkeys((*holder.get(key, ()), *items)))
        elif key == "required":
            holder[key] = _PINS.get(compose(text).lower(), text)
        elif holder.setdefault(key, text) != text:
            raise document.error(line, "conflict", key=key, first=first)


def _number(items: list[dict[str, Any]], prefix: str) -> None:
    """Give an id to each question or checkpoint that has none."""
    taken = {item.get("id") for item in items}
    for n, item in enumerate(items, 1):
        if "id" not in item:
            item["id"] = next(name for k in count(n) if (name := f"{prefix}{k}") not in taken)
            taken.add(item["id"])
        _number(item.get("checkpoints", []), "c")
