"""The SQLite file that makes many runs quick to list and search. It can always be made again.

A call is known by the digest of its line. So one pass serves a run that is new, has grown, or has
been rewritten, and only the lines that are new are parsed.
"""

import sqlite3
from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from callgauge.errors import InputError
from callgauge.runs.lines import READ_BYTES, is_intact, parser
from callgauge.runs.run import CALLS_FILE, Record, Run
from callgauge.suites.dates import read_times
from callgauge.view import times
from callgauge.view.entries import Entry, Tag, digest, entry
from callgauge.view.folders import unicode

# Raise this when a change to what is stored must have old indexes made again.
FORMAT = 2
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder BLOB UNIQUE, version TEXT, damaged INTEGER);
CREATE TABLE IF NOT EXISTS calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER, line INTEGER, offset INTEGER,
    key TEXT, name TEXT, who INTEGER, time REAL, time_from TEXT, stated TEXT,
    duration REAL, faults INTEGER, slowest REAL, score REAL, tags BLOB, findings BLOB);
CREATE UNIQUE INDEX IF NOT EXISTS calls_by_key ON calls (run, key);
CREATE INDEX IF NOT EXISTS calls_by_who ON calls (run, who);
CREATE TABLE IF NOT EXISTS metrics (id INTEGER PRIMARY KEY, rows BLOB);
CREATE TABLE IF NOT EXISTS tags (
    id INTEGER PRIMARY KEY AUTOINCREMENT, facet TEXT, value TEXT, UNIQUE (facet, value));
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, columnsize = 0);
CREATE TABLE IF NOT EXISTS announced (run TEXT PRIMARY KEY, time REAL);
"""
# What a record that is misshapen raises as it is read.
_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


class Index:
    """One thread writes it, and any may read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tags: dict[Tag, int] = {}
        self._held: sqlite3.Connection | None = None
        try:
            self._create()
        except sqlite3.DatabaseError:
            self.clear()

    def _create(self) -> None:
        with self.open() as db:
            db.executescript(_SCHEMA)
        # SQLite makes two files for the first connection. While one is held, reading needs no room.
        self._held = sqlite3.connect(self.path, check_same_thread=False)
        self._held.execute("SELECT count(*) FROM runs").fetchall()

    def close(self) -> None:
        if self._held:
            self._held.close()

    def empty_journal(self) -> None:
        """It holds the words of calls that have since been removed."""
        with suppress(sqlite3.OperationalError), self.open() as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def clear(self) -> None:
        """Start again with nothing, as after damage to the file."""
        self.close()
        for ending in ("", "-wal", "-shm"):
            self.path.with_name(self.path.name + ending).unlink(missing_ok=True)
        self._create()

    @contextmanager
    def open(self) -> Iterator[sqlite3.Connection]:
        """A connection, whose changes are kept only if the block ends well."""
        with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA secure_delete = ON")
            yield db

    def update(self, run: Run, on_call: Callable[[], None]) -> tuple[int, int, bool]:
        """Bring a run up to date. Returns its id, its damaged lines, and whether it had changed.

        Raises:
            InputError: Its calls cannot be read.
        """
        path, folder = run.folder / CALLS_FILE, bytes(run.folder)
        try:
            status = path.stat()
            # A last line with no end is still being written, until the run has finished.
            version = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {run.status}"
            with self.open() as db:
                find = "SELECT id, version, damaged FROM runs WHERE folder = ?"
                if (row := db.execute(find, [folder]).fetchone()) and row[1] == version:
                    return row[0], row[2], False
                db.execute("INSERT OR IGNORE INTO runs (folder) VALUES (?)", [folder])
                number = db.execute(find, [folder]).fetchone()[0]
                self._tags.clear()
                damaged = self._read(db, number, run, on_call)
                self._settle_times(db, number)
                change = "UPDATE runs SET version = ?, damaged = ? WHERE id = ?"
                db.execute(change, [version, damaged, number])
        except OSError as error:
            raise InputError.unreadable(path, error) from error
        return number, damaged, True

    def keep_only(self, runs: list[int]) -> bool:
        """Forget every other run, and say whether there was one."""
        with self.open() as db:
            gone = [n for (n,) in db.execute("SELECT id FROM runs").fetchall() if n not in runs]
            for number in gone:
                calls = db.execute("SELECT id FROM calls WHERE run = ?", [number]).fetchall()
                _remove(db, calls)
                db.execute("DELETE FROM runs WHERE id = ?", [number])
            if gone:
                _remove_traces(db)
        return bool(gone)

    def _read(self, db: sqlite3.Connection, n: int, run: Run, on_call: Callable[[], None]) -> int:
        # Only a finished run knows the names that other calls show to be in a file's name.
        names = db.execute("SELECT id, name FROM calls WHERE run = ?", [n]).fetchall()
        if run.status == "finished" and (bare := [(c,) for c, x in names if run.shown(x) != x]):
            _remove(db, bare)
            _remove_traces(db)
        rows = db.execute("SELECT line, id, offset FROM calls WHERE run = ?", [n])
        known = {line: (call, offset) for line, call, offset in rows}
        # The calls that have gone make way first, since their keys may be wanted again.
        with (run.folder / CALLS_FILE).open("rb", READ_BYTES) as file:
            places, offset = dict[int, int](), 0
            for line in file:
                if line.strip() and (line.endswith(b"\n") or run.status == "finished"):
                    places.setdefault(digest(line), offset)
                offset += len(line)
            _remove(db, [(call,) for line, (call, _) in known.items() if line not in places])
            damaged = 0
            for line_id, offset in places.items():
                if line_id in known:
                    if known[line_id][1] != offset:
                        move = "UPDATE calls SET offset = ? WHERE id = ?"
                        db.execute(move, [offset, known[line_id][0]])
                    continue
                file.seek(offset)
                try:
                    self._add(db, (n, line_id, offset), entry(run, parse(run, file.readline())))
                except _MISSHAPEN:
                    damaged += 1
                on_call()
        return damaged

    def _add(self, db: sqlite3.Connection, place: tuple[int, int, int], call: Entry) -> None:
        def tag(pair: Tag) -> int:
            return self._tags.get(pair) or self._new_tag(db, pair)

        tags = array("i", map(tag, call.tags))
        found = array("i", [2 * tag(each[:2]) + (not each.sure) for each in call.findings])
        metrics = array("f", [x for name, a, b in call.metrics for x in (tag(name), a, b)])
        insert = f"INSERT OR IGNORE INTO calls VALUES (NULL{', ?' * 15})"
        key, rest = call.key, (*call[1:10], tags.tobytes(), found.tobytes())
        # One recording under two numbers has the same masked name twice.
        while not (cursor := db.execute(insert, (*place, key, *rest))).rowcount:
            key = f"{call.key}~{place[2]}" if key == call.key else f"{key}~"
        db.execute("INSERT INTO metrics VALUES (?, ?)", [cursor.lastrowid, metrics.tobytes()])
        db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", [cursor.lastrowid, call.text])

    def _new_tag(self, db: sqlite3.Connection, pair: Tag) -> int:
        texts = list(map(unicode, pair))
        db.execute("INSERT OR IGNORE INTO tags (facet, value) VALUES (?, ?)", texts)
        found = db.execute("SELECT id FROM tags WHERE facet = ? AND value = ?", texts)
        self._tags[pair] = found.fetchone()[0]
        return self._tags[pair]

    def _settle_times(self, db: sqlite3.Connection, run: int) -> None:
        """Whether 03/04 is in March can be told only from all of a run's dates together."""
        find = "SELECT id, stated, time FROM calls WHERE run = ? AND stated IS NOT NULL"
        rows = db.execute(find, [run]).fetchall()
        read = read_times({stated for _, stated, _ in rows})
        found = (
            (times.seconds(moment), call, time)
            for call, stated, time in rows
            if (moment := read.get(stated) or read_times([stated]).get(stated))
        )
        change = "UPDATE calls SET time = ?, time_from = 'manifest' WHERE id = ?"
        db.executemany(change, [(new, call) for new, call, time in found if new != time])


def parse(run: Run, line: bytes) -> Record:
    return parser()(line) if is_intact(line) else run.checked(line)


def read_record(run: Run, row: Mapping[str, int]) -> Record | None:
    """A call's record from the run folder; None if that has changed since it was indexed."""
    try:
        with (run.folder / CALLS_FILE).open("rb") as file:
            file.seek(row["offset"])
            line = file.readline()
    except OSError:
        return None
    return parse(run, line) if digest(line) == row["line"] else None


def _remove(db: sqlite3.Connection, calls: list[tuple[int]]) -> None:
    for table in ("calls", "metrics", "words"):
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", calls)


def _remove_traces(db: sqlite3.Connection) -> None:
    """The words and manifest cells of calls that have been removed would otherwise stay."""
    db.execute("INSERT INTO words (words) VALUES ('optimize')")
    used = {tag for (tags,) in db.execute("SELECT tags FROM calls") for tag in array("i", tags)}
    cells = db.execute("SELECT id FROM tags WHERE facet LIKE 'meta.%'").fetchall()
    db.executemany("DELETE FROM tags WHERE id = ?", [row for row in cells if row[0] not in used])
