"""The line and the caller, on the virtual clock, against small agents."""

import asyncio
import socket
import threading
import time
from contextlib import suppress

import numpy as np
import pytest

from benchmarks.bots import Bot, speech
from callgauge.audio import read
from callgauge.audio.pcm import encode
from callgauge.call.spans import merge
from callgauge.errors import InputError, UsageError
from callgauge.live import clock
from callgauge.live.agent import TextAgent, load_agent
from callgauge.live.caller import Caller
from callgauge.live.clip import Clip
from callgauge.live.line import CLOSE_LIMIT_S, CONNECT_LIMIT_S, Line
from callgauge.live.transport import Dial, LineFault
from callgauge.live.transports.python import InProcess
from tests.data import dataset
from tests.live.calling import place_call

RATE = 16000


def call(agent, script, **dial):
    return clock.run(place_call(Dial(agent, **dial), script), "virtual")


def waiting(seconds):
    return lambda line: asyncio.sleep(seconds)


async def one_question(line):
    caller = Caller(line)
    await caller.open()
    asked = await caller.say(Clip.of(speech(1.0, line.rate), line.rate, "a question"))
    await caller.hear_turn(asked.end)


def sounding(recording):
    at = np.flatnonzero(recording.audio.agent) / recording.audio.rate
    return merge(((t, t + 1 / recording.audio.rate) for t in at), 0.002)


def tone(seconds, rate=RATE):
    return np.full(round(seconds * rate), 0.1, np.float32)


async def forever():
    await asyncio.Event().wait()


@pytest.mark.parametrize("rate", [8000, 16000, 24000])
@pytest.mark.parametrize("think_s", [0.0, 0.007, 0.333])
def test_latency_is_exact_between_ticks(rate, think_s):
    heard = call(Bot(endpoint_s=0.5, think_s=think_s, rate=rate), one_question).to_call("a")
    assert heard.customer.words[0].text == "a question"
    latency = heard.agent.speech[1].start - heard.customer.speech[0].end
    assert latency == pytest.approx(0.5 + think_s, abs=0.004)


def test_an_agent_never_hears_a_sound_before_it_was_made():
    arrivals = []

    async def agent(phone):
        async for frame in phone:
            if frame.any():
                arrivals.append(phone.now)

    async def script(line):
        await Caller(line).say(Clip.of(tone(0.1), RATE), after_s=1)
        await asyncio.sleep(0.1)

    (span, _), *_ = call(agent, script).played
    assert (arrivals[0], arrivals[-1]) == pytest.approx((span.start + 0.02, span.end))


def test_audio_is_heard_at_playout_and_clear_drops_the_rest():
    marks = []

    async def agent(phone):
        await asyncio.sleep(0.503)
        phone.play(tone(1))
        await phone.played()
        marks.append(phone.now)
        await asyncio.sleep(0.5)
        phone.play(tone(5))
        asyncio.get_running_loop().call_later(0.25, lambda: marks.append(phone.clear()))
        await phone.played()
        marks.append(phone.now)
        await forever()

    recording = call(agent, waiting(4))
    assert np.allclose(sounding(recording), [(0.503, 1.503), (2.003, 2.253)], atol=0.001)
    assert marks == pytest.approx([1.503, 4.75, 2.253], abs=0.001)


def paced(arrivals):
    async def agent(phone):
        for at in arrivals:
            await asyncio.sleep(at - phone.now)
            phone.play(tone(0.02))
        await forever()

    return agent


def test_a_stall_and_its_burst_count_once():
    due = 0.1 + 0.02 * np.arange(100)
    recording = call(paced(np.where(due > 1.09, np.maximum(due, 1.6), due)), waiting(4))
    assert np.allclose(sounding(recording), [(0.1, 1.1), (1.6, 2.6)], atol=0.001)
    assert recording.duration_s == pytest.approx(4)


def test_jitter_neither_breaks_the_sound_nor_delays_it():
    jitter = np.tile([0, 0.01, 0.04, 0.02, 0], 20)
    recording = call(paced(0.1 + 0.02 * np.arange(100) + jitter), waiting(3))
    assert np.allclose(sounding(recording), [(0.1, 2.1)], atol=0.001)


def test_a_stream_that_runs_slow_ends_when_it_is_heard_to():
    arrivals = 0.1 + 0.021 * np.arange(100)
    assert sounding(call(paced(arrivals), waiting(3)))[-1].end == pytest.approx(
        arrivals[-1] + 0.02, abs=0.005
    )


