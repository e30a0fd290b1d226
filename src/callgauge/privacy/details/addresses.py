"""Postal addresses, and postal codes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from callgauge.language.ko import addresses as korean
from callgauge.language.numerals import numerals
from callgauge.language.words import (
    FIGURES,
    FUNCTION,
    LINK,
    Place,
    QuickPattern,
    Text,
    Token,
    gap,
    is_capitalised,
    is_ordinary,
    past_lead_in,
    tokens,
)
from callgauge.privacy import terms
from callgauge.privacy.details.kind import Kind

_ADDRESS = (
    r"(?<!mail )(?<!mail_)(?<!ip )(?<!web )(?<!to )(?<![a-z])address(?! (?:this|that|the|your)\b)"
)
_POSTAL = terms("address.postal")
_CUE = QuickPattern(
    f"{_ADDRESS}|{_POSTAL}|{terms('address.cue')}",
    english="address zip zipcode post postal postcode street town number where",
    korean=terms("address.keys"),
)
_NAMED = QuickPattern(
    rf"(?:{_ADDRESS}|{_POSTAL})\d?(?P<link>{LINK})?"
    r"|\b(?:i|we) (?:live|stay|reside|moved?) (?:at|on|to)\b",
    english="address zip zipcode post postal postcode live stay reside move moved",
    korean=terms("address.postal_keys"),
)
# Words that end a street's name. Those of the second kind are also everyday words.
_STREETS = (
    "street|avenue|ave|road|rd|boulevard|blvd|highway|hwy|parkway|pkwy|crescent|terrace|lane|ln"
)
_ALSO_STREETS = (
    "st|dr|drive|way|court|ct|place|pl|circle|square|close|gardens|grove|trail|plaza|row|mews|loop"
)
_STREET = re.compile(rf"\b(?:(?P<sure>{_STREETS})|{_ALSO_STREETS})\b|\bp\.? ?o\.? box \d+")
_STREET_SIGN = QuickPattern(_STREET.pattern, f"{_STREETS}|{_ALSO_STREETS}|box".replace("|", " "))
_FLAT = QuickPattern(r"\b(?:apartment|apt\.?|flat) (?:number |#)?\d+[a-z]?\b", "apartment apt flat")
_UNITS = frozenset(("apartment", "apt", "suite", "ste", "unit", "flat", "floor", "building", "box"))
_BRITISH_CODE = QuickPattern(
    r"\b[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}\b(?<![ap]m|st|nd|rd|th)",
    english=FIGURES,
)
_TOWN = re.compile(r"\b(?:[A-Z][a-z]{2,20} )?[A-Z][a-z]{2,20}, [A-Z]{2} \d{5}(?:-\d{4})?\b")
_MEASURES = re.compile(r"(?:minute|min|hour|mile|km|day|week|month|year|dollar|star|[ap]m)s?")
_INSIDE = re.compile(r"[-,.#/ \n]{1,3}")
_MOST_WORDS = 14


def _is_number(token: Token) -> bool:
    return token.word[0].isdigit() or _is_number_word(token.word)


@lru_cache(maxsize=4096)
def _is_number_word(word: str) -> bool:
    return bool(numerals(word))


def _run(text: Text, start: int) -> list[Token]:
    """The words from `start` on that can be one address: up to a function word or a full stop."""
    run: list[Token] = []
    found = list(islice(tokens(text, start), _MOST_WORDS + 1))
    for token, following in zip(found[:_MOST_WORDS], [*found[1:], None], strict=False):
        between = gap(text, run[-1], token) if run else " "
        if not _INSIDE.fullmatch(between) or ("." in between and len(run[-1].word) > 4):
            break
        if token.word in FUNCTION and not _joins(text, run, token, following):
            break
        run.append(token)
    while run and is_ordinary(run[-1].word) and not _belongs(text, run[-1]):
        run.pop()
    return run


def _joins(text: Text, run: list[Token], token: Token, following: Token | None) -> bool:
    """Whether a function word is part of the address: "in Leeds", "four oh two", "OR 97201"."""
    if not run:
        # "No. 56", as an address begins in India.
        return token.word in ("no", "number") and following is not None and following.word.isdigit()
    if token.word in ("a", "number", "oh", "and", "us") and (
        _is_number(run[-1])
        or run[-1].word in _UNITS
        or len(run[-1].word) == 1
        or _STREET.fullmatch(run[-1].word)
    ):
        return token.word == "a" or (following is not None and _is_number(following))
    if following is None or following.word in FUNCTION:
        return False
    if len(token.word) == 2 and re.fullmatch(r"\d{5}", following.word):
        return True
    return token.word in ("in", "of") and not is_ordinary(following.word)


def _belongs(text: Text, token: Token) -> bool:
    return (
        _is_number(token)
        or _STREET.fullmatch(token.word) is not None
        or (is_capitalised(text, token) and token.word not in FUNCTION)
        or token.word in ("city", "a")
    )


def _has_shape(text: Text, run: list[Token]) -> bool:
    """Whether it holds a street, a postal code, or a number beside a word that is no unit."""
    words = [token for token in run if not _is_number(token)]
    if _STREET.search(text.lower, run[0].start, run[-1].end) and len(run) > 1:
        return True
    if len(words) == len(run) or any(_MEASURES.fullmatch(token.word) for token in words):
        return False
    has_code = any(len(token.word) >= 5 and token.word.isdigit() for token in run)
    return has_code or any(t.word in _UNITS or not is_ordinary(t.word) for t in words)


def _is_rare(run: list[Token]) -> bool:
    return 2 * sum(is_ordinary(token.word) and not _is_number(token) for token in run) < len(run)


def _house_number(text: Text, street: re.Match[str]) -> int | None:
    """Where the number begins that stands a street's name before `street`."""
    start = text.lower.rfind(" ", 0, max(street.start() - 60, 0)) + 1
    before = list(tokens(text, max(start, street.start() - 90), street.start()))[::-1]
    name: list[Token] = []
    for token in before:
        is_ordinal = re.fullmatch(r"\d+(?:st|nd|rd|th)|[a-z]+th|first|second|third", token.word)
        if _is_number(token) and not (is_ordinal and not name):
            break
        if token.word in FUNCTION or _MEASURES.fullmatch(token.word) or len(name) == 3:
            return None
        name.append(token)
    number = []
    for token in before[len(name) :]:
        if not _is_number(token):
            break
        number.append(token)
    if not (name and number) or not re.fullmatch(",? ", gap(text, number[0], name[-1])):
        return None
    is_named = any(is_capitalised(text, t) or not is_ordinary(t.word) for t in name)
    return number[-1].start if street["sure"] or is_named else None


