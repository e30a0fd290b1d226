"""Made-up values in place of a call's personal details: the same value, the same stand-in.

A stand-in is drawn by lot in the order of the call, and is no function of the value. So it tells
only how long that value was, and where else it came up.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import Literal, NamedTuple

from callgauge.call import SIDES, Call, Word
from callgauge.call.spans import grouped
from callgauge.language.calendar import MONTHS, moments
from callgauge.language.numerals import Numeral, numerals, prepare
from callgauge.language.text import compose
from callgauge.locales import all_lists, any_of, regex
from callgauge.privacy.masking import MASK, SYMBOL, screen

_LISTS = all_lists("stand_ins")
_NAMES: list[str] = _LISTS["names"].split()
_ENDING = re.compile(rf"(?<=..){any_of('stand_ins', 'endings')}$")
_RUN = re.compile(r"[a-z]+|\d+|[^\W\da-z_]+")
_SPELLED = re.compile(r"\b(?:o\W{1,2})*[a-np-z](?:\W{1,2}[a-z]\b)+|\b(?:o\W{1,2})+[a-np-z]\b")
_JOINED = re.compile(r"[A-Za-z@_/-]")
# The pieces of one number or one spelled word are no more characters apart than this.
_APART = 3
_CENTURIES = ("19", "20")


class _Piece(NamedTuple):
    """A stretch of a side's text that is personal. A number's `value` is its digits."""

    start: int
    end: int
    kind: Literal["digits", "date", "month", "word", "letter", "syllables"]
    value: str
    ordinal: bool = False


def with_stand_ins(call: Call) -> Call:
    """The call with a stand-in for all that masking would hide in its words."""
    masked, lots = screen(call).call, _Lots()
    texts = {side: [compose(word.text) for word in call.track(side).words] for side in SIDES}
    values = {
        side: _values(" ".join(texts[side]), " ".join(w.text for w in masked.track(side).words))
        for side in SIDES
    }
    # A part of a value, as in "ending in 4242", is then found within the whole.
    for value in sorted((v for side in SIDES for v in values[side]), key=lambda v: -len(_whole(v))):
        lots.stand_in(value)
    customer, agent = (
        replace(track, words=tuple(_rewritten(track.words, texts[side], values[side], lots)))
        for side, track in zip(SIDES, (call.customer, call.agent), strict=True)
    )
    return replace(call, customer=customer, agent=agent)


def _values(text: str, masked: str) -> list[list[_Piece]]:
    """The personal values in a side's text, each as its pieces."""

    def continues(value: list[_Piece], piece: _Piece) -> bool:
        last = value[-1]
        is_alike = piece.kind == last.kind and piece.kind in ("digits", "letter")
        return is_alike and piece.start - last.end <= _APART

    return grouped(sorted(_pieces(prepare(text), _hidden(text, masked))), continues)


def _hidden(text: str, masked: str) -> list[bool]:
    """For each character of `text`, whether masking hides it."""
    hidden, shown, shift = [False] * len(text), compose(masked), 0
    for symbol in SYMBOL.finditer(text):
        at, (start, end) = symbol.start() + shift, symbol.span()
        if MASK in shown[at : at + end - start]:
            hidden[start:end] = [True] * (end - start)
            # A run of letters may be hidden in part, so the two texts are matched up again.
            shift += _masked_length(text[start:end], shown[at:]) - (end - start)
    return hidden


def _masked_length(letters: str, shown: str) -> int:
    """How much of `shown` stands for `letters`, of which one stretch is masked."""
    before = shown.index(MASK)
    rest = letters[before + 1 :]
    after = next(
        n for n in range(len(rest), -1, -1) if shown.startswith(rest[len(rest) - n :], before + 1)
    )
    return before + 1 + after


def _pieces(lower: str, hidden: list[bool]) -> Iterator[_Piece]:
    spelled = {n for run in _SPELLED.finditer(lower) for n in range(*run.span())}
    # In "J O E", the O is no zero.
    found = [n for n in numerals(lower) if not (n.start in spelled and n.end == n.start + 1)]
    dated = {n for m in moments(lower, found) if m.kind == "date" for n in range(m.start, m.end)}
    left = list(hidden)
    starts = {numeral.start for numeral in found if len(numeral.digits) <= 2}
    for numeral in found:
        if any(hidden[numeral.start : numeral.end]) and (
            numeral.start in dated or _is_number(lower, hidden, found, numeral)
        ):
            left[numeral.start : numeral.end] = [False] * (numeral.end - numeral.start)
            digits = re.sub(r"\D", "", numeral.digits)
            is_date = numeral.start in dated or numeral.ordinal
            # The "nineteen" of "nineteen eighty" stays.
            is_century = digits in _CENTURIES and not numeral.ordinal and numeral.end + 1 in starts
            if is_date and is_century and numeral.spoken:
                continue
            yield _Piece(*numeral[:2], "date" if is_date else "digits", digits, numeral.ordinal)
    rest = "".join(letter if is_left else " " for letter, is_left in zip(lower, left, strict=True))
    for run in _RUN.finditer(rest):
        (start, end), word = run.span(), run[0]
        if word.isdecimal():
            yield _Piece(start, end, "digits", word)
        elif start in dated and (month := next((m for m in MONTHS if m[:3] == word[:3]), None)):
            yield _Piece(start, end, "month", str(MONTHS.index(month) + 1))
        elif regex("stand_ins", "kept").fullmatch(word):
            continue
        elif not word.isascii():
            stem = _ENDING.sub("", word)
            yield _Piece(start, start + len(stem), "syllables", stem)
        else:
            yield _Piece(start, end, "word" if len(word) > 1 else "letter", word)


