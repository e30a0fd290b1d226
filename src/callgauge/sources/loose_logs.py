"""Giving each call the log that names it, such as a whole day's."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources import kinds, names
from callgauge.sources.source import CallSource

# An id this long is no part of another call's name by chance, as in `ID-stereo.wav`.
_LONG_ID = 16


class CallNames:
    """The calls that were found, by what a log or a list of calls may name them."""

    def __init__(self, sources: Sequence[CallSource]) -> None:
        self._sources = sources
        self._places: defaultdict[str, set[int]] = defaultdict(set)
        self._lengths: set[int] = set()
        for place, source in enumerate(sources):
            for name in source.known_as:
                self._places[name].add(place)
        for place, source in enumerate(sources):
            for name in map(names.without_kind, source.known_as if source.audio else ()):
                self._places.setdefault(name, {place})
        self._places.pop("", None)

    def place_of(self, name: str, file: Path) -> int | None:
        """The call that `file` means by `name`. Where a name recurs, it is the nearest.

        Raises:
            InputError: Several are as near.
        """
        self._index(len(name))
        places = self._places.get(name, ())
        near = {place: self.nearness(place, file) for place in places}
        nearest = [place for place in near if near[place] == max(near.values())]
        if nearest[1:]:
            cause = msg(
                "several calls are named {name!r}: put each call's log in its own folder", name
            )
            raise InputError(file, cause)
        return next(iter(nearest), None)

    def nearness(self, place: int, file: Path) -> int:
        """How many folders hold both the file and the call."""
        return len({*file.absolute().parents} & {*self._sources[place].files[0].absolute().parents})

    def _index(self, length: int) -> None:
        """Know each recording by every part of its name that has this length."""
        if length < _LONG_ID or length in self._lengths:
            return
        self._lengths.add(length)
        parts: defaultdict[str, set[int]] = defaultdict(set)
        for place, source in enumerate(self._sources):
            for name in source.known_as if source.audio else ():
                for start in range(len(name) - length + 1):
                    parts[name[start : start + length]].add(place)
        for part, places in parts.items():
            if len(places) == 1:
                self._places.setdefault(part, places)


def with_logs(
    sources: Sequence[CallSource],
    files: Sequence[Path],
    named: Container[Path],
    errors: list[InputError],
) -> list[CallSource]:
    """The calls with their logs.

    Args:
        named: The files that the user named, which must be of use.
        errors: Gets each log that is broken, or whose calls cannot be told.
    """
    if not files:
        return list(sources)
    from callgauge.sources import logs

    calls = CallNames(sources)
    offers: defaultdict[int, list[tuple[Path, str]]] = defaultdict(list)
    for file in files:
        before, used = len(errors), False
        try:
            ids = {*logs.call_ids(file), kinds.stem(file)}
        except InputError as error:
            errors.append(error)
            continue
        if "" in ids and len(sources) == 1 and file in named:
            ids.add(sources[0].id)
        for name in sorted(ids):
            try:
                if (place := calls.place_of(name, file)) is not None:
                    offers[place].append((file, name))
                    used = True
            except InputError as error:
                errors.append(error)
        if file in named and not used and len(errors) == before:
            cause = msg("a log, but of none of the recordings or transcripts named with it")
            errors.append(InputError(file, cause))
    found = list(sources)
    for place, made in offers.items():
        file, name = max(made, key=lambda offer: calls.nearness(place, offer[0]))
        source = found[place]
        found[place] = replace(source, log=source.log or file, known_as=(*source.known_as, name))
    return found
