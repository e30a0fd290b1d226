"""A transcript as people type it, or paste it from a chat or a note-taking app.

상담사: 안녕하세요            [00:04] CUSTOMER: Hello          참석자 1 00:07
[고객] [오후 2:03] 네         **Agent (Kim):** Hello           네, 맞습니다
"""

import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from callgauge.locales import any_of
from callgauge.sources import names
from callgauge.sources.table import Row
from callgauge.sources.transcripts.columns import is_sentence
from callgauge.sources.transcripts.turns import turn

_DATE_MARK = names.pattern("date_mark")
_DATE = rf"\d{{1,4}}{_DATE_MARK} ?\d\d?{_DATE_MARK} ?\d{{1,4}}{names.pattern('date_end')}?,?[ T]"
_CLOCK = (
    rf"(?:{any_of('numbers', 'calendar.before')} ?)?"
    r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z|\+\d\d:\d\d|\s?[AaPp][Mm]\b)?"
)
_MOMENT = rf"(?:{_DATE})?{_CLOCK}|\d+(?:\.\d+)?s\b|\d+\.\d+"
_STAMP = re.compile(rf"[\[(]?({_MOMENT})(?: ?(?:-{{0,2}}>|[-–~]) ?({_MOMENT}))?[\])]?")
_LEAD = re.compile(r"[\s>*•·▶#_-]*(?:\d{1,3}(?:[.)]\s+|\t))?[*_]*")
_ITEM = re.compile(r"([-*•·]|\d{1,3}[.)])\s")
_AFTER_STAMP = re.compile(r"[\s,|:*_–—-]*")
# A name in brackets, or else up to four words with perhaps an aside, as in `Agent (Kim)`.
_NAME = re.compile(
    r"[\[(<【]\s*(?P<boxed>[^\[\]()<>【】]{1,30}?)\s*[\])>】]"
    r"|(?P<bare>[^\W\d_][\w.'’]{0,30}+(?: #?\w[\w.'’]{0,30}+(?!:\d\d)){0,3})"
    r"(?: ?[\[(](?P<aside>[^\W\d][^\])]{0,30})[\])])?"
)
_GAP = re.compile(r"[ *_]*(?:[-–|,] ?(?=[\[(]?\d+:\d\d))?")
_MARK = re.compile(r"[ *_]*(?:([:：\t])|[-–—](?=\s)|[>)|;]+|$)(?:\*\*|__)?\s*")
_INLINE = re.compile(r"(?<=\s)(?=([^\W\d_]{1,12}) ?:\s)")
# A ruled line, a heading between rules, or a stage direction.
_UNSAID = re.compile(r"[\W_]*|[-=*]{3}.*|\[[^\]]*\]|\([^)]*\)")
# What opens the notes under a conversation: a ruled line, a heading, or a summary's own label.
_FOOTER = re.compile(
    r"(?i)[-=*_]{3}|#+ |transcribed by "
    rf"|\W*{names.pattern('footer')}\W*(:|$)"
)
# What comes along when text is copied: marks of no width, and a terminal's colours.
_UNSEEN = re.compile("[\ufeff\u200b\u200e]|\x1b\\[[0-9;]*m")
_INITIALS: list[dict[str, str]] = names.WORDS["initials"]
# No title and details above a conversation take more lines than this.
_HEADING_LINES = 15


class _Line(NamedTuple):
    """A line, and what it holds if it begins with a speaker.

    Attributes:
        marked: Whether a colon, brackets or a time set the name off.
    """

    number: int
    whole: str
    name: str = ""
    text: str = ""
    times: tuple[str | None, ...] = ()
    marked: bool = False


def rows(text: str, path: Path, fewest: int = 2) -> list[Row]:
    """The turns, with the columns `turns.PLAIN`; none where fewer than `fewest` people speak."""
    written = _UNSEEN.sub("", unicodedata.normalize("NFC", text).replace("\xa0", " "))
    parts = written.split("\n") if "\n" in written.strip() else _parted(written)
    parsed = _unlisted([_parse(number, line.strip()) for number, line in enumerate(parts, 1)])
    if len(speakers := _speakers(parsed)) < fewest:
        return []
    turns: list[tuple[_Line, list[str]]] = []
    for line in _without_footer(_without_heading(parsed, speakers), speakers):
        if names.plain(line.name) in speakers:
            turns.append((line, [line.text]))
        elif turns and not (_UNSAID.fullmatch(line.whole) or _STAMP.fullmatch(line.whole)):
            turns[-1][1].append(line.whole)
    return [
        turn(
            Row(path, line.number, {}),
            speakers[names.plain(line.name)],
            " ".join(said),
            **{edge: at for edge, at in zip(("start", "end"), line.times, strict=False) if at},
        )
        for line, said in turns
    ]


