"""A report's words, and its numbers, in the reader's language: in the terminal and on the page.

The English is in `strings/` and in each command's `strings.toml`.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from callgauge.call import Language
from callgauge.language.catalogue import look_up, read_strings, translate

STRINGS = Path(__file__).with_name("strings")
SHARED = ("common", "figures", "terminal")
SUITES = Path(__file__).parents[1] / "suites"
_STAGE = re.compile(r"(stage|barge_in)_(\w+)_ms")
_AGREEMENT = re.compile(r"(turns_\w+?)_(did|did_not)_agreement_rate")


def load(name: str) -> dict[str, str]:
    """The English strings of a command, or those that commands share, by dotted key."""
    path = STRINGS / f"{name}.toml" if name in SHARED else SUITES / name / "strings.toml"
    return read_strings(path)


class Wording:
    """The strings that all reports share, and one report's own. Templates know it as `t`.

    Whatever formats a metric gives "not measured" for None.
    """

    def __init__(self, report: str, language: Language) -> None:
        self.report, self.language = report, language
        self._strings = load("common") | load("figures") | load(report)

    def __call__(self, key: str, /, **values: object) -> str:
        """The string at `key`, filled in. Where `n` is 1, `KEY_one` is used if there is one."""
        return look_up(self._strings, key, self.language, values.get("n")).format(**values)

    def name(self, table: str, name: str, /, **values: object) -> str:
        """What `table` calls `name`; a name that it lacks, such as a user's, stands for itself."""
        key = f"{table}.{name}"
        return self(key, **values) if key in self._strings else name

    def label(self, metric: str) -> str:
        """What a metric of a summary is called; one with no entry keeps its name."""
        if (stage := _STAGE.fullmatch(metric)) and f"stage.{stage[2]}" in self._strings:
            return self(f"stage_of.{stage[1]}", stage=self(f"stage.{stage[2]}").lower())
        if judged := _AGREEMENT.fullmatch(metric):
            return f"{self.label(f'{judged[1]}_rate')}: {self(f'turns.{judged[2]}').lower()}"
        if f"figure.{metric}" not in self._strings and metric.endswith("_pass_rate"):
            tried = metric.removesuffix("_pass_rate")
            return self("passes", what=self.name("skill", self.name("condition", tried)))
        return self.name("figure", metric)

    def note(self, english: str) -> str:
        """A note, a warning or the cause of a failure, which records keep in English."""
        return translate(english, self.language)

    def group(self, value: str) -> str:
        """A value of a column that calls are grouped by."""
        return self.name("group", self.note(value))

    def number(self, value: float | None, places: int = 0) -> str:
        return self("not_measured") if value is None else f"{value:,.{places}f}"

    def percent(self, share: float | None, places: int | None = None) -> str:
        """A share, which reads 0% or 100% only if it is exactly that."""
        if share is None:
            return self("not_measured")
        if places is None:
            places = int(0 < share < 0.0995 or 0.99 < share < 1)
        least = 0.1 ** (max(places, 1) + 2)
        if 0 < share < least * (1 - 1e-9):
            return f"<{least:.{places}%}"
        if 1 - least * (1 - 1e-9) < share < 1:
            return f">{1 - least:.{places}%}"
        return f"{share:.{places}%}"

    def rate(self, rate: Mapping[str, Any]) -> str:
        """A rate with its count, as "50% (1/2)"."""
        return self.percent(rate["rate"]) + f" ({fraction(rate)})" * bool(rate["of"])

    def interval(self, ends: Sequence[float] | None, places: int | None = None) -> str:
        """An interval of shares or, to so many `places`, of scores. None gives no text."""
        write = self.percent if places is None else lambda end: self.number(end, places)
        return "–".join(map(write, ends or ()))

    def seconds(self, seconds: float | None) -> str:
        if seconds is None:
            return self("not_measured")
        return self("unit.seconds", value=f"{seconds:,.2f}")

    def ms(self, milliseconds: float | None) -> str:
        """A time given in milliseconds. It is shown in seconds, like every other on a page."""
        return self.seconds(None if milliseconds is None else milliseconds / 1000)

    def duration(self, seconds: float) -> str:
        minutes, rest = divmod(int(seconds), 60)
        if minutes >= 60:
            return self("unit.hours", hours=minutes // 60, minutes=minutes % 60)
        if minutes:
            return self("unit.minutes", minutes=minutes, seconds=rest)
        return self("unit.seconds", value=rest)


def fraction(rate: Mapping[str, Any]) -> str:
    return f"{rate['count']:,}/{rate['of']:,}"


def brief(value: float | None, sign: str = "") -> str:
    """A metric to a precision that people can use; a dash where there is none."""
    if value is None:
        return "-"
    return f"{value:{sign},.0f}" if abs(value) >= 100 else f"{value:{sign}.3g}"


def clock(seconds: float) -> str:
    """A place in a call, as a player shows it."""
    minutes, rest = divmod(int(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
    return f"{minutes}:{rest:02}"
