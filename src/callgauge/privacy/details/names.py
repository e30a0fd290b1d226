"""People's names: announced, given when asked for, spelled out, or said again."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from string import ascii_lowercase

from callgauge.language.ko import names as korean
from callgauge.language.numerals import numerals
from callgauge.language.text import SYLLABLES, has_hangul
from callgauge.language.words import (
    EITHER,
    FIRST_NAMES,
    FUNCTION,
    LINK,
    Place,
    QuickPattern,
    Text,
    Token,
    gap,
    is_capitalised,
    is_ordinary,
    is_proper,
    past_lead_in,
    tokens,
)
from callgauge.privacy import rule, terms
from callgauge.privacy.details.kind import Kind

_MOST_WORDS = 4
# Fewer letters than this may be an abbreviation.
_SPELLED_NAME = 5
_PERSON = (
    "your|his|her|their|full|first|last|middle|family|given|legal|maiden|good|customer|patient"
    "|passenger|guest|holder|cardholder|member|recipient|contact|caller"
)
_ON = r"(?: (?:on|for) (?:the|my|your|this|that) \w+)?"
_CUE = QuickPattern(
    rf"(?:\b(?:{_PERSON}|a|the|what|which|whose|and)(?:['’]s|s['’])? |^|[.?!,:*-] ?)names?\b"
    rf"(?! is\b(?! it\b)| of (?!(?:the|your) (?:\w+ )?(?:{_PERSON}|person|driver|owner)))"
    f"|{terms('name.cue')}",
    english="name names surname who whom call",
    korean=terms("name.keys"),
)

# After these, any word that is not an ordinary one is a name.
_NAMED = QuickPattern(
    rf"(?:\b(?:{_PERSON}|the)(?:['’]s)?[ _]|^|[.?!,\"*] ?)(?:sur)?name{_ON}{LINK}"
    r"|(?:^|\b(?:first|last) )name(?= \w+(?:\W*$| \d| (?:and|last|ssn|\w+$)))"
    r"|\b(?:under|by|in) the name(?: of)?|\bmy \w+['’]s name(?: is|['’]s|,)"
    r"|\b(?:mrs?|ms|mister)\b\.?(?= )|\b(?:put|book) (?:it|that) under\b",
    english="name surname mr mrs ms mister under",
)
_OWN_NAME = QuickPattern(
    r"\bmy (?:\w+ )?(?:sur)?name(?:['’]?s| is)?\b|\bmyself(?= \w+(?: \w+)?$)",
    english="name names surname myself",
)
# After these it is one only with a capital, or if the sentence goes on as an introduction does.
_INTRODUCED = QuickPattern(
    r"\b(?:this is|i['’]?m|i am|call me"
    r"|it['’]?s(?= \w+(?: \w+)? (?:here|calling)| \w+ \w+ from))\b",
    english="this m im am call here calling from",
)
_AFTER_INTRODUCTION = re.compile(r",? (?:speaking|calling|here)\b")
_ENDS_INTRODUCTION = re.compile(r"[.,]|$| from | and (?:i|my)\b")
_GREETING = re.compile(r"\b(?:hi|hello|hey|morning|afternoon|evening|yes|yeah)\W+$")
_ADDRESSED = QuickPattern(
    r"\b(?:(?:speak|talk)ing (?:with|to)|thanks?(?: you)?|hello|hi|dear|welcome back|miss"
    r"|my (?:wife|husband|son|daughter|mother|father|mom|dad|friend|partner)"
    r"|on behalf of|(?:passenger|someone|guest) named"
    r"|(?:passenger|guest|patient|cardholder)s?\W{0,2}:\**"
    r"|(?:booking|reservation|account|order|it)(?:['’]s| is)? under),?(?= )",
    english="speaking talking thank thanks hello hi dear welcome miss wife husband son "
    "daughter mother father mom dad friend partner behalf named passenger passengers "
    "guest guests patient patients cardholder under",
)
_SPELLED = QuickPattern(
    r"(?<![\w'’])(?:(?:double )?[a-z](?: (?:as in|for|like) [a-z]{2,})?(?![\w'’])[-., ]{0,3}){3,}",
    english="b c e f g h j k l n o p q r u v w x y z",
)
_NUMBER_AFTER = re.compile(r",? (?:and )?(\d{3,})(?![,.:]?\d| ?(?:dollars|[ap]m))")
_SPEAKING = QuickPattern(
    r"(?:^|(?<=[.,!] ))(?=[^\W\d]+(?: [^\W\d]+)? (?:speaking|here)(?:[.,!]|$))",
    english="speaking here",
)
_LETTER = re.compile(rf"[^\W\d_{SYLLABLES}]")
_NAME_GAP = re.compile(r"[- ]|\. ?")
_PARTICLES = frozenset(("al", "bin", "da", "de", "del", "der", "di", "la", "le", "van", "von"))

_CAPITALS = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)+\b")
_OF_A_PLACE = re.compile(r"\b(?:san|santa|los|las|st\.?|saint|fort|lake|the|at|in|near) $")


def _name_at(text: Text, start: int) -> list[Token]:
    """The words of the name that begins at `start`; none if an ordinary phrase does."""
    found = list(islice(tokens(text, start), _MOST_WORDS + 1))
    if not found or text.lower[start : found[0].start].strip(" ,.:\"'*"):
        return []
    first, following = found[0], found[1:2]
    if following and following[0].word == "name":
        return []
    if first.word in EITHER and following and gap(text, first, following[0]) == " ":
        opens = not is_ordinary(following[0].word) or following[0].word == "and"
    elif first.word in ("a", "i") and following and gap(text, first, following[0]) in (" ", ". "):
        opens = len(following[0].word) == 1 and following[0].word not in "ai"  # Initials.
    else:
        opens = not is_ordinary(first.word) or is_proper(text, first)
    if not (opens and _is_word(first)):
        return []
    name, cased = [first], is_capitalised(text, first) and not text.written.isupper()
    for token in found[1:_MOST_WORDS]:
        between = gap(text, name[-1], token)
        if not (_NAME_GAP.fullmatch(between) and _is_word(token)):
            break
        if "." in between and len(name[-1].word) > 1 and name[-1].word not in ("mr", "mrs", "ms"):
            break
        # A surname may be an everyday word, so the second word need only be no function word.
        goes_on = len(name) == 1 if cased else len(name) == 1 or not is_ordinary(token.word)
        is_initial = len(token.word) == 1 and text.lower.startswith(".", token.end)
        if not (
            is_proper(text, token)
            or is_initial
            or (token.word in _PARTICLES and token is not found[-1])
            or (token.word not in FUNCTION and goes_on)
            or (token.word not in FUNCTION and is_capitalised(text, token))
        ):
            break
        name.append(token)
    return name


def _is_word(token: Token) -> bool:
    return not any(map(str.isdigit, token.word))


def _place(name: list[Token]) -> Place:
    return name[0].start, name[-1].end - 2 * name[-1].word.endswith("'s")


def _after(cue: QuickPattern, text: Text) -> Iterator[Place]:
    for match in cue.find(text):
        if name := _name_at(text, past_lead_in(text, match.end())):
            yield _place(name)


def _by_first_name(text: Text) -> Iterator[Place]:
    """A common given name with a surname is a person, wherever it stands."""
    for first in sorted(FIRST_NAMES & text.words):
        for match in re.finditer(rf"(?<![^\W_]){first}(?= )", text.lower):
            start = match.start()
            if _OF_A_PLACE.search(text.lower, max(start - 7, 0), start):
                continue
            name = _name_at(text, start)
            if text.written[start].isupper():
                name = [word for word in name if is_capitalised(text, word)]
            if len(name) > 1:
                yield _place(name)


def unannounced(text: Text) -> Iterator[Place]:
    """Two rare words with capitals, or a common Korean name's syllables where a name can stand."""
    yield from korean.find(korean.LIKELY, text)
    for run in _CAPITALS.finditer(text.written):
        words = list(tokens(text, *run.span()))
        name = words[1:] if is_ordinary(words[0].word) else words
        start = name[0].start
        ends = (start, name[-1].start)
        is_place = any(_OF_A_PLACE.search(text.lower, max(at - 7, 0), at) for at in ends)
        # A longer run of capitals is the title of a firm or an event.
        if len(name) == 2 and _is_rare(name) and not is_place:
            yield _place(name)


