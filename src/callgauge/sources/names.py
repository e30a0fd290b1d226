"""What people and recorders call the two sides, in file names, columns and transcripts."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from callgauge.call import SIDES, Language, Side
from callgauge.locales import LANGUAGES, all_lists, any_of

POSITIONS = ("left", "right")

WORDS = all_lists("sources")
_SIDES: dict[str, Side] = {name: side for side in SIDES for name in WORDS["roles"][side]}
SPEAKERS = _SIDES | {name: side for side in SIDES for name in WORDS["speakers"][side]}
SYSTEM = frozenset(WORDS["system"])


def pattern(name: str) -> str:
    """One of the `patterns` of every language's `sources.toml`, to build into a larger one."""
    return any_of("sources", f"patterns.{name}")


_TITLE = re.compile(f"(?:(?P<customer>{pattern('customer_title')})|{pattern('agent_title')})$")
_NUMBERED = re.compile(rf"{pattern('numbered')}[ _]?\w{{1,3}}", re.IGNORECASE)
# Endings that tell a recorder's two legs apart without saying who is on them. The first of each
# pair is what the recorder received, which is the customer unless it ran on the agent's leg.
_LEGS = (("in", "out"), ("rx", "tx"), POSITIONS, ("l", "r"))
_LEG_ROWS = {name: row for pair in _LEGS for row, name in enumerate(pair)}
_POSITIONS = {name: position for position in POSITIONS for name in WORDS[position]}
LANGUAGE_NAMES: dict[str, Language] = {
    name: code for code in LANGUAGES for name in (code, *WORDS["language_names"].get(code, ()))
}
_SEPARATORS = "-_. "
_KIND = re.compile(pattern("kind"))


class Half(NamedTuple):
    """A file whose name says that it holds one side of a call.

    Attributes:
        call: The folder and the name that it shares with the other side's file.
        row: 0 for the customer or the left, 1 for the agent or the right.
        by_role: Whether the name says who it is, and not only which leg.
    """

    call: Path
    row: int
    by_role: bool


def plain(name: str) -> str:
    """A name as it is compared: trimmed, lower-case, and with Hangul composed."""
    return unicodedata.normalize("NFC", name).strip().lower()


def role(name: str) -> Side | None:
    """The side that a speaker's name stands for, if it is a usual name for one."""
    return _SIDES.get(keyword(name))


def speaker_role(label: str) -> Side | None:
    """The side that a speaker's whole label names, but for any number after it."""
    name = keyword(label).rstrip("0123456789 _#-")
    if title := _TITLE.search(name):
        return "customer" if title["customer"] else "agent"
    return SPEAKERS.get(name)


def is_speaker(label: str) -> bool:
    """Whether a label can only be a speaker's: a role, or one such as `Speaker 2`."""
    return plain(label) != "system" and bool(speaker_role(label) or _NUMBERED.fullmatch(label))


def speaker_roles(labels: Collection[str]) -> dict[str, Side]:
    """The sides that speakers' labels name, with or without more: `Agent`, `Agent 2`."""
    found = {}
    for label in labels:
        sides = set(filter(None, map(role, re.split(r"[\W\d_]+", keyword(label)))))
        if len(sides) == 1:
            found[label] = sides.pop()
    # "Agent 1" and "Agent 2" are only numbered, and "Customer Service" or "Guest User" may well be
    # the agent unless another speaker is.
    agents = list(found.values()).count("agent")
    if not agents or agents == len(labels) > 1:
        found = {label: side for label, side in found.items() if role(label)}
    # Beside a "Customer", a "Human" is not another.
    wanted = {"agent"} if "customer" in found.values() else {"agent", "customer"}
    others = {label: speaker_role(label) for label in labels if not label[-1:].isdigit()}
    if len(labels) == list(others.values()).count("agent") > 1:
        return found
    return {label: side for label, side in others.items() if side and side in wanted} | found


def position(name: str) -> str:
    """Any usual way to say left or right, as that word; any other name unchanged."""
    return word if (word := keyword(name)) in POSITIONS else _POSITIONS.get(word, name)


def language(name: str) -> Language | None:
    """The language that a code such as "ko-KR" or a name stands for, if callgauge knows it."""
    word = re.split(r"[\W_]", keyword(name))[0]
    return LANGUAGE_NAMES.get(WORDS["three_letter_codes"].get(word, word))


def without_kind(stem: str) -> str:
    """A file's name without a word for its kind: `recording-12` and `12_transcript` are `12`."""
    return _KIND.sub("", plain(stem)).strip(_SEPARATORS)


def half(file: Path) -> Half | None:
    """Read `a-in.wav`, `a_customer.wav`, `bot_a.wav`, `a/agent.wav` or `caller/a.wav` as a side."""
    parts = re.split(f"([{_SEPARATORS}])", unicodedata.normalize("NFC", file.stem))
    if (row := _LEG_ROWS.get(parts[-1].lower())) is not None:
        return Half(_call(file, parts[:-1]), row, False)
    for place in reversed(range(0, len(parts), 2)):
        if side := role(parts[place]):
            rest = parts[: max(0, place - 1)] + parts[place + 1 :]
            return Half(_call(file, rest), int(side == "agent"), True)
    if side := role(file.parent.name):
        return Half(file.parent.parent / file.stem, int(side == "agent"), True)
    return None


def pairs(files: Iterable[Path]) -> dict[Path, tuple[Path, ...]]:
    """The files that are named as the two sides of a call, the left one first, by that call."""
    halves: dict[Path, list[tuple[int, Path]]] = {}
    for file in files:
        if found := half(file):
            halves.setdefault(found.call, []).append((found.row, file))
    return {
        call: tuple(file for _, file in sorted(found))
        for call, found in halves.items()
        if sorted(row for row, _ in found) == [0, 1]
    }


def keyword(name: str) -> str:
    """A word that is one of a fixed few, however it was typed."""
    return unicodedata.normalize("NFKC", name).strip().lower().removesuffix(".")


def _call(file: Path, parts: list[str]) -> Path:
    name = "".join(parts).strip(_SEPARATORS)
    return file.parent / name if name else file.absolute().parent
