"""WebVTT and SRT. A speaker is a `<v Name>` tag, or `Name:`, `[Name]` or `(Name)` before it."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from callgauge.call import Word
from callgauge.call.spans import grouped
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources import names
from callgauge.sources.transcripts import lines
from callgauge.sources.transcripts.model import ROUGH_S, TextFormat, Transcript

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d)[.,](\d{1,3})"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_PREFIX = re.compile(r"[\[(]([^\])]{1,30})[\])]:?\s*|([^:]{1,30}):(?!(?<=\d:)\d\d)\s*")
_TAG = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪ ]+")
# Where over this share of the cues begin with a prefix, prefixes are how the file names speakers.
_MOST = 0.5


def read(text: str, path: Path) -> Transcript:
    transcript = Transcript(path, ROUGH_S)
    cues = list(_cues(text, path))
    turns = (turn for *_, body in cues for turn in _voices(body, names.is_speaker))
    named = _prefixed_names([said for voice, said in turns if not voice])
    speaker = ""
    for line, timing, body in cues:
        voices = list(_voices(body, named.__contains__))
        parts = [float(f"0.{n}" if i % 4 == 3 else n or 0) for i, n in enumerate(timing.groups())]
        start, end = (h * 3600 + m * 60 + s + part for h, m, s, part in (parts[:4], parts[4:]))
        cue = lines.timed(path, line, "", start=start, end=end)
        for (voice, marked), span in zip(voices, _in_turn(cue, voices), strict=True):
            name, said = _prefix(marked)
            if not voice and name in named:
                speaker = name
            else:
                said = marked
            # A prefix is written only where the speaker changes. A tag is nobody's speech.
            owner = voice or ("" if _TAG.fullmatch(marked) else speaker)
            if said:
                transcript.add(owner, Word(*span, said))
    return transcript


def _in_turn(cue: Word, voices: list[tuple[str, str]]) -> Iterator[tuple[float, float]]:
    """A cue's time, shared by its speakers one after another by how much each says."""
    reached = [0, *accumulate(len(said) for _, said in voices)]
    length = cue.end - cue.start
    return pairwise(round(cue.start + length * n / (reached[-1] or 1), 3) for n in reached)


def _prefix(said: str) -> tuple[str, str]:
    """What may be a speaker's name before the text, and the rest."""
    found = _PREFIX.match(said)
    return ((found[1] or found[2]).strip(), said[found.end() :]) if found else ("", said)


def _prefixed_names(texts: list[str]) -> set[str]:
    """The prefixes that are speakers: roles and numbers, or any name where most cues have one."""
    usual: set[str] = set()
    by_mark: dict[str, list[str]] = {"[": [], "(": [], ":": []}
    for text in texts:
        name, said = _prefix(text)
        if names.is_speaker(name):
            usual.add(name)
        if name and said:
            by_mark.get(text[0], by_mark[":"]).append(name)
    # A file marks all its names alike, so among "Kim:" and "Lee:", "(laughs)" is nobody.
    spoken = max(by_mark.values(), key=len)
    # Beside two usual names, any other prefix is only text with a colon in it.
    return usual if len(usual) > 1 or len(spoken) <= len(texts) * _MOST else {*usual, *spoken}


def _cues(text: str, path: Path) -> Iterator[tuple[int, re.Match[str], str]]:
    """The line, the times and the text of each cue."""
    filled = ((n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip())
    for block in grouped(filled, lambda block, line: line[0] == block[-1][0] + 1):
        arrows = [place for place, (_, line) in enumerate(block) if "-->" in line]
        if not arrows and block[0][1].startswith(("WEBVTT", "NOTE", "STYLE", "REGION")):
            continue
        for place, end in zip(arrows or [0], [*arrows[1:], len(block)], strict=True):
            number, line = block[place]
            if not (timing := _TIMING.fullmatch(line)):
                raise InputError(
                    path, msg("a cue's times should be like 00:01.500 --> 00:02.000"), number
                )
            # Where the blank line is missing, the next cue's number would be read as text.
            numbered = end < len(block) and block[end - 1][1].isdecimal()
            yield number, timing, "\n".join(said for _, said in block[place + 1 : end - numbered])


def _voices(body: str, is_name: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Each speaker of a cue, with their text."""
    import html  # Every search of a folder loads this module.

    parts = ["", *_VOICE.split(body)]
    for speaker, marked in zip(parts[::2], parts[1::2], strict=True):
        turns: list[str] = []
        for line in html.unescape(re.sub("<[^<>]*>", "", marked)).split("\n"):
            if turns and not is_name(_prefix(line)[0]):
                turns[-1] += f" {line}"
            else:
                turns.append(line)
        for words in filter(None, map(str.split, turns)):
            yield html.unescape(speaker.strip()), " ".join(words)


FORMAT = TextFormat((".vtt", ".srt"), read)