def _parted(line: str) -> list[str]:
    """A conversation that has lost its line breaks, cut before each role."""
    cuts = [found.start() for found in _INLINE.finditer(line) if names.speaker_role(found[1])]
    return [line[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _past(pattern: re.Pattern[str], line: str, at: int) -> int:
    return found.end() if (found := pattern.match(line, at)) else at


def _parse(number: int, line: str) -> _Line:
    at = _past(_LEAD, line, 0)
    if stamp := _STAMP.match(line, at):
        at = _past(_AFTER_STAMP, line, stamp.end())
        # A table with no header has the end in a column of its own.
        if not stamp[2] and (end := _STAMP.match(line, at)):
            return _parse(number, f"{stamp[1]} - {end[1]} {line[end.end() :]}")._replace(whole=line)
    if not (found := _NAME.match(line, at)):
        return _Line(number, line)
    at = found.end()
    if later := None if stamp else _stamp_after(found):
        stamp, at = later, later.end()
    mark = _MARK.match(line, at)
    if not (mark or later or found["boxed"]):
        return _Line(number, line)
    name = (found["boxed"] or found["bare"]).strip("_:")
    if found["aside"] and names.speaker_role(found["aside"]) and not names.speaker_role(name):
        name = found["aside"]
    text = line[mark.end() if mark else at :].strip()
    if not stamp and (stamp := _STAMP.match(text) if text.startswith(("[", "(")) else None):
        text = text[stamp.end() :].strip()
    marked = bool(stamp or found["boxed"] or (mark and mark[1]))
    return _Line(number, line, name, text, stamp.groups() if stamp else (), marked)


def _unlisted(lines: list[_Line]) -> list[_Line]:
    """Unless turns are written as a list, an item such as `- Passenger: Kim` begins none."""
    turns = [line for line in lines if names.is_speaker(line.name)]
    items = [line.name for line in turns if _ITEM.match(line.whole)]
    both_sides = len(set(map(names.speaker_role, items))) > 1 and len(items) > len(turns) / 2
    if not turns or _ITEM.match(turns[0].whole) or both_sides:
        return lines
    return [_Line(*line[:2]) if _ITEM.match(line.whole) else line for line in lines]


def _stamp_after(name: re.Match[str]) -> re.Match[str] | None:
    """The time after a name. In `[Agent] 3:30 is free`, it is part of what was said."""
    line = name.string
    if not (stamp := _STAMP.match(line, _past(_GAP, line, name.end()))):
        return None
    spaced = name["bare"] and line[name.end() : stamp.start()].isspace() and ":" in stamp[0]
    return stamp if spaced or stamp[0][0] in "[(" or _MARK.match(line, stamp.end()) else None


def _speakers(lines: list[_Line]) -> dict[str, str]:
    """The names that are speakers', by their plain form. Any other is only text with a colon."""
    spelt = {names.plain(line.name): line.name for line in reversed(lines) if line.name}
    usual = {name for name in spelt if names.is_speaker(name)}
    marked = [line for line in lines if line.marked and not _UNSAID.fullmatch(line.whole)]
    counts = Counter(names.plain(line.name) for line in marked)
    # There is one customer. Beside "Customer", "Passenger" and "Member" are labels in the text.
    if any(names.role(name) == "customer" for name in usual):
        usual = {
            name for name in usual if names.SPEAKERS.get(name) != "customer" or names.role(name)
        }
    for initials in _INITIALS:
        if {name for name, _ in counts.most_common(2)} == initials.keys() and "b" not in counts:
            return initials
    if len({names.speaker_role(name) or name for name in usual}) < 2:
        # Names of people. A form has such lines too, but no sentences or times on them.
        spoken = {names.plain(line.name) for line in marked if line.times or is_sentence(line.text)}
        roles = names.speaker_roles(list(counts))
        others = sorted(
            (spoken | roles.keys()) - usual - names.SYSTEM,
            key=lambda name: (-counts[name], name not in roles, name),
        )
        wanted = others[: max(1, 2 - len(usual))]
        wanted += [name for name in others if counts[name] > 1 and not usual]
        held = sum(counts[name] for name in {*wanted, *usual})
        if usual or (held > 2 and held > len(marked) * 0.6 and held * 4 > _filled(lines)):
            usual.update(wanted)
    usual |= names.SYSTEM & counts.keys()
    return {name: spelt[name] for name in usual}


def _filled(lines: list[_Line]) -> int:
    return sum(bool(line.whole) for line in lines)


def _without_heading(lines: list[_Line], speakers: dict[str, str]) -> list[_Line]:
    """The lines under any list of details, such as `Date: 5 May` and `Agent: Kim`."""
    end, details = 0, False
    for place, line in enumerate(lines[:_HEADING_LINES]):
        speaks = names.plain(line.name) in speakers
        if speaks and (line.times or is_sentence(line.text) or line.text[-1:] in ("", ".")):
            break
        details |= line.marked and not speaks
        if details and _UNSAID.fullmatch(line.whole):
            end, details = place, False
    return lines[end:]


def _without_footer(lines: list[_Line], speakers: dict[str, str]) -> list[_Line]:
    """The lines above any notes that a blank line sets off from the last turn."""
    last = max((n for n, line in enumerate(lines) if names.plain(line.name) in speakers), default=0)
    for place in range(last + 2, len(lines)):
        if not lines[place - 1].whole and _FOOTER.match(lines[place].whole):
            return lines[:place]
    return lines
