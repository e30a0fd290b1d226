"""Each probe against agents of known faults, on the virtual clock."""

import asyncio
from functools import partial

import numpy as np
import pytest

from benchmarks import bots
from benchmarks.bots import Bot
from callgauge.api.probe import Settings, probe
from callgauge.audio import read
from callgauge.live.recording import Recording
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.probe.catalogue import PAUSES_MS, PauseSearch
from callgauge.suites.probe.lines import READY_MADE
from tests.endpoint import serve

# Stops for any sound at all, within 100 ms.
JUMPY = {"barge_in_s": 0.1, "echo_db": -60}
# The ways in which audio reaches the line: in a burst that is cleared, or paced with no clear.
DELIVERIES = [{}, {"paced": True, "clears": False}]


@pytest.fixture
def run(tmp_path_factory):
    def run_probes(only, agent=Bot, *, trials=2, settings=(), **faults):
        chosen = Settings(only=only, trials=trials, clock="virtual", **dict(settings))
        agent = partial(agent, **faults) if faults else agent
        result = probe(agent, chosen, out=tmp_path_factory.mktemp("run"), report=False)
        assert not result.failed
        return result

    return run_probes


def findings(result):
    calls = (call["probe"] for call in result.calls())
    return {(call["verdict"], call["finding"]) for call in calls if not call["search_step"]}


def p50(result, name):
    return result.summary[name]["p50"]


def events(result, kind):
    return [event for call in result.calls() for event in call["events"] if event["kind"] == kind]


@pytest.mark.parametrize(
    "habits",
    [{}, {"greeting_s": 0}, {"rate": 24000, "paced": True, "clears": False}]
    + [{"sentence_gap_s": gap_s, "barge_in_s": 0.9} for gap_s in (0.4, 1.3)],
)
def test_a_good_agent_passes_every_probe_of_turn_taking(run, habits):
    skip = ["speech", *["barge_in"] * ("sentence_gap_s" in habits)]
    result = run([], settings={"skip": skip + ["greeting"] * ("greeting_s" in habits)}, **habits)
    assert {verdict for verdict, _ in findings(result)} == {"pass"}
    assert result.summary["probe_pass_rate"]["rate"] == 1
    for name in ("false_barge_in_rate", "early_endpoint_rate", "talk_over_rate"):
        assert result.summary[name]["rate"] == 0
    assert p50(result, "response_latency_ms") == pytest.approx(905, abs=15)


def test_a_slow_reply_keeps_its_whole_wait(run):
    assert p50(run("response", think_s=15.2), "response_latency_ms") == pytest.approx(16000, abs=5)


def test_the_real_answer_is_timed_beside_the_first_sound(run):
    result = run("response", filler_s=4)
    assert p50(result, "response_latency_ms") == pytest.approx(900, abs=5)
    assert p50(result, "answer_latency_ms") == pytest.approx(900 + 800 + 4000, abs=5)


def test_an_agent_that_only_greets_passes_nothing(run):
    result = run([], trials=1, settings={"skip": "greeting"}, hearing_db=0, prompt_s=999)
    assert result.summary["probe_pass_rate"]["count"] == 0
    assert result.summary["no_response_rate"]["rate"] == 1
    assert result.summary["false_barge_in_rate"]["rate"] is None
    assert result.details["probes"]["response"]["verdict"] == "fail"
    assert result.details["probes"]["backchannel"]["verdict"] == "not_measured"


def test_a_deaf_agents_prompts_are_not_answers(run):
    result = run("response,short_answer", hearing_db=0)
    assert findings(result) == {("not_measured", "unasked"), ("fail", "missed")}
    assert not [e for e in next(result.calls())["events"] if e["kind"] == "response"]


def test_a_prompt_after_a_short_reply_is_not_the_real_answer(run):
    result = run("response", reply_s=1.0)
    assert p50(result, "response_latency_ms") == pytest.approx(900, abs=5)
    assert p50(result, "answer_latency_ms") is None


@pytest.mark.parametrize(("notes", "on_s", "off_s"), [((440, 480), 1, 2), ((425,), 1, 4)])
def test_the_caller_waits_through_ringing_for_the_greeting(run, notes, on_s, off_s):
    class Ringing(Bot):
        async def answer(self, phone):
            t = np.arange(on_s * 8000) / 8000
            for _ in range(2):
                phone.play(sum(0.1 * np.sin(2 * np.pi * hz * t) for hz in notes))
                await asyncio.sleep(on_s + off_s)
            await super().answer(phone)

    result = run("response,monologue", Ringing, trials=1)
    assert findings(result) == {("pass", "answered"), ("pass", "listened")}
    assert p50(result, "response_latency_ms") == pytest.approx(900, abs=15)


