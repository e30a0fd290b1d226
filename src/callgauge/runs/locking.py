"""One writer at a time in a run folder."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from callgauge.errors import InputError, UsageError
from callgauge.messages import msg

LOCK_FILE = ".lock"
# The folders that this process has locked. POSIX's lock does not keep out its other threads.
_held: dict[Path, object] = {}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock the folder until the block ends or the process dies."""
    busy = UsageError(msg("another callgauge is writing to {folder}", folder=folder))
    place = folder.resolve()
    if _held.setdefault(place, busy) is not busy:
        raise busy
    with ExitStack() as undo:
        undo.callback(_held.pop, place)
        try:
            lock = undo.enter_context((folder / LOCK_FILE).open("ab"))
        except OSError as error:
            raise InputError.unwritable(folder, error) from error
        try:
            _lock(lock)
        except (BlockingIOError, PermissionError):
            raise busy from None
        yield


def _lock(file: IO[bytes]) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        # Unlike flock, this is not handed down to a forked worker that outlives its parent.
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
