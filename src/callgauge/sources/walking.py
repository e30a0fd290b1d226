"""From the paths that a user names to the files that they stand for."""

# os.path answers False where pathlib raises: for names too long, or folders not to be entered.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113, PTH207

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from callgauge.addresses import RemotePath, as_path
from callgauge.errors import InputError
from callgauge.messages import msg

# Hidden files, macOS's `._` files among them, and Excel's locks.
_HIDDEN = (".", "~$")
_RUN_FILES = {"run.json", "calls.jsonl"}


def expand(named: str, errors: list[InputError]) -> Iterator[tuple[Path, bool]]:
    """Each file that a file name, folder or pattern stands for, and whether it was itself named.

    Patterns are expanded here because Windows shells do not. Failures go to `errors`.
    """
    path = as_path(os.path.expanduser(named))
    if isinstance(path, RemotePath):
        yield from _expand_remote(path, errors)
    elif os.path.isdir(path):
        yield from ((file, False) for file in _walk(path, errors, set()))
    elif os.path.isfile(path):
        yield path, True
    elif os.path.exists(path):
        errors.append(InputError(named, msg("not a regular file: save its content to one")))
    else:
        matches = sorted(glob.glob(str(path), recursive=True))
        yield from _matched(named, path, list(map(Path, matches)), errors)


def _expand_remote(path: RemotePath, errors: list[InputError]) -> Iterator[tuple[Path, bool]]:
    try:
        if not path.exists():
            matches = path.matches() if glob.has_magic(str(path)) else []
            visible = [match for match in matches if not match.name.startswith(_HIDDEN)]
            yield from _matched(str(path), path, visible, errors)
        elif path.is_dir():
            yield from ((file, False) for file in _walk(path, errors, set()))
        else:
            yield path, True
    except OSError as error:
        errors.append(InputError.unreadable(path, error))


def _matched(
    named: str, pattern: Path, matches: list[Path], errors: list[InputError]
) -> Iterator[tuple[Path, bool]]:
    if not matches:
        cause = (
            msg("no file matches it") if set(named) & set("*?") else msg("no such file or folder")
        )
        errors.append(InputError(named, cause))
    # A wildcard, and not the user, may have led into a run folder.
    passed = {up for folder in {m.parent for m in matches} for up in (folder, *folder.parents)}
    runs = set(filter(_is_run_folder, passed.difference(pattern.parents)))
    for match in matches:
        if not runs or runs.isdisjoint(match.parents):
            found = _walk(match, errors, set()) if match.is_dir() else [match]
            yield from ((file, False) for file in found)


def files_in(folder: Path) -> list[Path]:
    """The visible files of one folder; none where it cannot be listed."""
    return [folder / entry.name for entry in _entries(folder, []) if entry.is_file()]


def _walk(folder: Path, errors: list[InputError], seen: set[Path]) -> Iterator[Path]:
    """The files under a folder, following each link once."""
    if (real := folder.resolve()) in seen or _is_run_folder(folder):
        return
    seen.add(real)
    for entry in _entries(folder, errors):
        if entry.is_dir():
            yield from _walk(folder / entry.name, errors, seen)
        elif entry.is_file() or entry.is_symlink():
            yield folder / entry.name


def _entries(folder: Path, errors: list[InputError]) -> Iterable[os.DirEntry[str] | Path]:
    """A folder's visible entries, by name."""
    try:
        entries = folder.iterdir() if isinstance(folder, RemotePath) else os.scandir(folder)
        visible = [entry for entry in entries if not entry.name.startswith(_HIDDEN)]
    except OSError as error:
        errors.append(InputError(folder, msg("cannot be listed: {error}", error.strerror)))
        return []
    return sorted(visible, key=lambda entry: entry.name)


def _is_run_folder(folder: Path) -> bool:
    """Whether callgauge wrote the folder, so that its audio is clips of calls already counted."""
    if isinstance(folder, RemotePath):
        return {entry.name for entry in _entries(folder, [])} >= _RUN_FILES
    return all(os.path.isfile(folder / name) for name in _RUN_FILES)
