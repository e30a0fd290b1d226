"""Telling a stop from a pause, on drawn timelines."""

import pytest

from callgauge.call import Span
from callgauge.suites.probe.stops import AgentSpeech, Tries


def tries(delays, silent_s=3.0):
    """An interruption every 10 s, and a silence that long after each."""
    sounds = [Span(10 * n + 2, 10 * n + 4.2) for n in range(len(delays))]
    speech = []
    for sound, delay in zip(sounds, delays, strict=True):
        speech += [Span(sound.start - 2, sound.start + delay)]
        speech += [Span(sound.start + delay + silent_s, sound.start + 7.9)]
    return Tries(AgentSpeech(speech, 10 * len(delays), ()), sounds, bid=True)


@pytest.mark.parametrize(
    ("delays", "proved"),
    [
        ([0.3], 0),
        ([0.3, 0.3], 0),
        ([0.3, 0.32, 0.3], 3),
        ([0.3, 0.4, 0.35], 0),
        ([0.3, 0.4, 0.35, 0.33], 4),
        ([0.1, 0.5, 0.52, 0.5, 0.51], 4),
        ([0.3, 0.3, 0.3, 1.4], 0),
        ([1.26, 1.15, 1.13, 1.35, 1.25], 0),
    ],
)
def test_a_stop_is_proved_only_by_delays_too_alike_for_chance(delays, proved):
    assert len(tries(delays).stops()) == proved
    assert not tries(delays).talked_on()


def test_a_pause_that_ends_before_the_interruption_does_is_no_yielding():
    assert tries([0.3], silent_s=1.0).talked_on()


@pytest.mark.parametrize(("clear_s", "proved"), [(3.1, 1), (4.6, 0)])
def test_a_clear_in_the_agents_own_pause_shows_that_it_yielded_if_it_comes_in_time(clear_s, proved):
    heard = AgentSpeech([Span(0, 2.8), Span(5, 8)], 8, [clear_s])
    assert len(Tries(heard, [Span(2, 4.2)], bid=True).stops()) == proved
