"""Analyse the sample call."""

import shutil
from os import PathLike
from pathlib import Path
from typing import Unpack

from callgauge.api.analyze import Settings, analyze
from callgauge.api.options import TableOptions
from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.runs.run import Run
from callgauge.sample import RECORDING


def demo(*, language: Language | None = None, **options: Unpack[TableOptions]) -> Run:
    """Analyse the English call that ships with callgauge; the options are those of `analyze`."""
    return analyze(RECORDING, Settings(customer="left", language=language), **options)


def copy_sample(folder: str | PathLike[str]) -> list[Path]:
    """Copy the sample call and its transcript into a folder, and return the two files.

    A file that is there already is left as it is.

    Raises:
        InputError: The folder cannot be written.
    """
    sources = (RECORDING, RECORDING.with_suffix(".vtt"))
    copies = [Path(folder, f"sample{source.suffix}") for source in sources]
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for source, copy in zip(sources, copies, strict=True):
            if not copy.exists():
                shutil.copyfile(source, copy)
    except OSError as error:
        raise InputError.unwritable(folder, error) from error
    return copies
