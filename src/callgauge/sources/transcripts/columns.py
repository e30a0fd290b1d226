"""Which columns of a table, or keys of a list of messages, hold the turns of a conversation."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from callgauge.sources import names
from callgauge.sources.table import Row

_WORDS: dict[str, list[str]] = names.WORDS["headings"]


def _spelt(headings: list[str], endings: Sequence[str] = ()) -> tuple[str, ...]:
    """The headings with each ending, as `column_name` gives them, with and without spaces."""
    joined = [start + ending for start in headings for ending in ("", *endings)]
    return (*joined, *"|".join(joined).replace("_", "").split("|"))


_UNITS = [
    time + unit
    for time in ("", "_time", "_at", "_offset")
    for unit in ("", *_WORDS["unit_endings"])
]
# Each list has the likeliest heading first.
_SPEAKER = _spelt([*_WORDS["speaker"], "direction"], _WORDS["speaker_endings"])
_TEXT = _spelt(_WORDS["text"] + _WORDS["unlikely_text"], _WORDS["text_endings"])
_START, _MOMENT, _END, _LENGTH = (
    _spelt(_WORDS[name], _UNITS) for name in ("start", "moment", "end", "length")
)
_CALL = _spelt(_WORDS["call"], _WORDS["call_endings"])
# These may as well be each turn's own.
_PERHAPS_CALL = _spelt(_WORDS["number"] + _WORDS["file"])
# Headings by which a table's header is told from a title above it.
HEADINGS = (*_SPEAKER, *_TEXT, *names.SPEAKERS)
# Enough rows to get past a system prompt and tool calls.
SAMPLE = 40
# A name or a code is shorter than this many words; something in a column of speech is not.
_SENTENCE_WORDS = 3
_FILE_NAME = re.compile(r"\w\.[A-Za-z][A-Za-z\d]{2,3}$")


class Columns(NamedTuple):
    """The column for each part of a turn; "" where there is none."""

    speaker: str
    text: str
    start: str = ""
    end: str = ""
    length: str = ""


def turn_columns(rows: Sequence[Row]) -> Columns | None:
    """The columns of a table with a row for each turn; None for any other table."""
    present = _present(rows)
    text = _first(_TEXT, present)
    known = [name for name in _SPEAKER if name in present]
    # Any column that holds roles names the speakers, whatever its heading.
    by_role = (name for name in (*known, *present) if name != text and _holds_roles(rows, name))
    if not (text and (speaker := next(by_role, None) or _first(known, present))):
        return None
    start = _first((*_START, *_MOMENT), present)
    # Beside a chat's timestamp, a duration is that of the whole chat, or of some work.
    length = _first(_LENGTH, present) if start in _START or "offset" in start else ""
    return Columns(speaker, text, start, _first(_END, present), length)


def has_speakers(rows: Sequence[Row]) -> bool:
    """Whether a column's heading says that it names speakers."""
    return bool(_first(_SPEAKER, _present(rows)))


def side_columns(rows: Sequence[Row]) -> list[str]:
    """The columns of a table in which each side has its own, as `user` and `bot_reply`."""
    spoken = [
        name
        for name in _present(rows)
        if any(is_sentence(row.cells.get(name)) for row in rows[:SAMPLE])
    ]
    sides = names.speaker_roles(spoken)
    return [name for name in spoken if name in sides] if len({*sides.values()}) == 2 else []


def call_column(rows: Sequence[Row], a_row_each: bool = False) -> str:
    """The column that tells a table's conversations apart; "" where there is none."""
    present = {name: None for name in _present(rows) if name not in _WORDS["not_call"]}
    if a_row_each:
        return _first((*_CALL, *_PERHAPS_CALL), present)
    runs = (name for name in _PERHAPS_CALL if name in present and _has_runs(rows, name))
    return _first(_CALL, present) or next(runs, "")


def _has_runs(rows: Sequence[Row], column: str) -> bool:
    """Whether a column starts at the first row, and changes far less often than the rows do."""
    values = groupby(row.text(column) for row in rows if column in row.cells)
    return column in rows[0].cells and len(list(values)) < len(rows) / 2


def is_sentence(value: object) -> bool:
    if not isinstance(value, str) or _FILE_NAME.search(value):
        return False
    return len(value.split()) >= _SENTENCE_WORDS or value.endswith(
        tuple(names.WORDS["sentence_ends"])
    )


def _present(rows: Sequence[Row]) -> dict[str, None]:
    return dict.fromkeys(name for row in rows[:SAMPLE] for name in row.cells)


def _first(wanted: Iterable[str], present: dict[str, None]) -> str:
    return next((name for name in wanted if name in present), "")


def _holds_roles(rows: Sequence[Row], column: str) -> bool:
    values = (row.cells.get(column) for row in rows[:SAMPLE])
    return len({names.speaker_role(v) for v in values if isinstance(v, str)} - {None}) == 2
