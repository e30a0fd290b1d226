"""The real `livekit-agents`, with its own turn-taking."""

import asyncio
import sys

import pytest

from benchmarks.bots import speech
from callgauge.errors import CallgaugeError
from callgauge.live import clock
from callgauge.live.caller import Caller
from callgauge.live.clip import Clip
from callgauge.live.line import Line
from callgauge.live.transport import Dial
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.probe.lines import READY_MADE
from callgauge.timing.measure import measure
from tests.live.calling import place_call
from tests.live.transports.wires import until, wait_for_the_agent

pytest.importorskip("livekit.agents", exc_type=ImportError)

from tests.live.peers import livekit_bot as bot

MAKE = f"agentsession:{bot.__name__}:make"


async def say(line, name):
    clip = Clip.of(recorded(READY_MADE / f"{name}.opus", line.rate), line.rate, fluent=True)
    return await Caller(line).say(clip)


async def ask(line):
    await Caller(line).hear_turn(0, 60)
    asked = await say(line, "question_1")
    await Caller(line).hear_talking(asked.end, 1.0, 20)


async def interrupt(line):
    await ask(line)
    broke_in = await say(line, "interruption_1")
    await Caller(line).hear_talking(broke_in.end, 0.6, 20)


async def mumble(line):
    """Sound like speech, in which the agent's STT finds no words."""
    await ask(line)
    bot.sessions["mumbled at"].stt.text = ""
    sound = await Caller(line).say(Clip.of(speech(0.9, line.rate), line.rate))
    await until(lambda: line.recording.clears)
    await Caller(line).hear_talking(max(sound.end, line.recording.clears[0] + 0.1), 0.5, 20)


CALLS = {
    "interrupted": (Dial(f"{MAKE}?task=interrupted"), interrupt),
    "slow": (Dial(f"{MAKE}?delay=2.5"), ask),
    "mumbled at": (Dial(f"{MAKE}?task=mumbled+at"), mumble),
    "as it comes": (Dial(f"{MAKE}?detector=default&task=find"), ask),
    "leaves": (Dial(f"{MAKE}_for", parameters={"task": "leave"}), wait_for_the_agent),
    "wrong key": (Dial(f"{MAKE}?status=401"), ask),
    "rate limit": (Dial(f"{MAKE}?status=429"), ask),
}


@pytest.fixture(scope="module")
def calls():
    watching, reached = True, []

    def watch(event, arguments):
        if watching and event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
            reached.append(arguments)
            raise PermissionError(event)

    async def main():
        lines = [(Line(dial), script) for dial, script in CALLS.values()]
        sys.addaudithook(watch)
        return await asyncio.gather(*(line.run(script) for line, script in lines))

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ACME_API_KEY", "acme-0123456789")
        # With keys at hand, a session must still leave LiveKit's hosted models alone.
        patch.setenv("LIVEKIT_API_KEY", "APIstandin")
        patch.setenv("LIVEKIT_API_SECRET", "0" * 32)
        try:
            recordings = clock.run(main())
        finally:
            watching = False
    return {**dict(zip(CALLS, recordings, strict=True)), "reached": reached}


def latency_ms(recording):
    assert recording.fault is None
    return measure(recording.to_call("call")).metrics.samples["response_latency_ms"][0]


def test_its_endpointing_is_what_is_measured(calls):
    assert latency_ms(calls["interrupted"]) > 700
    assert latency_ms(calls["slow"]) > 2400


def test_it_yields_and_remembers_only_what_it_got_to_say(calls):
    recording = calls["interrupted"]
    assert recording.clears[0] > recording.played[1].span.start
    assert recording.agent_sound[-1].start > recording.played[1].span.end
    history = bot.sessions["interrupted"].history.messages()
    cut = next(message for message in history if message.interrupted).text_content
    assert cut.startswith("Your") and bot.REPLY.startswith(cut) and cut != bot.REPLY
    said = " ".join(note.text for note in recording.said)
    assert said.startswith(f"{bot.GREETING} Your") and bot.REPLY not in said
    assert [note.text for note in recording.heard] == [bot.QUESTION] * 2


def test_it_pauses_at_a_false_interruption_and_goes_on(calls):
    recording = calls["mumbled at"]
    assert recording.fault is None
    assert recording.agent_sound[-1].start > recording.clears[0] + 0.5
    assert [note.text for note in recording.said].count("Your") == 1


def test_the_default_turn_detector_runs_here_and_nothing_is_reached(calls):
    assert latency_ms(calls["as it comes"]) > 700
    assert calls["reached"] == []


def test_its_tool_calls_are_noted(calls):
    assert calls["as it comes"].tool_calls[0][1:] == ("find_card", {"last": "42"})


def test_it_can_hang_up_once_it_has_been_heard(calls):
    recording = calls["leaves"]
    assert (recording.fault, recording.ended_by) == (None, "agent")
    assert recording.duration_s >= bot.SECONDS[bot.GREETING]


@pytest.mark.parametrize(("name", "status"), [("wrong key", "401"), ("rate limit", "429")])
def test_a_model_that_refuses_is_the_cause(calls, name, status):
    assert status in calls[name].fault
    assert "refused ***" in calls[name].fault


def test_every_session_is_closed_and_nothing_is_noted_after_the_end(calls):
    assert {session.output.audio for session in bot.sessions.values()} == {None}
    assert all(at_s > 0 for name in CALLS for at_s in calls[name].clears)


@pytest.mark.parametrize(
    ("dial", "cause"),
    [
        (Dial("agentsession:bot"), "should have the form agentsession:module:factory"),
        (Dial("agentsession:no_such_module:make"), "No module named"),
        (Dial(f"{MAKE}?colour=red"), "unexpected keyword argument 'colour'"),
        (Dial(MAKE, caller_id="+15550100"), "a parameter named dial"),
    ],
)
def test_a_wrong_dial_is_refused_before_any_call(dial, cause):
    with pytest.raises(CallgaugeError, match=cause):
        Line(dial)


@pytest.mark.parametrize(
    ("address", "cause"),
    [("agentsession:os:getpid", "as a pair"), (f"{MAKE}?delay=soon", "ValueError: could not")],
)
def test_a_factory_that_fails_is_the_cause(address, cause):
    recording = clock.run(place_call(Dial(address), wait_for_the_agent))
    assert not recording.connected
    assert cause in recording.fault
