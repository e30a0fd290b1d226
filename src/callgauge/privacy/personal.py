"""Telling card, account, phone and registration numbers from the other numbers in speech."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from callgauge.call.spans import grouped
from callgauge.language.calendar import moments
from callgauge.language.numerals import Numeral, numerals
from callgauge.locales import all_lists
from callgauge.privacy import rule, terms
from callgauge.privacy.identifiers import MONTH_DAY
from callgauge.privacy.quantities import has_unit, is_everyday, looks_like_amount

# The shortest personal number is a local phone number.
PERSONAL_DIGITS = 7
# Nobody reads an amount digit by digit, so this many are part of an identifier.
SPELLED_DIGITS = 4
# A group this long may be one piece of a number, or all that follows "ending in".
GROUP_DIGITS = 3
# How many characters of other talk may lie between two pieces, or between a cue and a piece.
REACH = 80
# Pieces shorter than a group join only across an aside of this many characters, and only where
# together they are as long as a phone number with its area code.
ASIDE = 25
SCATTERED_DIGITS = 10
# What comes straight after a cue is personal from this many digits: a card's PIN is asked for two.
NAMED_DIGITS = 2
# The length of a one-time code.
CODE_DIGITS = 6

_Group = list[Numeral]
_Places = Sequence[tuple[int, int]]

_BETWEEN = re.compile(f"{terms('number.between')}*+")
_CLOSE = rule("number.close")
# Digits that a recogniser wrote as the words they sound like, between two that it did not.
_SOUNDS_LIKE = {"won": "1", "to": "2", "too": "2", "for": "4", "fore": "4", "ate": "8"}
_MISHEARD = re.compile(rf",?(?: (?:{'|'.join(_SOUNDS_LIKE)}),?){{1,3}} ")
_WORD = re.compile("[a-z]+")
CUE = rule("number.cue")
_LEAD_IN = f"{terms('number.lead_in')}*+"
_CUE_JUST_BEFORE = re.compile(rf"{CUE.pattern}{_LEAD_IN}$")
_OPENS_ANSWER = re.compile(_LEAD_IN)
# A number in figures that its cue or its number words show to be personal, in any kind of text.
EVIDENT = re.compile(
    rf"{CUE.pattern}{_LEAD_IN}(?P<named>\d{{3,}}(?:[-, ]\d{{3,}})*)"
    f"|(?P<mixed>{terms('number.mixed')})"
)
_CUE_BEFORE = re.compile(rf"{CUE.pattern}[^\d.?!]{{0,25}}[.?!]? ?$")
_REFERENCE_BEFORE = re.compile(
    rf"{terms('number.reference')}(?![,.?!]){_LEAD_IN}(?:[a-z\d]{{0,7}}[a-z]-?)?$"
)
# A company's own line: Korea's representative numbers, and toll-free ones.
_BUSINESS_LINE = re.compile(r"1[568]\d\d[- ]\d{4}|(?:1[- ])?8(?:00|88|77|66)[- ]\d{3}[- ]\d{4}")
_PERSONAL_SHAPE = re.compile(r"01[016-9]\d{7,8}|[3-6]\d{14,15}")
_ONE_REFERENCE = re.compile(r"(?!\d{3}[-.]\d{3}[-.]\d{4}$)\S+|\d{4} \d{4} \d{2,5}")
# "From 1299 to 1499", "flights 1482 and 2291".
_RANGE = re.compile(r"\b(?:from|between|either|was it|flights|rooms|routes|prices?|costs?)\b")
_FEW_VALUES = re.compile(
    r"[1-9]\d{2,3}(?:(?:, |,? (?:to|or|and) )[1-9]\d{2,3})??,? (?:to|or|and) [1-9]\d{2,3}"
)
_PAYING = re.compile(r"\b(?:owe[ds]?|pa(?:y|id)|charged?|costs?|billed|refund)\b")
# Letters that are spelled out before a number: "c zero three…".
_LETTERS_BEFORE = re.compile(
    f"(?<![^ ])(?!{terms('number.not_letter')})(?:{terms('number.letter')} )+$"
)
_DOUBTFUL = [set(words.split()) for words in all_lists("masking")["number"]["doubtful"]]
_BIRTH_DATE = re.compile(rf"\d\d{MONTH_DAY}")


def personal_numerals(text: str, answers: _Places = (), hidden: str = "") -> list[Numeral]:
    """The numerals of prepared `text` that belong to personal numbers.

    Args:
        answers: The places in `text` that follow someone else's `CUE` or personal number.
        hidden: The digits of someone else's personal numbers.
    """
    secrets: list[Numeral] = []
    others: list[Numeral] = []
    for nearby in _within(REACH, _with_misheard(text, numerals(text))):
        if _count(nearby) < NAMED_DIGITS:
            continue
        starts = {numeral.start for numeral in nearby}
        bare = [numeral for numeral in nearby if not has_unit(text, numeral, starts)]
        # Looking for dates is slow, so it waits until there is something to hide.
        if chosen := _select(text, bare, answers):
            dated, bare = bare, _outside_dates(text, nearby, bare)
            secrets += chosen if bare == dated else _select(text, bare, answers)
        others += bare
    # A group of a hidden number is hidden wherever else it comes up.
    known = f"{hidden} {''.join(numeral.digits for numeral in secrets)}"
    again = (n for n in others if len(n.digits) >= SPELLED_DIGITS and n.digits in known)
    return sorted({*secrets, *(n for n in again if not is_everyday([n]))})


def unexplained(text: str) -> Iterator[_Group]:
    """The numbers of prepared `text` that nothing shows to be harmless, each as its numerals."""
    found = numerals(text)
    if _count(found) < NAMED_DIGITS:
        return
    starts = {numeral.start for numeral in found}
    bare = [numeral for numeral in found if not has_unit(text, numeral, starts)]
    if _count(bare) < NAMED_DIGITS or _PAYING.search(text):
        return
    for run in _joined_by(_CLOSE, text, _outside_dates(text, found, bare)):
        start, end = run[0].start, run[-1].end
        if _is_piece(text, run) and not (
            is_everyday(run)
            or _is_public(text, run, ())
            or any(looks_like_amount(text, numeral) for numeral in run)
            or rule("number.idiom").fullmatch(text, start, end)
            or _RANGE.search(text, max(start - ASIDE, 0), start)
            or has_unit(text, next((n for n in found if n.start == end + 1), run[-1]), starts)
        ):
            yield run


def with_letters(text: str, numeral: Numeral) -> tuple[int, int]:
    """Where a personal numeral stands, with the letters that belong to it."""
    before = _LETTERS_BEFORE.search(text, max(numeral.start - ASIDE, 0), numeral.start)
    after = rule("number.letters_after").match(text, numeral.end)
    return before.start() if before else numeral.start, after.end() if after else numeral.end


def _with_misheard(text: str, found: list[Numeral]) -> Iterator[Numeral]:
    """With the "for" of "five five for two", in a run too long to be "two to three"."""

    def continues(run: _Group, numeral: Numeral) -> object:
        gap = text[run[-1].end : numeral.start]
        spelled = run[-1].spelled and numeral.spelled
        return spelled and (gap in (" ", ", ") or _MISHEARD.fullmatch(gap))

    for run in grouped(found, continues):
        yield run[0]
        for before, numeral in pairwise(run):
            if len(run) >= SPELLED_DIGITS:
                for word in _WORD.finditer(text, before.end, numeral.start):
                    yield Numeral(*word.span(), _SOUNDS_LIKE[word[0]], spoken=True, spelled=True)
            yield numeral


def _select(text: str, bare: list[Numeral], answers: _Places) -> list[Numeral]:
    runs = [run for run in _joined_by(_CLOSE, text, bare) if not _is_public(text, run, answers)]
    groups = _joined_by(_BETWEEN, text, _without_amounts(text, runs))
    pieces = [group for group in groups if _count(group) >= GROUP_DIGITS and _is_piece(text, group)]
    chains = grouped(pieces, lambda chain, piece: piece[0].start - chain[-1][-1].end <= REACH)
    found = [piece for chain in chains if _is_personal(text, chain) for piece in chain]
    found += [p for p in pieces if _is_answer(p, answers) and not _is_price(text, p)]
    found += [run for run in runs if _is_named(text, run, answers)]
    return sorted({*_scattered(text, groups), *(numeral for piece in found for numeral in piece)})


def _is_answer(group: _Group, answers: _Places) -> bool:
    return any(start <= group[0].start < end for start, end in answers)


def _is_price(text: str, piece: _Group) -> bool:
    """Whether it is one short figure in talk of paying: "was it 450 that I owe?"."""
    start, end = piece[0].start, piece[-1].end
    is_short = len(piece) == 1 and len(piece[0].digits) == GROUP_DIGITS
    return is_short and _PAYING.search(text, max(start - ASIDE, 0), end + ASIDE) is not None


def _is_range(text: str, start: int, end: int) -> bool:
    is_few = _FEW_VALUES.fullmatch(text, start, end)
    return bool(is_few and _RANGE.search(text, max(start - ASIDE, 0), start))


def _is_public(text: str, run: _Group, answers: _Places) -> bool:
    """Whether it is a flight's code, a company's line, a menu's key or an order's number."""
    start, end = run[0].start, run[-1].end
    digits, before = "".join(numeral.digits for numeral in run), max(start - REACH, 0)
    if _PERSONAL_SHAPE.fullmatch(digits) or _CUE_JUST_BEFORE.search(text, before, start):
        return False
    if len(digits) <= SPELLED_DIGITS and re.fullmatch(r"[a-z]\d", text[start - 1 : start + 1]):
        return True
    if _is_answer(run, answers):
        return False
    if len(digits) == 1:
        keys = rule("number.menu_keys").finditer(text, max(start - 6, 0), end + 8)
        return any(match.start() <= start < match.end() for match in keys)
    if _BUSINESS_LINE.fullmatch(text, start, end):
        return CUE.search(text, before, start) is None
    if len(run) > 1 and len(digits) in (PERSONAL_DIGITS, PERSONAL_DIGITS + 1):
        return False  # It is grouped as a local phone number is.
    # A personal number may follow an order's with only a space between.
    is_one = len(digits) < SCATTERED_DIGITS or _ONE_REFERENCE.fullmatch(text, start, end)
    return bool(is_one) and _REFERENCE_BEFORE.search(text, before, start) is not None


def _is_named(text: str, group: _Group, answers: _Places) -> bool:
    """Whether it comes straight after a cue, and so is personal however it is written."""
    start, count = group[0].start, _count(group)
    if count < NAMED_DIGITS or not (count >= SPELLED_DIGITS or _is_piece(text, group)):
        return False
    return bool(_CUE_JUST_BEFORE.search(text, max(start - REACH, 0), start)) or any(
        first <= start < last and _OPENS_ANSWER.fullmatch(text, first, start)
        for first, last in answers
    )


def _without_amounts(text: str, runs: list[_Group]) -> Iterator[Numeral]:
    """Recognisers write groups of a number as amounts too: "010 2,345 6,789"."""
    for run in runs:
        amounts = {numeral for numeral in run if looks_like_amount(text, numeral)}
        groups = [n for n in run if len(n.digits) <= SPELLED_DIGITS and not is_everyday([n])]
        if amounts and (
            _count(groups) >= SCATTERED_DIGITS
            or any(n not in amounts and len(n.digits) >= GROUP_DIGITS for n in groups)
        ):
            amounts = {n for n in amounts if len(n.digits) > SPELLED_DIGITS}
        yield from (numeral for numeral in run if numeral not in amounts)


def _scattered(text: str, groups: list[_Group]) -> Iterator[Numeral]:
    """A long number read in pairs, with any few words between: "12, hold on, 34, let me see…"."""
    pairs = [n for group in groups if _count(group) > 1 and not is_everyday(group) for n in group]
    for run in _within(ASIDE, pairs):
        is_long = _count(run) >= SCATTERED_DIGITS and len({n.digits for n in run}) > 2
        if is_long and not _is_range(text, run[0].start, run[-1].end):
            yield from run


def _within(reach: int, found: Iterable[Numeral]) -> list[_Group]:
    return grouped(found, lambda group, numeral: numeral.start - group[-1].end <= reach)


def _joined_by(gap: re.Pattern[str], text: str, found: Iterable[Numeral]) -> list[_Group]:
    return grouped(found, lambda group, n: gap.fullmatch(text, group[-1].end, n.start))


def _count(group: _Group) -> int:
    return sum(len(numeral.digits) - ("." in numeral.digits) for numeral in group)


def _is_piece(text: str, group: _Group) -> bool:
    """Set aside what only sounds like digits, such as "oh, oh, one"."""
    said = {text[n.start : n.end] for n in group}
    doubtful = any(said <= words for words in _DOUBTFUL)
    return not doubtful or _unbroken(group) or _count(group) >= PERSONAL_DIGITS + 2


def _unbroken(group: _Group) -> bool:
    return any(d.end - a.start == SPELLED_DIGITS for a, d in zip(group, group[3:], strict=False))


def _is_personal(text: str, chain: list[_Group]) -> bool:
    for piece in chain:
        start, end = piece[0].start, piece[-1].end
        if _CUE_BEFORE.search(text, max(start - REACH, 0), start) or rule("number.cue_after").match(
            text, end
        ):
            return True
        singles = _count([n for n in piece if n.spelled or len(n.digits) == 1])
        if singles >= SPELLED_DIGITS and not rule("number.idiom").fullmatch(text, start, end):
            return True
        before = max(start - REACH // 2, 0)
        is_code = _count(piece) == CODE_DIGITS and not is_everyday(piece)
        if is_code and rule("number.message").search(text, before, start):
            return True
        if len(piece) == 1 and _BIRTH_DATE.fullmatch(piece[0].digits):
            return True
    if _is_range(text, chain[0][0].start, chain[-1][-1].end):
        return False
    # A piece that is said twice is still one piece.
    pieces = {"".join(n.digits for n in piece) for piece in chain if not is_everyday(piece)}
    return sum(map(len, pieces)) >= PERSONAL_DIGITS


def _outside_dates(text: str, nearby: list[Numeral], bare: list[Numeral]) -> list[Numeral]:
    offset = max(nearby[0].start - REACH, 0)
    shifted = [n._replace(start=n.start - offset, end=n.end - offset) for n in nearby]
    kinds = {
        place + offset: moment.kind
        for moment in moments(text[offset : nearby[-1].end + REACH], shifted)
        for place in range(moment.start, moment.end)
    }
    kept = []
    for run in _joined_by(_CLOSE, text, bare):
        undated = [numeral for numeral in run if numeral.start not in kinds]
        # Recognisers write "eight forty-five" as a time even in a phone number: 917 8:45 10:15.
        is_number = (
            GROUP_DIGITS <= _count(undated) < PERSONAL_DIGITS
            and _count(run) >= SCATTERED_DIGITS
            and not any(kinds.get(numeral.start) == "date" for numeral in run)
        )
        kept += run if is_number else undated
    return kept