def alone(text: Text) -> Iterator[Place]:
    """An answer that is no more than a name could be: rare words, or a Korean name's syllables."""
    start = past_lead_in(text)
    if match := korean.SHAPED.match(text.lower, start):
        if not korean.is_word(match[0]):
            yield match.span()
    elif (name := _name_at(text, start)) and _is_rare(name[:1]):
        is_whole = past_lead_in(text, name[-1].end) == len(text.lower)
        is_word = len(name[0].word) > 1 and not numerals(name[0].word)
        if is_word and (is_whole or (len(name) == 2 and _is_rare(name))):
            yield _place(name)


def _mentioned(text: Text) -> Iterator[Place]:
    yield from _by_first_name(text)
    yield from korean.find(korean.COMMON, text)
    yield from _after(_NAMED, text)
    for match in _ADDRESSED.find(text):
        name = _name_at(text, match.end())
        if text.lower == text.written:
            if len(name) == 2 and _is_rare(name):
                yield _place(name)
        elif name and is_proper(text, name[0]) and not is_ordinary(name[0].word):
            yield _place([token for token in name if is_capitalised(text, token)])
    for match in _SPELLED.find(text):
        # What people spell out at length, or straight after saying it, is a name.
        letters = "".join(re.findall(r"\b[a-z]\b", match[0]))
        if len(letters) >= _SPELLED_NAME and letters not in ascii_lowercase:
            yield match.span()
        for token in tokens(text, max(match.start() - 40, 0), match.start()):
            if len(token.word) > 2 and token.word in letters and not is_ordinary(token.word):
                yield token[:2]
    yield from (match.span() for match in korean.SPELLED.find(text))
    yield from korean.find(korean.NAMED, text)


def _is_rare(name: list[Token]) -> bool:
    return not any(is_ordinary(t.word) or t.word.endswith(("ly", "ed", "ing")) for t in name)


