"""Each flaw of a bot fails the probe that is for it, under its own name."""

import json
from functools import partial
from random import Random

import pytest

from benchmarks.bots import Bot
from benchmarks.flawed_bots import FLAWS, Flawed, faults
from callgauge.api.probe import Settings, probe
from callgauge.call import Call, Event, Metrics, Span, Track
from callgauge.errors import UsageError
from callgauge.live.recording import Recording
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.probe.evidence import Evidence
from callgauge.suites.probe.lines import READY_MADE
from callgauge.suites.probe.scripts import TrialState
from callgauge.suites.probe.speaking import speech
from tests.cli.command import callgauge

BOT = "python:benchmarks.flawed_bots:Flawed"


@pytest.mark.parametrize("seed", [0, 1])
def test_a_sound_bot_passes_every_probe(seed):
    assert faults(partial(Flawed, seed=seed), trials=1, seed=seed) == set()


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_is_named(flaw):
    assert faults(partial(Flawed, flaw), only=FLAWS[flaw][:1], trials=1) == {FLAWS[flaw]}


@pytest.mark.parametrize("flaw", ["no_greeting", "cough_cancels"])
def test_in_korean_too(flaw):
    settings = {"language": "ko", "voice": VoiceSpec(READY_MADE), "trials": 1}
    found = faults(partial(Flawed, flaw), only="greeting,thinking", **settings)
    assert found == {FLAWS[flaw]}


def test_a_bot_with_no_clear_that_never_speaks_again_fails():
    class Sulking(Bot):
        def _stop(self):
            super()._stop()
            self._say = lambda samples: None

    agent = partial(Sulking, paced=True, clears=False)
    assert faults(agent, only="barge_in", trials=1) == {FLAWS["deaf"]}


def test_a_slow_answer_is_a_response_and_no_missing_one(tmp_path):
    settings = Settings(only="short_answer", trials=1, clock="virtual")
    run, bot = probe(partial(Flawed, "short_hangs"), settings, out=tmp_path), Flawed("short_hangs")
    (call,) = run.details["probes"]["short_answer"]["calls"]
    assert call["value_ms"] == pytest.approx(1000 * bot.hang_s, abs=60)
    assert run.summary["no_response_rate"]["count"] == 0


def test_the_figures_of_its_speech_are_shown_and_can_be_gated(tmp_path):
    same = ("--only=greeting,speech", "--trials=1", "--clock=virtual", "-o", tmp_path)
    result = callgauge("probe", f"{BOT}?flaw=stall", *same, "--require=stall_rate.rate<=0")
    summary = json.loads((tmp_path / "run.json").read_bytes())["summary"]
    assert result.status == 1 and "Stalled for" in result.out and "(stall_rate)" in result.out
    assert "Stalls in mid-sentence" in (tmp_path / "report.html").read_text("utf-8")
    assert summary["time_to_greeting_ms"]["p50"] == pytest.approx(1000 * Flawed().greet_s, abs=60)
    assert summary["latency_growth_ms"]["p50"] == pytest.approx(0, abs=30)


def test_a_probe_can_be_skipped():
    assert "greeting" not in Settings(skip=["greeting"]).probes
    with pytest.raises(UsageError, match="nothing to run"):
        _ = Settings(only=["echo"], skip=["echo"]).probes


@pytest.mark.parametrize(("start_s", "verdict"), [(9.8, "pass"), (13.2, "pass"), (16, "fail")])
def test_one_answer_to_two_questions_is_no_repeat_even_if_roughly_timed(start_s, verdict):
    asked, replies = [Span(1, 3), Span(10.5, 12.5)], (Span(4, 10), Span(13.2, 19))
    call = Call("a", 20, Track(tuple(asked)), Track(replies))
    state, repeat = TrialState({}, 0, Random(0), said=asked), Event("agent_repeat", start_s, 19)
    seen = Evidence(call, Recording("en"), state, [], [repeat], Metrics())
    assert speech(seen).verdict == verdict
