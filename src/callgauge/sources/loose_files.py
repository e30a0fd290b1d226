"""The text files that lie beside no recording: transcripts, lists of calls, logs, or none."""

import re
from collections.abc import Callable, Container
from dataclasses import replace
from pathlib import Path

from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources import kinds, names
from callgauge.sources.loose_logs import CallNames, with_logs
from callgauge.sources.source import CallSource
from callgauge.sources.transcripts import entries
from callgauge.sources.transcripts.entries import Entry
from callgauge.sources.transcripts.model import TYPED_SUFFIXES

# Files that tell of a folder's calls, and may well quote one.
_DOCUMENT = re.compile(names.pattern("document"))
_UNTIMED = msg(
    "a conversation with no times, which is of none of the recordings. Name the file to measure it"
)


class LooseFiles:
    """Sorts such files. A call in one goes to the recording that its id names, or stands alone.

    Attributes:
        transcripts: The files that each hold one call, which is of none of the recordings.
        used: The lists and records whose calls were looked at, though another file may hold them.
    """

    def __init__(
        self,
        found: list[CallSource],
        named: Container[Path],
        errors: list[InputError],
        skipped: list[InputError],
    ) -> None:
        self.transcripts: list[Path] = []
        self.used: list[Path] = []
        self._found, self._calls = found, CallNames(found)
        self._recorded = any(source.audio for source in found)
        self._named, self._errors, self._skipped = named, errors, skipped
        self._lists: list[list[Entry]] = []
        self._logs: list[Path] = []
        self._ids_alone: set[str] = set()

    def add(self, file: Path, among_recordings: bool) -> None:
        suffix = file.suffix.lower()
        # A folder's notes and tables need be no calls; nor need JSON, where there are recordings.
        wanted = file in self._named or (suffix == ".json" and not self._recorded)
        is_document = suffix in TYPED_SUFFIXES and _DOCUMENT.match(names.plain(file.stem))
        if not wanted and (is_document or (suffix == ".md" and among_recordings)):
            return
        try:
            may_hold = suffix in entries.SUFFIXES and kinds.stem(file) + ".log" != file.stem
            held = entries.entries_in(file) if may_hold else []
            wanted |= kinds.is_transcript(file) and suffix not in entries.SUFFIXES
        except InputError as error:
            held, wanted = [], wanted or suffix == ".json"
            if not (wanted or kinds.is_log(file)):
                self._skipped.append(error)
        if not (held and held[0].of_platform) and kinds.is_log(file):
            self._logs.append(file)
        elif held and among_recordings and file not in self._named and _has_no_times(held[0]):
            self._add_words(held)
        elif held[1:]:
            self._lists.append(held)
            self.used.append(file)
        elif held and held[0].of_platform:
            self._add_record(held[0])
        elif held and self._is_of_recording(held[0]):
            self.used.append(file)
        elif held or wanted:
            self.transcripts.append(file)

    def sources(
        self, alone: list[CallSource], new: Callable[[str], CallSource]
    ) -> list[CallSource]:
        """All the calls, given those of `transcripts`, and a way to make one from its id."""
        self._found += alone
        self._calls = CallNames(self._found)
        left = []
        for held in self._lists:
            rest = [(n, entry) for n, entry in enumerate(held, 1) if not self._give(entry)]
            # Such a list is here as the log of some calls, and may have no words for the others.
            if len(rest) < len(held) or self._is_spare(held[0]):
                worded = [(n, entry) for n, entry in rest if entries.fullness(entry).usable]
                if lost := len(rest) - len(worded):
                    cause = msg(
                        "calls in it with neither a recording nor a transcript: {lost}", lost
                    )
                    self._skipped.append(InputError(held[0].path, cause))
                rest = worded
            left += rest
        listed = [
            replace(new(entry.id or f"{entry.path.stem}-{number}"), entry=entry.detached())
            for number, entry in self._once(left)
        ]
        found = [*self._found, *(replace(s, known_as=(s.id,)) for s in listed)]
        taken = {file for source in found for file in source.beside}
        logs = [file for file in self._logs if file not in taken]
        return with_logs(found, logs, self._named, self._errors)

    def _add_record(self, entry: Entry) -> None:
        only = len(self._found) == 1 and entry.path in self._named and not entry.ids
        if self._give(replace(entry, ids=self._found[0].known_as) if only else entry):
            self.used.append(entry.path)
        elif not self._is_spare(entry) or entries.fullness(entry).usable:
            self.transcripts.append(entry.path)
            self._ids_alone.add(entry.id)

    def _add_words(self, held: list[Entry]) -> None:
        """Among recordings, words alone may be a script, a prompt or notes. So they are no call."""
        given = (
            [self._give(entry) for entry in held] if held[1:] else [self._is_of_recording(*held)]
        )
        if any(given):
            self.used.append(held[0].path)
        if not all(given):
            self._skipped.append(InputError(held[0].path, _UNTIMED))

    def _is_of_recording(self, entry: Entry) -> bool:
        """Give turns to the recording that they are named for, as `text/a.txt` to `audio/a.wav`."""
        stem = entry.path.stem
        named = replace(entry, ids=(stem, names.without_kind(stem)))
        return isinstance(entry.body, list) and self._give(named)

    def _is_spare(self, entry: Entry) -> bool:
        return self._recorded and entry.path not in self._named

    def _give(self, entry: Entry) -> bool:
        """Give an entry to the call that it names, if any. Of two, the nearer stays."""
        for name in filter(None, entry.ids):
            try:
                place = self._calls.place_of(name, entry.path)
            except InputError as error:
                self._errors.append(error)
                return True
            # A chat's id may well be "1", and that need not be the call in `1.json`.
            if place is None or not (entry.of_platform or self._found[place].audio):
                continue
            source = self._found[place]
            rivals = filter(None, (source.entry, entry.detached()))
            best = max(rivals, key=lambda e: (self._calls.nearness(place, e.path), e.of_platform))
            self._found[place] = replace(source, entry=best)
            return True
        return False

    def _once(self, listed: list[tuple[int, Entry]]) -> list[tuple[int, Entry]]:
        """Without what the pages of a list repeat, or what only announces a call found in full."""
        calls: dict[object, list[tuple[int, Entry]]] = {}
        for number, entry in listed:
            key = entry.id if entry.of_platform and entry.id else entry
            if key not in self._ids_alone or entries.fullness(entry).worded:
                calls.setdefault(key, []).append((number, entry))
        return [
            max(same, key=lambda pair: entries.fullness(pair[1])) if same[1:] else same[0]
            for same in calls.values()
        ]


def _has_no_times(entry: Entry) -> bool:
    return isinstance(entry.body, list) and not entries.fullness(entry).timed