def _is_firm(text: Text, name: list[Token]) -> bool:
    """Whether it ends in an everyday word, as "Harper Valley Bank" does."""
    following = next(tokens(text, name[-1].end), None)
    if len(name) > 2 and following and gap(text, name[-1], following) == " ":
        name = [*name, following]
    last = next(token for token in reversed(name) if token.word not in FUNCTION or token is name[0])
    return is_ordinary(last.word) and is_capitalised(text, last) == is_capitalised(text, name[0])


def _introduced(text: Text) -> Iterator[Place]:
    yield from _after(_OWN_NAME, text)
    for match in _INTRODUCED.find(text):
        if not (name := _name_at(text, match.end())) or _is_firm(text, name):
            continue
        after, before = text.lower[name[-1].end :][:12], text.lower[: match.start()][-12:]
        is_announced = len(name) == 2 or match[0] == "call me" or _GREETING.search(before)
        if is_proper(text, name[0]):
            capitalised = [token for token in name if is_capitalised(text, token)]
            if not all(is_ordinary(token.word.removesuffix("'s")) for token in capitalised):
                yield _place(capitalised)
        elif (
            _AFTER_INTRODUCTION.match(after)
            or (match[0] == "this is" and _GREETING.search(before))
            or (_is_rare(name) and _ENDS_INTRODUCTION.match(after) and is_announced)
        ):
            yield _place(name)
    yield from _after(_SPEAKING, text)
    yield from korean.find(korean.OWN, text)


def _answer(text: Text) -> Iterator[Place]:
    lower = text.lower
    clauses = re.finditer(r"^|[,.?!;:]\s|\b(?:it['’]?s|it is|i['’]?m|i am|name(?:['’]s)?)\b", lower)
    for clause in clauses:
        name = _name_at(text, past_lead_in(text, clause.end()))
        if not name:
            continue
        # Past the answer's opening, a rare word is a name only if nothing but the name is said.
        is_whole = not lower[name[-1].end : name[-1].end + 2].strip()[:1].isalpha()
        if not clause.end() or is_proper(text, name[0]) or (is_whole and lower == text.written):
            yield _place(name)
            # People who are asked who they are go on to give their account's number.
            if number := _NUMBER_AFTER.match(lower, name[-1].end):
                yield number.span(1)
    yield from (match.span() for match in _SPELLED.find(text))
    if not lower.isascii():
        yield from korean.answer(text, _MOST_WORDS)


def is_name(text: Text) -> bool:
    """Whether a cell holds just a name, and not an id or a class such as "VIP"."""
    if korean.WHOLE.fullmatch(text.lower):
        return not korean.is_word(text.lower)
    words = re.split(r"[-,. ]+", text.lower.strip("."))
    is_few = 1 < len(words) <= _MOST_WORDS and all(word.isalpha() for word in words)
    return is_few and text.lower.isascii() and not all(map(is_ordinary, words))


def parts(name: str) -> set[str]:
    """What a name may be called by later: each of its words, and a Korean given name."""
    name = re.sub(f"(?<=[{SYLLABLES}]) (?=[{SYLLABLES}])", "", name.lower())
    found = {word for word in re.findall(r"[^\W\d_]{2,}", name) if word not in FUNCTION}
    given = {word[1:] for word in found if len(word) == 3 and has_hangul(word[0])}
    return (found | given) - _PARTICLES - {"mr", "mrs", "ms", "dr", "double"}


def _with_neighbours(text: Text, start: int, end: int) -> Place:
    """With the rest of the name, where capitals show it: a relative's "Yara" before "Silva"."""
    if text.lower == text.written:
        return start, end
    for token in tokens(text, text.lower.rfind(" ", 0, max(start - 1, 0)) + 1, end + 30):
        if is_proper(text, token) and not is_ordinary(token.word):
            if text.lower[token.end : start] == " ":
                start = token.start
            elif text.lower[end : token.start] == " ":
                end = _place([token])[1]
    return start, end


def again(text: Text, known: Collection[str]) -> Iterator[Place]:
    """Where a name that is already known, by its `parts`, is said or spelled."""
    lower = text.lower
    for part in filter(lower.__contains__, known):
        for match in re.finditer(re.escape(part), lower):
            start, end = match.span()
            if has_hangul(part[0]):
                # Two syllables are also many an ordinary word.
                if len(part) > 2 or rule("name.addressed").match(lower[end : end + 4]):
                    yield start, end
            elif not _LETTER.search(lower[start - 1 : start] + lower[end : end + 1]):
                is_word = part in EITHER or is_ordinary(part)
                if not is_word or is_proper(text, Token(start, end, part)):
                    yield _with_neighbours(text, start, end)
    for match in _SPELLED.find(text):
        letters = "".join(re.findall(r"\b[a-z]\b", match[0]))
        if any(part[:3] in letters for part in known):
            yield match.span()


NAME = Kind("name", _CUE, _mentioned, _answer)
# A speaker's own name is a kind apart, since a bot's is nobody's.
OWN_NAME = Kind("own_name", QuickPattern(""), _introduced, lambda _: ())
