"""A log as a reader leaves it, and what the readers share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from callgauge.call.log import Mark, MarkKind, Stage, UntimedReply
from callgauge.sources.fields import Field
from callgauge.sources.text import json_values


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


def duration(length: Field, unit_s: float = 1.0) -> float | None:
    """A duration in seconds. Frameworks write 0 or -1 for one that they did not measure."""
    value = length.number_or_none()
    return value * unit_s if value is not None and value > 0 else None
