"""Telling what a file is for, by its name where that is enough."""

from pathlib import Path

from callgauge.audio.files import SUFFIXES as AUDIO_SUFFIXES
from callgauge.sources import table, transcripts


def is_audio(file: Path) -> bool:
    return file.suffix.lower() in AUDIO_SUFFIXES


def is_transcript(file: Path) -> bool:
    """Whether its suffix is one that transcripts have."""
    return not is_audio(file) and file.suffix.lower() in transcripts.suffixes()


def is_table(file: Path) -> bool:
    return file.suffix.lower() in table.SUFFIXES


def is_text(file: Path) -> bool:
    """Whether it may be a transcript, a log or a manifest."""
    return is_table(file) or is_transcript(file) or file.suffix.lower() == ".log"


def is_log(file: Path) -> bool:
    """Whether it is named as a log, or bears the signs of one."""
    from callgauge.sources import logs

    return file.stem.lower().endswith(".log") or logs.is_log(file)


def stem(file: Path) -> str:
    """The NAME of NAME.json, NAME.log.csv or NAME.wav.json."""
    inner = Path(file.stem)
    return inner.stem if inner.suffix.lower() == ".log" or is_audio(inner) else file.stem