def _evident(text: Text) -> Iterator[Place]:
    lower = text.lower
    for street in _STREET_SIGN.find(text):
        start = street.start() if street[0][-1].isdigit() else _house_number(text, street)
        if start is not None:
            run = _run(text, start)
            yield start, max(street.end(), run[-1].end if run else 0)
    for flat in _FLAT.find(text):
        if (run := _run(text, flat.start())) and _has_shape(text, run):
            yield flat.start(), run[-1].end
    for match in _NAMED.find(text):
        start = past_lead_in(text, match.end())
        run = _run(text, start)
        if not run or run[0].start > start:
            continue
        is_own = match["link"] and re.search(r"\bmy (?:\w+ )?$", lower[: match.start()][-20:])
        is_code = "address" not in match[0] and _is_number(run[0]) and run[-1].end - start > 3
        if _has_shape(text, run) or is_code or (is_own and _is_rare(run)):
            yield run[0].start, run[-1].end
    yield from (match.span() for match in _BRITISH_CODE.find(text))
    if _BRITISH_CODE.may_be_in(text):
        yield from (match.span() for match in _TOWN.finditer(text.written))
    if not lower.isascii():
        yield from korean.evident(text)


def _afterthoughts(text: Text, start: int) -> Iterator[Place]:
    """People give an address in pieces: "that's m a i n, and that's in Forest Ranch"."""
    before = ""
    for token in tokens(text, start):
        is_spelled = len(before) == len(token.word) == 1
        if is_spelled or not is_ordinary(token.word) or _is_number(token):
            yield token[:2]
        before = token.word


def _answer(text: Text) -> Iterator[Place]:
    opening, done = past_lead_in(text), 0
    for token in tokens(text, 0):
        if token.start < done or not (run := _run(text, token.start)):
            continue
        done = run[-1].end
        before = text.lower[: token.start]
        opens = token.start <= opening or re.search(r"(?:\bat|\bin|\bto|\bis)\W*$", before)
        is_all = opens and not text.lower[done : done + 2].strip()[:1].isalpha()
        is_named = re.search(r"address(?: is)?\W*$", before)
        if _has_shape(text, run) or ((is_all or is_named) and _is_rare(run)):
            yield token.start, done
            yield from _afterthoughts(text, done)
            break
    if not text.lower.isascii():
        yield from korean.answer(text, _MOST_WORDS)


def unannounced(text: Text) -> Iterator[Place]:
    """An answer that is an address by its shape, whatever was asked."""
    for street in _STREET_SIGN.find(text):
        before = list(tokens(text, 0, street.start()))
        if street["sure"] and before and not is_ordinary(before[-1].word):
            yield from _afterthoughts(text, 0)
            yield street.span()
    if not text.lower.isascii() and korean.HOME.search(text.lower):
        yield from _answer(text)


ADDRESS = Kind("address", _CUE, _evident, _answer)
