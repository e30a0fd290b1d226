"""What must hold on each wire, with an agent served at its far end."""

import asyncio
import socket
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import numpy as np
import pytest

from benchmarks.bots import speech
from callgauge.errors import InputError, UsageError
from callgauge.live import caller, clock
from callgauge.live import line as lines
from callgauge.live.caller import Caller
from callgauge.live.clip import Clip
from callgauge.live.line import Line
from callgauge.live.serve import WIRES, serving
from callgauge.live.transport import Dial, LineFault
from tests.live.calling import place_call
from tests.live.transports.wires import call, sound_s, tcp, tone, until

ADDRESSES = {
    "twilio": "twilio+ws://{}/ws",
    "pipecat": "pipecat+ws://{}/ws",
    "openai": "openai+ws://{}/ws",
    "elevenlabs": "elevenlabs+ws://{}/ws",
    "gemini": "gemini+ws://{}/ws?model=a",
    "vapi": "vapi+http://{}/call?assistant_id=a",
    "audiosocket": "audiosocket://{}",
    "sip": "sip:bot@{};transport=tcp",
}
every_wire = pytest.mark.parametrize("wire", WIRES)


def served(agent, wire, **options):
    return serving(Dial(agent), wire, **options)


async def forever():
    await asyncio.Event().wait()


