"""Giving each call an id that no other has, and that does not depend on the order of the paths."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from callgauge.sources.source import CallSource


def with_unique_ids(sources: Sequence[CallSource]) -> list[CallSource]:
    """Where ids collide, add what tells the files apart: their folders, else their suffixes."""
    groups: dict[str, list[int]] = {}
    for place, source in enumerate(sources):
        groups.setdefault(_printable(source.id), []).append(place)
    taken = {name for name, places in groups.items() if len(places) == 1}
    ids = {places[0]: name for name, places in groups.items() if name in taken}
    for name, places in sorted(groups.items()):
        if len(places) == 1:
            continue
        files = {place: _place(sources[place]) for place in places}
        places.sort(key=files.__getitem__)
        for place, wanted in zip(places, _apart(name, [files[p] for p in places]), strict=True):
            ids[place], count = wanted, 1
            while ids[place] in taken:
                count += 1
                ids[place] = f"{wanted}-{count}"
            taken.add(ids[place])
    return [replace(source, id=ids[place]) for place, source in enumerate(sources)]


def _place(source: CallSource) -> Path:
    """Its first file. A list is as a folder to the calls in it."""
    file = source.files[0].resolve()
    listed = source.entry and len(source.files) == 1
    return file.with_suffix("") / "call" if listed else file


def _apart(name: str, files: list[Path]) -> list[str]:
    folders = [file.parent.parts[1:] for file in files]
    sharing = Counter(folders)
    depth = 0
    while len({parts[::-1][:depth] for parts in sharing}) < len(sharing):
        depth += 1
    return [
        _printable(
            "_".join((*parts[::-1][:depth][::-1], name + file.suffix * (sharing[parts] > 1)))
        )
        for file, parts in zip(files, folders, strict=True)
    ]


def _printable(name: str) -> str:
    """The name with Hangul composed, and with `?` for bytes that are not UTF-8."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
