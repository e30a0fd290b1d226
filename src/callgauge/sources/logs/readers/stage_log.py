"""callgauge's own stage log: JSON Lines or CSV, a row for each event or for each reply."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from callgauge.call.log import MarkKind, Stage, UntimedReply
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.fields import epoch_seconds, iso_seconds
from callgauge.sources.logs.raw import RawLog
from callgauge.sources.table import Row, column_name, read_table
from callgauge.stagelog import FORMAT_VERSION

NAME = msg("callgauge's stage log")

_KINDS: dict[str, MarkKind] = {kind: kind for kind in get_args(MarkKind)}
# In a row for each reply, these columns hold times.
_TIME_COLUMNS = {name: kind for name, kind in _KINDS.items() if kind not in ("node", "transfer")}
_DURATION_COLUMNS: dict[str, Stage] = {f"{stage}_ms": stage for stage in get_args(Stage)}
_TIME = ("time", "time_s", "timestamp", "time_ms")
_CALL = ("call", "call_id")

_SIGN_CHARS = 1 << 16
_SIGN = re.compile(
    r"""(^|[",;\t|])\ *(
        asr[_ -](final|ms) | llm[_ -](first[_ -]token|ms) | tts[_ -](first[_ -]audio|ms)
        | speech[_ -]end | barge[_ -]in[_ -]detected
    )\ *($|[",;\t|]) | "event":\ *"(node|transfer|recording_start)" """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# In a table these words are too common to be a sign, except under a column named event.
_EVENT_COLUMN = re.compile(r'(^|[",;\t|])event *[",;\t|].*\n', re.IGNORECASE | re.MULTILINE)
_COMMON_EVENT = re.compile(r'(^|[",;\t|]) *(node|recording_start) *($|[",;\t|])', re.MULTILINE)
_TIME_OF_DAY = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):(\d\d(?:[.,]\d+)?)")
# This many stage times that all fall on whole seconds were rounded.
_ROUNDED_MARKS = 8


def recognises(text: str) -> bool:
    head = text[:_SIGN_CHARS]
    if _SIGN.search(head):
        return True
    header = None if head.lstrip().startswith(("{", "[")) else _EVENT_COLUMN.search(head)
    return bool(header and _COMMON_EVENT.search(head, header.end()))


def read(path: Path, text: str) -> Mapping[str, RawLog]:
    logs: defaultdict[str, RawLog] = defaultdict(RawLog)
    unnamed = None
    for row in read_table(path, expect=("event", *_TIME_COLUMNS, *_DURATION_COLUMNS)):
        if (row.number("version") or 0) > FORMAT_VERSION:
            raise row.error(msg("written by a newer callgauge: upgrade to read it"))
        call = next((row.text(column) for column in _CALL if column in row.cells), "")
        unnamed = unnamed or (None if call else row)
        (_read_event if "event" in row.cells else _read_reply)(row, logs[call])
    if unnamed and len(logs) > 1:
        raise unnamed.error(msg("this row names no call, though other rows do"))
    times = [m.time for log in logs.values() for m in log.marks if m.kind != "node"]
    if len(times) >= _ROUNDED_MARKS and all(time % 1 == 0 for time in times):
        raise InputError(
            path,
            msg(
                "every time is a whole number. If they are milliseconds, name the column time_ms; "
                "if a spreadsheet dropped their fractions, use the log as the bot wrote it"
            ),
        )
    return {call: log for call, log in logs.items() if log.marks or log.untimed}


def _read_event(row: Row, log: RawLog) -> None:
    """A row with an event and its time. Events of other names are the bot's own business."""
    kind = _KINDS.get(column_name(row.text("event")))
    if kind is None:
        return
    column = next((column for column in _TIME if column in row.cells), None)
    if column is None:
        raise row.error(msg("{kind} has no time: give it in a column named time", kind))
    name = row.text("name") or row.text("node")
    if kind == "node" and not name:
        raise row.error(msg("a node has no name: give it in a column named name"))
    log.mark(_seconds(row, column), kind, name)


def _read_reply(row: Row, log: RawLog) -> None:
    """A row with a column for each stage, holding its time or its length."""
    times = {kind: _seconds(row, name) for name, kind in _TIME_COLUMNS.items() if name in row.cells}
    for kind, time in times.items():
        log.mark(time, kind)
    lengths = {stage: row.number(name) for name, stage in _DURATION_COLUMNS.items()}
    stages = {stage: length / 1000 for stage, length in lengths.items() if length is not None}
    if any(length < 0 for length in stages.values()):
        raise row.error(msg("a stage's length is negative"))
    if stages:
        log.untimed.append(UntimedReply(sum(stages.values()), stages))
    elif not times and any(column in row.cells for column in _TIME):
        raise row.error(msg("this row has a time but no event: give it in a column named event"))


def _seconds(row: Row, column: str) -> float:
    text = row.text(column)
    if ":" not in text:
        return epoch_seconds(row.parse_number(text, column) / (1000 if column == "time_ms" else 1))
    if parts := _TIME_OF_DAY.fullmatch(text):
        hours, minutes, seconds = parts.groups("0")
        return int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))
    try:
        return iso_seconds(text)
    except ValueError:
        raise row.error(
            msg(
                "{column} is {text!r}: write seconds, or a time such as "
                "2026-03-02T09:30:01.250+09:00",
                column,
                text,
            )
        ) from None
