"""Lists as people type them: an item a line, with any bullets or none, or all on one line."""

import re

# Lists of words that must not be said, and of words that must be. Were several items read as
# one, the first kind would never catch anything.
FORBIDDEN = ("never_say", "never_tell")
PRESCRIBED = ("must_say", "tell")
# Lists of sentences, which may run over several lines.
SENTENCES = ("alternatives", "hints", "wants", "asked_by")

_MARK = r"[•·ㆍ‧▪■□○●◦▶▷※①-⑳]"
_NUMBERING = r"\(?\d{1,2}[.)](?!\d)"
# Excel puts = or ' before a dash.
_BULLET = re.compile(rf"\s*(?:['=]?[-–—－*+]|{_MARK}|{_NUMBERING})\s*")
_NEXT_BULLET = re.compile(rf"\s+(?:[-–－](?![\d\s])|{_MARK}|{_NUMBERING})\s*")
_DASH = re.compile(r"\s+[-–－]\s*")
_QUOTED = r"""\"[^"]+"|“[^”]+”|‘.+?’(?!\w)|'.+?'(?!\w)|「[^」]+」"""
_ALL_QUOTED = re.compile(rf"(?:(?>{_QUOTED})[\s,;/]*)+")
# Not the comma of 1,000, nor the slash of 24/7 or A/S.
_SEPARATOR = re.compile(r"(?<!\d),|,(?!\d{3})|[，、;；|]|\s[/·ㆍ]\s|(?<=[가-힣])[/·ㆍ](?=[가-힣])")
# Prescribed words are whole sentences, which have commas of their own.
_SENTENCE_SEPARATOR = re.compile(r"(?<=[다요.?!])\s*[,;/]|\s[/|]\s")


class AmbiguousError(ValueError):
    """An item may be one phrase or several. Its text is the argument."""


def has_bullet(line: str) -> bool:
    return _BULLET.match(line) is not None


def read_list(key: str, text: str) -> list[str]:
    """The items of the list `key`, which was typed as one piece of text.

    Raises:
        AmbiguousError: As `read_item`.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and not has_bullet(lines[0]):
        return _parted(key, re.sub(r"^\[(.*)\]$", r"\1", lines[0]))
    items = [item for line in lines for item in _unbulleted(key, line)]
    return [read_item(key, item.rstrip(",;")) for item in items if item]


def read_item(key: str, text: str) -> str:
    """An item that has a line or a bullet of its own.

    Raises:
        AmbiguousError: It reads as several forbidden phrases too, as "No, never" does.
    """
    if key not in (*FORBIDDEN, *PRESCRIBED):
        return text
    parts = _parted(key, text)
    if key == "never_say" and len(parts) > 1:
        raise AmbiguousError(text)
    return parts[0] if len(parts) == 1 else text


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
