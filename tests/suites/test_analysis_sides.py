"""Swapped sides must not give confident figures, and right ones must not be doubted."""

import shutil
from unittest.mock import Mock

import numpy as np
import pytest

from callgauge import audio
from callgauge.api.analyze import Settings, analyze
from callgauge.runs.run import Run
from callgauge.sample import RECORDING
from callgauge.suites.analysis import measuring
from callgauge.suites.analysis.sides import SwappedSidesError
from tests.data import dataset


def run(paths, out, **settings):
    return analyze(paths, Settings(**settings), out=out, workers=1, report=False)


def write_calls(folder, swapped):
    """Three calls with the sample's greeting, each answered by another stretch of its caller."""
    (customer, agent), rate = audio.read(RECORDING)
    folder.mkdir()
    for n, start_s in enumerate((4.1, 5.2, 6.0)):
        rows = np.random.default_rng(n).normal(0, 1e-3, (2, 9 * rate)).astype(np.float32)
        lead = round(0.13 * n * rate)
        rows[1, lead : lead + 4 * rate] += agent[: 4 * rate] / (n + 1)
        rows[0, 5 * rate : 7 * rate] += customer[round(start_s * rate) :][: 2 * rate]
        audio.write(folder / f"{n}.wav", rows[::-1] if swapped else rows, rate)
    return folder


def test_the_same_greeting_on_the_left_makes_the_right_the_customer(tmp_path):
    calls = write_calls(tmp_path / "calls", swapped=True)
    result = run(calls, tmp_path / "run")
    assert result.details["sides"] == {"customer": "right", "assumed": True}
    assert "right channel was taken" in result.details["notes"][0]["note"]
    assert result.summary == run(calls, tmp_path / "named", customer="right").summary
    assert {record["origin"]["customer"] for record in result.calls()} == {"right"}
    assert run(calls, tmp_path / "run").summary == result.summary


def test_a_named_side_is_never_overruled(tmp_path):
    result = run(write_calls(tmp_path / "calls", swapped=True), tmp_path / "run", customer="left")
    assert result.details["sides"] == {"customer": "left", "assumed": False}


def test_the_same_greeting_on_the_right_is_as_assumed(tmp_path):
    result = run(write_calls(tmp_path / "calls", swapped=False), tmp_path / "run")
    assert result.details["sides"] == {"customer": "left", "assumed": True}


def test_copies_of_one_call_are_no_evidence(tmp_path):
    calls = write_calls(tmp_path / "calls", swapped=True)
    for name in ("1.wav", "2.wav", "3.wav"):
        shutil.copy(calls / "0.wav", calls / name)
    assert run(calls, tmp_path / "run").details["sides"] == {"customer": "left", "assumed": True}


def write_ctm(path, left, right):
    words = [("A", word) for word in left.split()] + [("B", word) for word in right.split()]
    lines = [f"{path.stem} {side} {n / 2} 0.4 {word}\n" for n, (side, word) in enumerate(words)]
    path.write_text("".join(lines), encoding="utf-8")
    return path


AGENT = "thank you for calling how can I help you is there anything else I can help you with"
CUSTOMER = "I lost my card"


def test_words_settle_each_calls_sides(tmp_path):
    calls = [write_ctm(tmp_path / f"{name}.ctm", CUSTOMER, AGENT) for name in "ab"]
    result = run([*calls, write_ctm(tmp_path / "c.ctm", AGENT, CUSTOMER)], tmp_path / "run")
    assert result.exit_status == 0
    said = [[word[2] for word in record["words"]["customer"]] for record in result.calls()]
    assert said == [CUSTOMER.split()] * 3
    assert result.details["notes"][0]["example"] == "c"


def write_timings(folder, openers, opener_talks):
    """Calls with no telling words. The opener's turns last `opener_talks` times the other's."""
    folder.mkdir()
    for n, opener in enumerate(openers):
        now, lines = 0.5, []
        for turn in range(8):
            side = "AB"[(opener == "right") ^ turn % 2]
            length = (2 + n / 100) if turn % 2 else 2 * opener_talks
            lines.append(f"{n} {side} {now:.2f} {length:.2f} la\n")
            now += length + (0.4 if turn % 2 == 0 else 1.5)
        (folder / f"{n:03}.ctm").write_text("".join(lines), encoding="utf-8")
    return folder


@pytest.mark.parametrize("calls", [5, 80])
def test_a_side_that_opens_every_call_and_talks_most_is_the_agent(tmp_path, calls):
    result = run(write_timings(tmp_path / "calls", ["left"] * calls, 1.6), tmp_path / "run")
    assert (result.summary["calls"], result.exit_status) == (calls, 0)
    assert set(result.percentiles("response_latency_ms").values()) == {3 * calls, 1500}