@pytest.mark.parametrize("gap_s", [0.4, 1.3])
@pytest.mark.parametrize("streams_silence", [False, True])
def test_the_caller_waits_out_a_greeting_of_several_sentences(gap_s, streams_silence):
    bot = Bot(greeting_s=5.4, sentence_gap_s=gap_s, paced=streams_silence)
    greeting_ends = 5.4 + 2 * gap_s
    assert greeting_ends + 1.3 < call(bot, one_question).played[0].span.start < greeting_ends + 1.8


@pytest.mark.parametrize("noise", ["dishes", "train", "wind"])
def test_ambience_under_the_agent_is_not_speech(noise):
    bed = np.resize(read(dataset("noise-ambient") / f"{noise}.flac", RATE)[0][0], 20 * RATE)
    bed *= 10 ** (-42 / 20) / bed.std()
    bed[RATE : 4 * RATE] += speech(3, RATE)

    async def agent(phone):
        await asyncio.sleep(0.4)
        phone.play(bed)
        await forever()

    assert 5.7 < call(agent, one_question).played[0].span.start < 6.5


def test_a_preamble_reaches_the_agent_but_not_the_recording():
    seen = {}

    async def agent(phone):
        seen["from"] = phone.dial.caller_id
        seen["keys"] = [await phone.keys.get() for _ in range(3)]
        async for frame in phone:
            seen["voice"] = seen.get("voice") or frame.any()

    password = Clip(speech(1.0, RATE), "swordfish", private=True)
    recording = call(agent, lambda line: Caller(line).open(["12#", password]), caller_id="555")
    assert seen == {"from": "555", "keys": ["1", "2", "#"], "voice": True}
    assert not recording.audio.customer.any()


def test_keys_are_played_as_tones_where_the_protocol_has_none(monkeypatch):
    monkeypatch.delattr(InProcess, "send_key")
    frames = []

    async def agent(phone):
        async for frame in phone:
            frames.append(frame)

    recording = call(agent, lambda line: Caller(line).press("5"))
    sound = np.concatenate(frames)
    peaks = np.argsort(np.abs(np.fft.rfft(sound, RATE)))[-8:]
    assert {770, 1336} <= set(peaks.tolist())
    assert not recording.audio.customer.any()


async def flood(phone):
    while True:
        phone.play(tone(1))


async def chatter(phone):
    while True:
        phone.heard("a")


async def endless(phone):
    while True:
        phone.play(speech(5, RATE))
        await phone.played()


def sending(audio, rate=None):
    async def agent(phone):
        phone.play(speech(1, RATE))
        await asyncio.sleep(1)
        phone.play(audio, rate)
        await forever()

    return agent


async def crash(phone):
    await asyncio.sleep(1)
    raise KeyError("slot")


@pytest.mark.parametrize(
    ("agent", "cause", "within_s"),
    [
        (flood, "flooded the line with over 120 s", 0.1),
        (chatter, "flooded the line with over 10,000 messages", 0.1),
        (endless, "did not stop talking within 60 s", 61),
        (sending(b"abc"), "not 16-bit PCM", 1.1),
        (sending(tone(1), 100), "100 Hz", 1.1),
        (sending(np.random.default_rng(0).bytes(10 * RATE)), "codec and sample rate", 2.3),
        (sending(np.zeros((2, RATE), np.float32)), "mono", 1.1),
        (crash, "KeyError: 'slot'", 1.1),
    ],
)
def test_a_faulty_agent_ends_its_call_within_a_bound(agent, cause, within_s):
    recording = call(agent, one_question)
    assert cause in recording.fault
    assert recording.connected
    assert recording.duration_s <= within_s


def test_what_was_heard_before_a_fault_is_kept(tmp_path):
    call(sending(b"abc"), one_question).save(tmp_path / "a.wav")
    (caller, agent), _ = read(tmp_path / "a.wav")
    assert np.allclose(agent, speech(1, RATE), atol=1e-4)
    assert not caller.any()


def test_an_agent_that_never_speaks_is_not_measured():
    async def agent(phone):
        async for _ in phone:
            phone.play(np.zeros(320, np.float32))

    recording = call(agent, one_question)
    assert recording.duration_s < 26
    with pytest.raises(LineFault, match="never spoke"):
        recording.to_call("a")


