"""What people say of a run's findings: `labels.jsonl`, beside the records, which never change.

The file is only ever added to. A later line with the same `id` replaces an earlier one.
"""

import json
import os
import threading
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from callgauge.errors import InputError
from callgauge.runs.contents import LABELS_FILE
from callgauge.runs.run import Record

# Two measurements of one recording agree on a moment, and on its length, to within this.
SAME_S = 0.3

Mark = Literal["right", "wrong", "missed", "note", "removed"]

_writing = threading.Lock()


class Label(msgspec.Struct, frozen=True, omit_defaults=True):
    """One line of the file.

    Attributes:
        call, duration_s: The call's id, and its length, which tells if another has taken the id.
        facet, value, start_s, turn, repeat: The finding as it was then, or the one that was missed.
        made: When, as ISO 8601.
    """

    id: str
    call: str
    mark: Mark
    made: str
    duration_s: float | None = None
    facet: str = ""
    value: str = ""
    start_s: float | None = None
    turn: int | None = None
    repeat: int = 0
    text: str = ""


class Stored(NamedTuple):
    """A run's labels by their call's id, and how many lines could not be read."""

    by_call: dict[str, list[Label]]
    damaged: int = 0

    def of(self, record: Record) -> list[Label]:
        labels, length_s = self.by_call.get(record["id"], ()), record.get("duration_s") or 0
        return [x for x in labels if x.duration_s is None or abs(x.duration_s - length_s) <= SAME_S]


def read_labels(folder: Path) -> Stored:
    try:
        status = (folder / LABELS_FILE).stat()
        return _read(folder / LABELS_FILE, (status.st_ino, status.st_size, status.st_mtime_ns))
    except FileNotFoundError:
        return Stored({})
    except OSError:
        return Stored({}, 1)


@lru_cache(1024)
def _read(path: Path, _version: object) -> Stored:
    latest, damaged = {}, 0
    for line in filter(bytes.strip, path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()):
        try:
            label = msgspec.convert(json.loads(line), Label)
            latest[label.id] = label
        except (ValueError, RecursionError):
            damaged += 1
    by_call: dict[str, list[Label]] = {}
    for label in latest.values():
        if label.mark != "removed":
            by_call.setdefault(label.call, []).append(label)
    return Stored(by_call, damaged)


def append(folder: Path, label: Label) -> None:
    """Add a line in one write, and have it on the disk before saying so.

    Raises:
        InputError: The file cannot be written.
    """
    line = json.dumps(msgspec.to_builtins(label), separators=(",", ":")).encode() + b"\n"
    try:
        with _writing, (folder / LABELS_FILE).open("ab+") as file:
            # A line that a full disk tore must not take this one with it.
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            file.write(line if file.read(1) in (b"", b"\n") else b"\n" + line)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError.unwritable(LABELS_FILE, error) from error


def follow(folder: Path, new_ids: Mapping[str, str]) -> None:
    """Take labels along with calls that have been given new ids."""
    stored = read_labels(folder).by_call
    for old, new in new_ids.items():
        for label in stored.get(old, ()):
            append(folder, msgspec.structs.replace(label, call=new))
