"""A log as a reader leaves it, and what the readers share."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from callgauge.call.log import Mark, MarkKind, Stage, UntimedReply
from callgauge.sources.fields import Field, epoch_seconds
from callgauge.sources.text import mend_json, parse_json

_NOT_BLANK = re.compile(r"\S")


@dataclass
class RawLog:
    """One call's records, in any order and on the log's own clock, in seconds."""

    marks: list[Mark] = field(default_factory=list)
    untimed: list[UntimedReply] = field(default_factory=list)
    loose: dict[Stage, tuple[float, ...]] = field(default_factory=dict)

    def mark(self, time: float | None, kind: MarkKind, name: str = "") -> None:
        """Note a moment, unless the log leaves its time out."""
        if time is not None:
            self.marks.append(Mark(time, kind, name))


def documents(path: Path, text: str) -> Iterator[Field]:
    """The JSON objects in a file: one, an array, one a line, or printed one after another."""
    for value in json_values(path, text):
        document = Field(value, path)
        yield from document if isinstance(value, list) else [document]


def json_values(path: Path, text: str) -> Iterator[Any]:
    """The JSON values that follow each other in a file."""
    decoder = json.JSONDecoder()
    text, end = mend_json(text), 0
    while start := _NOT_BLANK.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (RecursionError, ValueError):
            # Fails in the same place, with a message for the user.
            line = text.count("\n", 0, start.start()) + 1
            value, end = parse_json(text[start.start() :], path, line), len(text)
        yield value


def duration(length: Field, unit_s: float = 1.0) -> float | None:
    """A duration in seconds. Frameworks write 0 or -1 for one that they did not measure."""
    value = length.number_or_none()
    return value * unit_s if value is not None and value > 0 else None


def moment(time: Field) -> float | None:
    """A time since 1970 in seconds, whichever unit it was written in."""
    return None if time.value is None else epoch_seconds(time.number())


def iso_seconds(text: str) -> float:
    """An ISO 8601 time in seconds since the epoch, taken as UTC where it names no zone."""
    moment = datetime.fromisoformat(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
