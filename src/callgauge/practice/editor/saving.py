"""Writing to the scenario folder. Whatever is replaced is first copied to a folder beside it."""

import shutil
from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from callgauge.errors import InputError
from callgauge.language.text import compose
from callgauge.runs.folder import replacing
from callgauge.runs.names import plain_name

EARLIER = "earlier versions"
_MAX_NAME_CHARS = 60


def file_name(title: str) -> str:
    """The stem of a new scenario's file, which is also its id."""
    return plain_name(compose(title).lower(), _MAX_NAME_CHARS, "scenario")


def free_name(stem: str, taken: Collection[str]) -> str:
    """`stem`, with a number if it is taken. Case and Hangul's forms are one to some systems."""
    folded = {compose(name).lower() for name in taken}
    names = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(name for name in names if compose(name).lower() not in folded)


def stems_in(folder: Path) -> list[str]:
    return [path.stem for path in folder.iterdir()] if folder.is_dir() else []


def save(texts: Mapping[Path, str], retired: Path | None = None) -> None:
    """Write each file whole or not at all, and take away the one that they supersede.

    Raises:
        InputError: A file cannot be written, or the retired one is in use.
    """
    path = retired or next(iter(texts))
    try:
        for path in filter(Path.is_file, texts):
            shutil.copyfile(path, _earlier(path))
        # Excel locks an open workbook, so this is what may fail, and nothing has changed yet.
        moved = (path := retired).rename(_earlier(retired)) if retired else None
        try:
            for path, text in texts.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path.resolve()) as file:
                    file.write(text.encode(errors="replace"))
        except OSError:
            if moved and retired:
                moved.rename(retired)
            raise
    except OSError as error:
        raise InputError.unwritable(path, error) from error


def _earlier(path: Path) -> Path:
    folder = path.with_name(EARLIER)
    folder.mkdir(exist_ok=True)
    taken = [found.stem for found in folder.iterdir() if found.suffix == path.suffix]
    now = datetime.now().astimezone()
    return folder / (free_name(f"{path.stem} {now:%Y-%m-%d %H.%M.%S}", taken) + path.suffix)
