"""Calls with the shape of ones that were once misjudged, and real calls to a hosted bot."""

from pathlib import Path

import pytest

from callgauge.language.phrases import load_phrases
from callgauge.sources import ReadOptions, discover, load
from callgauge.timing.exclusion import find_exclusion
from callgauge.timing.measure import measure
from callgauge.timing.thresholds import Thresholds
from tests.data import dataset

CALLS = Path(__file__).parents[1] / "field" / "calls"


def read(*paths, customer="left"):
    return [load(source) for source in discover(paths, ReadOptions(customer))[0]]


@pytest.mark.parametrize(
    ("name", "kind", "at_s"),
    [
        ("both-start-at-once", "uninterruptible", 0.1),
        ("early-short-reply", "talk_over", 8.7),
        ("aborted-reply", "talk_over", 8.7),
    ],
)
def test_an_overlap_gets_its_right_name(name, kind, at_s):
    overlap, reply = measure(*read(CALLS / f"{name}.flac")).events
    assert (overlap.kind, overlap.start_s) == (kind, pytest.approx(at_s, abs=0.1))
    assert reply.kind == "response"


@pytest.mark.parametrize("suffixes", [["flac"], ["vtt"], ["flac", "vtt"]])
def test_a_voicemail_is_excluded_by_sound_or_by_words(tmp_path, suffixes):
    for name in (f"voicemail.{suffix}" for suffix in suffixes):
        (tmp_path / name).write_bytes((CALLS / name).read_bytes())
    (call,) = read(tmp_path, customer=None)
    assert find_exclusion(call, Thresholds(), load_phrases()).kind == "machine"


@pytest.mark.parametrize("customer", ["left", "right"])
def test_neither_bot_of_the_clinic_calls_is_blamed_for_what_it_did_not_do(customer):
    calls = read(*dataset("clinic-bot-calls").glob("*.mp3"), customer=customer)
    assert len(calls) == 6
    for call in calls:
        assert find_exclusion(call, Thresholds(), load_phrases()) is None
        measured = measure(call)
        assert measured.transfer_s is None
        for event in measured.events:
            assert event.kind not in ("false_barge_in", "early_endpoint", "no_response")
            assert event.yielded is not False


@pytest.mark.parametrize(
    ("name", "kind", "length_s", "dead_air_s"),
    [
        ("retell-inaudible", "false_barge_in", 0.5, 1.38),
        ("retell-wrapped", "false_barge_in", 0.5, 1.38),
        ("vapi-restart", "barge_in", 2.4, None),
    ],
)
def test_a_stop_in_a_platforms_record(name, kind, length_s, dead_air_s):
    events = measure(*read(CALLS.parent / "files" / f"{name}.json")).events
    (stop,) = (event for event in events if event.kind != "response")
    assert (stop.kind, round(stop.length_s, 3), stop.dead_air_s) == (kind, length_s, dead_air_s)
