"""Finding the calls among files, folders, patterns and manifests."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from callgauge.addresses import RemotePath, UnreachableError, canonical, forget_listings
from callgauge.audio.files import open_audio, parse_encoding
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources import kinds, manifest, names, walking
from callgauge.sources.ids import with_unique_ids
from callgauge.sources.manifest_columns import HEADER, renamed
from callgauge.sources.source import CallSource, ReadOptions
from callgauge.sources.table import read_table

# Runs a test on each file, and gives each file with its outcome, in any order.
Inspector = Callable[[Callable[[Path], bool], Sequence[Path]], Iterable[tuple[Path, object]]]

_UNKNOWN = msg("no known kind of recording, transcript, log or manifest")


def discover(
    paths: Iterable[str | os.PathLike[str]],
    options: ReadOptions | None = None,
    inspect: Inspector = lambda test, files: zip(files, map(test, files), strict=True),
    skipped: list[InputError] | None = None,
) -> tuple[list[CallSource], list[InputError]]:
    """The calls that `paths` stand for, and an error for each path or row that is of no use.

    Args:
        inspect: Opens the recordings that have to be opened, where that may crash a decoder.
        skipped: Gets each file of a folder or pattern that is part of no call, with the cause.

    Raises:
        UsageError: The encoding in `options` is not one.
        UnreachableError: A store gave no answer.
    """
    options = options or ReadOptions()
    if options.encoding:
        parse_encoding(options.encoding)
    if options.customer:
        options = replace(options, customer=names.position(options.customer))
    forget_listings()
    search = _Search(options, inspect)
    for path in paths:
        search.add(os.fspath(path))
    sources = search.sources()
    passed = search.skipped(sources)
    if skipped is not None:
        skipped += passed
    return sources, search.errors


class _Search:
    """Sorts files into calls. A file belongs to the first call that claims it."""

    def __init__(self, options: ReadOptions, inspect: Inspector) -> None:
        self.options = options
        self._inspect = inspect
        self._identities: dict[Path, str] = {}
        self.errors: list[InputError] = []
        self._files: dict[str, Path] = {}
        self._named: set[Path] = set()
        self._claimed: set[str] = set()
        self._listings: dict[Path, dict[str, list[Path]]] = {}
        self._reached: dict[str, tuple[list[Path], int]] = {}
        self._tables: dict[Path, bool] = {}
        self._passed: list[InputError] = []

    def add(self, path: str) -> None:
        errors_before = len(self.errors)
        files = []
        for file, named in walking.expand(path, self.errors):
            files.append(file)
            if named or kinds.is_audio(file) or kinds.is_text(file):
                file = self._files.setdefault(self._identity(file), file)
                if named:
                    self._named.add(file)
        if files or len(self.errors) == errors_before:
            self._reached[path] = files, len(self.errors)

    def sources(self) -> list[CallSource]:
        manifests = [file for file in self._files.values() if self._is_manifest(file)]
        self._claim(manifests)
        found = [source for file in manifests for source in self._listed(file)]
        found += self._recordings()
        if files := self._unclaimed():
            from callgauge.sources.loose_files import LooseFiles

            loose = LooseFiles(list(map(_known, found)), self._named, self.errors, self._passed)
            reached = (some for some, _ in self._reached.values())
            recorded = {file for some in reached if any(map(kinds.is_audio, some)) for file in some}
            for file in files:
                loose.add(file, among_recordings=file in recorded)
            self._claim(loose.used)
            alone = list(map(_known, self._transcripts(loose.transcripts)))
            return with_unique_ids(loose.sources(alone, self._source))
        return with_unique_ids(list(map(_known, found)))

    def skipped(self, sources: list[CallSource]) -> list[InputError]:
        """The files that are of no call. A path that led to no others is an error instead."""
        read = [file for source in sources for file in source.files]
        faulty = {error.source for error in self.errors}
        used = self._claimed | set(map(self._identity, read))
        passed = {error.source: error for error in self._passed}
        for path, (files, place) in reversed(self._reached.items()):
            unused = [f for f in files if self._identity(f) not in used and str(f) not in faulty]
            if len(unused) == len(files):
                cause = msg("it holds no recording, transcript or manifest")
                self.errors.insert(place, InputError(path, cause))
            for file in unused:
                passed.setdefault(str(file), InputError(file, _UNKNOWN))
        return [passed[file] for file in sorted(passed)]

    def _claim(self, files: Iterable[Path]) -> None:
        self._claimed.update(map(self._identity, files))

    def _unclaimed(self) -> list[Path]:
        return [file for identity, file in self._files.items() if identity not in self._claimed]

    def _is_manifest(self, file: Path) -> bool:
        if file not in self._named:
            named = file.stem.lower() == "manifest"
            return named and (kinds.is_table(file) or manifest.is_saved_as_text(file))
        if "manifest" in file.stem.lower() and file.suffix.lower() == ".json":
            return True
        if file not in self._tables:
            tabular = kinds.is_table(file) or manifest.is_saved_as_text(file)
            self._tables[file] = tabular and not (kinds.is_log(file) or _holds_conversations(file))
        return self._tables[file]

    def _listed(self, path: Path) -> Iterator[CallSource]:
        """The calls of a manifest. A faulty row's files are not measured without it."""
        try:
            rows = manifest.read_rows(path)
        except UnreachableError:
            raise
        except InputError as error:
            self.errors.append(error)
            return
        for row in rows:
            try:
                source = manifest.source_of(row, self.options)
                if self._identity(source.files[0]) in self._claimed:
                    raise row.error(msg("{name} is already listed", source.files[0].name))
                yield self._completed(replace(source, id=source.id or _name(source)))
            except UnreachableError:
                raise
            except InputError as error:
                self.errors.append(error)
                self._claim(manifest.files_of(row).values())

    def _recordings(self) -> Iterator[CallSource]:
        files = [
            file
            for file in self._unclaimed()
            if kinds.is_audio(file) or (file in self._named and not kinds.is_text(file))
        ]
        pairs = names.pairs(files)
        named = {file for pair in pairs.values() for file in pair}
        mono = self._mono(
            [f for f in files if f in named or (pairs and f.with_suffix("") in pairs)]
        )
        pairs = {call: pair for call, pair in pairs.items() if mono.issuperset(pair)}
        paired = {file for pair in pairs.values() for file in pair}
        for file in files:
            half = names.half(file) if file in paired else None
            if half and half.row == 0:
                source = self._source(half.call.name, audio=pairs[half.call])
                yield self._completed(replace(source, customer="left") if half.by_role else source)
            elif file in mono and file.with_suffix("") in pairs:
                self._claim([file])
                self._passed.append(
                    InputError(file, msg("the mix of two files that hold a side each"))
                )
            elif not half:
                yield self._completed(self._source(file.stem, audio=(file,)))

    def _mono(self, files: list[Path]) -> set[Path]:
        """Those with one channel, and those that cannot be opened: loading will name the fault."""
        outcomes = self._inspect(partial(_is_mono, self.options.encoding), files)
        return {file for file, outcome in outcomes if outcome is not False}

    def _identity(self, file: Path) -> str:
        """What is the same for every path to one file."""
        if file not in self._identities:
            real = canonical(file)
            self._identities[file] = (
                real if isinstance(file, RemotePath) else os.path.normcase(real)
            )
        return self._identities[file]

    def _transcripts(self, files: list[Path]) -> Iterator[CallSource]:
        """The calls of transcripts that have no recording."""
        calls = {
            file: call
            for call, pair in names.pairs(files).items()
            for file in pair
            if _role_call(file)
        }
        groups: dict[Path, list[Path]] = {}
        for file in files:
            groups.setdefault(calls.get(file) or file.with_suffix(""), []).append(file)
        for call, group in groups.items():
            if len(group) > 1:
                yield self._completed(replace(self._source(call.name), beside=tuple(group)))
            else:
                yield self._completed(self._source(call.name, transcript=group[0]))

    def _source(
        self, name: str, audio: tuple[Path, ...] = (), transcript: Path | None = None
    ) -> CallSource:
        return CallSource(name, audio, transcript, **vars(self.options))

    def _completed(self, source: CallSource) -> CallSource:
        """The source with the files that lie beside it, all of which it claims."""
        own = source.audio or source.files[:1]
        stems = [file.with_suffix("") for file in own]
        if len(own) > 1 and (half := names.half(own[0])):
            stems.append(half.call)
        beside = [file for stem in stems for file in self._beside(stem) if file not in source.files]
        source = replace(source, beside=tuple(dict.fromkeys((*source.beside, *beside))))
        self._claim(source.files)
        return source

    def _beside(self, stem: Path) -> list[Path]:
        """NAME.json, NAME.log.csv, NAME_agent.vtt and the like."""
        if stem.parent not in self._listings:
            self._listings[stem.parent] = _by_call(walking.files_in(stem.parent))
        found = self._listings[stem.parent].get(names.plain(stem.name), [])
        return [file for file in found if not self._is_manifest(file)]


