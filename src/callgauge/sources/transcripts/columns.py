"""Which columns of a table, or keys of a list of messages, hold the turns of a conversation."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from callgauge.sources import names
from callgauge.sources.table import Row


def _spelt(headings: str, *endings: str) -> tuple[str, ...]:
    """The headings with each ending, as `column_name` gives them, with and without spaces."""
    joined = [start + ending for start in headings.split("|") for ending in ("", *endings)]
    return (*joined, *"|".join(joined).replace("_", "").split("|"))


_UNITS = [
    f"{time}{unit}"
    for time in ("", "_time", "_at", "_offset")
    for unit in (
        *("", "_s", "_sec", "_secs", "_seconds", "_ms", "_millis", "_milliseconds"),
        *("_(s)", "_(sec)", "_(ms)", "_(초)"),
    )
]
# Each list has the likeliest heading first.
_SPEAKER = _spelt(
    "role|speaker|spk|sender|author|from|participant|who|side|party|person|화자|발화자|발언자|역할|"
    "보낸_사람|발신자|작성자|direction",
    *("_role", "_type", "_label", "_name", "_id", "_구분"),
)
_TEXT = _spelt(
    "text|content|message|utterance|transcript|transcription|msg|body|sentence|parts|value|"
    "line|dialogue|내용|발화|발화문|발언|대사|대화|메시지|메세지|텍스트|문장|상담_내용|채팅|"
    "plain_text|인식_결과|stt|stt_결과|전사",
    *("_text", "_content", "_body", "_내용"),
)
_START = _spelt("start|begin|started|stime|시작|시작_시간|시작_시각", *_UNITS)
_MOMENT = _spelt("time|timestamp|offset|created|sent|datetime|date|시간|시각|일시|날짜", *_UNITS)
_END = _spelt("end|stop|ended|etime|종료|끝|종료_시간|종료_시각|끝_시간", *_UNITS)
_LENGTH = _spelt("duration|길이", *_UNITS)
_CALL = _spelt(
    "conversation|conv|call|session|dialogue|dialog|chat|thread|ticket|interaction|contact|room|"
    "case|대화|상담|통화|콜|세션|채팅|채팅방|접수|대화셋",
    *("_id", "_no", "_number", "_번호", "_아이디", "_일련번호"),
)
# These may as well be each turn's own.
_PERHAPS_CALL = _spelt("id|번호|no|file|filename|file_name|recording|audio|파일|파일명")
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
    present = {name: None for name in _present(rows) if name not in ("대화", "채팅", "dialogue")}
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
    return len(value.split()) >= _SENTENCE_WORDS or value.endswith(("?", "!", "요", "요.", "다."))


def _present(rows: Sequence[Row]) -> dict[str, None]:
    return dict.fromkeys(name for row in rows[:SAMPLE] for name in row.cells)


def _first(wanted: Iterable[str], present: dict[str, None]) -> str:
    return next((name for name in wanted if name in present), "")


def _holds_roles(rows: Sequence[Row], column: str) -> bool:
    values = (row.cells.get(column) for row in rows[:SAMPLE])
    return len({names.speaker_role(v) for v in values if isinstance(v, str)} - {None}) == 2