def _is_number(lower: str, hidden: list[bool], found: Sequence[Numeral], numeral: Numeral) -> bool:
    """A syllable that could be a digit, as the 이 of 이영희, is none in a word that has others."""
    if lower[numeral.start : numeral.end].isascii():
        return True
    start, end = numeral[:2]
    while start and hidden[start - 1]:
        start -= 1
    while end < len(lower) and hidden[end]:
        end += 1
    return sum(n.end - n.start for n in found if start <= n.start < end) >= end - start


def _whole(value: Sequence[_Piece]) -> str:
    return "".join(piece.value for piece in value)


class _Lots:
    """Draws stand-ins, and remembers them."""

    def __init__(self) -> None:
        self._chance = Random(0)
        self._drawn: dict[str, dict[str, str]] = {}

    def stand_in(self, value: Sequence[_Piece]) -> str:
        """For a number or a spelled word, one of the same length."""
        kind, whole = value[0].kind, _whole(value)
        match kind:
            case "digits":
                return self._drawn_for(kind, whole, self._digits, parts=True)
            case "syllables":
                return self._drawn_for(kind, whole, self._syllables, parts=True)
            case "date":
                return self._date(whole)
            case "month":
                return MONTHS[int(self._date(whole)) - 1].title()
            case _:
                return self._drawn_for("word", whole, self._name)

    def _drawn_for(
        self, kind: str, value: str, draw: Callable[[str], str], parts: bool = False
    ) -> str:
        drawn = self._drawn.setdefault(kind, {})
        for whole, stand_in in drawn.items():
            if value == whole or (parts and value in whole):
                return stand_in[whole.rindex(value) :][: len(value)] if parts else stand_in
        lots = [lot for lot in (draw(value) for _ in range(50)) if lot.lower() != value]
        drawn[value] = next((lot for lot in lots if lot not in drawn.values()), lots[0])
        return drawn[value]

    def _digits(self, value: str) -> str:
        # A phone number keeps the zero that it begins with, and no other number gains one.
        first = "0" if value[0] == "0" and len(value) > 1 else self._chance.choice("23456789")
        return first + "".join(self._chance.choices("0123456789", k=len(value) - 1))

    def _date(self, value: str) -> str:
        """A part of a date, such that the date is still one."""
        if len(value) == 4 and value[:2] in _CENTURIES:
            return value[:2] + self._date(value[2:]).zfill(2)
        if len(value) > 2:
            return self._drawn_for("digits", value, self._digits, parts=True)
        low, high = (50, 99) if int(value) > 31 else (4, 12)
        return self._drawn_for(
            "date", str(int(value)), lambda _: str(self._chance.randint(low, high))
        )

    def _name(self, value: str) -> str:
        if len(value) == 1:
            return self._chance.choice(_NAMES)[0]
        length = min(len(value), max(map(len, _NAMES)))
        return self._chance.choice([name for name in _NAMES if len(name) == length])

    def _syllables(self, value: str) -> str:
        family, given = _LISTS["syllables"][:2]
        return str(
            self._chance.choice(family) + "".join(self._chance.choices(given, k=len(value) - 1))
        )


def _rewritten(
    words: Sequence[Word], texts: Sequence[str], values: Sequence[Sequence[_Piece]], lots: _Lots
) -> Iterator[Word]:
    """Each word with its stand-ins. One that was wholly a part of another's is left out."""
    letters = list(text := " ".join(texts))
    for value in values:
        stand_in = lots.stand_in(value)
        for piece in value:
            part = stand_in[: len(piece.value)] if len(value) > 1 else stand_in
            stand_in = stand_in[len(part) :]
            written = _written(piece, part, text)
            letters[piece.start : piece.end] = [written, *[""] * (piece.end - piece.start - 1)]
    starts = accumulate((len(each) + 1 for each in texts), initial=0)
    for word, own, start in zip(words, texts, starts, strict=False):
        if new := "".join(letters[start : start + len(own)]).strip():
            yield word._replace(text=new)


def _written(piece: _Piece, stand_in: str, text: str) -> str:
    original = text[piece.start : piece.end]
    is_alone = not _JOINED.search(text[piece.start - 1 : piece.start] + text[piece.end :][:1])
    if piece.kind == "digits" and len(stand_in) > 2 and is_alone:
        return " ".join(stand_in)  # A voice would read "5473" as an amount.
    if piece.ordinal and original.isascii():
        return str(_LISTS["ordinal"].format(stand_in))
    if piece.kind == "letter":
        return stand_in.upper()
    return stand_in.lower() if piece.kind == "word" and original.islower() else stand_in
