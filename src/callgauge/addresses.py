"""Files at `s3://` and other fsspec addresses, as paths that every reader takes.

Keys come from the store's own settings, never from an address, since addresses are stored.

`universal-pathlib` is not used: its remote paths are no `pathlib.Path`, which the readers take,
and it asks the store 402 times to list and stat a folder of 200 files, where this asks once.
"""

from __future__ import annotations

import errno
import os
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple, Self

from callgauge.errors import InputError, MissingExtraError, UsageError
from callgauge.messages import msg

# One letter is a Windows drive.
_ADDRESS = re.compile(r"([a-z][a-z0-9+]+)://(.*)", re.IGNORECASE | re.DOTALL)
_SECRET = re.compile(r"://[^/]*:[^/]*@|^https?://[^/]*@|^https?://.*\?|\?.*=", re.IGNORECASE)
# The default read-ahead: one request fetches about a minute of a call.
_READ_AHEAD_BYTES = 1 << 20
# The keys under which stores give a file's version, the most reliable first.
_VERSIONS = ("ETag", "etag", "generation", "LastModified", "last_modified", "mtime", "created")


class _Status(NamedTuple):
    """The part of `os.stat_result` that tells whether a file has changed."""

    is_dir: bool
    st_size: int
    st_mtime_ns: int
    st_ino: int = 0


# Each folder that was listed, so that a day's files cost a few requests and not one each.
_listings: dict[RemotePath, dict[str, _Status]] = {}


def is_address(path: object) -> bool:
    """Whether it is text such as `s3://bucket/calls`."""
    return isinstance(path, str) and bool(_ADDRESS.match(path))


def as_path(path: str | os.PathLike[str]) -> Path:
    """A local path, or a `RemotePath` for an address.

    Raises:
        UsageError: The address holds a password or a signature.
    """
    if isinstance(path, Path):
        return path
    if not (isinstance(path, str) and (match := _ADDRESS.match(path))):
        return Path(path)
    if _SECRET.search(path):
        raise UsageError(
            msg(
                "a {scheme}:// address holds a password or a query, which would be stored with "
                "the run. Give keys in the environment or in fsspec's settings, as docs/scale.md "
                "describes",
                match[1],
            )
        )
    return RemotePath(f"{match[1].lower()}:{match[2]}")


def beside(table: Path, written: str) -> Path:
    """The file that a table names: an address, or a path from the table's own folder."""
    return as_path(written) if is_address(written) else table.parent / written


def canonical(path: str | os.PathLike[str]) -> str:
    """The one spelling of a path or address, from any working folder."""
    path = as_path(path)
    return str(path.resolve()) if isinstance(path, RemotePath) else os.path.realpath(path)


def forget_listings() -> None:
    """Have remote folders listed anew."""
    _listings.clear()


class RemotePath(PurePosixPath, Path):
    """A file or folder to read in a store. Its first part is `scheme:host`; see `as_path`."""

    def __new__(cls, *parts: str | os.PathLike[str]) -> Self:
        return PurePath.__new__(cls, *parts)

    def __str__(self) -> str:
        return super().__str__().replace(":", "://", 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts

    def absolute(self) -> Self:
        return self

    def expanduser(self) -> Self:
        return self

    def resolve(self, strict: bool = False) -> Self:
        return type(self)(posixpath.normpath("/".join(self.parts)))

    def open(self, mode: str = "rb", buffering: int = -1, *_: Any, **__: Any) -> Any:
        with self._store() as (store, key):
            return store.open(
                key, mode, block_size=buffering if buffering > 0 else _READ_AHEAD_BYTES
            )

    def stat(self, **_: Any) -> Any:
        if (listing := _listings.get(self.parent)) is None:
            with self._store() as (store, key):
                return _status(store.info(key))
        if self.name not in listing:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return listing[self.name]

    def exists(self, **_: Any) -> bool:
        return self._found() is not None

    def is_dir(self, **_: Any) -> bool:
        return (status := self._found()) is not None and status.is_dir

    def is_file(self, **_: Any) -> bool:
        return (status := self._found()) is not None and not status.is_dir

    def is_symlink(self) -> bool:
        return False

    def iterdir(self) -> Any:
        if self not in _listings:
            with self._store() as (store, key):
                entries = store.ls(key, detail=True)
            # A store may list a folder's own marker among its files.
            _listings[self] = {
                name.rpartition("/")[2]: _status(entry)
                for entry in entries
                if (name := entry["name"].rstrip("/")) != key.rstrip("/")
            }
        return (self / name for name in _listings[self])

    def matches(self) -> list[Path]:
        """The paths that match this one as a glob pattern."""
        # The store names what it finds without the scheme, and some without the host too.
        with self._store() as (store, key):
            lead = str(self).removesuffix(key)
            return [as_path(lead + name) for name in sorted(store.glob(key))]

    def _found(self) -> _Status | None:
        try:
            status: _Status = self.stat()
        except FileNotFoundError:
            return None
        return status

    @contextmanager
    def _store(self) -> Iterator[tuple[Any, str]]:
        """The store, and this path in it. Only a missing or forbidden file is an `OSError`."""
        scheme = self.parts[0].partition(":")[0]
        try:
            from fsspec import url_to_fs

            store, key = url_to_fs(str(self.resolve()))
            store.invalidate_cache()
            yield store, key
        except ImportError as error:
            if scheme in ("s3", "s3a", "http", "https"):
                raise MissingExtraError(msg("Reading {scheme}://", scheme), "scale") from error
            raise UsageError(msg("{scheme}:// cannot be read: {error}", scheme, error)) from error
        except (FileNotFoundError, PermissionError) as error:
            code = errno.ENOENT if isinstance(error, FileNotFoundError) else errno.EACCES
            raise OSError(code, os.strerror(code)) from error
        except Exception as error:  # Each store's library has errors of its own.
            raise UnreachableError(
                self, msg("its store cannot be reached: {error}", error)
            ) from error


class UnreachableError(InputError):
    """A store gave no answer, so nothing is known of a file: not even that it is gone."""


def _status(entry: dict[str, Any]) -> _Status:
    version = next(filter(None, map(entry.get, _VERSIONS)), "")
    checksum = zlib.crc32(str(version).encode())
    return _Status(entry["type"] == "directory", entry.get("size") or 0, checksum)
