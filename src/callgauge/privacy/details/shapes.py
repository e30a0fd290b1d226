"""What looks personal though no known words name it or ask for it.

There is no end to the ways of asking for a detail. So any question is taken for one, unless it
shows that it is about something else, and the answer's shape decides.
"""

import re
from collections.abc import Iterator

from callgauge.language.numerals import numerals
from callgauge.language.words import Place, Text, past_lead_in
from callgauge.privacy.details import addresses, dates, logins, names
from callgauge.privacy.personal import GROUP_DIGITS, NAMED_DIGITS, SPELLED_DIGITS, unexplained

KIND = "shape"

# In characters. A longer turn tells a story, and names what it gives.
_ANSWER = 120
_FIRST_WORD = 20
_SENTENCE_END = re.compile(r"[.?!] +(?=\w)")
# Questions whose answer is a quantity, a time or a reference.
_FOR_A_FIGURE = re.compile(
    r"\b(?:how (?:many|much|long|old|far|big)|time|amount|price|cost|budget|total|order|booking"
    r"|reservation|confirmation|reference|tracking|invoice|ticket|flight|model|error|room|size"
    r"|reading|ride)\b"
    r"|얼마|몇 ?[시개명분층]|금액|가격|예산|시간|송장|(?:주문|접수|예약) ?번호|모델|오류"
)
_FOR_A_SECRET = re.compile(r"digit|secur|secret|verif|pass|자리|숫자|비[번밀]|보안|본인")
# Questions whose answer is a thing, a place or a choice, and offers of help.
_FOR_A_THING = re.compile(
    r"\b(?:which|where|when|why|how(?! do| should| shall)|or|help|assist|else|name of"
    r"|what(?!['’]?s\b| (?:is|was|do|did|shall|should|can|are|have)\b)"
    r"|city|destination|location|provider|company|like|want|prefer\w*)\b"
    r"|어디|언제|어떤|어느|무슨|무엇|뭘|도와|아니면"
)
_FOR_A_TITLE = re.compile(r"\b(?:name of|which|where|city)\b")
_OF_A_CARD = re.compile(r"\b(?:card|valid|until|till|thru)\b|카드")
_MONTH_YEAR = re.compile(
    r"(?<![\d/])(?:0[1-9]|1[0-2]) ?/ ?(?:20)?[23]\d(?![\d/])"
    r"|(?<!\d)(?:20)?[23]\d ?년 ?\d\d? ?월(?! ?\d|[에분달]?(?: |부터))"
)
# Beside these, even three digits are more likely a code than a count.
_TOPIC = re.compile(r"\b(?:card|visa|mastercard|amex|back|digits|security)\b|카드|뒷면|보안|숫자")
_MANY_DIGITS = re.compile(r"\d{3}|\d\d \d\d|[공영일이삼사오육칠팔구]{3}|[백천]")
_ENDS_ANSWER = re.compile(r"번?(?:이?요|입니다|이?[에예]요|인데요)?(?:[.,!]|$| i think| please)")


def find(text: Text, before: Text | None) -> Iterator[Place]:
    """Where a customer's turn holds such a detail.

    Args:
        before: The other side's turn before it, if that asks for something.
    """
    lower = text.lower
    question = _SENTENCE_END.split(before.lower[-_ANSWER:])[-1] if before else ""
    if not _FOR_A_TITLE.search(question):
        yield from names.unannounced(text)
    if len(lower) > _ANSWER:
        return
    has_number = _MANY_DIGITS.search(lower) or (question and _opens_with_number(text))
    if has_number and not _FOR_A_FIGURE.search(question):
        yield from _numbers(text, question)
    if _OF_A_CARD.search(lower):
        yield from (match.span() for match in _MONTH_YEAR.finditer(lower))
    if not question:
        return
    yield from dates.long_past(text)
    if _OF_A_CARD.search(question):
        yield from dates.month_and_year(text)
    yield from addresses.unannounced(text)
    if _FOR_A_SECRET.search(question):
        yield from logins.LOGIN.answer(text)
    if not (_FOR_A_THING.search(question) or _FOR_A_FIGURE.search(question)):
        yield from names.alone(text)


def _opens_with_number(text: Text) -> bool:
    return bool(numerals(text.lower[past_lead_in(text) :].partition(" ")[0][:_FIRST_WORD]))


def _numbers(text: Text, question: str) -> Iterator[Place]:
    lower, opening = text.lower, past_lead_in(text)
    for run in unexplained(lower):
        if question and run[0].start <= opening and _ENDS_ANSWER.match(lower, run[-1].end):
            is_code = all(numeral.spelled for numeral in run) or _FOR_A_SECRET.search(question)
            least = NAMED_DIGITS if is_code else GROUP_DIGITS
        else:
            least = GROUP_DIGITS if _TOPIC.search(lower) else SPELLED_DIGITS
        if sum(len(numeral.digits) for numeral in run) >= least:
            # The last word of "the 5678 one" is no digit.
            is_pronoun = lower[: run[-1].end].endswith(" one") and not run[0].spoken
            yield from (numeral[:2] for numeral in run[: -1 if is_pronoun else None])