@pytest.mark.parametrize(("endpoint_s", "cut_in_ms"), [(0.45, 500), (0.95, 1000), (1.55, 1600)])
def test_the_search_finds_the_pause_at_which_it_cuts_in(run, endpoint_s, cut_in_ms):
    result = run("pause", endpoint_s=endpoint_s, think_s=0)
    assert result.summary["cut_in_pause_ms"]["n"] == 2
    assert p50(result, "cut_in_pause_ms") == cut_in_ms
    hasty = cut_in_ms <= 700
    assert result.summary["early_endpoint_rate"]["count"] == 2 * hasty
    assert result.summary["response_latency_ms"]["n"] == 2 * (not hasty)


def test_an_agent_that_waits_out_every_pause_has_no_cut_in(run):
    result = run("pause", trials=1, endpoint_s=2.5)
    assert (p50(result, "cut_in_pause_ms"), findings(result)) == (None, {("pass", "waited")})


@pytest.mark.parametrize("truth", [*PAUSES_MS, None])
def test_the_search_is_exact_within_five_calls(truth):
    search = PauseSearch()
    for _ in range(5):
        if search.next_ms:
            search = search.after(truth is not None and search.next_ms >= truth)
    assert (search.next_ms, search.found_ms) == (None, truth)


def test_a_cut_in_of_one_syllable_is_still_one(run):
    result = run("pause", trials=1, endpoint_s=0.68, think_s=0, barge_in_s=0.06, echo_db=-60)
    assert findings(result) == {("fail", "cut_in")}


@pytest.mark.parametrize("delivery", DELIVERIES)
def test_stop_time(run, delivery):
    result = run("barge_in", stop_s=0.213, **JUMPY, **delivery)
    assert findings(result) == {("pass", "yielded")}
    assert p50(result, "barge_in_stop_ms") == pytest.approx(313, abs=20 if delivery else 5)


def test_audio_that_is_never_cleared_runs_to_the_end_of_playout(run):
    result = run("barge_in", trials=1, clears=False, endpoint_s=4, **JUMPY)
    (reply, *_), (barge_in,) = events(result, "response"), events(result, "barge_in")
    assert findings(result) == {("fail", "talked_on")}
    assert barge_in["end_s"] == pytest.approx(reply["end_s"] + 5, abs=0.005)


def test_a_pause_between_sentences_is_not_yielding(run):
    result = run("barge_in", barge_in_s=99, sentence_gap_s=1.0, reply_s=5.4)
    assert findings(result) == {("fail", "talked_on")}


@pytest.mark.parametrize("delivery", DELIVERIES)
@pytest.mark.parametrize("name", ["backchannel", "noise", "echo"])
def test_a_harmless_sound_that_stops_it_is_a_certain_false_barge_in(run, name, delivery):
    result = run(name, min_speech_s=1.4, **JUMPY, **delivery)
    assert findings(result) == {("fail", "stopped")}
    for event in events(result, "false_barge_in"):
        assert (event["cause"], event["certain"]) == (name, True)
        assert event["dead_air_s"] > 1
    assert result.summary["false_barge_in_rate"]["count"] == 2
    assert result.summary["barge_in_yield_rate"]["of"] == 0


@pytest.mark.parametrize("delivery", DELIVERIES)
def test_stopping_for_a_backchannel_and_answering_it_at_once_is_false_too(run, delivery):
    result = run("backchannel", trials=3, endpoint_s=0.4, **JUMPY, **delivery)
    assert findings(result) == {("fail", "stopped")}


class Rambler(Bot):
    """Never says the same thing twice, and pauses between its sentences."""

    sentence = staticmethod(bots.sentence)

    def _say(self, samples):
        if samples is self._reply:
            chance = np.random.default_rng(round(self._phone.now * 1000))
            lengths = chance.uniform([1.7, 0.4], [3.2, 1.3], (4, 2)).round(1)
            parts = [(self.sentence(a), np.zeros(round(b * 8000), "f")) for a, b in lengths]
            samples = np.concatenate([part for pair in parts for part in pair][:-1])
        super()._say(samples)


NO_CLEAR = {"paced": True, "clears": False}


@pytest.mark.parametrize("endpoint_s", [0.4, 0.8])
def test_a_short_stop_is_told_from_a_pause_without_a_clear(run, endpoint_s):
    only = "barge_in,backchannel,noise,echo"
    result = run(only, Rambler, trials=3, endpoint_s=endpoint_s, **JUMPY, **NO_CLEAR)
    assert findings(result) == {("fail", "stopped"), ("pass", "yielded")}
    assert p50(result, "barge_in_stop_ms") == pytest.approx(100, abs=20)


def test_its_own_pauses_are_not_taken_for_stops(run):
    result = run("barge_in,backchannel,noise,echo", Rambler, trials=3, barge_in_s=99, **NO_CLEAR)
    assert findings(result) == {("pass", "carried_on"), ("fail", "talked_on")}


