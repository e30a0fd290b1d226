"""E-mail addresses, user names, passwords and other identifiers with letters in them."""

import re
from collections.abc import Iterator

from callgauge.language.ko.answers import korean_phrase
from callgauge.language.numerals import numerals
from callgauge.language.text import SYLLABLES
from callgauge.language.words import (
    FUNCTION,
    LINK,
    REACH,
    Place,
    QuickPattern,
    Text,
    is_ordinary,
    past_lead_in,
    tokens,
)
from callgauge.privacy import rule, terms
from callgauge.privacy.details.kind import Kind
from callgauge.privacy.identifiers import EMAIL_ADDRESS

# Spelled out, each letter is a word.
_SPELLED_WORDS = range(2, 30)
_PASSPHRASE = 4
_DOT = r"(?:\.|,? (?:dot|period|point) )"
_PROVIDERS = "g ?mail|hotmail|outlook|yahoo|icloud|aol|naver|daum|hanmail|kakao|nate"
# From the "at" of a spoken address to its end. A recogniser may leave the "at" out.
_DOMAIN = QuickPattern(
    rf"(?:\bat(?: the rate(?: of)?)?,? |@ ?)(?:[a-z\d-]+ ){{0,2}}?[a-z\d-]+(?:{_DOT}[a-z]+){{0,2}}?"
    rf"{_DOT}(?:com|net|org|edu|gov|io|me|info|biz|co(?:{_DOT}[a-z]{{2}})?|uk|kr|ca|de|in|us)(?![a-z])"
    rf"|(?:\bat |@ ?)(?:{_PROVIDERS})\b(?: ?com\b)?|\b(?:{_PROVIDERS})(?:{_DOT}| ?)(?:com|net)\b"
    f"|{terms('email.domain')}",
    english="@ at com net",
    korean=terms("email.domain_keys"),
)
_SIGNS = frozenset(("dot", "underscore", "dash", "hyphen", "period", "plus", "double"))
_EMAIL, _LOGIN = terms("email.cue"), terms("login.cue")
_LOGIN_WORDS = (
    "pass password passphrase user username userid login passport license licence id number iban "
    "code plate word answer",
    terms("login.keys"),
)
_LOGIN_NAMED = QuickPattern(rf"(?:{_LOGIN})(?P<link>{LINK})?", *_LOGIN_WORDS)
# Capitals and figures in groups.
_GROUPS = re.compile(
    r"(?=(?:[A-Z]{1,4}[- ]){0,2}[A-Z]*\d)(?:[A-Z\d]+[- ]){1,9}(?!I\b)[A-Z\d]+(?![a-z\d])"
    f"|{terms('login.groups')}"
)
_IDENTIFIER = re.compile(
    r"(?<![a-z\d])(?=[a-z_.!@#$%&*-]{0,30}\d)[a-z\d][a-z\d_.!@#$%&*-]{2,40}[a-z\d!]"
)
_WORD = re.compile(rf'[a-z][a-z_.!@#$%&-]{{2,40}}(?<!\.)(?=[.,]?$|[.,] |[{SYLLABLES}"])')
_SPELLED = re.compile(r"[a-z]{2,3}[- ]\d{4,}|(?:(?:[a-z]|\d+)(?![\w'’])[-, ]{0,2}){4,}")


def _local_part(text: Text, end: int) -> int | None:
    """Where the words begin that stand before an address's "at"."""
    lower = text.lower
    if re.search(f"[{SYLLABLES}] ?$", lower[max(end - 2, 0) : end]):
        korean = rule("email.local_part").search(lower, max(end - REACH // 2, 0), end)
        return korean.start() if korean else None
    start, following, everyday = None, "", 0
    for token in list(tokens(text, max(end - REACH, 0), end))[::-1]:
        word, between = token.word, lower[token.end : end if start is None else start]
        is_joined = between in (".", "_", "-") or following in _SIGNS
        if not re.fullmatch(r"[-_,. ]{0,2}", between) or (between == ". " and len(word) > 1):
            break
        is_letter = len(word) == 1 and (word not in "ai" or len(following) < 2 or is_joined)
        if not (is_joined or is_letter or word in _SIGNS or numerals(word)):
            # One everyday word may be in it, as in "blue sky at". A typed address has no spaces.
            if is_ordinary(word):
                everyday += 2 if lower[end] == "@" and start is not None else 1
            if word in FUNCTION or everyday > 1:
                break
        start, following = token.start, word
    return start


def _emails(text: Text, asked: bool = False) -> Iterator[Place]:
    lower = text.lower
    if "@" in lower:
        yield from (match.span() for match in EMAIL_ADDRESS.finditer(lower))
    for domain in _DOMAIN.find(text):
        start = _local_part(text, domain.start())
        local = lower[start : domain.start()].strip() if start is not None else ""
        # "Look at example.com" names a site.
        if local and (asked or not is_ordinary(local) or re.search(_EMAIL, lower)):
            yield start or 0, domain.end()
        elif asked:
            yield domain.span()


def _email_answer(text: Text) -> Iterator[Place]:
    yield from _emails(text, asked=True)
    yield from _login_answer(text)


def _identifier_at(text: Text, start: int, words: bool) -> Iterator[Place]:
    """A token with a digit, or one spelled out. With `words`, also a rare word on its own."""
    lower = text.lower
    found = (
        _GROUPS.match(text.written, start),
        *(p.match(lower, start) for p in (_SPELLED, _IDENTIFIER)),
    )
    if match := max(filter(None, found), key=re.Match.end, default=None):
        is_money = re.match(f" ?{terms('login.money')}", lower[match.end() :])
        if re.search("[a-z]", match[0]) or not is_money:
            yield match.span()
    elif words and (word := _WORD.match(lower, start)) and not is_ordinary(word[0]):
        yield word.span()


def _logins(text: Text) -> Iterator[Place]:
    for match in _LOGIN_NAMED.find(text):
        is_word = match["link"] and rule("login.for_word").match(match[0])
        yield from _identifier_at(text, past_lead_in(text, match.end()), bool(is_word))


def _login_answer(text: Text) -> Iterator[Place]:
    yield from _identifier_at(text, past_lead_in(text), words=True)
    yield from korean_phrase(text, _SPELLED_WORDS)
    # A password may be a few words, or a word and a number.
    said = list(tokens(text, past_lead_in(text)))
    is_phrase = len(said) <= _PASSPHRASE and FUNCTION.isdisjoint(token.word for token in said)
    if is_phrase and not all(is_ordinary(token.word) for token in said):
        yield said[0].start, said[-1].end


_EMAIL_CUE = QuickPattern(_EMAIL, "email emails emailed mail", terms("email.keys"))
EMAIL = Kind("email", _EMAIL_CUE, _emails, _email_answer)
LOGIN = Kind("login", QuickPattern(_LOGIN, *_LOGIN_WORDS), _logins, _login_answer)
