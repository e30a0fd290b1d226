"""What a served agent and the tool server receive, from a caller on loopback that garbles it."""

import asyncio
import json
import re
import socket
import struct
import sys
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from callgauge.live import clock
from callgauge.live.serve import serving
from callgauge.live.tool_server import ToolAddress, ToolServer
from callgauge.live.transport import Dial
from callgauge.live.transports import _pipecat_frames as frames
from callgauge.scenario.pack import load_for_run
from callgauge.scenario.world import World
from tests.fuzz import mutation as fuzz
from tests.fuzz.test_fuzz_wires import BLOB, FORMAT, PAYLOAD, SOUND, garbled
from tests.live.calling import place_call
from tests.live.transports import test_sip as sip
from tests.live.transports import wires

TWILIO = [
    {"event": "connected"},
    {"event": "start", "start": {"streamSid": "MZ0", "customParameters": {"from_number": "1"}}},
    {"event": "media", "media": {"payload": PAYLOAD}},
    {"event": "dtmf", "dtmf": {"digit": "5"}},
]
REALTIME = [
    {"type": "session.update", "session": {"audio": {"input": {**FORMAT}, "output": {**FORMAT}}}},
    {"type": "input_audio_buffer.append", "audio": PAYLOAD},
    {"type": "session.update", "session": {"output_audio_format": "g711_alaw"}},
    {"type": "input_audio_buffer.append", "audio": PAYLOAD},
]
SETTLE_S = 0.01


async def parrot(phone):
    """It relies on all that a `Phone` promises."""
    dial = phone.dial
    assert all(type(text) is str for text in (dial.caller_id or "", *dial.parameters.values()))
    async for frame in phone:
        assert len(frame) == phone.rate // 50
        assert phone.keys.empty() or len(phone.keys.get_nowait()) == 1
        phone.play(frame, text="Hello")


async def say(address, messages):
    with suppress(ConnectionClosed):
        async with connect(address.partition("+")[2], proxy=None, max_queue=None) as caller:
            for message in messages:
                await caller.send(message)
            await asyncio.sleep(SETTLE_S)


async def twilio(rng, address):
    await say(address, garbled(rng, TWILIO))


async def openai(rng, address):
    await say(address, garbled(rng, REALTIME))


async def elevenlabs(rng, address):
    start = {"dynamic_variables": {"name": "Kim"}}
    await say(address, garbled(rng, [start, {"user_audio_chunk": PAYLOAD}]))


async def gemini(rng, address):
    sounds = [{"realtimeInput": {"audio": BLOB}}, {"realtime_input": {"media_chunks": [BLOB]}}]
    await say(address, garbled(rng, [{"setup": {}}, *sounds]))


async def vapi(rng, address):
    audio = {"format": "mulaw", "sampleRate": 8000}
    asked = {
        "transport": {"provider": "vapi.websocket", "audioFormat": audio},
        "assistantOverrides": {"variableValues": {"name": "Kim"}},
    }
    body = fuzz.damaged_json(rng, asked) if rng.random() < 0.6 else json.dumps(asked).encode()
    head = f"POST /call HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n"
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(address).port)
    writer.write((fuzz.damaged_text(rng, head) if rng.random() < 0.4 else head.encode()) + body)
    writer.write_eof()
    with closing(writer), suppress(ConnectionError):
        if url := re.search(rb"ws://127\.0\.0\.1:\d+/[\w-]+/transport", await reader.read()):
            await say(f"+{url[0].decode()}", [SOUND[1:], *garbled(rng, [{"type": "end-call"}])])


async def pipecat(rng, address):
    rates = (16000, 8000, 11025, 44100, 8001, 0, 2**32 - 1)
    ready = {"label": "rtvi-ai", "type": "client-ready", "data": {"version": "2.0.0"}}
    messages = [frames.pack("message", data=fuzz.damaged_json(rng, ready).decode())]
    for _ in range(2):
        form = {"sample_rate": rng.choice(rates), "num_channels": rng.choice((1, 1, 2, 0, 999))}
        messages.append(frames.pack("audio", audio=SOUND * 12, **form))
    await say(address, [*messages, fuzz.damaged_bytes(rng, messages[-1], within=8)])


async def audiosocket(rng, address):
    _, writer = await asyncio.open_connection("127.0.0.1", int(address.rpartition(":")[2]))
    parts = [(0x01, bytes(16)), (0x03, rng.randbytes(1)), (rng.randrange(0x10, 0x19), SOUND * 12)]
    messages = [struct.pack(">BH", kind, len(body)) + body for kind, body in rng.sample(parts, 3)]
    at = rng.randrange(len(messages))
    messages[at] = fuzz.damaged_bytes(rng, messages[at], within=4)
    writer.write(b"\x01\0\x10" + bytes(16) + b"".join(messages))
    await asyncio.sleep(SETTLE_S)
    writer.close()


