"""Personal details other than plain numbers, found from what was asked and the answer's shape.

Each kind is found in three ways: where a turn itself shows what it is ("my name is…", a street
with its number), in the answer to a question for it, and where either side says it again.
What no known words announce or ask for is left to `shapes`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from callgauge.call import Side
from callgauge.language.text import SYLLABLES
from callgauge.language.words import Place, Text, is_ordinary, tokens
from callgauge.privacy import rule, terms
from callgauge.privacy.details import addresses, dates, logins, names, shapes

__all__ = ["Detail", "Findings", "Text", "find", "in_label", "is_ordinary", "is_request"]

_KINDS = (
    *(names.NAME, names.OWN_NAME, dates.BIRTH, dates.EXPIRY),
    *(addresses.ADDRESS, logins.EMAIL, logins.LOGIN),
)

# A question stands within this many characters of its turn's end.
_QUESTION = 400
_SENTENCE_END = re.compile("[.?!]")
_REQUEST = rule("turn.request")
# A turn of so few characters is a prompt whatever its words: "and your postcode".
_PROMPT = 40
_OWN = re.compile(rf"{terms('turn.own')} (?:\w+ )?$")
_GOES_ON = rule("turn.goes_on")


class Detail(NamedTuple):
    turn: int
    start: int
    end: int
    kind: str

    @property
    def is_name(self) -> bool:
        return self.kind in (names.NAME.name, names.OWN_NAME.name)


class Findings(NamedTuple):
    """What a conversation holds.

    Attributes:
        asked: For each turn, the kinds that it was asked for.
        names: The parts of each name, for `in_label`. The agent's own is not among them, so
            that calls can be grouped by it.
    """

    details: list[Detail]
    asked: list[frozenset[str]]
    names: frozenset[str]


def find(
    turns: Sequence[tuple[Side, Text]], known: Iterable[str] = (), own_names: bool = True
) -> Findings:
    """The details in the turns of a conversation.

    Args:
        known: Names that may come up in it.
        own_names: Whether the names by which speakers introduce themselves count.
    """
    sought = [kind for kind in _KINDS if own_names or kind is not names.OWN_NAME]
    details: list[Detail] = []
    asked: list[frozenset[str]] = []
    for n, (side, text) in enumerate(turns):
        follows = n > 0 and turns[n - 1][0] != side
        kinds = _asked_for(turns[n - 1][1]) if follows else frozenset()
        if not kinds and n > 1 and asked[n - 2] and _GOES_ON.search(turns[n - 1][1].lower):
            kinds = asked[n - 2]
        asked.append(kinds)
        before = [detail for detail in details[-8:] if detail.turn == n - 1]
        for kind in sought:
            for place in kind.evident(text):
                details.append(Detail(n, *place, kind.name))
            if kind.name in kinds:
                details += [Detail(n, *place, kind.name) for place in kind.answer(text)]
        is_answered = kinds and details and details[-1].turn == n
        if side == "customer" and not is_answered:
            last = turns[n - 1][1] if follows else None
            asks = last and is_request(last.lower, len(last.lower) - 1, len(last.lower))
            places = shapes.find(text, last if asks else None)
            details += [Detail(n, *place, shapes.KIND) for place in places]
        for detail in before:
            said = turns[n - 1][1].lower[detail.start : detail.end]
            details += [Detail(n, *place, detail.kind) for place in _again(text, said, detail.kind)]

    given = {part for name in known for part in names.parts(name)}
    others: set[str] = set()
    agents: set[str] = set()
    for detail in filter(lambda detail: detail.is_name, details):
        side, text = turns[detail.turn]
        own = agents if side == "agent" else given
        found = own if detail.kind == names.OWN_NAME.name else others
        found |= names.parts(text.lower[detail.start : detail.end])
    parts = given | others | agents
    values = {turns[d.turn][1].lower[d.start : d.end] for d in details if d.kind == "login"}
    for n, (_, text) in enumerate(turns):
        details += [Detail(n, *place, "name") for place in names.again(text, parts)]
        for value in values:
            whole = rf"(?<![a-z\d]){re.escape(value)}(?![a-z\d])"
            if value in text.lower:
                details += [Detail(n, *m.span(), "login") for m in re.finditer(whole, text.lower)]
    return Findings(details, asked, frozenset(given | (others - agents)))


def in_label(text: Text, parts: frozenset[str]) -> Iterator[Place]:
    """Where a cell or a node's name holds a detail, or one of its conversation's names."""
    yield from names.again(text, parts)
    for kind in _KINDS:
        yield from kind.evident(text)


def _asked_for(text: Text) -> frozenset[str]:
    start = max(len(text.lower) - _QUESTION, 0)
    cues = ((kind.name, cue) for kind in _KINDS for cue in kind.cue.find(text, start))
    return frozenset(kind for kind, cue in cues if is_request(text.lower, *cue.span()))


def is_request(lower: str, start: int, end: int) -> bool:
    """Whether the words from `start` to `end` of a turn ask the other side for what they name."""
    before = lower[max(start - _QUESTION, 0) : start]
    if rule("turn.my").match(lower, start) or _OWN.search(before[-20:]):
        return False
    # The request may stand before a list of what is wanted, or after the cue.
    if len(lower) <= _PROMPT or (":" in before and _REQUEST.search(before)):
        return True
    sentence = before[max(before.rfind(mark) for mark in (". ", "? ", "! ")) + 1 :]
    rest = _SENTENCE_END.search(lower, end, end + _QUESTION)
    return bool(_REQUEST.search(sentence + lower[start : rest.end() if rest else end + _QUESTION]))


def _again(text: Text, said: str, kind: str) -> Iterator[Place]:
    """A read-back of what the other side has just given."""
    if kind in ("birth", "expiry"):
        yield from dates.read_back(text, said)
    elif kind in ("address", "email", shapes.KIND):
        words = re.findall(rf"[a-z]{{3,}}|\d{{2,}}|[{SYLLABLES}]{{3,}}", said)
        rare = {word for word in words if not is_ordinary(word)}
        yield from (t[:2] for t in tokens(text, 0, len(text.lower)) if t.word in rare)
        for word in rare:
            if not word.isascii():
                yield from (match.span() for match in re.finditer(word, text.lower))
