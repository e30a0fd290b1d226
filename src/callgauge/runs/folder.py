"""Writing a run folder, so that no finished call is lost and none is counted twice."""

import errno
import json
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple

from callgauge import __version__
from callgauge.call import Language
from callgauge.errors import InputError, MissingExtraError, UsageError
from callgauge.language.catalogue import for_terminal, warn
from callgauge.messages import joined, msg
from callgauge.runs.contents import DAMAGED_FILE, keep_earlier, remove_report
from callgauge.runs.gates import Gate
from callgauge.runs.lines import READ_BYTES, encode, head, is_intact, parser
from callgauge.runs.locking import LOCK_FILE, locked
from callgauge.runs.run import CALLS_FILE, RUN_FILE, Failure, Record, Run
from callgauge.runs.summary import Summary
from callgauge.runs.templates import with_templates

DEFAULT_PARENT = Path("callgauge-runs")
_DRAFT = ".{}.draft"
# New versions of stored calls wait here, so that `calls.jsonl` is written anew only once.
_REVISED_FILE = "revised.jsonl"
# The setting that may change from one use of a folder to the next: it alters no measurement.
SCORECARD = "scorecard"
# What may lie in a folder that still counts as empty.
_LITTER = {LOCK_FILE, _DRAFT.format(RUN_FILE), ".DS_Store", "Thumbs.db", "desktop.ini"}

# Where each call's line lies: in which file, and how far in.
_Places = Mapping[str, tuple[IO[bytes], int]]


class _Line(NamedTuple):
    """Where a call's record lies in `calls.jsonl`."""

    offset: int
    stamp: str