def _by_call(files: list[Path]) -> dict[str, list[Path]]:
    """The text files of a folder, by the name of the call that each would belong to."""
    texts = list(filter(kinds.is_text, files))
    recordings = {file.stem for file in files if kinds.is_audio(file)} if texts else set()
    listing: dict[str, list[Path]] = {}
    for file in texts:
        name = kinds.stem(file)
        if name not in recordings and (call := _role_call(file)) and call.name in recordings:
            name = call.name
        listing.setdefault(names.plain(name), []).append(file)
    return listing


def _role_call(file: Path) -> Path | None:
    """The call of a file that is named as its customer's or its agent's."""
    half = names.half(file)
    return half.call if half and half.by_role else None


def _is_mono(encoding: str | None, file: Path) -> bool:
    try:
        return open_audio(file, encoding).channels == 1
    except InputError:
        return True


def _holds_conversations(table: Path) -> bool:
    """Whether a table is a chat log, and not a manifest whose metadata looks like one."""
    from callgauge.sources.transcripts.entries import entries_in

    found = []
    with suppress(InputError):
        found = entries_in(table)
        if found:
            rows = list(map(renamed, read_table(table, HEADER)))
            files = [
                r.text("audio") or r.text("customer_audio") or r.text("transcript") for r in rows
            ]
            local = [Path(file) for file in set(files) if not file.startswith("http")]
            # A chat log may name a call's file too, but again for each of its turns.
            return sum(kinds.is_audio(f) or kinds.is_transcript(f) for f in local) <= len(rows) / 2
    return bool(found)


def _known(source: CallSource) -> CallSource:
    return replace(source, known_as=(source.id, _name(source)))


def _name(source: CallSource) -> str:
    half = names.half(source.audio[0]) if len(source.audio) > 1 else None
    return half.call.name if half else source.files[0].stem