@pytest.mark.parametrize(
    "sound",
    [
        np.random.default_rng(0).normal(0, 0.05, 2 * RATE),
        sum(0.1 * np.sin(2 * np.pi * hz * np.arange(2 * RATE) / RATE) for hz in (440, 480)),
    ],
)
def test_noise_and_ringing_are_no_voice(sound):
    async def agent(phone):
        phone.play(sound)
        await forever()

    with pytest.raises(LineFault, match="no speech"):
        call(agent, one_question).to_call("a")


@pytest.mark.parametrize(
    ("stuck", "cause", "bound_s"),
    [("connect", "no answer", CONNECT_LIMIT_S), ("send_audio", "stopped taking", 6.2)],
)
def test_a_transport_that_hangs_is_given_up(monkeypatch, stuck, cause, bound_s):
    for method in (stuck, "close"):
        monkeypatch.setattr(InProcess, method, lambda *_: forever())

    async def timed():
        recording = await place_call(Dial(Bot), one_question)
        return recording, asyncio.get_running_loop().time()

    recording, took_s = clock.run(timed(), "virtual")
    assert cause in recording.fault
    assert took_s <= bound_s + CLOSE_LIMIT_S


def test_a_fault_quotes_no_credential():
    async def agent(phone):
        raise ValueError(f"bad {phone.dial.headers['Authorization'][7:]}")

    fault = call(agent, one_question, headers={"Authorization": "Bearer sk-abcdef"}).fault
    assert fault.endswith("bad ***")


def test_the_line_knows_when_it_ran_late():
    async def agent(phone):
        await asyncio.sleep(0.1)
        time.sleep(0.08)
        await forever()

    recording = clock.run(place_call(Dial(agent), waiting(0.3)))
    assert recording.worst_stall_s([0.15]) > 0.05


def test_a_stall_far_from_every_edge_does_no_harm():
    recording = call(Bot, one_question)
    recording.stalls += merge([(2.0, 2.05)])
    assert (recording.worst_stall_s([1.0, 3.0]), recording.worst_stall_s([2.02]) > 0) == (0, True)


def test_the_virtual_clock_waits_for_threads_and_sockets():
    async def main():
        loop = asyncio.get_running_loop()
        async with asyncio.timeout(30):
            await asyncio.to_thread(time.sleep, 0.05)
            ours, theirs = socket.socketpair()
            with ours, theirs:
                ours.setblocking(False)
                loop.call_later(0.05, theirs.send, b"x")
                await loop.sock_recv(ours, 1)
        return loop.time()

    assert 0.05 < clock.run(main(), "virtual") < 30


def test_a_run_can_start_inside_a_running_loop():
    async def notebook():
        return call(Bot, waiting(1)).duration_s

    assert asyncio.run(notebook()) == pytest.approx(1)


class Chatty(Bot):
    async def reply(self, text):
        return text.upper()


def test_an_address_names_a_factory_and_its_options():
    assert load_agent(Dial("python:benchmarks.bots:Bot?endpoint_s=0.25")).endpoint_s == 0.25
    assert isinstance(load_agent(Dial(Chatty)), TextAgent)


@pytest.mark.parametrize(
    ("address", "error", "cause"),
    [
        ("ws://localhost/ws", UsageError, "should start with one of"),
        ("python:no_such_module:bot", InputError, "no_such_module"),
        ("python:benchmarks.bots", InputError, "python:module:name"),
        ("python:benchmarks.bots:Bot?speed=2", InputError, "speed"),
        ("python:builtins:dict", InputError, "async function"),
    ],
)
def test_a_wrong_address_is_refused_before_any_call(address, error, cause):
    with pytest.raises(error, match=cause):
        Line(Dial(address))


def test_pcm_bytes_and_integers_play_like_floats():
    samples = speech(1, RATE)
    forms = (samples, encode(samples), np.frombuffer(encode(samples), "<i2"))
    first, *others = (call(sending(form), waiting(3)).agent for form in forms)
    assert others == [first, first]


@pytest.mark.parametrize("kind", ["real", "virtual"])
def test_a_run_does_not_wait_for_a_thread_that_it_gave_up_on(kind):
    answered, returned = threading.Event(), threading.Event()

    def hung():
        answered.wait(30)
        returned.set()

    async def main():
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.to_thread(hung), 0.05)

    clock.run(main(), kind)
    assert not returned.is_set()
    answered.set()