@pytest.mark.parametrize("openers", [["left"] * 20, ["left"] * 4 + ["right"] * 36])
def test_few_calls_are_measured_twice_even_if_the_first_mislead(tmp_path, monkeypatch, openers):
    spy = Mock(wraps=measuring.analyse)
    monkeypatch.setattr(measuring, "analyse", spy)
    result = run(write_timings(tmp_path / "calls", openers, 1.6), tmp_path / "run")
    assert result.summary["calls"] == len(openers)
    assert spy.call_count == len(openers) + 4


def test_a_bot_that_waits_to_be_spoken_to_is_left_as_it_is(tmp_path):
    result = run(write_timings(tmp_path / "calls", ["left"] * 8, 0.75), tmp_path / "run")
    assert (result.percentiles("response_latency_ms")["p50"], result.exit_status) == (400, 0)


def test_where_the_signs_are_too_weak_either_way_the_run_stops(tmp_path):
    calls = write_timings(tmp_path / "calls", ["left"] * 8, 1.0)
    with pytest.raises(SwappedSidesError, match="--customer right"):
        run(calls, tmp_path / "run")
    assert Run.read(tmp_path / "run").summary == {}
    assert run(calls, tmp_path / "run", customer="right").exit_status == 0


def test_two_calls_that_the_left_opens_and_dominates_do_not_pass(tmp_path):
    with pytest.raises(SwappedSidesError):
        run(write_timings(tmp_path / "calls", ["left"] * 2, 2.4), tmp_path / "run")
    assert run(write_timings(tmp_path / "mild", ["left"] * 2, 1.3), tmp_path / "r").exit_status == 0


def test_a_scripted_caller_is_not_taken_for_the_agent(tmp_path):
    (customer, agent), rate = audio.read(RECORDING)
    (tmp_path / "calls").mkdir()
    for n, start_s in enumerate((4.1, 4.6, 5.2, 7.8)):
        rows = np.random.default_rng(n).normal(0, 1e-3, (2, 7 * rate)).astype(np.float32)
        rows[0, : 4 * rate] += agent[: 4 * rate]
        reply = (customer + agent)[round(start_s * rate) :][: round(1.3 * rate)]
        rows[1, 5 * rate :][: len(reply)] += reply
        audio.write(tmp_path / "calls" / f"{n}.wav", np.tile(rows, 3), rate)
    with pytest.raises(SwappedSidesError):
        run(tmp_path / "calls", tmp_path / "run")


@pytest.mark.parametrize(("swapped", "failed"), [(1, 0), (4, 4)])
def test_a_folder_with_many_calls_swapped_does_not_pass(tmp_path, swapped, failed):
    openers = ["right"] * (10 - swapped) + ["left"] * swapped
    result = run(write_timings(tmp_path / "calls", openers, 1.6), tmp_path / "run")
    assert (len(result.failed), result.summary["calls"]) == (failed, 10 - failed)
    assert all("--customer" in failure.error for failure in result.failed)


@pytest.mark.parametrize(
    "pattern",
    [
        "built-calls/*-0.wav",
        "harper-valley/calls/*.flac",
        "vapi-bot-clips/audio/*.wav",
        "ami-overlap-clips/audio/*.wav",
    ],
)
def test_real_calls_as_they_are_raise_no_doubt(tmp_path, pattern):
    name, _, files = pattern.partition("/")
    result = run(copied(dataset(name).glob(files), tmp_path / "calls"), tmp_path / "run")
    assert (result.failed, result.details["sides"]["customer"]) == ((), "left")
    assert result.rate("excluded_rate")["count"] == 0


def copied(paths, folder, swapped=0):
    """The recordings without their transcripts, the first few with their channels exchanged."""
    folder.mkdir()
    for n, path in enumerate(sorted(paths)):
        samples, rate = audio.read(path)
        audio.write(folder / f"{path.stem}.wav", samples[::-1] if n < swapped else samples, rate)
    return folder


@pytest.mark.parametrize("pattern", ["built-calls/*-0.wav", "harper-valley/calls/*.flac"])
def test_real_calls_swapped_are_put_right(tmp_path, pattern):
    name, _, files = pattern.partition("/")
    straight, swapped = (
        run(copied(dataset(name).glob(files), tmp_path / f"{n}", n), tmp_path / f"run{n}")
        for n in (0, 99)
    )
    assert swapped.summary == straight.summary


def test_bank_calls_partly_swapped_do_not_pass(tmp_path):
    calls = copied(dataset("harper-valley").glob("calls/*.flac"), tmp_path / "calls", swapped=5)
    assert run(calls, tmp_path / "run").exit_status == 2


def test_no_channel_is_named_for_a_mono_mix(tmp_path):
    sound, rate = audio.read(RECORDING)
    audio.write(tmp_path / "a.wav", sound.sum(axis=0, keepdims=True), rate)
    shutil.copy(RECORDING.with_suffix(".vtt"), tmp_path / "a.vtt")
    result = run(tmp_path / "a.wav", tmp_path / "run")
    assert (result.summary["calls"], result.details["sides"]) == (1, None)
