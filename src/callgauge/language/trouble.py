"""What a customer's words show of a call going wrong: a plea for a human, a slip, a repeat."""

import re
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from callgauge.language.calendar import MONTHS
from callgauge.language.ko.repairs import LONGEST_COPULA, is_repair
from callgauge.language.numbers import find_values
from callgauge.language.phrases import Phrases
from callgauge.language.text import has_hangul, normalize
from callgauge.locales import all_lists, any_of

_WORDS = all_lists("trouble")
_NOT_TYPOS, _EMPTY, _GRAMMAR = (frozenset(_WORDS[key]) for key in ("not_typos", "empty", "grammar"))
_CLASSES = tuple(map(frozenset, (_WORDS["question_words"], MONTHS, _WORDS["days"])))

# How many characters on either side of "no" or "sorry" are compared: about ten words.
_REPAIR_REACH = 60
# Where a transcript has punctuation: "Boston, no, Austin".
_SET_OFF = re.compile(
    r"\w{3}(?<![Ww]ell)(?<![Yy]eah)(?<![Oo]kay)(?<!know)(?<!said)(?<![Bb]ut)(?<![Aa]nd)"
    r"(?:,|\.\.\.| ?[-—]+) ?no, (?!no\b|[Ii]\b|(?:it|that|thank|not|you|we|they|there|but)\w*\b)"
)

# Out of 100: how alike two utterances are when one says the other again.
_SAME = 82
# The same, where the speaker says that they are repeating: "I said", "…라고요".
_SAME_IF_MARKED = 55
# Shorter utterances, in letters (a Hangul syllable counting as two), are alike by chance.
_REPEAT_LETTERS = 7
# Only this many characters of each are compared, which bounds the work.
_REPEAT_CHARS = 400
# A group of digits may come twice in one card number; a whole number is at least this long.
_REPEAT_DIGITS = 6
_FRAME, _SAID_AGAIN = (re.compile(any_of("trouble", key)) for key in ("frame", "said_again"))


def asks_for_human(text: str, phrases: Phrases) -> bool:
    """Whether the customer asks for a person. "상담원 연결 안 해도 돼요" does not."""
    plain = " ".join(map(_respell, normalize(text).split()))
    request = phrases.pattern("human_request")
    if not request.search(plain):
        return False
    return request.search(phrases.pattern("not_human_request").sub(" | ", plain)) is not None


@lru_cache(maxsize=50_000)
def _respell(word: str) -> str:
    if len(word) < 3 or word in _NOT_TYPOS or not word.isascii():
        return word
    nearest = process.extractOne(word, _WORDS["keywords"], scorer=OSA.distance, score_cutoff=1)
    return nearest[0] if nearest else word


def corrects_self(text: str, phrases: Phrases) -> bool:
    """Whether the speaker takes back what they have just said: "3월, 아니 4월이요"."""
    plain = normalize(text)
    if phrases.pattern("correction").search(plain):
        return True
    if _SET_OFF.search(text):
        return True
    for name in ("correction_mark", "correction_hint"):
        for mark in phrases.pattern(name).finditer(plain):
            before = plain[max(mark.start() - _REPAIR_REACH, 0) : mark.start()].split()
            after = plain[mark.end() : mark.end() + _REPAIR_REACH].split()
            slipped = not _EMPTY.issuperset(before) and bool(after)
            if slipped and (name == "correction_mark" or _is_repair(before, mark[0], after)):
                return True
    return False


def _is_repair(before: list[str], mark: str, after: list[str]) -> bool:
    if _holds_value(before[-2:]) and _holds_value(after[:2]) and after[0] != "one":
        return True
    if has_hangul(mark):
        return _EMPTY.isdisjoint((before[-1], after[0])) and is_repair(before[-1], mark, after[0])
    if any(after[0] in words and not words.isdisjoint(before) for words in _CLASSES):
        return True
    if after[0] in _EMPTY or before[-1] in _EMPTY:
        return False
    if after[0] in before and (mark != "actually" or before[-1] not in _GRAMMAR):
        return True
    if before[-1] in _GRAMMAR or mark in ("wait", "actually", "rather"):
        return False
    if mark == "no":
        # A determiner cannot follow the determiner "no", so that one takes something back.
        return after[0] in ("the", "a", "an", "my")
    return after[0] not in ("about", "for", "to", "if", "could", "can", "what")


def _holds_value(words: list[str]) -> bool:
    return bool(find_values(" ".join(words)))


def says_again(earlier: str, text: str) -> bool:
    """Whether `text` repeats `earlier`, word for word or nearly, and with the same values."""
    earlier, text = earlier[:_REPEAT_CHARS], text[:_REPEAT_CHARS]
    first, second = normalize(earlier), normalize(text)
    if second in (f"{no} {first}" for no in _WORDS["no"]):
        return not _EMPTY.issuperset(first.split())
    marked = _SAID_AGAIN.search(second) is not None
    if not _is_alike(first, _SAID_AGAIN.sub("", second), marked):
        return False
    before, now = ([value.value for value in find_values(said)] for said in (earlier, text))
    if before and now and before != now:
        return False
    only_digits = any(
        value.kind in ("digits", "number")
        and value.end - value.start >= len(second) - LONGEST_COPULA
        for value in find_values(second)
    )
    return marked or not only_digits or len("".join(now)) >= _REPEAT_DIGITS


def _is_alike(first: str, second: str, marked: bool) -> bool:
    first, second = (_FRAME.sub("", said).strip() or said for said in (first, second))
    short, long = sorted((first.replace(" ", ""), second.replace(" ", "")), key=len)
    if len(short) * (1 + has_hangul(short)) < (_REPEAT_LETTERS // 2 if marked else _REPEAT_LETTERS):
        return False
    if marked:
        return fuzz.partial_ratio(short, long) >= _SAME_IF_MARKED
    # People repeat the heart of what they said, so one may be a part of the other.
    is_part = 3 * len(short) >= len(long) and fuzz.partial_ratio(short, long, score_cutoff=90)
    return (
        bool(is_part) or max(fuzz.ratio(short, long), fuzz.token_sort_ratio(first, second)) >= _SAME
    )
