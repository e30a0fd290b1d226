"""A conversation as a row for each turn: a chat log, a list of messages, or typed lines."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from callgauge.call import Word
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources import names
from callgauge.sources.fields import MILLISECONDS
from callgauge.sources.table import Row
from callgauge.sources.text import JSON_SUFFIXES
from callgauge.sources.transcripts import lines
from callgauge.sources.transcripts.columns import Columns
from callgauge.sources.transcripts.model import ROUGH_S, Transcript

# The columns of the rows that `turn` makes.
PLAIN = Columns("speaker", "text", "start", "end")
# The roles of what the customer never hears.
UNHEARD = names.SYSTEM.union(names.WORDS["unheard"])
_PART_KEYS = ("text", "transcript", "content", "parts")
_DEEPEST_PART = 4
# A turn that only notes a sound. Any other tag, such as [PII] or [inaudible], stands for speech.
_SOUND = re.compile(rf"(?i)( ?[\[(<]{names.pattern('sound')}\w*[\])>])+")
# No call's first turn comes this many seconds in, so such times are those of the wall clock.
_WALL_CLOCK_S = 3600
_DAY_S = 86_400
# Nobody takes this long over one letter, so such times are not in seconds.
_SLOWEST_LETTER_S = 3.0
_SHORTEST_TEXT = 10


def turn(row: Row, speaker: str, text: str, **times: str) -> Row:
    """A turn with the columns `PLAIN`, which lies in its file where `row` does."""
    return replace(row, cells={"speaker": speaker, "text": text, **times})


def said(content: Any, depth: int = 0) -> str:
    """A message's text, which chat APIs may give as a list of parts."""
    if isinstance(content, list | dict) and depth > _DEEPEST_PART:
        return ""
    if isinstance(content, list):
        return " ".join(filter(None, (said(part, depth + 1) for part in content)))
    if isinstance(content, dict):
        spoken = content.get("type") not in ("tool_result", "thinking", "reasoning")
        parts = (said(content.get(key), depth + 1) for key in _PART_KEYS if spoken)
        return next(filter(None, parts), "")
    return "" if content is None else " ".join(str(content).split())


def read(rows: Sequence[Row], columns: Columns) -> Transcript:
    """The conversation, which is timed only if its turns have both a start and an end."""
    from callgauge.sources.transcripts.stamps import stamp

    turns = _spoken(rows, columns)
    path = rows[0].path
    # A start and an end that every row repeats are those of the whole conversation.
    repeated = len({row.text(columns.start) for row, _, _ in turns}) == 1 < len(turns)
    edged = (columns.start in row.cells and _has_end(row, columns) for row, _, _ in turns)
    if any(edged) and not repeated:
        return _timed(path, turns, columns)
    turns = [turn for turn in turns if turn[2]]
    starts = None
    # A chat's clock gives only the order, so one that cannot be read does no harm.
    with suppress(InputError):
        starts = [stamp(row, columns.start).seconds for row, _, _ in turns]
    spoken = [(speaker, text) for _, speaker, text in turns]
    if starts and starts[0] > max(starts[-1], _DAY_S):  # dated, and the newest first
        spoken.reverse()
    return untimed(path, spoken, starts)


def untimed(
    path: Path, spoken: Iterable[tuple[str, str]], starts: Sequence[float] | None = None
) -> Transcript:
    """Utterances that only follow each other. They keep their `starts`, if those are usable."""
    spoken = list(spoken)
    if not (
        starts and list(starts) == sorted(starts) and 0 <= starts[0] < starts[-1] < _WALL_CLOCK_S
    ):
        starts = range(len(spoken))
    edges: list[float] = []
    for start in starts:
        edges.append(round(max(start, edges[-1] + 0.01), 3) if edges else start)
    transcript = Transcript(path, ROUGH_S, timed=False)
    spans = pairwise((*edges, max(edges, default=0) + 1))
    for (speaker, text), (start, end) in zip(spoken, spans, strict=True):
        transcript.add(speaker, Word(float(start), float(end), text))
    return transcript


def _spoken(rows: Sequence[Row], columns: Columns) -> list[tuple[Row, str, str]]:
    """Each turn with its speaker and text. One that has an end is speech, even with no text."""
    turns, speaker = [], ""
    is_sheet = rows[0].path.suffix.lower() not in JSON_SUFFIXES
    for row in rows:
        text = said(row.cells.get(columns.text))
        # A spreadsheet may name a speaker only where they change.
        speaker = _label(row.cells.get(columns.speaker)) or (speaker if is_sheet else "")
        if text and not speaker:
            raise row.error(msg("{speaker} is missing", columns.speaker))
        if (text or (speaker and _has_end(row, columns))) and not _SOUND.fullmatch(text):
            turns.append((row, speaker, text))
    speakers = [names.plain(speaker) for _, speaker, _ in turns]
    heard = {speaker for speaker in speakers if speaker not in UNHEARD}
    # Dialogue corpora call the agent "system". In a chat API, that is the prompt.
    answers = any(first in heard and second == "system" for first, second in pairwise(speakers))
    if len(heard) == 1 and answers and names.speaker_role(*heard) == "customer":
        heard.add("system")
    spellings = {names.plain(speaker): speaker for _, speaker, _ in reversed(turns)}
    return [
        (row, spellings[speaker], text)
        for (row, _, text), speaker in zip(turns, speakers, strict=True)
        if speaker in heard
    ]


def _label(speaker: Any) -> str:
    if isinstance(speaker, dict):
        speaker = next(filter(None, map(speaker.get, ("role", "type", "name", "label", "id"))), "")
    return said(speaker)


def _has_end(row: Row, columns: Columns) -> bool:
    return columns.end in row.cells or columns.length in row.cells


def _timed(path: Path, turns: list[tuple[Row, str, str]], columns: Columns) -> Transcript:
    from callgauge.sources.transcripts.stamps import stamp

    closing = columns.end or columns.length
    for row, _, _ in turns:
        for column in (columns.start, closing):
            if column not in row.cells:
                raise row.error(msg("{column} is missing", column))
    stamps = [(stamp(row, columns.start), stamp(row, closing)) for row, _, _ in turns]
    paces = sorted(
        (last.seconds - (first.seconds if columns.end else 0)) / max(len(text), _SHORTEST_TEXT)
        for (first, last), (_, _, text) in zip(stamps, turns, strict=True)
    )
    unit_s = MILLISECONDS if paces[len(paces) // 2] > _SLOWEST_LETTER_S else 1.0
    spans = [[s.seconds * (unit_s if s.bare else 1) for s in pair] for pair in stamps]
    if not columns.end:
        spans = [[start, start + length] for start, length in spans]
    first = min(start for start, _ in spans)
    zero = first if first > _WALL_CLOCK_S else 0.0
    whole = all(edge.is_integer() for span in spans for edge in span)
    transcript = Transcript(path, 1.0 if whole else ROUGH_S, own_clock=bool(zero))
    for (row, speaker, text), (start, end) in zip(turns, spans, strict=True):
        transcript.add(
            speaker, lines.timed(path, row.line, text, start=start - zero, end=end - zero)
        )
    return transcript
