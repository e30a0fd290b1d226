"""Bots' own logs, read and put on a call's clock. `docs/stage-latency.md` lists the formats."""

import pkgutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType

from callgauge.addresses import as_path
from callgauge.call import BotLog, Call
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.logs import readers
from callgauge.sources.logs.raw import RawLog
from callgauge.sources.logs.replies import find_replies
from callgauge.sources.table import SUFFIXES as TABLE_SUFFIXES
from callgauge.sources.text import read_filled, read_text

__all__ = ["attach", "call_ids", "is_log"]

_SUFFIXES = frozenset((".json", ".log", ".txt", *TABLE_SUFFIXES))
_HEAD_BYTES = 1 << 16


def is_log(path: str | PathLike[str]) -> bool:
    """Whether a file bears the signs of a bot's log. It is not parsed, and may yet be broken."""
    if as_path(path).suffix.lower() not in _SUFFIXES:
        return False
    try:
        return _reader(read_text(path)) is not None
    except InputError:
        # A log that is too large or wrongly encoded must be refused by name, not passed over.
        with suppress(OSError), as_path(path).open("rb") as file:
            return _reader(file.read(_HEAD_BYTES).decode("ascii", "replace")) is not None
        return False


def call_ids(path: str | PathLike[str]) -> tuple[str, ...]:
    """The calls that a log holds, by the names it gives them; "" is a call without one."""
    return tuple(_read(path))


def attach(
    call: Call, path: str | PathLike[str], known_as: Sequence[str] = (), text: str = ""
) -> Call:
    """The call with its log, on the clock of its speech, which must be known by now.

    Times that cannot be placed on that clock for certain are left out, and a note says so.

    Args:
        known_as: Names besides its id that the log may give the call.
        text: The call's own part of the file, where that is at hand.

    Raises:
        InputError: The file is no log, is broken, or holds several calls and not this one.
    """
    from callgauge.sources.logs.clock import align

    logs = _logs_in(as_path(path), text) if text else _read(path)
    raw = _choose(logs, [*known_as, call.id], path)
    marks = sorted(raw.marks, key=lambda mark: mark.time)
    started = (mark.time for mark in marks if mark.kind == "recording_start")
    replies = find_replies(marks)
    log = BotLog(untimed=tuple(raw.untimed), loose=raw.loose)
    if not marks:
        return replace(call, log=log) if raw.untimed or raw.loose else call
    clock = align(call, marks, replies, next(started, None))
    call = call.noting(clock.note) if clock.note else call
    if clock.zero is None:
        return replace(call, log=log)
    zero = clock.zero
    marks = [mark._replace(time=round(mark.time - zero, 3)) for mark in marks]
    log = replace(
        log,
        nodes=tuple((mark.time, mark.name) for mark in marks if mark.kind == "node"),
        marks=tuple(marks),
        timed=tuple(r._replace(start=r.start - zero, end=r.end - zero) for r in replies),
        clock_error_s=clock.error_s,
        started=zero,
    )
    transfers = (m.time for m in marks if m.kind == "transfer" and 0 < m.time < call.duration_s)
    transfer_s = next(transfers, None) if call.transfer_s is None else call.transfer_s
    return replace(call, log=log, transfer_s=transfer_s)


@cache
def _readers() -> list[ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(readers.__path__)]
    return [import_module(f"{readers.__name__}.{name}") for name in names]


def _reader(text: str) -> ModuleType | None:
    return next((reader for reader in _readers() if reader.recognises(text)), None)


def _read(path: str | PathLike[str]) -> Mapping[str, RawLog]:
    try:
        status = as_path(path).stat()
    except OSError as error:
        raise InputError.unreadable(path, error) from error
    return _parse(as_path(path), (status.st_ino, status.st_mtime_ns, status.st_size))


# A day's log serves each of its calls in turn, so the last few files stay parsed.
@lru_cache(maxsize=4)
def _parse(path: Path, _version: tuple[int, int, int]) -> Mapping[str, RawLog]:
    return _logs_in(path, read_filled(path))


def _logs_in(path: Path, text: str) -> Mapping[str, RawLog]:
    reader = _reader(text)
    if reader is None:
        known = ", ".join(reader.NAME for reader in _readers())
        raise InputError(path, msg("not a log that callgauge knows: {known}", known))
    logs: Mapping[str, RawLog] = reader.read(path, text)
    if not logs:
        raise InputError(
            path, msg("read as {name}, but it records nothing of any call", reader.NAME)
        )
    return logs


def _choose(logs: Mapping[str, RawLog], names: Sequence[str], path: str | PathLike[str]) -> RawLog:
    for name in names:
        if name in logs:
            return logs[name]
    if len(logs) == 1:
        return next(iter(logs.values()))
    raise InputError(
        path,
        msg(
            "holds {count} calls and none is named {names!r}: name each call in the log as its "
            "recording is named, without the suffix",
            len(logs),
            names[0],
        ),
    )