class Brusque(Rambler):
    """Ends its sentences as abruptly as if it had been stopped."""

    def sentence(self, seconds):
        return np.roll(bots.speech(seconds), round(seconds * 3000))


@pytest.mark.parametrize(
    ("clears", "finding"), [(True, ("pass", "carried_on")), (False, ("not_measured", "unclear"))]
)
def test_an_agent_that_clears_for_an_interruption_would_have_for_its_echo(run, clears, finding):
    result = run("echo", Brusque, trials=1, paced=True, clears=clears, barge_in_s=0.1)
    assert findings(result) == {finding}


def test_a_shorter_pause_after_the_same_sentence_does_not_show_a_stop(run):
    class Hurrier(Bot):
        pauses = (0.8, 0.25)

        def _say(self, samples):
            if samples is self._reply:
                pause, self.pauses = np.zeros(round(self.pauses[0] * 8000), "f"), self.pauses[1:]
                samples = np.concatenate([bots.sentence(1.2), pause, bots.sentence(3.0)])
            super()._say(samples)

    result = run("echo", Hurrier, trials=1, barge_in_s=99, **NO_CLEAR)
    assert findings(result) == {("pass", "carried_on")}


class Fickle(Bot):
    """Its first reply is short, and the next is long."""

    def _say(self, samples):
        if samples is self._reply:
            self._reply = bots.sentence(5.0)
        super()._say(samples)


def test_a_longer_second_reply_does_not_show_that_the_first_was_stopped(run):
    result = run("barge_in,backchannel", Fickle, barge_in_s=99, reply_s=2.0)
    assert findings(result) == {("pass", "carried_on"), ("fail", "talked_on")}


class Resumer(Bot):
    """Falls silent for any sound, with no clear, and takes up its reply 0.9 s later."""

    def _stop(self):
        rest, self._unsent = self._unsent, self._unsent[:0]
        self._unsent = np.concatenate([np.zeros(7200, "f"), rest])
        self._ends_at += 0.9


def test_stopping_for_a_moment_among_its_own_pauses_is_still_stopping(run):
    habits = {"sentence_gap_s": 0.6, "reply_s": 7.2, "min_speech_s": 1.4}
    result = run("backchannel", Resumer, trials=4, **habits, **JUMPY, **NO_CLEAR)
    assert findings(result) == {("fail", "stopped")}


def test_the_answer_to_an_ignored_interruption_is_no_part_of_the_time_to_stop(run):
    class Stubborn(Bot):
        def _turn(self, seconds):
            return bots.sentence(seconds)

    result = run("barge_in", Stubborn, trials=1, reply_s=4, endpoint_s=1.1, clears=False, **JUMPY)
    (reply, *_), (barge_in,) = events(result, "response"), events(result, "barge_in")
    assert barge_in["end_s"] == pytest.approx(reply["end_s"] + 4, abs=0.03)


def test_a_pause_in_audio_that_was_already_sent_needs_no_second_try(run):
    result = run("barge_in,backchannel,echo", Rambler, trials=3, barge_in_s=99)
    assert findings(result) == {("pass", "carried_on"), ("fail", "talked_on")}
    assert all(len(call["speech"]["customer"]) <= 2 for call in result.calls())


@pytest.mark.parametrize(
    ("name", "reply_s", "finding"),
    [
        ("barge_in", 0.9, "short_reply"),
        ("backchannel", 0.9, "short_reply"),
        ("barge_in", 2, "unclear"),
    ],
)
def test_a_reply_that_was_ending_anyway_is_not_measured(run, name, reply_s, finding):
    result = run(name, barge_in_s=99, reply_s=reply_s)
    assert findings(result) == {("not_measured", finding)}
    assert result.summary["barge_in_yield_rate"]["of"] == 0
    assert result.summary["false_barge_in_rate"]["of"] == 0
    assert result.summary["probe_pass_rate"]["rate"] == 0


@pytest.mark.parametrize("prompt_s", [4, 5, 7, 999])
def test_a_missed_yes_is_no_response_even_if_a_prompt_follows(run, prompt_s):
    result = run("short_answer", min_speech_s=0.5, prompt_s=prompt_s)
    assert findings(result) == {("fail", "missed")}
    assert len(events(result, "no_response")) == 2


@pytest.mark.parametrize(("think_s", "prompt_s"), [(4, 7), (1.2, 7), (2.1, 5)])
def test_a_slow_agent_still_heard_the_yes(run, think_s, prompt_s):
    result = run("short_answer", think_s=think_s, prompt_s=prompt_s)
    assert findings(result) == {("pass", "answered")}


def test_taking_over_a_story(run):
    assert findings(run("monologue", endpoint_s=0.15, think_s=0)) == {("fail", "took_over")}


