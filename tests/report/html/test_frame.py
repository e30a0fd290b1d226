import re
from string import Formatter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callgauge.report.html import charts
from callgauge.report.wording import SHARED, SUITES, Wording, clock, load
from callgauge.suites.analysis import totals
from callgauge.suites.probe import trial
from callgauge.suites.tasks import record

PAGES = [*SHARED, *sorted(path.parent.name for path in SUITES.glob("*/strings.toml"))]


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


# A blank, and then a plural: "{n} calls", "{n} such sounds".
COUNTED = re.compile(
    r"\{(\w+)(?::,)?\} (?:(?:agent|customer|harmless|more|such) )?[a-z]+s\b(?<!is)(?<! ms)"
)
# These are never 1 where they are shown, or come before a verb.
NEVER_ONE = {
    "findings.in_calls",
    "findings.biggest",
    "load.rule",
    "other_rows",
    "other_samples",
    "headline.unjudged",
}
NEVER_ONE |= {"headline.fail", "headline.partly", "headline.fail_clean"}


@pytest.mark.parametrize("page", PAGES)
def test_every_count_has_its_singular(page):
    strings = load(page)
    for key, text in strings.items():
        if key.removesuffix("_one") not in NEVER_ONE:
            for blank in COUNTED.findall(text):
                assert blank == "n" and f"{key}_one" in strings, key
        if key.endswith("_one"):
            assert blanks(text) <= blanks(strings[key[:-4]]), key


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        (None, "not measured"),
        (0, "0%"),
        (0.0004, "<0.1%"),
        (0.034, "3.4%"),
        (0.5, "50%"),
        (0.996, "99.6%"),
        (0.9999, ">99.9%"),
        (1, "100%"),
    ],
)
def test_a_share_is_never_rounded_to_never_or_always(share, shown):
    assert Wording("analysis", "en").percent(share) == shown


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_figure_has_a_name(language):
    t = Wording("terminal", language)
    for metrics in (totals.GATEABLE, trial.BLANK, record.BLANK):
        names = [*metrics.samples, *metrics.counts, *metrics.shares]
        assert [name for name in names if t.label(name) == name] == []


def test_numbers_are_worded_in_each_language():
    english, korean = Wording("analysis", "en"), Wording("analysis", "ko")
    assert [english("call_count", n=n) for n in (1, 1200)] == ["1 call", "1,200 calls"]
    assert korean("call_count", n=1) == "통화 1건"
    assert [korean.duration(s) for s in (9, 120.7, 7260)] == ["9초", "2분 0초", "2시간 1분"]
    assert [clock(s) for s in (5.9, 61, 3725)] == ["0:05", "1:01", "1:02:05"]


@settings(derandomize=True)
@given(st.floats(1e-4, 1e7))
def test_an_axis_reaches_its_data_in_a_few_ticks(highest):
    scale = charts.from_zero(highest)
    assert highest <= scale.high * (1 + 1e-9) <= 2.001 * highest
    assert 2 <= len(scale.ticks(4)) <= 5