async def sip_and_rtp(rng, address):
    """Its SDP keeps the mock's own port, and audio goes only to the host that called."""
    far = await sip.calling(address)
    send, garble = far.sip.send, rng.choice(("INVITE", "ACK", "UPDATE", "OPTIONS", "audio"))

    def ask(method, body=""):
        def send_garbled(data):
            head, gap, sdp = data.decode().partition(f"m=audio {far.rtp.number} ")
            pick = rng.randrange(2) if sdp else 0
            parts = [head.encode(), sdp.encode()]
            parts[pick] = fuzz.damaged_text(rng, (head, sdp)[pick])[:50_000]
            send(parts[0] + gap.encode() + parts[1])

        far.sip.send = send_garbled if method == garble else send
        routing = ("Contact: <sip:desk@127.0.0.1>", "Record-Route: <sip:127.0.0.1;lr>")
        far._send(*sip.request(method, "a", *routing), body=body)

    ask("OPTIONS")
    ask("INVITE", far.sdp())
    await asyncio.sleep(SETTLE_S)
    answers = b"".join(far.sip.came.get_nowait() for _ in range(far.sip.came.qsize()))
    ask("ACK")
    ask("UPDATE", far.sdp(types="8"))
    if port := re.search(rb"\nm=audio (\d+) RTP/AVP 0", answers):
        far.rtp.peer = ("127.0.0.1", int(port[1]))
        for n in range(10):
            packet = sip.rtp(160 * n, SOUND[:160], rng.choice((0, 0, 8, 101)))
            far.rtp.send(fuzz.damaged_bytes(rng, packet, 14) if garble == "audio" else packet)
    await asyncio.sleep(SETTLE_S)
    ask("BYE")
    await asyncio.sleep(SETTLE_S)
    far.sip.socket.close()
    far.rtp.socket.close()


@pytest.mark.parametrize(
    "caller", [twilio, openai, elevenlabs, gemini, vapi, pipecat, audiosocket, sip_and_rtp]
)
def test_a_bad_call_ends_with_its_cause_and_the_next_is_answered(caller, monkeypatch):
    async def main(rng):
        escaped, faults = [], []
        asyncio.get_running_loop().set_exception_handler(lambda _, what: escaped.append(what))
        wire = caller.__name__.partition("_")[0]
        async with serving(Dial(parrot), wire, on_fault=faults.append) as address:
            await caller(rng, address)
            answered = lambda line: wires.until(lambda: line._playout.pcm)  # noqa: E731
            assert (await place_call(Dial(address), answered)).fault is None
        for what in escaped:
            raise what.get("exception") or AssertionError(what)
        assert not [fault for fault in faults if re.match(r"a call ended: \w+Error", fault)], faults
        fuzz.assert_storable(faults)

    monkeypatch.setattr("callgauge.live.serve.sip.CLOSE_LIMIT_S", 0.1)
    assert fuzz.check(lambda rng: clock.run(main(rng)), fuzz.seeded(12))


def test_a_caller_who_floods_the_agent_with_audio_is_hung_up_on():
    async def main():
        faults = []
        async with serving(Dial(parrot), on_fault=faults.append) as address:
            flood = {"event": "media", "media": {"payload": "/" * 2_000_000}}
            await say(address, map(json.dumps, [*TWILIO, flood]))
            await wires.until(lambda: faults)
        return faults

    assert "the caller flooded" in clock.run(main())[0]


def test_the_tool_server_answers_or_refuses_each_request(monkeypatch):
    (shop,), _ = load_for_run(["deliveries"], "en")
    world, crashes = World(shop), []
    monkeypatch.setattr(ToolServer, "handle_error", lambda *_: crashes.append(sys.exception()))

    def post(rng):
        arguments = {"order_number": "82536419"}
        body = fuzz.damaged_json(rng, arguments) if rng.random() < 0.5 else b"{}"
        framing = f"Content-Length: {len(body)}\r\n\r\n"
        if rng.random() < 0.5:
            framing = f"Transfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n"
            body += b"\r\n0\r\n\r\n"
        token = dial.headers["X-Callgauge-Token"]
        head = f"POST /tools/find_order HTTP/1.1\r\nAuthorization: Bearer {token}\r\n{framing}"
        request = (fuzz.damaged_text(rng, head) if rng.random() < 0.6 else head.encode()) + body
        with socket.create_connection(server.server_address) as link, suppress(OSError):
            link.sendall(request)
            link.shutdown(socket.SHUT_WR)
            link.makefile("rb").read()

    with (
        ToolServer(ToolAddress()) as server,
        server.admitting(Dial("sip:bot@localhost"), world, "") as dial,
    ):
        assert fuzz.check(post, fuzz.seeded(150))
    assert not [error for error in crashes if not isinstance(error, ConnectionError)]
    assert world.steps
    fuzz.assert_storable(world.steps)
