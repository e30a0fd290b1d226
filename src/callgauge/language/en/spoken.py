"""How figures and symbols are said in English."""

import re

from callgauge.language.calendar import MONTHS
from callgauge.language.spoken import CODE, CODE_CUE, DATE, NUMBER, RANGE, TIME, Rule, digits, spell

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# What stands between digits that are read one by one.
JOINER = " "
# The name of the rate of errors in `error_units`.
ERROR_RATE = "WER"
_MONTH_NAME = "|".join(month.title() for month in MONTHS)


def error_units(words: list[str]) -> list[str]:
    """What a transcript's errors are counted in."""
    return ["zero" if word == "oh" else word for word in words]


def _cardinal(figures: str) -> str:
    whole, _, fraction = figures.replace(",", "").partition(".")
    words = spell(whole, "en", "cardinal")
    return f"{words} point {digits(fraction, 'en')}" if fraction else words


def _money(match: re.Match[str]) -> str:
    currency = {"$": "dollar", "€": "euro", "£": "pound"}[match[1]]
    whole, _, cents = match[2].partition(".")
    if match[3] or len(cents) > 2:
        return f"{match[2]}{match[3] or ''} {currency}s"
    words = f"{whole} {currency}{'s' * (whole != '1')}"
    if count := int(cents.ljust(2, "0")):
        change = f"{count} {'pence' if currency == 'pound' else 'cent' + 's' * (count != 1)}"
        return f"{words} and {change}" if whole != "0" else change
    return words


def _clock(match: re.Match[str]) -> str:
    hour, minute, half = int(match[1]), int(match[2]), match[3] or ""
    if not half and not 0 < hour <= 12:
        hour, half = hour % 12 or 12, " PM" if 12 < hour < 24 else " AM"
    if minute:
        return f"{hour} {'oh ' * (minute < 10)}{minute}{half}"
    return f"{hour}{half}" if half else f"{hour} o'clock"


def _year(figures: str) -> str:
    return spell(figures, "en", "numbering-year")


# Applied in order: each rule leaves figures that a later one puts into words.
RULES: tuple[Rule, ...] = (
    (DATE, lambda m: f"{MONTHS[int(m[2]) - 1].title()} {m[3]}, {m[1]}"),
    (
        r"(?<![\d/])(0?[1-9]|1[0-2])/(0?[1-9]|[12]\d|3[01])/((?:19|20)\d\d)\b",
        lambda m: f"{MONTHS[int(m[1]) - 1].title()} {m[2]}, {m[3]}",
    ),
    (rf"\b({_MONTH_NAME}) (\d\d?)\b(?![:.]\d)", r"\1 \2th"),
    (
        rf"(\b(?:in|since|{_MONTH_NAME}) |\d(?:st|nd|rd|th),? )((?:19|20)\d\d)\b(?![,.-]\d)",
        lambda m: m[1] + _year(m[2]),
    ),
    (r"(?<![\d$€£.])(1[0-2]|0?[1-9])\.([0-5]\d)(?= ?[AaPp]\.?[Mm]\b)", r"\1:\2"),
    (rf"{TIME}( ?[AaPp]\.?[Mm]\b)?", _clock),
    (rf"([$€£]) ?({NUMBER})( (?:thousand|million|billion))?", _money),
    (rf"₩ ?({NUMBER})", r"\1 won"),
    (CODE, lambda m: digits(m[0], "en")),
    (rf"{CODE_CUE}(\d{{3,}})(?![,.]?\d)", lambda m: m[1] + digits(m[2], "en")),
    (RANGE, " to "),
    (r"(?<!\S)[-−](?=\d)", "minus "),
    (r"\b(\d{1,6})(?:st|nd|rd|th)\b", lambda m: spell(m[1], "en", "ordinal")),
    (r"#(?=\d)", "number "),
    (r"(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)", " "),
    (NUMBER, lambda m: _cardinal(m[0])),
    (r" ?%", " percent"),
    (r"&", " and "),
    (r"\+", " plus "),
    (r"@", " at "),
)
