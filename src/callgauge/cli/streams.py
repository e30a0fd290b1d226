"""Standard output and error: any console can take them, and `--json` has the first to itself."""

import codecs
import errno
import io
import json
import os
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any, TextIO

# While `json_alone` holds, the true standard output.
_reserved: list[TextIO] = []
_NEAREST = "callgauge.nearest"


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """Stand in for one character that a code page lacks, as Korea's does `–` and a fixed space."""
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    kind = "Pd" if letter == "−" else unicodedata.category(letter)
    return {"Zs": " ", "Pd": "-"}.get(kind) or ascii(letter)[1:-1], error.start + 1


codecs.register_error(_NEAREST, _nearest)


class _Pipe(io.FileIO):
    """A reader that leaves early, as `head` does, stops no run and changes no exit status."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # The second is how Windows says it.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise
            return len(data)


def prepare() -> None:
    """Let no character, and no closed pipe, make printing fail."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_NEAREST)
            if _number(stream) in (1, 2) and not stream.isatty():
                setattr(sys, name, _opened(stream.fileno(), stream.encoding))


@contextmanager
def json_alone() -> Iterator[None]:
    """Send all but `print_json` to standard error, even what an agent or its child prints."""
    with ExitStack() as undo:
        reserved = sys.stdout
        if _number(reserved) == 1:
            reserved.flush()
            copy = os.dup(1)
            undo.callback(os.close, copy)
            undo.callback(os.dup2, copy, 1)
            os.dup2(2, 1)
            reserved = undo.enter_context(_opened(copy, "ascii"))
        _reserved.append(reserved)
        undo.callback(_reserved.pop)
        with redirect_stdout(sys.stderr):
            yield


def print_json(document: Mapping[str, object]) -> None:
    """Print one JSON document, in ASCII so that any console or pipe carries it unharmed.

    A value that is an iterator is written as an array, an item at a time.
    """
    write = _reserved[-1].write
    write("{")
    for position, (name, value) in enumerate(document.items()):
        write(f"{', ' if position else ''}{json.dumps(name)}: ")
        if isinstance(value, Iterator):
            write("[")
            for index, item in enumerate(value):
                write(f"{', ' if index else ''}{json.dumps(item)}")
            write("]")
        else:
            write(json.dumps(value))
    write("}\n")


def _number(stream: TextIO) -> int | None:
    try:
        return stream.fileno()
    except (OSError, AttributeError):
        return None


def _opened(number: int, encoding: str) -> TextIO:
    pipe = io.BufferedWriter(_Pipe(number, "w", closefd=False))
    return io.TextIOWrapper(pipe, encoding, _NEAREST, line_buffering=True)
