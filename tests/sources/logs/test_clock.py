import re
from dataclasses import replace

import pytest

from benchmarks.log_clock import ZERO, clock, simulate
from callgauge.call import Call, Span, Track
from callgauge.sources import logs
from callgauge.sources.logs.clock import align
from callgauge.sources.logs.replies import find_replies
from tests.sources.logs.scene import EPOCH, drawn, marks, write_marks


def attach(tmp_path, rows, call=None):
    return logs.attach(call or drawn()[0], write_marks(tmp_path / "a.jsonl", rows))


def test_a_stated_clock_that_fits_stands_without_a_note(tmp_path):
    call = attach(tmp_path, marks())
    assert (call.log.marks[0].time, call.log.clock_error_s, call.notes) == (6.0, 0.0, ())


@pytest.mark.parametrize("zero", [-2.0, 0.3, 7.0, 86_000.0, EPOCH])
def test_any_offset_is_found_to_within_the_error_that_is_stated(tmp_path, zero):
    call = attach(tmp_path, marks(zero))
    assert call.log.clock_error_s == pytest.approx(0.025, abs=1e-3)
    assert call.log.marks[0].time == pytest.approx(6.0, abs=0.026)
    assert call.log.started == pytest.approx(zero, abs=0.026)
    assert "to within 25 ms: 4 of its 4 replies fit" in call.notes[0]


@pytest.mark.parametrize(
    ("waits", "note"), [(1, "its one reply fits."), (2, "its one reply has no")]
)
def test_one_reply_is_spoken_of_in_the_singular(tmp_path, waits, note):
    customer = Track(tuple(Span(10 * n + 1, 10 * n + 3) for n in range(waits)))
    agent = Track(tuple(Span(10 * n + 4, 10 * n + 8) for n in range(waits)))
    rows = [(EPOCH + 3, "speech_end"), (EPOCH + 3.9, "tts_first_audio")]
    assert note in attach(tmp_path, rows, Call("a", 60, customer, agent)).notes[0]


def test_a_wrong_recording_start_is_overruled(tmp_path):
    call = attach(tmp_path, [(EPOCH - 2, "recording_start"), *marks(EPOCH)])
    assert call.log.timed[0].start == pytest.approx(6.0, abs=0.026)
    assert "s from where it says it is" in call.notes[0]


def test_a_log_that_fits_two_ways_is_not_used(tmp_path):
    customer = Track(tuple(Span(10 * n + 1, 10 * n + 3) for n in range(6)))
    agent = Track(tuple(Span(10 * n + 4, 10 * n + 8) for n in range(6)))
    pair = ((3, "speech_end"), (3.9, "tts_first_audio"))
    rows = [(EPOCH + 10 * n + t, event) for n in range(5) for t, event in pair]
    call = attach(tmp_path, [*rows, (EPOCH + 50, "transfer")], Call("a", 60, customer, agent))
    assert (call.log.timed, call.transfer_s) == ((), None)
    assert "not used" in call.notes[0]


@pytest.mark.parametrize("zero", [0.0, EPOCH])
def test_swapped_sides_and_silence_are_not_joined(tmp_path, zero):
    call = drawn()[0]
    for wrong in (replace(call, customer=call.agent, agent=call.customer), Call("a", 45.0)):
        assert attach(tmp_path, marks(zero), wrong).log.timed == ()


def test_epoch_times_with_nothing_to_match_are_not_used(tmp_path):
    call = attach(tmp_path, [(EPOCH + 20, "transfer")])
    assert call.transfer_s is None
    assert "does not say when the recording began" in call.notes[0]


def test_simulated_calls_find_their_own_log_and_no_other():
    for seed in range(40):
        assert clock(seed, seed, 12).zero == pytest.approx(ZERO, abs=0.1)
        assert clock(seed, seed + 1, 12).zero is None


@pytest.mark.parametrize(("gain_s", "verb"), [(0.5, "gains"), (-0.3, "loses"), (1.5, "gains")])
def test_a_drift_is_named_and_another_calls_log_never_is_one(gain_s, verb):
    for seed in range(15):
        found = clock(seed, seed, 14, gain_s)
        said = re.search(rf"recording {verb} ([\d.]+) s a turn", found.note)
        assert (found.zero, float(said[1])) == (None, pytest.approx(abs(gain_s), abs=0.02))
        assert "a turn" not in clock(seed, seed + 1, 14, gain_s).note


def test_a_wrong_sample_rate_is_a_drift_in_a_log_with_no_speech_ends():
    call, logged = simulate(3, 14)
    fast = [m._replace(time=(m.time - ZERO) * 44.1 / 48) for m in logged if m.kind != "speech_end"]
    assert "recording gains" in align(call, fast, find_replies(fast), 0.0).note


def test_two_calls_with_even_turns_are_not_taken_for_a_drift(tmp_path):
    customer = Track(tuple(Span(10 * n + 1, 10 * n + 3) for n in range(12)))
    agent = Track(tuple(Span(10 * n + 4, 10 * n + 8) for n in range(12)))
    pair = ((3, "speech_end"), (3.9, "tts_first_audio"))
    rows = [(EPOCH + 9.5 * n + t, event) for n in range(12) for t, event in pair]
    assert "another call's log" in attach(tmp_path, rows, Call("a", 120, customer, agent)).notes[0]
