"""A scenario written as a spreadsheet, with a row for each checkpoint."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from callgauge.language.text import compose, has_hangul
from callgauge.scenario.document import Document, Place
from callgauge.scenario.lists import read_list
from callgauge.sources.headings import nearest, spelling
from callgauge.sources.table import SHEET_SUFFIXES, Row, is_unicode_text, read_table

# Where each column's value goes, and the headings that it is known by. A place is relative to the
# checkpoint, the question or the scenario.
_CHECKPOINT = {
    ("id",): ("checkpoint_id", "id", "체크포인트_id"),
    ("label",): ("label", "항목"),
    ("content",): ("content", "checkpoint", "내용", "체크포인트"),
    ("required",): ("required", "필수"),
    ("why",): ("why", "이유"),
    ("follow_up",): ("follow_up", "되묻기"),
}
_QUESTION = {
    ("id",): ("question_id", "질문_id"),
    ("ask",): ("question", "ask", "질문"),
    ("alternatives",): ("alternatives", "다른_표현"),
    ("hints",): ("hints", "hint", "힌트"),
    ("example",): ("example", "예시_답변"),
}
_SCENARIO = {
    ("title",): ("title", "제목"),
    ("language",): ("language", "언어"),
    ("briefing",): ("briefing", "상황"),
    ("customer", "persona"): ("persona", "고객"),
    ("customer", "goal"): ("goal", "고객_목표"),
    ("compliance", "never_say"): (
        *("never_say", "do_not_say", "forbidden", "forbidden_words", "banned_words"),
        *("금지_표현", "금지어", "금칙어", "금지_단어", "금지_문구", "금지_멘트"),
    ),
    ("compliance", "must_say"): (
        *("must_say", "disclosures"),
        *("필수_고지", "필수_고지_사항", "필수_안내", "필수_문구", "필수_멘트"),
    ),
}
_HEADINGS = [
    name
    for part in (_QUESTION, _CHECKPOINT, _SCENARIO)
    for names in part.values()
    for name in names
]
_SPELLINGS = {spelling(name): name for name in _HEADINGS}
# A heading with such a word is not taken for the author's notes where the sheet lacks that list.
_RULE_WORDS = {
    "never_say": re.compile(
        r"금[지칙기]|면_?안|말아야|never|forbid|banned|prohibit|not_say|n.t_say"
    ),
    "must_say": re.compile(r"고지|(필수|의무)_?(안내|표현|발화|문)|must_|disclos|mandatory_"),
}
_CELL_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NULL!|NUM!|ERROR!)")
# The cells of these columns hold lists.
_LISTS = ("alternatives", "hints", "never_say", "must_say")
_PINS = {
    **dict.fromkeys(("예", "네", "필수", "o", "○", "required"), "yes"),
    **dict.fromkeys(("아니요", "아니오", "선택", "optional"), "no"),
}

_Columns = Mapping[Any, tuple[str, ...]]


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