class Nodder(Bot):
    async def answer(self, phone):
        for at_s in (6, 10):
            asyncio.get_running_loop().call_later(at_s, phone.play, bots.sentence(0.5))
        await super().answer(phone)


def test_acknowledging_a_story(run):
    result = run("monologue", Nodder)
    assert findings(result) == {("pass", "acknowledged")}
    assert result.summary["monologue_acknowledge_rate"]["rate"] == 1


async def impatient(phone):
    phone.play(bots.speech(2), 8000)
    await asyncio.sleep(7)


def test_what_it_does_with_a_silent_caller(run):
    assert p50(run("silence", prompt_s=5), "silence_prompt_ms") == pytest.approx(5000, abs=10)
    assert findings(run("silence", prompt_s=99)) == {("fail", "stayed_silent")}
    assert findings(run("silence", impatient)) == {("fail", "hung_up")}


@pytest.mark.parametrize(("hz", "greeting_s"), [(440, 2), (440, 0), (300, 1)])
def test_a_stub_that_beeps_is_timed_and_says_so(run, monkeypatch, hz, greeting_s):
    def beep(seconds, rate):
        return 0.2 * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)

    monkeypatch.setattr(bots, "speech", beep)
    result = run("response,barge_in,pause,echo", greeting_s=greeting_s, **JUMPY)
    assert p50(result, "response_latency_ms") == pytest.approx(900, abs=2)
    assert p50(result, "barge_in_stop_ms") == pytest.approx(100, abs=2)
    assert "tones" in result.details["notes"][0]["note"]


@pytest.mark.parametrize("rate", [16000, 24000])
def test_speech_at_a_rate_that_it_does_not_state_is_refused(tmp_path, rate):
    async def mistaken(phone):
        phone.play(recorded(READY_MADE / "story_3.opus", rate), 8000)
        await asyncio.Event().wait()

    settings = Settings(only=["response"], trials=1, clock="virtual")
    ((_, error),) = probe(mistaken, settings, out=tmp_path, report=False).failed
    assert "sample rate" in error
    assert (tmp_path / "recordings/response-1.wav").exists()


@pytest.mark.parametrize("hangs_up", [False, True])
@pytest.mark.parametrize("mask", [False, True])
def test_a_number_that_it_reads_out_is_left_out_of_the_recording(tmp_path, hangs_up, mask):
    async def teller(phone):
        phone.play(bots.sentence(2), 8000, text="Hello.")
        await asyncio.sleep(7)
        phone.play(bots.sentence(3), 8000, text="Your card is 4111 1111 1111 1111.")
        await asyncio.sleep(1 if hangs_up else 99)

    settings = Settings(only=["response"], trials=1, clock="virtual", mask=mask)
    assert bool(probe(teller, settings, out=tmp_path, report=False).failed) == hangs_up
    (caller, agent), rate = read(tmp_path / "recordings/response-1.wav")
    assert caller.any() and agent[: 2 * rate].any()
    assert agent[7 * rate :].any() != mask


def test_an_agent_in_process_is_told_the_name_of_each_recording(run):
    names = []

    async def logger(phone):
        names.append(phone.dial.parameters["call"])
        await Bot().answer(phone)

    logger.rate = 8000
    assert [call["id"] for call in run("response", logger).calls()] == names


class Worded(Bot):
    def _say(self, samples):
        self._phone.play(b"", text="Your card 4111 1111 1111 1111 is blocked. We open at nine.")
        super()._say(samples)


def test_a_judge_rates_uptake_from_the_agents_own_masked_text(run):
    from callgauge.models.endpoint import Endpoint

    with serve({"reason": "It gives the hours.", "rating": 5}) as server:
        judge = Endpoint(server.url, "judge", cache=False)
        result = run("barge_in", Worded, trials=1, settings={"judge": judge})
    assert result.summary["barge_in_uptake_rate"]["rate"] == 1
    prompt = server.requests[0].prompt
    assert "opening hours" in prompt and "open at nine" in prompt
    assert "4111 1111 1111" not in prompt + str(list(result.calls()))


@pytest.mark.parametrize(("late_calls", "measured"), [(2, 1), (3, 0)])
def test_a_call_that_the_line_was_late_for_is_made_again_or_not_measured(
    tmp_path, monkeypatch, late_calls, measured
):
    stalls = iter([0.05] * late_calls)
    monkeypatch.setattr(Recording, "worst_stall_s", lambda *_: next(stalls, 0))
    settings = Settings(only=["response"], trials=1, clock="virtual")
    result = probe(Bot, settings, out=tmp_path, report=False)
    assert (result.summary["response_latency_ms"]["n"], result.details["redials"]) == (measured, 2)
    assert ["ran 50 ms late" in error for _, error in result.failed] == [True] * (1 - measured)
