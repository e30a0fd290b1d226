"""Transcripts of every known kind. An importer is one file in `formats` that binds `FORMAT`."""

from functools import cache
from pathlib import Path

from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.text import read_filled, read_json
from callgauge.sources.transcripts.formats import text_formats
from callgauge.sources.transcripts.model import TYPED_SUFFIXES, Transcript

__all__ = ["Transcript", "read", "read_if_known", "suffixes"]


def read(path: Path) -> Transcript:
    """Read the transcript of one call.

    Raises:
        InputError: It is of no known kind, or broken; the first wrong field or line is named.
    """
    from callgauge.sources.transcripts.entries import entries_in

    if transcript := _read_text_format(path):
        return transcript
    if len(found := entries_in(path)) > 1:
        cause = msg(
            "it holds {count} calls. Name it on the command line, not as one's transcript",
            len(found),
        )
        raise InputError(path, cause)
    if not found:
        raise _unknown(path)
    return found[0].read()


def read_if_known(path: Path) -> Transcript | None:
    """As `read`, but None for a file of another kind, such as a recorder's metadata or notes."""
    from callgauge.sources.transcripts.entries import entries_in

    if path.suffix.lower() in text_formats():
        return _read_text_format(path)
    try:
        found = entries_in(path)
    except InputError:
        if path.suffix.lower() == ".json":
            raise
        return None
    return found[0].read() if len(found) == 1 else None


def _unknown(path: Path) -> InputError:
    """The error for a file that can be read, and is no transcript."""
    if path.suffix.lower() in TYPED_SUFFIXES:
        cause = msg(
            "not a transcript: begin each turn with its speaker, as in 'Agent:' or 'Customer:'"
        )
        return InputError(path, cause)
    document = read_json(path) if path.suffix.lower() == ".json" else None
    if fields := ", ".join(list(document)[:5]) if isinstance(document, dict) else "":
        return InputError(
            path, msg("not a transcript of a known kind. Its fields begin {fields}", fields)
        )
    return InputError(path, msg("not a transcript of a known kind"))


@cache
def suffixes() -> frozenset[str]:
    """The lower-case suffixes that a transcript can have, but for those of tables."""
    return frozenset((".json", *TYPED_SUFFIXES, *text_formats()))


def _read_text_format(path: Path) -> Transcript | None:
    form = text_formats().get(path.suffix.lower())
    return form.read(read_filled(path), path) if form else None
