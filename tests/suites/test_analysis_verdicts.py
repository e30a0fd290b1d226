"""The customer's words that are quoted beside a verdict."""

import pytest

from callgauge.call import Call, Span, Track, Word
from callgauge.suites.analysis.verdicts import verdict_fields
from callgauge.timing.judge.metrics import SilenceVerdict
from callgauge.timing.thresholds import Thresholds


@pytest.mark.parametrize(("backchannel_s", "said"), [(1.0, "about the"), (1.5, "I rang about the")])
def test_a_quote_reaches_back_across_what_the_run_takes_for_a_backchannel(backchannel_s, said):
    customer = Track(words=(Word(0, 1, "I rang"), Word(3, 4, "about the")))
    call = Call("", 6, customer, Track((Span(1.4, 2.6), Span(4.5, 6))))
    verdict = SilenceVerdict("cut_unfinished", 4, 4.5, 0.1)
    assert verdict_fields(verdict, call, Thresholds(backchannel_s=backchannel_s))["said"] == said
