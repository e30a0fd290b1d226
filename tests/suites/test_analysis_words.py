"""What words add to an analysis, and what must not leak from them."""

import shutil

import numpy as np
import pytest

from callgauge import audio
from callgauge.api.analyze import Settings, analyze
from callgauge.models.endpoint import Endpoint
from callgauge.sample import RECORDING
from callgauge.speech.recognition import RecognizerSpec
from tests.cli.command import exchange, write_vtt
from tests.endpoint import Raw, serve

BARGE_IN = [
    ("agent", 0, 4.5, "Let me read you the terms of the plan."),
    ("customer", 4, 8, "Wait, my number is 010-2345-6789."),
    ("agent", 9, 12, "I have changed your number."),
]


def run(paths, tmp_path, report=False, **settings):
    return analyze(paths, Settings(**settings), out=tmp_path / "run", report=report)


@pytest.fixture
def recording(tmp_path):
    """The sample call, without its transcript."""
    return shutil.copy(RECORDING, tmp_path)


def hear_okay(samples):
    return "okay"


@pytest.mark.parametrize("mask", [True, False])
def test_numbers_are_masked_everywhere_unless_turned_off(tmp_path, mask):
    write_vtt(tmp_path / "01098765432.vtt", exchange(asked="My card is 4111 1111 1111 1111."))
    (tmp_path / "01087654321.vtt").write_bytes(b"")
    (tmp_path / "day.csv").write_text(
        "transcript,caller\n01098765432.vtt,010-2345-6789\n01087654321.vtt,x\n", encoding="utf-8"
    )
    exports = {"csv": tmp_path / "run" / "calls.csv", "junit": tmp_path / "run" / "junit.xml"}
    result = analyze(
        tmp_path / "day.csv", Settings(mask=mask), out=tmp_path / "run", by="caller", **exports
    )
    files = {path.name: path.read_bytes() for path in result.folder.iterdir() if path.is_file()}
    for secret in (b"4111", b"2345-6789"):
        assert any(secret in content for content in files.values()) is not mask
    for name, secret in (("calls.csv", b"98765432"), ("junit.xml", b"87654321")):
        assert (secret in files[name]) is not mask
        assert (secret in files["report.html"]) is not mask
    (call,) = result.calls()
    assert call["id"] == "01098765432"
    assert [end for _, end in call["masked"]] == ([6] if mask else [])


def test_a_file_name_is_shown_without_the_name_that_its_call_gives(tmp_path):
    write_vtt(tmp_path / "Quimby_0412.vtt", exchange(asked="My name is Zelda Quimby."))
    table = tmp_path / "calls.csv"
    result = analyze(tmp_path / "Quimby_0412.vtt", Settings(), out=tmp_path / "run", csv=table)
    assert "*_0412" in table.read_text("utf-8")
    for path in (table, result.report):
        assert "Quimby" not in path.read_text("utf-8")


def test_a_signal_is_counted_with_what_came_before_it(tmp_path):
    turns = [*exchange()[:2], ("customer", 11, 12, "Hello?"), ("agent", 13, 15, "I am here.")]
    result = run(write_vtt(tmp_path / "a.vtt", turns), tmp_path)
    assert result.rate("hello_rate")["rate"] == 1
    assert result.details["signal_causes"] == {"hello": {"no_response": 1}}


def test_a_users_phrases_settle_an_event(tmp_path):
    turns = [("agent", 0, 9, "Let me read you the terms."), ("customer", 4, 5.3, "bonzer cobber")]
    call = write_vtt(tmp_path / "a.vtt", turns)
    (tmp_path / "ours.toml").write_text('backchannel = ["bonzer cobber"]', encoding="utf-8")
    kinds = [
        next(run(call, tmp_path / f"{len(files)}", phrases=files).calls())["events"][0]["kind"]
        for files in ([], [tmp_path / "ours.toml"])
    ]
    assert kinds == ["barge_in", "backchannel"]


def test_a_judge_that_is_down_leaves_the_rest_and_is_asked_again(tmp_path):
    call = write_vtt(tmp_path / "a.vtt", BARGE_IN)
    with serve(Raw(400)) as server:
        down = run(call, tmp_path, judge=Endpoint(server.url, "mock", cache=False))
        assert down.rate("barge_in_uptake_rate")["rate"] is None
        assert (down.rate("barge_in_yield_rate")["rate"], down.exit_status) == (1, 2)
        server.replies = [{"reason": "It changed the number.", "rating": 5}]
        up = run(call, tmp_path, judge=Endpoint(server.url, "mock", cache=False))
    assert (up.rate("barge_in_uptake_rate")["rate"], up.exit_status) == (1, 0)
    assert not any(b"2345" in request.body for request in server.requests)


def test_a_judge_with_no_words_to_read_says_so(tmp_path, recording):
    with serve() as server:
        done = run(recording, tmp_path, judge=Endpoint(server.url, "mock", cache=False))
    assert "add a transcript or --transcribe" in done.details["notes"][0]["note"]
    assert (server.requests, done.exit_status) == ([], 0)


def test_transcribing_overlaps_hears_a_small_part_and_counts_no_signals(tmp_path, recording):
    def heard(overlaps_only):
        lengths = []
        spec = RecognizerSpec(lambda samples: lengths.append(len(samples)) or "okay")
        settings = {"recognizer": spec, "overlaps_only": overlaps_only, "language": "en"}
        return run(recording, tmp_path / f"{overlaps_only}", **settings), sum(lengths)

    (whole, all_samples), (cheap, few_samples) = heard(False), heard(True)
    assert 0 < few_samples < all_samples / 8
    assert "hello_rate" in whole.summary
    assert "hello_rate" not in cheap.summary
    (call,) = cheap.calls()
    assert call["words"]["customer"]
    assert not call["words"]["agent"]


def test_a_named_recogniser_runs_in_each_worker(tmp_path, recording):
    other = shutil.copy(recording, tmp_path / "other.flac")
    spec = RecognizerSpec("python:tests.suites.test_analysis_words:hear_okay")
    settings = Settings(recognizer=spec, language="en")
    result = analyze([recording, other], settings, out=tmp_path / "run", workers=2, report=False)
    assert [call["words"]["agent"][0][2] for call in result.calls()] == ["okay", "okay"]


def test_a_recogniser_that_fails_leaves_the_timing(tmp_path, recording):
    result = run(recording, tmp_path, recognizer=RecognizerSpec(lambda samples: 1 / 0))
    assert result.percentiles("response_latency_ms")["n"] > 0
    assert "ZeroDivisionError" in result.failed[0].error


def test_a_silent_side_is_said_to_be_so_and_is_no_error(tmp_path):
    samples, rate = audio.read(RECORDING)
    audio.write(tmp_path / "a.wav", samples * np.float32([[1], [0]]), rate)
    result = run(tmp_path / "a.wav", tmp_path)
    assert (result.exit_status, result.details["silent"]) == (0, {"customer": 0, "agent": 1})
    assert "the agent says nothing" in [note["note"] for note in result.details["notes"]]
    assert result.percentiles("response_latency_ms")["p50"] is None
