"""The runs that are being viewed, kept in step with their folders."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.errors import InputError
from callgauge.language.catalogue import warn
from callgauge.messages import msg
from callgauge.runs.lines import READ_BYTES, is_intact, parser
from callgauge.runs.run import CALLS_FILE, RUN_FILE, Record, Run
from callgauge.view import times
from callgauge.view.entries import identity
from callgauge.view.folders import find_runs
from callgauge.view.index import Index, read_record
from callgauge.view.table import Table
from callgauge.web.guard import RefusalError

# Folders are looked at this often, in seconds, or less often where that takes long.
POLL_S = 2.0
_IDLE = 9


class Opened(NamedTuple):
    """A run that could be read. `id` is its number in the index; `damaged` counts lines."""

    name: str
    id: int
    run: Run
    damaged: int


class Call(NamedTuple):
    """One call: its run, its row of the index, and its record."""

    opened: Opened
    row: Mapping[str, Any]
    record: Record


@dataclass(frozen=True)
class Snapshot:
    """All that a request reads, as it was at one time.

    Attributes:
        runs: By name, the oldest first.
        faults: Why each folder that cannot be read cannot, by name.
        version: Rises whenever anything has changed.
    """

    table: Table
    runs: Mapping[str, Opened]
    faults: Mapping[str, str]
    version: int

    def named(self, name: str) -> Opened:
        if name not in self.runs:
            raise RefusalError(404, "no_run", "no such run")
        return self.runs[name]

    def row(self, opened: Opened, column: str, value: object) -> dict[str, Any] | None:
        with self.table.index.open() as db:
            db.row_factory = sqlite3.Row
            find = f"SELECT * FROM calls WHERE run = ? AND {column} = ?"
            row = db.execute(find, [opened.id, value]).fetchone()
        return dict(row) if row else None

    def call(self, run: str, key: str, expected: str = "") -> Call:
        """A call, which must still have the `identity` that an open page has `expected`."""
        opened = self.named(run)
        if not (row := self.row(opened, "key", key)):
            raise RefusalError(404, "no_call", "no such call")
        if not (record := read_record(opened.run, row)):
            raise RefusalError(409, "changed", "the run has just changed; ask again")
        if expected and expected != identity(opened.run, record):
            raise RefusalError(409, "changed", "another call now has this address")
        return Call(opened, row, record)


class _StoppedError(Exception):
    pass


class Workspace:
    """Watches the paths from a thread of its own, between `start` and `stop`.

    Attributes:
        reading: How many calls have been read so far, while the first look is not yet over.
    """

    def __init__(
        self, paths: Sequence[Path], index: Index, on_look: Callable[[Snapshot], None] | None = None
    ) -> None:
        self._paths, self._index, self._on_look = paths, index, on_look
        self._runs: dict[Path, tuple[object, Run]] = {}
        self._snapshot: Snapshot | None = None
        self._ready, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self.reading = 0
        self.failure: str | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(POLL_S)

    def snapshot(self, wait_s: float = 1.5) -> Snapshot:
        self._ready.wait(wait_s)
        if self._snapshot is None:
            code = "failed" if self.failure else "indexing"
            raise RefusalError(503, code, self.failure or str(self.reading))
        return self._snapshot

    def look(self) -> Snapshot:
        """Take in whatever has changed in the folders."""
        runs, faults, changed = [], {}, False
        for name, folder in find_runs(self._paths).items():
            try:
                run = self._read(folder)
                number, damaged, is_new = self._index.update(run, self._count)
            except InputError as error:
                faults[name] = error.cause
            else:
                runs.append(Opened(name, number, run, damaged))
                changed |= is_new
        changed |= self._index.keep_only([each.id for each in runs])
        named = {each.name: each for each in sorted(runs, key=lambda o: times.run_time(o.run))}
        last = self._snapshot
        if last is None or changed or (named, faults) != (last.runs, last.faults):
            table = Table(self._index) if last is None or changed else last.table
            last = self._snapshot = Snapshot(table, named, faults, time.time_ns() // 10**6)
        self._ready.set()
        if changed:
            self._index.empty_journal()
        return last

    def _read(self, folder: Path) -> Run:
        try:
            status = (folder / RUN_FILE).stat()
        except OSError as error:
            raise InputError.unreadable(folder, error) from error
        version = status.st_ino, status.st_size, status.st_mtime_ns
        if folder not in self._runs or self._runs[folder][0] != version:
            self._runs[folder] = version, _Tolerant.read(folder)
        return self._runs[folder][1]

    def _count(self) -> None:
        self.reading += 1
        if self._stopping.is_set():
            raise _StoppedError

    def _watch(self) -> None:
        while not self._stopping.is_set():
            began = time.monotonic()
            try:
                snapshot = self._look_or_rebuild()
                self.failure = None
                if self._on_look:
                    self._on_look(snapshot)
            except _StoppedError:
                return
            except (sqlite3.Error, OSError) as error:
                if not self.failure:
                    warn(msg("the index cannot be written: {error}", error=error))
                self.failure = str(error)
            self._stopping.wait(min(max(POLL_S, _IDLE * (time.monotonic() - began)), 30))

    def _look_or_rebuild(self) -> Snapshot:
        try:
            return self.look()
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:  # The file is damaged.
            self._snapshot = None
            self._index.clear()
            return self.look()


class _Tolerant(Run):
    """A run whose damaged lines are passed over, since the page says how many there are."""

    # Each reading of a run is equal only to itself, so it can key a cache.
    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def calls(self, *only: str) -> Iterator[Record]:
        with (self.folder / CALLS_FILE).open("rb", READ_BYTES) as lines:
            for line in lines:
                with suppress(ValueError):
                    if is_intact(line):
                        yield parser(*only)(line)
                    elif line.strip():
                        yield self.checked(line, *only)
