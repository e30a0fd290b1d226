"""A real Pipecat pipeline, over both of its serializers and over WebRTC.

Its pins conflict with ours, so `CALLGAUGE_TEST_PIPECAT` names the Python of another environment.
`.ci/run` shows what to install there.
"""

import asyncio
import os
from pathlib import Path

import pytest

from benchmarks.bots import speech
from callgauge.audio import pcm
from callgauge.live import clock
from callgauge.live.caller import Caller
from callgauge.live.clip import Clip
from callgauge.live.transport import Dial
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.probe.lines import READY_MADE
from callgauge.timing.measure import measure
from tests.live.calling import ice_on_loopback, place_call
from tests.live.peers.processes import running

PYTHON = os.environ.get("CALLGAUGE_TEST_PIPECAT")
ADDRESSES = {
    "twilio": "twilio+ws://127.0.0.1:{}/ws",
    "pipecat": "pipecat+ws://127.0.0.1:{}/ws-client",
    "webrtc": "webrtc+http://127.0.0.1:{}/api/offer",
}
pytestmark = pytest.mark.skipif(
    not PYTHON,
    reason="set CALLGAUGE_TEST_PIPECAT to a Python with pipecat-ai[webrtc,websocket] and uvicorn",
)


async def ask_and_interrupt(line):
    def clip(name):
        return Clip.of(recorded(READY_MADE / f"{name}.opus", line.rate), line.rate, fluent=True)

    question, interruption, caller = clip("question_1"), clip("interruption_1"), Caller(line)
    await caller.hear_turn(0, 60)
    asked = await caller.say(question)
    await caller.hear_talking(asked.end, 1.0, 5)
    broke_in = await caller.say(interruption)
    await caller.hear_talking(broke_in.end, 0.6, 5)
    await caller.press("5#")
    await asyncio.sleep(0.2)


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipecat")
    (folder / "speech.raw").write_bytes(pcm.encode(speech(8.0, 24000)))
    command = [Path(PYTHON).absolute(), Path(__file__).with_name("pipecat_bot.py"), "speech.raw"]

    async def call_each(port):
        dials = [Dial(address.format(port)) for address in ADDRESSES.values()]
        return await asyncio.gather(*(place_call(dial, ask_and_interrupt) for dial in dials))

    with running(command, folder) as bot, ice_on_loopback():
        recordings = clock.run(call_each(bot.wait_for(r"^port (\d+)\n")[1]))
        yield bot, dict(zip(ADDRESSES, recordings, strict=True))


@pytest.mark.parametrize("wire", ADDRESSES)
def test_it_greets_answers_and_yields(calls, wire):
    bot, recording = calls[0], calls[1][wire]
    assert (recording.fault, recording.ended_by) == (None, "caller"), bot.output[-3000:]
    call = recording.to_call(wire)
    assert call.agent.speech[0].end < call.customer.speech[0].start
    assert measure(call).metrics.samples["response_latency_ms"][0] > 300  # It waits 600 ms.
    broke_in = recording.played[1].span
    assert call.agent.speech[-1].start > broke_in.end
    assert sum(span.length for span in call.agent.speech) < 8  # One whole reply is longer.


@pytest.mark.parametrize("transport", ["FastAPIWebsocketTransport", "SmallWebRTCTransport"])
def test_it_takes_keys_and_sees_the_caller_leave(calls, transport):
    calls[0].wait_for(rf"^key 5 {transport}$.*^key # {transport}$.*^left {transport}$")


@pytest.mark.parametrize("wire", ["pipecat", "webrtc"])
def test_its_text_comes_over_rtvi(calls, wire):
    assert [note.text for note in calls[1][wire].said[:2]] == ["The greeting.", "The reply."]


def test_it_tried_to_reach_nothing_outside(calls):
    assert "\noutside " not in f"\n{calls[0].output}"
