"""Where an index lies: in the user's own cache, so that a run folder need not be writable."""

import json
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from callgauge import __version__
from callgauge.models.cache import cache_dir
from callgauge.view.entries import digest
from callgauge.view.index import FORMAT

# An index holds calls' words, so it must not outlive them for long.
KEPT_DAYS = 30
_PATHS, _INDEX = "paths.json", "index.sqlite"


@contextmanager
def index_file(paths: Sequence[Path]) -> Iterator[Path]:
    """A place for the index of these paths, which no other server uses meanwhile."""
    with ExitStack() as stack:
        try:
            folder = _claim(cache_dir() / "view", json.dumps(list(map(str, paths))), stack)
        except OSError:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="callgauge-")))
        yield folder / _INDEX


def _claim(parent: Path, paths: str, stack: ExitStack) -> Path:
    parent.mkdir(0o700, parents=True, exist_ok=True)
    name = f"{digest(f'{paths} {__version__} {FORMAT}') % 16**12:012x}"
    for number in count(1):
        folder = parent / f"{name}-{number}"
        with suppress(Timeout):
            stack.enter_context(_lock(folder))
            break
    folder.mkdir(0o700, exist_ok=True)
    (folder / _PATHS).write_text(paths, "utf-8")
    for other in parent.glob(f"*/{_PATHS}"):
        with suppress(OSError, ValueError), _lock(other.parent):
            is_old = time.time() - other.stat().st_mtime > KEPT_DAYS * 86400
            if is_old or not any(Path(path).exists() for path in json.loads(other.read_bytes())):
                shutil.rmtree(other.parent)
    return folder


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)
