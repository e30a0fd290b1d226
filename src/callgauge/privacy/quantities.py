"""What shows a numeral to be an amount, a count or a year, and so no secret."""

import re
from collections.abc import Sequence

from callgauge.language.ko.number_words import NATIVE_COUNTER, PARTICLE, SINO_COUNTER
from callgauge.language.numerals import Numeral
from callgauge.locales import any_of
from callgauge.privacy import rule, terms
from callgauge.privacy.identifiers import MONTH_DAY

# In digits. A longer number after "balance" is the account's.
_LONGEST_AMOUNT = 9

_MORE_GROUPS = re.compile(r"(?:[- ]\d{3,4}){2}(?![\d,.]\d)")
_TWO_GROUPS = re.compile(r"(?<![\d,.])\d{3}\)? \d{3,4} $")
_MONEY_BEFORE = re.compile(r"(?:[$₩€£¥]|\b(?:usd|krw)) ?$")
_MONEY_AFTER = re.compile(f" ?{terms('quantity.currency')}{PARTICLE}")
_UNIT_AFTER = re.compile(
    f" ?(?:%|(?:{SINO_COUNTER}|{NATIVE_COUNTER}){PARTICLE}|{terms('quantity.unit')})"
)
_AMOUNT_CUE = re.compile(
    rf"{terms('quantity.amount')}(?!\D*{terms('quantity.not_amount')})\D{{0,8}}$"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_ROUND = re.compile(r"[1-9]\d{0,3}00|[1-9]\d{2,3}0000")
_COMPACT_DATE = re.compile(rf"(?:19|20)\d\d{MONTH_DAY}")


def is_everyday(piece: Sequence[Numeral]) -> bool:
    """Whether it is only a few years, a few round numbers, or a date such as 20270304."""
    digits = [numeral.digits for numeral in piece]
    if len(digits) == 1 and _COMPACT_DATE.fullmatch(digits[0]):
        return True
    if len(digits) == 2 and piece[0].spoken and _YEAR.fullmatch("".join(digits)):
        return True
    years = len(digits) <= 3 and all(map(_YEAR.fullmatch, digits))
    return years or (len(digits) <= 3 and all(map(_ROUND.fullmatch, digits)))


def looks_like_amount(text: str, numeral: Numeral) -> bool:
    """Whether it is written as amounts are, or follows a word such as "balance"."""
    start, whole = numeral.start, numeral.digits.partition(".")[0]
    if numeral.scale >= 1000 and len(whole) > 4 and whole.endswith("0"):
        return True
    if not numeral.spoken and "," in text[start : numeral.end]:
        has_currency = _MONEY_AFTER.match(text, numeral.end)
        return len(whole) <= _LONGEST_AMOUNT or whole.endswith("000") or bool(has_currency)
    if len(whole) > _LONGEST_AMOUNT or whole[0] == "0" or _is_last_group(text, numeral):
        return False
    return _AMOUNT_CUE.search(text, max(start - 20, 0), start) is not None


def has_unit(text: str, numeral: Numeral, starts: set[int]) -> bool:
    """Whether a unit, a currency or a fraction shows `numeral` to be a quantity."""
    start, end, digits = numeral.start, numeral.end, numeral.digits
    whole, _, fraction = digits.partition(".")
    if numeral.ordinal:
        return len(digits) <= 2
    if _MORE_GROUPS.match(text, end):
        return False
    if len(whole) > 12 or (len(whole) > 1 and whole[0] == "0") or len(fraction) > 2:
        return False
    if _MONEY_BEFORE.search(text, max(start - 4, 0), start):
        return True
    is_amount = looks_like_amount(text, numeral)
    if _is_last_group(text, numeral) and not is_amount:
        return False
    if fraction or (_MONEY_AFTER.match(text, end) and end + 1 not in starts):
        return (
            len(whole) > 1 or not numeral.spoken or text[start - 1 : start].isspace() or not start
        )
    if unit := _UNIT_AFTER.match(text, end):
        # Korean's word for a day is also a verb's stem, and the digit one.
        at = unit.end() - len(unit[0].lstrip())
        if is_amount or numeral.scale >= 10_000:
            return True
        return at not in starts and len(whole) <= (2 if rule("quantity.day").match(text, at) else 4)
    return False


def _is_last_group(text: str, numeral: Numeral) -> bool:
    """Whether it carries on the digits before it, so that a word after it is no unit of its."""
    before = text[max(numeral.start - 4, 0) : numeral.start]
    if re.search(r"\d-$" if not numeral.spoken else any_of("numbers", "digit") + "{2}$", before):
        return True
    if len(numeral.digits) == 4 and _TWO_GROUPS.search(
        text, max(numeral.start - 12, 0), numeral.start
    ):
        return not _ROUND.fullmatch(numeral.digits)
    is_group = len(numeral.digits) == 4 and not is_everyday([numeral])
    return is_group and re.search(r"\d{3} $", before) is not None