def pitch(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


@every_wire
@pytest.mark.parametrize("rate", [8000, 24000])
def test_sound_goes_both_ways_whole_and_at_its_pitch(wire, rate):
    heard = []

    async def agent(phone):
        async for frame in phone:
            if frame.std() > 0.05:
                heard.append(frame)
            elif heard:
                break
        phone.play(tone(0.3, rate, hz=700))
        await phone.played()
        phone.play(np.zeros(rate // 5, "f4"))
        await forever()

    async def script(line):
        line.queue(Clip.of(tone(0.2, line.rate), line.rate))
        await until(lambda: line._playout.pcm[-200:] and not any(line._playout.pcm[-200:]))
        await until(lambda: not line.queued_s)

    agent.rate = rate
    recording = call(served(agent, wire), script)
    assert (recording.fault, recording.ended_by) == (None, "caller")
    assert len(heard) in (10, 11)
    assert pitch(np.concatenate(heard), rate) == pytest.approx(440, abs=6)
    assert sound_s(recording) == pytest.approx(0.3, abs=0.03)
    assert pitch(recording.audio.agent, recording.audio.rate) == pytest.approx(700, abs=10)


@every_wire
def test_an_agent_that_stops_is_heard_no_more(wire):
    stopped = []

    async def agent(phone):
        phone.play(tone(60, phone.rate))
        await asyncio.sleep(0.1)
        stopped.append(phone.clear())
        await forever()

    async def script(line):
        await until(lambda: stopped and line._playout.pcm and not line.queued_s)

    recording = call(served(agent, wire), script)
    assert recording.fault is None
    assert stopped[0] > 50
    assert sound_s(recording) < 10


@pytest.mark.parametrize("wire", ["twilio", "audiosocket", "sip"])
def test_keys_go_out_of_band(wire):
    pressed = []

    async def agent(phone):
        while len(pressed) < 4:
            pressed.append(await phone.keys.get())

    async def script(line):
        await Caller(line).press("11*#")
        await forever()

    recording = call(served(agent, wire), script)
    assert (pressed, recording.ended_by) == (list("11*#"), "agent")
    assert not any(recording.caller.data)


@pytest.mark.parametrize("wire", ["twilio", "sip"])
def test_the_agent_learns_who_calls(wire):
    dials = []

    async def agent(phone):
        dials.append(phone.dial)

    call(served(agent, wire), caller_id="+821012345678", headers={"X-Tenant": "north"})
    assert dials[0].caller_id == "+821012345678"
    assert {name.lower(): value for name, value in dials[0].headers.items()}["x-tenant"] == "north"


@pytest.mark.parametrize("wire", ["pipecat", "openai", "elevenlabs", "gemini", "vapi"])
def test_text_comes_with_the_sound(wire):
    async def agent(phone):
        phone.heard("여보세요")
        phone.play(tone(0.1, phone.rate), text="네, 말씀하세요")
        await forever()

    recording = call(served(agent, wire), lambda line: until(lambda: line.recording.said))
    assert [note.text for note in recording.heard + recording.said] == [
        "여보세요",
        "네, 말씀하세요",
    ]


@every_wire
def test_a_hang_up_in_mid_call_keeps_the_recording(wire):
    async def agent(phone):
        phone.play(tone(5, phone.rate))
        for _ in range(15):
            await anext(phone)

    recording = call(served(agent, wire))
    assert (recording.ended_by, recording.fault) == ("agent", None)
    assert sound_s(recording) > 0


@every_wire
def test_an_agent_that_never_speaks(wire, monkeypatch):
    monkeypatch.setattr(caller, "GREETING_WAIT_S", 0.2)
    recording = call(served(lambda: silent, wire), lambda line: Caller(line).open())
    with pytest.raises(LineFault, match="never spoke"):
        recording.to_call("a")


@pytest.mark.parametrize(
    ("wire", "dialled", "advice"),
    [
        ("twilio", "pipecat", "only the protocol of twilio+ addresses"),
        ("twilio", "elevenlabs", "only the protocol of twilio+ addresses"),
        ("gemini", "twilio", "only the protocol of gemini+ addresses"),
        ("pipecat", "twilio", "with pipecat+, not twilio+"),
        ("pipecat", "openai", "with pipecat+, not openai+"),
        ("openai", "twilio", "with openai+, not twilio+"),
        ("openai", "pipecat", "with openai+, not pipecat+"),
        ("elevenlabs", "gemini", "with elevenlabs+, not gemini+"),
    ],
)
def test_an_address_of_another_protocol(wire, dialled, advice):
    async def agent(phone):
        phone.play(tone(0.1))
        await forever()

    @asynccontextmanager
    async def misdialled():
        async with served(agent, wire) as address:
            yield ADDRESSES[dialled].format(urlsplit(address).netloc)

    assert advice in call(misdialled()).fault


async def silent(phone):
    await forever()


@every_wire
def test_an_agent_that_never_stops(wire, monkeypatch):
    async def agent(phone):
        phone.play(speech(60.0))
        await forever()

    agent.rate = 8000
    monkeypatch.setattr(caller, "TURN_LIMIT_S", 0.3)
    recording = call(served(agent, wire), lambda line: Caller(line).open())
    assert "did not stop talking" in recording.fault
    assert sound_s(recording) > 0.2


@every_wire
def test_cancelling_a_call_hangs_it_up(wire):
    states = []

    async def agent(phone):
        await anext(phone)
        states.append("answered")
        try:
            await forever()
        finally:
            states.append("hung up")

    async def main():
        faults = []
        async with served(agent, wire, on_fault=faults.append) as address:
            placed = asyncio.ensure_future(place_call(Dial(address), lambda line: forever()))
            await until(lambda: states)
            placed.cancel()
            await until(lambda: len(states) == 2 and placed.done())
        return faults

    assert clock.run(main()) == []


@every_wire
def test_a_server_that_stops_hangs_up_its_calls(wire):
    async def main():
        async with served(silent, wire) as address:
            line = Line(Dial(address))
            placed = asyncio.ensure_future(line.run(lambda line: forever(), limit_s=20))
            await until(lambda: line.now > 0.05)
        return await placed

    recording = clock.run(main())
    assert (recording.ended_by, recording.fault) == ("agent", None)


@every_wire
def test_an_agent_that_crashes_ends_only_its_own_call(wire):
    async def agent(phone):
        raise ZeroDivisionError("no brain")

    async def main():
        faults = []
        async with served(agent, wire, on_fault=faults.append) as address:
            for _ in range(2):
                await place_call(Dial(address), lambda line: forever(), limit_s=20)
        return faults

    assert clock.run(main()) == ["a call ended: ZeroDivisionError: no brain"] * 2


@every_wire
def test_a_port_in_use_is_named(wire):
    async def main():
        async with served(silent, wire) as address:
            port = int(address.rpartition(":")[2].partition("/")[0])
            assert "127.0.0.1" in address
            with pytest.raises(InputError, match=f"{port}: cannot listen"):
                async with served(silent, wire, port=port):
                    pass

    clock.run(main())


@asynccontextmanager
async def closed_port(address, kind):
    with socket.socket(type=kind) as held:
        held.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_DGRAM:  # It stays this test's own port, and refuses anyone else.
            held.connect(held.getsockname())
        yield address.format(f"127.0.0.1:{held.getsockname()[1]}")


@pytest.mark.parametrize("address", [*ADDRESSES.values(), "sip:bot@{}"])
def test_a_refused_connection(address):
    kind = socket.SOCK_DGRAM if address == "sip:bot@{}" else socket.SOCK_STREAM
    recording = call(closed_port(address, kind))
    assert "connection refused" in recording.fault
    assert not recording.connected


@pytest.mark.parametrize("wire", ["twilio", "pipecat", "openai", "vapi", "sip"])
def test_a_server_that_never_answers(wire, monkeypatch):
    monkeypatch.setattr(lines, "CONNECT_LIMIT_S", 0.2)
    recording = call(tcp(ADDRESSES[wire], lambda reader, writer: reader.read()))
    assert recording.fault == "no answer within 0.2 s"


@every_wire
def test_a_server_of_some_other_protocol(wire):
    async def mail(reader, writer):
        writer.write(b"220 ready\r\n\r\n")
        await reader.read()

    cause = "handshake failed" if "+" in ADDRESSES[wire] else "malformed"
    assert cause in call(tcp(ADDRESSES[wire], mail)).fault


@pytest.mark.parametrize(
    ("address", "dial", "cause"),
    [
        ("twilio://localhost/ws", {}, "should have the form twilio"),
        ("twilio+http://localhost/ws", {}, "should have the form"),
        ("pipecat+ws://", {}, "should have the form"),
        ("pipecat+ws://localhost:99999", {}, "should have the form"),
        ("pipecat+ws://localhost", {"parameters": {"rate": "16k"}}, "input rate in Hz"),
        ("pipecat+ws://localhost", {"caller_id": "1"}, "carries no caller ID"),
        ("twilio+ws://localhost", {"headers": {"X-Name": "김"}}, "ASCII"),
        ("openai+ws://localhost", {"parameters": {"voices": "x"}}, "has no --param voices"),
        ("openai+ws://localhost", {"parameters": {"threshold": "high"}}, "takes a number"),
        ("audiosocket://localhost", {}, "should have the form"),
        ("audiosocket://localhost:1", {"parameters": {"uuid": "7"}}, "hexadecimal"),
        ("audiosocket://localhost:1", {"headers": {"a": "b"}}, "no headers"),
        ("sip:", {}, "should have the form"),
        ("sip:bot@localhost:port", {}, "should have the form"),
        ("sip:bot:hunter22@localhost", {}, "takes no password"),
        ("sip:bot@localhost;transport=sctp", {}, "udp, tcp or tls"),
        ("sip:bot@localhost", {"headers": {"Via": "x"}}, "own to set"),
        ("sip:bot@localhost", {"headers": {"X-A": "b\r\nVia: c"}}, "control character"),
    ],
)
def test_a_wrong_address_or_setting_is_refused_before_any_call(address, dial, cause):
    with pytest.raises(UsageError, match=cause) as raised:
        Line(Dial(address, **dial))
    assert "hunter22" not in str(raised.value)


def test_a_name_whose_every_address_refuses(monkeypatch):
    @asynccontextmanager
    async def two_ports():
        kind = socket.SOCK_STREAM
        async with closed_port("{}", kind) as one, closed_port("{}", kind) as two:
            ports = [int(place.partition(":")[2]) for place in (one, two)]
            found = [(socket.AF_INET, kind, 0, "", ("127.0.0.1", port)) for port in ports]
            monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
            yield f"twilio+ws://localhost:{ports[0]}"

    assert "connection refused" in call(two_ports()).fault


@pytest.mark.parametrize("address", [*ADDRESSES.values(), "sip:bot@{}"])
def test_a_name_that_is_not_known(address, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    recording = clock.run(place_call(Dial(address.format("bot.invalid:1")), forever))
    assert recording.fault == "the host's name could not be looked up: not known"
