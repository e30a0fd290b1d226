"""Files of responses, as VoiceBench writes them: a row's columns, `response` and maybe `score`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.errors import NO_SUCH_FILE, InputError, UsageError
from callgauge.messages import msg
from callgauge.runs.run import Failure
from callgauge.sources.text import parse_json, read_text
from callgauge.suites.voicebench.subsets import ACCENTS, SUBSETS, Modality, Part, Subset

# What a judged file's name begins with.
_JUDGED = "result-"
_NAME = re.compile(rf"(?:^|-)({'|'.join(SUBSETS)})-(\w+)-(audio|text|ttft)\b", re.IGNORECASE)


class Response(NamedTuple):
    """One row of a file. `number` is its place among the rows, or in the data set."""

    part: Part
    number: int
    source: str
    row: Mapping[str, Any]

    @property
    def id(self) -> str:
        return f"{self.part}/{self.number}"


def file_name(part: Part) -> str:
    modality = "audio" if part.modality == "speech" else "text"
    return f"agent-{part.subset.name}-{part.split}-{modality}.jsonl"


def find_files(
    paths: Iterable[str | PathLike[str]],
    subsets: Sequence[Subset],
    accents: Sequence[str],
    modality: Modality | None,
) -> dict[Part, Path]:
    """Which file holds which part. Its name tells, or else the subset and options given do."""
    found: dict[Part, Path] = {}
    for path in (file for given in paths for file in _files(Path(given), subsets)):
        part = _part(path, subsets, accents, modality)
        if found.setdefault(part, path).resolve() != path.resolve():
            raise UsageError(
                msg(
                    "{found} and {path} both hold {part}; score one agent a run",
                    found[part],
                    path,
                    part,
                )
            )
    return found


def _files(path: Path, subsets: Sequence[Subset]) -> list[Path]:
    """A file, or a folder's files for `subsets`, of which a judged one stands for its original."""
    if not path.exists():
        raise InputError(path, NO_SUCH_FILE)
    if not path.is_dir():
        return [path]
    names = {subset.name for subset in subsets}
    files = [
        file
        for file in sorted(path.glob("[!.]*.jsonl"))
        if (named := _NAME.search(file.stem)) and named[1].lower() in names and named[3] != "ttft"
        if not file.with_name(_JUDGED + file.name).exists()
    ]
    if not files:
        example = file_name(Part(subsets[0], subsets[0].splits[0], "speech"))
        raise InputError(path, msg("holds no file of responses, named like {example}", example))
    return files


def _part(
    path: Path, subsets: Sequence[Subset], accents: Sequence[str], modality: Modality | None
) -> Part:
    if not (named := _NAME.search(path.stem)):
        if len(subsets) > 1:
            raise UsageError(
                msg("the name of {path} does not tell its subset: give one SUBSET", path)
            )
        subset = subsets[0]
        accent = accents[0] if len(accents) == 1 else ""
        return Part(subset, accent if subset.splits == ACCENTS else "test", modality or "speech")
    name, split, kind = (group.lower() for group in named.groups())
    if kind == "ttft":
        raise InputError(path, msg("a ttft file holds timings, not responses"))
    if SUBSETS[name] not in subsets:
        raise UsageError(
            msg("by its name {path} holds {name}, which is not the SUBSET given", path, name)
        )
    return Part(SUBSETS[name], split, modality or ("text" if kind == "text" else "speech"))


def read_responses(part: Part, path: Path) -> tuple[list[Response], list[Failure]]:
    """Each row of a file, and the lines that are not rows.

    Raises:
        InputError: The file is unreadable, or no row of it has the subset's columns.
    """
    rows, failed = [], []
    for number, (line, row) in enumerate(_entries(path), 1):
        source = f"{path}, line {line}"
        if isinstance(row, dict):
            rows.append(Response(part, number, source, row))
        else:
            cause = (
                row.cause if isinstance(row, InputError) else msg("each row must be a JSON object")
            )
            failed.append(Failure(source, cause))
    if not rows:
        raise InputError(*(failed[0] if failed else (path, msg("the file is empty"))))
    for column in ("response", *part.subset.columns):
        if not any(column in response.row for response in rows):
            raise InputError(
                path,
                msg("no row has {column!r}, which {name} is scored on", column, part.subset.name),
            )
    return rows, failed


def _entries(path: Path) -> Iterator[tuple[int, object]]:
    """Unlike a table's, the values are untrimmed: a verdict can rest on a blank line."""
    text = read_text(path)
    if text.lstrip().startswith("["):
        yield from enumerate(parse_json(text, path), 1)
        return
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, parse_json(line, path)
        except InputError as error:
            yield number, error
