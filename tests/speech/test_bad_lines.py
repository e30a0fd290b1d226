"""A bad line is measured rightly or the call is excluded, and a good line is never excluded."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import awkward, bad_lines, lines
from callgauge import sources
from callgauge.call import Span
from callgauge.speech.turn_signs import find_slip
from callgauge.timing.measure import measure
from tests.data import dataset
from tests.speech.laying import CUTS, RATE, add, assert_speech, clip, hear, laps, lay, noise, tone

FIELD = Path(__file__).parents[1] / "field" / "calls"
SCRIPT = laps(2)


def said(side):
    return [(at, at + len(clip(name)) / RATE) for name, at in SCRIPT if CUTS[name][0] == side]


def through(*conditions):
    """The scripted call after some bad lines. The voices behind it are its own, made higher."""
    tracks, rng = lay(SCRIPT, seconds=56), np.random.default_rng(0)
    others = [np.interp(np.arange(0, len(c), 1.15), range(len(c)), c) for c in map(clip, CUTS)]
    hiss = noise(0, seconds=56)
    for condition in conditions:
        tracks = bad_lines.apply(
            condition, tracks, (said(0), said(1)), rng, others, hiss / hiss.std()
        )
    return tracks


def field_call(name):
    (source,), _ = sources.discover([FIELD / name], sources.ReadOptions())
    return sources.load(source)


@pytest.mark.parametrize(
    ("conditions", "within"),
    [
        ("tv_16", 0.3),
        ("tv_17 late_200", 0.4),
        ("neighbour_18", 0.3),
        ("leak_12", 0.1),
        ("late_1000", 0.1),
        ("late_1800", 0.1),
        ("agc_30", 0.1),
        ("loss_15", 0.3),
        ("dtx_40", 0.1),
        ("mixleft_0", 0.03),
        ("mixright_0", 0.03),
    ],
)
def test_speech_is_found_through_a_bad_line(conditions, within):
    heard = hear(through(*conditions.split()))
    assert heard.untrusted is None
    assert_speech(heard.customer, 0, within, SCRIPT)
    assert_speech(heard.agent, 1, within, SCRIPT)


def test_a_mix_with_a_quiet_customer_is_not_a_copy_of_the_agent():
    tracks = lay(SCRIPT, seconds=56)
    tracks[0] = 0.25 * tracks[0] + tracks[1]
    assert_speech(hear(tracks).customer, 0, 0.05, SCRIPT)


def test_a_mix_may_be_written_ahead_of_the_other_track():
    tracks = lay(SCRIPT, seconds=56)
    tracks[0] += np.roll(tracks[1], -400)
    assert_speech(hear(tracks).customer, 0, 0.05, SCRIPT)


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("tv_9", "a second voice on the customer's channel"),
        ("tv_0", "a second voice on the customer's channel"),
        ("neighbour_0", "a second voice on the agent's channel"),
        ("din_0", "the customer's channel has much loud sound"),
        ("loss_70", "the recording is chopped"),
    ],
)
def test_a_line_that_cannot_be_measured_says_why(condition, cause):
    assert hear(through(condition)).untrusted.startswith(cause)


def test_two_mixes_cannot_be_parted():
    tracks = lay()
    assert hear(tracks + 0.6 * tracks[::-1]).untrusted.startswith("both channels carry both")


@pytest.mark.parametrize("kind", awkward.KINDS)
def test_an_awkward_call_on_a_good_line_is_kept(kind):
    voices = [[clip(name) for name, cut in CUTS.items() if cut[0] == side] for side in (0, 1)]
    assert hear(awkward.build(kind, voices, np.random.default_rng(1), 60)).untrusted is None


def test_a_rude_bot_is_not_taken_for_a_voice_behind_its_own_loud_notice():
    script = [("reply", 0.5)]
    script += [
        (name, at + 9 * lap) for lap in range(6) for name, at in (("bid", 4), ("pitch", 4.3))
    ]
    tracks = lay(script, seconds=58)
    tracks[1, : 4 * RATE] *= 3
    heard = hear(tracks)
    assert heard.untrusted is None
    assert_speech(heard.agent, 1, 0.05, script)


def test_holes_in_the_bots_speech_alone_are_no_fault_of_the_recording():
    tracks = lay(SCRIPT, seconds=56)
    tracks[1] *= np.arange(tracks.shape[1]) % 1200 < 800
    heard = hear(tracks)
    assert heard.untrusted is None
    assert_speech(heard.agent, 1, 0.15, SCRIPT)


def test_even_syllables_are_not_chopping():
    tracks = lay(SCRIPT, seconds=56)
    tracks[0] *= 1.05 + np.sin(2 * np.pi * 6.5 * np.arange(tracks.shape[1]) / RATE)
    assert hear(tracks).untrusted is None


def test_a_bright_first_word_is_speech_and_a_chime_is_not():
    waits = measure(field_call("high-first-word.flac")).metrics.samples["response_latency_ms"]
    assert waits == pytest.approx([900], abs=30)
    tracks = lay()
    add(tracks[1], np.concatenate([tone([f, 2 * f], 0.2) for f in (523, 659)]), 15.7)
    assert_speech(hear(tracks).agent, 1, within=0.03)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("chopped.mp3", "chopped"), ("tracks-slip.flac", "slip about 2.0 s out of step near 34 s")],
)
def test_a_broken_recording_is_excluded(name, cause):
    kind, why = field_call(name).excluded
    assert (kind, cause in why) == ("unreliable_audio", True)


@pytest.mark.parametrize(
    ("reply_s", "ask_s", "slips"),
    [(-2, 2, True), (1.5, -1.5, True), (-2, 0, False), (2, 0, False), (0, -1.5, False)],
)
def test_only_a_slip_changes_both_sides_gaps(reply_s, ask_s, slips):
    """From the seventh exchange on, the agent's gaps and the customer's are so much longer."""
    rng, now, sides = np.random.default_rng(0), 0.0, ([], [])
    for exchange in range(12):
        for side, more_s in enumerate((ask_s, reply_s)):
            start = now + rng.uniform(0.6, 1.2) + more_s * (exchange >= 6)
            now = start + rng.uniform(3, 5)
            sides[side].append(Span(start, now))
    assert (find_slip(*sides) is not None) == slips


@pytest.mark.parametrize("condition", lines.KEPT.split())
def test_the_built_calls_through_each_line(condition):
    for name in ("built-calls", "noise-ambient", *lines.CORPORA):
        dataset(name)
    score, excluded = lines.through(condition, lines.built_calls(), np.random.default_rng(0))
    assert (excluded, score.f1 >= 0.9, abs(score.bias_ms) < 30) == (0, True, True)


@pytest.mark.parametrize("pattern", lines.REAL)
def test_no_real_call_is_excluded(pattern):
    dataset(pattern.split("/")[0])
    for tracks, _, _ in lines.real_calls(pattern):
        assert hear(tracks[::-1]).untrusted is hear(tracks).untrusted is None
