"""What the importers of line-by-line formats share."""

from collections.abc import Iterator
from pathlib import Path

from callgauge.call import Word
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.fields import Field

# What aligners and decoders write where nothing was said.
SILENCES = frozenset(("", "#", "sil", "!sil", "sp", "<sil>", "<eps>", "<s>", "</s>"))


def columns(text: str, path: Path, layout: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line's number, and its fields by the names in `layout`. Skips `;;` comments."""
    wanted = layout.split()
    recording = None
    for number, line in enumerate(text.split("\n"), 1):
        values = line.split()
        if not values or values[0].startswith((";;", "#")):
            continue
        if len(values) < len(wanted):
            raise InputError(
                path, msg("{wanted} is missing from: {layout}", wanted[len(values)], layout), number
            )
        fields = dict(zip(wanted, values, strict=False))
        recording = recording or fields["file"]
        if fields["file"] != recording:
            raise InputError(
                path, msg("it covers several recordings. Give each call a file"), number
            )
        yield number, fields


def timed(path: Path, line: int, text: str, **times: str | float) -> Word:
    """The word on a line, from `start` and either `end` or `duration`."""
    fields = Field(times, path)
    try:
        start = fields["start"].seconds()
        end = fields["end"].seconds() if "end" in times else start + fields["duration"].seconds()
        return Field(None, fields, msg("the entry")).spanning(start, round(end, 3), text)
    except InputError as error:
        raise InputError(path, error.cause, line) from error
