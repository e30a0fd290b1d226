"""Praat TextGrid, in the long or the short layout. An interval tier is a speaker."""

import re
from pathlib import Path

from callgauge.call import Word
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.transcripts import lines
from callgauge.sources.transcripts.model import ALIGNED_S, TextFormat, Transcript

# Praat itself reads only the quoted texts and free-standing numbers, so both layouts are alike.
_TOKEN = re.compile(r'"((?:[^"]|"")*+)"|(?<!\S)([-+]?[\d.][\d.eE+-]*)(?!\S)')
_TIER = re.compile(
    r"(.*?)[\s_.-]*(words?|phones?|phrases?|utterances?)?", re.IGNORECASE | re.DOTALL
)


class _Tokens:
    def __init__(self, text: str, path: Path) -> None:
        self._path, self._text = path, text
        self._found = _TOKEN.finditer(text)
        self._position = 0
        self.line = 1

    def take(self, name: str, number: bool = False) -> str:
        token = next(self._found, None)
        position = token.start() if token else len(self._text.rstrip())
        self.line += self._text.count("\n", self._position, position)
        self._position = position
        if not token or token[1 + number] is None:
            raise InputError(self._path, msg("{name} is missing", name), self.line)
        return token[1 + number].replace('""', '"').strip()

    def count(self, name: str) -> range:
        if not (size := self.take(name, number=True)).isdecimal():
            raise InputError(self._path, msg("{name} should be a whole number", name), self.line)
        return range(int(size))

    def interval(self, text: bool) -> Word:
        start, end = self.take("xmin", number=True), self.take("xmax", number=True)
        said = self.take("text") if text else ""
        return lines.timed(self._path, self.line, said, start=start, end=end)


def read(text: str, path: Path) -> Transcript:
    tokens = _Tokens(text, path)
    if (tokens.take("File type"), tokens.take("Object class"))[1] != "TextGrid":
        raise InputError(path, msg("Object class should be TextGrid"), tokens.line)
    transcript = Transcript(path, ALIGNED_S, duration_s=tokens.interval(text=False).end)
    for _ in tokens.count(msg("the number of tiers")):
        kind, name = tokens.take("class"), tokens.take("name")
        tokens.interval(text=False)
        if kind != "IntervalTier":
            for _ in tokens.count(msg("the number of points")):
                tokens.take(msg("a point's time"), number=True)
                tokens.take(msg("a point's mark"))
            continue
        words = _speech(
            [tokens.interval(True) for _ in tokens.count(msg("the number of intervals"))]
        )
        # An aligner writes "Name - words" and "Name - phones"; the finest tier of words is kept.
        speaker, level = tier.groups("") if (tier := _TIER.fullmatch(name)) else (name, "")
        if not level.lower().startswith("phone") and len(words) > len(
            transcript.words.get(speaker, ())
        ):
            transcript.words[speaker] = words
    return transcript


def _speech(entries: list[Word]) -> list[Word]:
    """The intervals in which something is said."""
    if {entry.text for entry in entries} <= {"silent", "sounding"}:  # Praat's own detector
        return [entry._replace(text="") for entry in entries if entry.text == "sounding"]
    return [entry for entry in entries if entry.text.lower() not in lines.SILENCES]


FORMAT = TextFormat((".textgrid",), read)
