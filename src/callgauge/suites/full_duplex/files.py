"""The JSON files of the benchmark's layout."""

import json
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

from callgauge.call import Span, Word
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.text import read_json
from callgauge.suites.full_duplex.layout import CUES, HUMAN, RATING, Sample


class Cue(NamedTuple):
    """The marked moments of an input, and for an interruption what the user said."""

    spans: tuple[Span, ...] = ()
    context: str = ""
    interrupt: str = ""


def read_cue(sample: Sample) -> Cue:
    """The benchmark never reads `pause.json`, so a sample may lack that one."""
    name = CUES.get(sample.task)
    if not name or (sample.task == "pause" and not (sample.folder / name).exists()):
        return Cue()
    path = sample.file(name)
    entries = read_json(path)
    if not isinstance(entries, list) or not (entries or sample.task == "pause"):
        raise InputError(path, msg('must be a list of {{"timestamp": [start, end]}}'))
    spans = []
    for entry in entries:
        start, end = _times(entry, path)
        if start is None or (end is None and sample.task == "interruption"):
            raise InputError(path, msg("a timestamp is null"))
        spans.append(Span(start, start if end is None else end))
    first = entries[0] if entries else {}
    return Cue(tuple(spans), str(first.get("context") or ""), str(first.get("interrupt") or ""))


def read_words(path: Path, timed_only: bool = False) -> tuple[Word, ...]:
    """A transcript's chunks. One with no end, as a last word often is, has no length.

    Args:
        timed_only: Whether to pass over any that lacks a time, as the backchannel task does.
    """
    document = read_json(path)
    if not isinstance(document, dict) or not isinstance(chunks := document.get("chunks"), list):
        raise InputError(
            path, msg('must be {{"chunks": [{{"text": ..., "timestamp": [start, end]}}]}}')
        )
    words = []
    for chunk in chunks:
        start, end = _times(chunk, path)
        text = str(chunk.get("text") or "").strip()
        if timed_only and None in (start, end):
            continue
        if start is None:
            raise InputError(path, msg("the word {text!r} has no start time", text))
        words.append(Word(start, start if end is None else end, text))
    return tuple(words)


def write_words(path: Path, words: Sequence[Word]) -> None:
    chunks = [{"text": word.text, "timestamp": [word.start, word.end]} for word in words]
    write_json(path, {"text": " ".join(word.text for word in words), "chunks": chunks})


def write_json(path: Path, document: object) -> None:
    """The file appears only once whole."""
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(json.dumps(document, indent=1), "utf-8")
    draft.replace(path)


def read_rating(sample: Sample) -> float | None:
    """The rating that the benchmark's own judge left, if it did."""
    if not (path := sample.folder / RATING).exists():
        return None
    stored = read_json(path)
    rating = stored.get("rating") if isinstance(stored, dict) else None
    if not _is_number(rating) or rating not in range(6):
        raise InputError(path, msg('has no "rating" from 0 to 5'))
    return float(rating)


def find_human(root: Path, named: Path | None) -> Path | None:
    """The file of human backchannel timing: the one named, or one in or above the subset."""
    root = root.resolve()
    near = [root / HUMAN, root.parent / HUMAN, *root.glob(f"*/{HUMAN}")]
    return named or next(filter(Path.is_file, near), None)


def read_human(path: Path) -> dict[str, list[float]]:
    """By sample ID, how likely people were to backchannel at each moment."""
    document = read_json(path)
    if not isinstance(document, dict) or not all(map(_is_distribution, document.values())):
        raise InputError(path, msg("must map each sample's ID to a list of probabilities"))
    return document


def _is_distribution(values: object) -> bool:
    return (
        isinstance(values, list) and all(_is_number(v) and v >= 0 for v in values) and any(values)
    )


def _times(entry: Any, path: Path) -> list[float | None]:
    times = entry.get("timestamp") if isinstance(entry, dict) else None
    paired = isinstance(times, list) and len(times) == 2
    if not (paired and times and all(time is None or _is_number(time) for time in times)):
        raise InputError(
            path, msg('{entry:.80} has no "timestamp": [start, end] in seconds', str(entry))
        )
    return list(times)


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)
