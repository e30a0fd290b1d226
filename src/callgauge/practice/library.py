"""The scenarios on offer, each read again once its file or its guide has been saved."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from threading import Lock

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.language.catalogue import worded
from callgauge.messages import N_, msg
from callgauge.scenario import Scenario, builtin_scenarios, find_scenarios, load_scenario
from callgauge.scenario.faults import faults_in
from callgauge.scenario.files import guide_path

OWN_FOLDER = "callgauge-scenarios"

_TAKEN = N_("another file already has the id '{id}'; give this one its own")
_NO_QUESTIONS = N_("has tasks or checks, but no questions to practise")


@dataclass(frozen=True)
class Shelf:
    """What is on offer at one moment.

    Attributes:
        own: The file of each scenario that is the team's, by its id.
    """

    scenarios: dict[str, Scenario]
    own: dict[str, Path]
    faults: tuple[InputError, ...]

    @cached_property
    def revision(self) -> int:
        """A number that changes when anything here does, even between two runs of the server."""
        return zlib.crc32(ascii((self.scenarios, self.own, self.faults)).encode())


@dataclass
class _File:
    """A scenario file. While it is faulty, its last sound version stays on offer."""

    path: Path
    scenario: Scenario | None = None
    faults: Sequence[InputError] = ()
    stamp: object = None

    def refresh(self) -> None:
        # A guide may be named that is not there yet, so a faulty file is always read again.
        if (stamp := self._stamp()) != self.stamp or self.faults:
            try:
                self.scenario, self.faults = _load(self.path), ()
            except InputError as error:
                self.faults = faults_in(error)
            self.stamp = stamp

    def _stamp(self) -> list[tuple[int, int] | None]:
        guide = guide_path(self.path, self.scenario.guide) if self.scenario else self.path
        return [_modified(path) for path in (self.path, guide)]


def _load(path: Path, language: Language | None = None) -> Scenario:
    scenario = load_scenario(path, language)
    if not scenario.questions:
        raise InputError(path, worded(_NO_QUESTIONS, scenario.language))
    return scenario


def file_key(path: str | PathLike[str]) -> str:
    """What the page calls a file, which tells nothing of where it lies."""
    return hashlib.sha256(bytes(Path(path))).hexdigest()[:16]


def _modified(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Library:
    """The named scenarios, and after them the built-in ones.

    Args:
        sources: Files, folders, and names of built-in scenarios. With none, the user's own
            folder is read, which is made when a scenario is first saved.

    Attributes:
        folder: Where a new scenario is saved: the first folder that is read, if any is.

    Raises:
        InputError: A source is not there, or is a faulty file. A fault inside a folder, or one
            that comes later, is put on the shelf instead.
    """

    def __init__(
        self, sources: Sequence[str | PathLike[str]], language: Language | None, builtin: bool
    ) -> None:
        paths = [Path(source) for source in sources]
        named = {path: _load(path, language) for path in paths if not path.is_dir()}
        self._watched = [path.resolve() for path in paths if path.exists()]
        folders = (path for path in self._watched if path.is_dir())
        self.folder = next(folders, None) if sources else Path.home() / OWN_FOLDER
        self._unnamed = [] if sources else [Path.home() / OWN_FOLDER]
        self._fixed = [scenario for path, scenario in named.items() if not path.exists()]
        self._fixed += builtin_scenarios(language) if builtin else []
        self._files: dict[Path, _File] = {}
        self._reading = Lock()
        self.shelf = Shelf({}, {}, ())
        self.refresh()

    def refresh(self) -> Shelf:
        """Read what has changed, and return the shelf. `shelf` holds it until the next time."""
        with self._reading:
            faults: list[InputError] = []
            paths = self._paths(faults)
            self._files = {path: self._files.get(path) or _File(path) for path in paths}
            scenarios: dict[str, Scenario] = {}
            own: dict[str, Path] = {}
            for file in self._files.values():
                file.refresh()
                faults += file.faults
                if (found := file.scenario) and scenarios.setdefault(found.id, found) is not found:
                    cause = worded(_TAKEN, found.language, id=found.id)
                    faults.append(InputError(file.path, cause))
                elif found:
                    own[found.id] = file.path
            for scenario in self._fixed:
                scenarios.setdefault(scenario.id, scenario)
            # Every open page asks for the revision all the time, and the old shelf knows its own.
            if (shelf := Shelf(scenarios, own, tuple(faults))) != self.shelf:
                self.shelf = shelf
            return self.shelf

    def paths(self) -> list[Path]:
        """The team's files, faulty ones too."""
        return list(self._paths([]))

    def add(self, path: Path) -> None:
        """Follow a file that has been saved. If it has replaced a named one, that is let go."""
        if path not in self.paths():
            self._watched = [*filter(Path.exists, self._watched), path]

    def _paths(self, faults: list[InputError]) -> Iterator[Path]:
        for path in (*self._watched, *filter(Path.is_dir, self._unnamed)):
            try:
                yield from find_scenarios(path) if path.is_dir() else [path]
            except OSError as error:
                faults.append(InputError(path, error.strerror or msg("cannot be read")))
