"""The errors that a user can act on. The command line prints them without a traceback."""

import sys
from os import PathLike
from pathlib import Path

from callgauge.messages import N_, joined, msg

NO_SUCH_FILE = msg("no such file or folder")


class CallgaugeError(Exception):
    """Something that callgauge was asked to do cannot be done; the message says why."""


class UsageError(CallgaugeError):
    """An option or argument is wrong."""


class InputError(CallgaugeError):
    """A file or address cannot be used.

    Attributes:
        source: The file or address, as the user named it.
        cause: What is wrong with it and, where there is one, the remedy.
        line: The line of a text file at fault, counted from 1.
    """

    def __init__(self, source: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(str(source), cause, line)
        self.source = str(source)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        if self.line is None:
            return joined(": ", (self.source, self.cause))
        return msg("{source}, line {line}: {cause}", self.source, self.line, self.cause)

    @classmethod
    def unreadable(cls, source: str | PathLike[str], error: OSError) -> "InputError":
        """Why a file could not be read, in the same words for every reader and system."""
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return InputError(source, NO_SUCH_FILE)
        return InputError(source, _cause(source, error, N_("cannot be read: {error}")))

    @classmethod
    def unwritable(cls, target: str | PathLike[str], error: OSError) -> "InputError":
        """Why a file could not be written."""
        return InputError(target, _cause(target, error, N_("cannot be written: {error}")))


class MissingFileError(InputError):
    """A line of a table names the file `missing`, which is not there."""

    def __init__(
        self, source: str | PathLike[str], cause: str, line: int | None = None, missing: str = ""
    ) -> None:
        super().__init__(source, cause, line)
        self.missing = missing


def _cause(path: str | PathLike[str], error: OSError, template: str) -> str:
    # Windows answers "permission denied" to opening a folder.
    denied = sys.platform == "win32" and isinstance(error, PermissionError)
    if isinstance(error, IsADirectoryError) or (denied and Path(error.filename or path).is_dir()):
        return msg("a folder; name a file")
    return msg(template, error=error.strerror or error)


class MissingExtraError(CallgaugeError):
    """A feature needs packages that only one of callgauge's extras installs."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)
        self.feature = feature
        self.extra = extra

    def __str__(self) -> str:
        return msg(
            "{feature} needs the '{extra}' extra. Run: python -m pip install "
            '"callgauge[{extra}]"',
            self.feature,
            self.extra,
        )