class RunWriter:
    """An open run. Get one from `open_run`, then `resume`, `append` each call, and `finish`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._path = run.folder / CALLS_FILE
        self._revised = run.folder / _REVISED_FILE
        self._lines: dict[str, _Line] = {}
        self._order: list[str] = []
        self._reused: Collection[str] = ()
        self._save(run)
        self._path.touch()

    def resume(self, wanted: Mapping[str, str] | None = None) -> set[str]:
        """Keep the finished calls that are still wanted, and return their ids.

        Args:
            wanted: The id of each call of this run, in order, with a stamp that changes when
                its input does. Leave it out to keep every finished call.
        """
        self._order = list(wanted or ())
        offset = lines = 0
        damaged = []
        with self._path.open("rb+", READ_BYTES) as file:
            for line in file:
                if not line.endswith(b"\n"):
                    # Torn by a kill or a full disk. Cutting it off takes no room, as a copy would.
                    file.truncate(offset)
                    break
                if not (record := self._identify(line)):
                    damaged.append(line)
                elif wanted is None or wanted.get(record["id"]) == record.get("stamp", ""):
                    self._lines[record["id"]] = _Line(offset, record.get("stamp", ""))
                offset += len(line)
                lines += 1
        self._set_aside([line for line in damaged if not line.isspace()])
        if lines != len(self._lines):
            self._rewrite(list(self._lines))
        self._take_revisions()
        return set(self._lines)

    def drop(self, ids: Collection[str]) -> None:
        """Remove some stored calls, in one pass over the file."""
        if any(call_id in self._lines for call_id in ids):
            self._rewrite([call_id for call_id in self._lines if call_id not in ids])

    def order(self, ids: Iterable[str]) -> None:
        """Set the order in which calls are stored and read."""
        self._order = list(ids)

    def reuse(self, ids: Collection[str]) -> None:
        """Say, now and in the result, which calls of a live run will not be made again."""
        self._reused = list(ids)
        if ids:
            warn(
                msg(
                    "resuming an interrupted run, and reusing {count} of its calls, made from "
                    "{started} on",
                    count=len(ids),
                    started=self.run.started,
                )
            )

    def append(self, record: Record) -> None:
        """Store a finished call. It needs an `id`; its `stamp` is the one given to `resume`."""
        with self._path.open("ab") as file:
            line = _Line(file.tell(), record.get("stamp", ""))
            file.write(encode(record))
        again = self._lines.pop(record["id"], None)
        self._lines[record["id"]] = line
        if again:
            self._rewrite(list(self._lines))

    def record(self, call_id: str) -> Record:
        """One stored call."""
        with self._path.open("rb") as file:
            file.seek(self._lines[call_id].offset)
            return parser()(file.readline())

    def revise(self, record: Record) -> None:
        """Store a new version of a call, which takes its place when `calls` is next begun."""
        with self._revised.open("ab") as file:
            file.write(encode(record))

    def calls(self, *only: str) -> Iterator[Record]:
        """The stored calls, in the order given to `resume` however they finished."""
        self._sort()
        with self._path.open("rb", READ_BYTES) as lines:
            yield from map(parser(*only), lines)

    def finish(
        self,
        summary: Summary,
        *,
        failed: Iterable[Failure] = (),
        gates: Iterable[Gate] = (),
        details: Mapping[str, Any] | None = None,
        language: Language | None = None,
    ) -> Run:
        """Check the gates, and store the result."""
        self._sort()
        finished = replace(
            self.run,
            status="finished",
            language=language or "en",
            summary=summary,
            details=self._with_reused(details or {}),
            gates=tuple(gate.check(summary) for gate in gates),
            failed=tuple(failed),
        )
        self._save(finished)
        return finished

    def withdraw(self) -> None:
        """Give no metrics, and let a corrected command take the folder over."""
        self._save(replace(self.run, status="withdrawn"))

    def _with_reused(self, details: Mapping[str, Any]) -> Mapping[str, Any]:
        if not self._reused:
            return details
        calls, since = len(self._reused), self.run.started
        note = msg("reused from the interrupted run that began at {since}", since=since)
        notes = [{"note": note, "calls": calls, "example": min(self._reused)}]
        notes += details.get("notes", ())
        return {**details, "reused": {"calls": calls, "since": since}, "notes": notes}

    def _identify(self, line: bytes) -> Record | None:
        """At least a line's `id` and `stamp`; None if it cannot be trusted."""
        if is_intact(line):
            return head(line)
        # Only in a line of `analyze` can every field be checked.
        if self.run.command == "analyze" or not self.run.checksums:
            with suppress(ValueError):
                return self.run.checked(line)
        return None

    def _set_aside(self, damaged: Sequence[bytes]) -> None:
        if damaged:
            with (path := self.run.folder / DAMAGED_FILE).open("ab") as file:
                file.writelines(damaged)
            warn(msg("damaged lines were moved to {path}", path=path))

    def _save(self, run: Run) -> None:
        stored = with_templates(run.to_json(), ("details", "failed"))
        with replacing(run.folder / RUN_FILE) as file:
            file.write(json.dumps(stored, indent=2).encode() + b"\n")

    def _take_revisions(self) -> None:
        if not self._revised.exists():
            return
        with self._revised.open("rb", READ_BYTES) as file:
            revised, offset = {}, 0
            for line in file:
                if line.endswith(b"\n") and is_intact(line):
                    revised[head(line)["id"]] = file, offset
                offset += len(line)
            self._rewrite(list(self._lines), revised)
        self._revised.unlink()

    def _sort(self) -> None:
        self._take_revisions()
        ids = [key for key in dict.fromkeys([*self._order, *self._lines]) if key in self._lines]
        if ids != list(self._lines):
            self._rewrite(ids)

    def _rewrite(self, ids: Iterable[str], revised: _Places | None = None) -> None:
        moved = {}
        with replacing(self._path) as new, self._path.open("rb", READ_BYTES // 4) as old:
            for call_id in ids:
                file, offset = (revised or {}).get(call_id, (old, self._lines[call_id].offset))
                file.seek(offset)
                moved[call_id] = _Line(new.tell(), self._lines[call_id].stamp)
                new.write(file.readline())
        self._lines = moved


@contextmanager
def open_run(
    out: str | PathLike[str] | None,
    command: str,
    settings: Mapping[str, Any],
    models: Mapping[str, str] | None = None,
    *,
    live: bool = False,
) -> Iterator[RunWriter]:
    """Start a run, or take up the same one again.

    Args:
        out: The folder; None makes a fresh one under `callgauge-runs`.
        settings: All that decides a call's metrics, as JSON values, and no keys. With `command`
            and `models` it is the run's identity, so gates, exports and workers are left out.
        live: Whether it tests an agent or a service, which may since have changed or stopped.
            If such a run has finished, its results are moved aside and it starts afresh.

    Raises:
        UsageError: The folder holds another run or other files, or is in use.
        InputError: It cannot be written, or its `run.json` is damaged.
    """
    now = datetime.now().astimezone()
    folder = DEFAULT_PARENT if out is None else Path(out)
    try:
        if out is None:
            folder = _fresh_folder(f"{now:%Y%m%d-%H%M%S}-{command}")
        _check_usable(folder)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError.unwritable(folder, error) from error
    started, stored = now.isoformat(timespec="seconds"), json.loads(json.dumps(settings))
    run = Run(folder, command, __version__, started, stored, models or {}, checksums=True)
    try:
        with exclusive(folder):
            yield RunWriter(_take_over(run, live) if (folder / RUN_FILE).exists() else run)
    except (MissingExtraError, UsageError):
        if out is None and _holds_nothing(folder):
            shutil.rmtree(folder, ignore_errors=True)
        raise


def _holds_nothing(folder: Path) -> bool:
    """Whether a run has stored only its settings."""
    return {path.name for path in folder.iterdir() if path.stat().st_size} == {RUN_FILE}


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Keep other runs out of a run folder, and say how to go on if the work in it is cut off."""
    with locked(folder):
        try:
            yield
        except KeyboardInterrupt:
            advice = msg(
                "Finished calls are kept. To go on, run again with -o {folder}", folder=folder
            )
            print(f"\n{for_terminal(advice)}", file=sys.stderr)
            raise
        except OSError as error:
            # On Windows, a file that another program has open cannot be replaced.
            if isinstance(error, PermissionError) and Path(error.filename or "").parent == folder:
                raise InputError.unwritable(error.filename2 or error.filename, error) from error
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise InputError(
                folder,
                msg(
                    "there is no room to write ({error}). Finished calls are kept. Make room, "
                    "then run again with -o {folder}",
                    error=error.strerror,
                    folder=folder,
                ),
            ) from error


def _fresh_folder(name: str) -> Path:
    DEFAULT_PARENT.mkdir(exist_ok=True)
    for attempt in count(1):
        folder = DEFAULT_PARENT / (name if attempt == 1 else f"{name}-{attempt}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def _check_usable(folder: Path) -> None:
    if (folder / RUN_FILE).exists():
        Run.read(folder)
    elif folder.is_file():
        raise UsageError(msg("{folder} is a file; -o takes a folder", folder=folder))
    elif folder.is_dir() and any(path.name not in _LITTER for path in folder.iterdir()):
        raise UsageError(
            msg(
                "{folder} holds files that are not a run; name a new or empty folder", folder=folder
            )
        )


def _take_over(run: Run, live: bool) -> Run:
    earlier = Run.read(run.folder)
    changes = differences(_identity(_brought_up(earlier, run)), _identity(run))
    if changes and earlier.status != "withdrawn":
        change = changes[0] if earlier.command != run.command else joined("; ", changes)
        raise UsageError(
            msg(
                "{folder} holds a different run ({change}); name another folder",
                folder=run.folder,
                change=change,
            )
        )
    if live and earlier.status == "finished":
        warn(msg("the earlier results are in {folder}", folder=keep_earlier(earlier)))
        return run
    remove_report(run.folder)  # It would no longer match the metrics.
    if changes:
        (run.folder / CALLS_FILE).unlink(missing_ok=True)
        return run
    if earlier.callgauge != run.callgauge:
        warn(
            msg(
                "the calls that version {version} measured are kept as they are; name a new "
                "folder to measure them again",
                version=earlier.callgauge,
            )
        )
    return replace(
        run, callgauge=earlier.callgauge, started=earlier.started, checksums=earlier.checksums
    )


def _brought_up(earlier: Run, run: Run) -> Run:
    """An earlier run, given the settings, probes and judge that callgauge has gained since."""
    old, new = earlier.settings, run.settings
    if "agent" in new and "agent" not in old:
        return earlier
    settings = {**new, **old}
    if isinstance(old.get("thresholds"), dict):
        settings["thresholds"] = {**new.get("thresholds", {}), **old["thresholds"]}
    if isinstance(old.get("probes"), list) and all(
        name in new.get("probes", ()) for name in old["probes"]
    ):
        settings["probes"] = new.get("probes")
    judge = {name: model for name, model in run.models.items() if name == "judge"}
    return replace(earlier, settings=settings, models={**judge, **earlier.models})


def _identity(run: Run) -> dict[str, Any]:
    return {"command": run.command, **run.settings, **run.models, SCORECARD: None}


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Each setting that differs, in words."""
    found = []
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            found += differences(old, new)
        elif old != new:
            old, new = (msg("not set") if one is None else str(one)[:200] for one in (old, new))
            found.append(msg("{name} was {old}, now {new}", name=name, old=old, new=new))
    return found


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file so that a reader sees either the old one or the whole new one."""
    draft = path.with_name(_DRAFT.format(path.name))
    try:
        with draft.open("wb", READ_BYTES) as file:
            yield file
            if path.name == CALLS_FILE:
                # A power cut must not leave an empty file where the finished calls were.
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
