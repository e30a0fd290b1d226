"""Lists as people type them: an item a line, with any bullets or none, or all on one line."""

import re

from callgauge.locales import any_of

# Lists of words that must not be said, and of words that must be. Were several items read as
# one, the first kind would never catch anything.
FORBIDDEN = ("never_say", "never_tell")
PRESCRIBED = ("must_say", "tell")
# Lists of sentences, which may run over several lines.
SENTENCES = ("alternatives", "hints", "wants", "asked_by")

_LETTER, _SENTENCE_END, _JOINED, _TERM = (
    any_of("scenario", f"typed_list.{key}") for key in ("letter", "sentence_end", "joined", "term")
)
_MARK = r"[•·ㆍ‧▪■□○●◦▶▷※①-⑳]"
_NUMBERING = r"\(?\d{1,2}[.)](?!\d)"
_LETTERING = rf"\(?{_LETTER}[.)]\s"
# Excel puts = or ' before a dash.
_BULLET = re.compile(rf"\s*(?:['=]?[-–—－*+]|{_MARK}|{_NUMBERING}|{_LETTERING})\s*")
_NEXT_BULLET = re.compile(rf"\s+(?:[-–－](?![\d\s])|{_MARK}|{_NUMBERING})\s*")
_DASH = re.compile(r"\s+[-–－]\s*")
_QUOTED = r"""\"[^"]+"|“[^”]+”|‘.+?’(?!\w)|'.+?'(?!\w)|「[^」]+」"""
_ALL_QUOTED = re.compile(rf"(?:(?>{_QUOTED})[\s,;/]*)+")
# Not the comma of 1,000, nor the slash of 24/7 or A/S.
_SEPARATOR = re.compile(
    rf"(?<!\d),|,(?!\d{{3}})|[，、;；|]|\s[/·ㆍ]\s|(?<={_JOINED})[/·ㆍ](?={_JOINED})"
)
# Prescribed words are whole sentences, which have commas of their own.
_SENTENCE_SEPARATOR = re.compile(rf"(?<={_SENTENCE_END})\s*[,;/]|\s[/|]\s")


def has_bullet(line: str) -> bool:
    return _BULLET.match(line) is not None


def read_list(key: str, text: str) -> list[str]:
    """The items of the list `key`, which was typed as one piece of text."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and not has_bullet(lines[0]):
        return _parted(key, re.sub(r"^\[(.*)\]$", r"\1", lines[0]))
    items = [item for line in lines for item in _unbulleted(key, line)]
    return [part for item in items if item for part in read_item(key, item.rstrip(",;"))]


def read_item(key: str, text: str) -> list[str]:
    """What an item with a line or a bullet of its own holds. That is one phrase, commas and all,
    as in "No, never"; unless it is plainly a list of forbidden ones.
    """
    if key not in (*FORBIDDEN, *PRESCRIBED):
        return [text]
    parts = _parted(key, text)
    listed = len(parts) > 2 or all(re.fullmatch(_TERM, part) for part in parts)
    return parts if len(parts) == 1 or (key == "never_say" and listed) else [text]


def _unbulleted(key: str, line: str) -> list[str]:
    if not (bullet := _BULLET.match(line)) or (key != "never_say" and re.match(r"[-+]\d", line)):
        return [line]
    rest = line[bullet.end() :]
    if key in SENTENCES:
        return [rest]
    return (_DASH if key == "never_say" and "-" in bullet[0] else _NEXT_BULLET).split(rest)


def _parted(key: str, line: str) -> list[str]:
    if key in SENTENCES:
        return [line]
    if _ALL_QUOTED.fullmatch(line):
        return [quoted[1:-1] for quoted in re.findall(_QUOTED, line)]
    # A fact, such as a date or an address, has commas of its own.
    separator = {"never_say": _SEPARATOR, "must_say": _SENTENCE_SEPARATOR}.get(key)
    parts = separator.split(line) if separator else [line]
    return [part.strip() for part in parts if part.strip()]
