"""What looks personal though no known words name it or ask for it.

There is no end to the ways of asking for a detail. So any question is taken for one, unless it
shows that it is about something else, and the answer's shape decides.
"""

import re
from collections.abc import Iterator

from callgauge.language.numerals import numerals
from callgauge.language.words import Place, Text, past_lead_in
from callgauge.privacy import rule, terms
from callgauge.privacy.details import addresses, dates, logins, names
from callgauge.privacy.personal import GROUP_DIGITS, NAMED_DIGITS, SPELLED_DIGITS, unexplained

KIND = "shape"

# In characters. A longer turn tells a story, and names what it gives.
_ANSWER = 120
_FIRST_WORD = 20
_SENTENCE_END = re.compile(r"[.?!] +(?=\w)")
_FOR_A_TITLE = re.compile(r"\b(?:name of|which|where|city)\b")
_FOR_A_QUANTITY, _FOR_A_SECRET = rule("question.for_quantity"), rule("question.for_secret")
_FOR_A_THING, _OF_A_CARD = rule("question.for_thing"), rule("question.of_card")
_ENDS_ANSWER = re.compile(f"{terms('answer.ending')}(?:[.,!]|$| i think| please)")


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
    has_number = rule("answer.many_digits").search(lower) or (question and _opens_with_number(text))
    if has_number and not _FOR_A_QUANTITY.search(question):
        yield from _numbers(text, question)
    if _OF_A_CARD.search(lower):
        yield from (match.span() for match in rule("answer.month_year").finditer(lower))
    if not question:
        return
    yield from dates.long_past(text)
    if _OF_A_CARD.search(question):
        yield from dates.month_and_year(text)
    yield from addresses.unannounced(text)
    if _FOR_A_SECRET.search(question):
        yield from logins.LOGIN.answer(text)
    if not (_FOR_A_THING.search(question) or _FOR_A_QUANTITY.search(question)):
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
            least = GROUP_DIGITS if rule("answer.topic").search(lower) else SPELLED_DIGITS
        if sum(len(numeral.digits) for numeral in run) >= least:
            # The last word of "the 5678 one" is no digit.
            is_pronoun = lower[: run[-1].end].endswith(" one") and not run[0].spoken
            yield from (numeral[:2] for numeral in run[: -1 if is_pronoun else None])
