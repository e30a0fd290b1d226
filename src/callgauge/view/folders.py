"""The run folders under the paths that were named, each with a name for addresses."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from callgauge.runs.contents import EARLIER
from callgauge.runs.run import CALLS_FILE, RUN_FILE

# Runs are looked for this many folders down.
DEPTH = 4


def find_runs(paths: Sequence[Path]) -> dict[str, Path]:
    """Each run's folder by its name, which is its path from the folder that was named."""
    found: dict[str, Path] = {}
    seen = set()
    for path in paths:
        base = path.parent if len(paths) > 1 or is_run(path) else path
        for folder in _walk(path, DEPTH):
            if folder not in seen:
                seen.add(folder)
                name = unicode(folder.relative_to(base).as_posix())
                names = (name + f" ({n})" * (n > 1) for n in count(1))
                found[next(free for free in names if free not in found)] = folder
    return found


def is_run(folder: Path) -> bool:
    """Whether a folder has a run's files. Other programs write a `run.json` too."""
    return os.path.isfile(folder / RUN_FILE) and os.path.isfile(folder / CALLS_FILE)  # noqa: PTH113


def unicode(text: str) -> str:
    """A file name that is not valid Unicode reaches Python as lone surrogates; not so this text."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _walk(folder: Path, depth: int) -> Iterator[Path]:
    if is_run(folder):
        yield folder
        folder, depth = folder / EARLIER, 1
    try:
        with os.scandir(folder) as entries:
            inner = [each.name for each in entries if each.is_dir() and each.name[0] != "."]
    except OSError:
        return
    for name in sorted(inner) if depth else ():
        yield from _walk(folder / name, depth - 1)
