"""What each transport receives, from a mock bot on loopback that garbles what it sends."""

import asyncio
import base64
import re
import struct
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from itertools import pairwise
from types import SimpleNamespace

import pytest
from aiosipua import SipMessage, parse_sdp
from websockets.exceptions import ConnectionClosed

from callgauge.live import clock
from callgauge.live.transport import Dial
from callgauge.live.transports import _pipecat_frames as frames
from callgauge.live.transports._rtp import Media
from callgauge.live.transports._wire import reading
from tests.fuzz import mutation as fuzz
from tests.live.calling import place_call
from tests.live.transports import test_sip as sip
from tests.live.transports import wires
from tests.live.transports.test_vendors import Mock

SOUND = bytes(range(160)) * 2
PAYLOAD = base64.b64encode(SOUND).decode()
FORMAT = {"format": {"type": "audio/pcmu", "rate": 8000}}
TOOL = {"type": "function_call", "call_id": "c", "name": "look_up", "arguments": '{"a": 1}'}
TWILIO = [
    {"event": "media", "media": {"payload": PAYLOAD}},
    {"event": "mark", "mark": {"name": "a"}},
    {"event": "clear"},
]
REALTIME = [
    {"type": "session.created"},
    {"type": "session.updated", "session": {"audio": {"input": {**FORMAT}, "output": {**FORMAT}}}},
    {"type": "response.output_audio.delta", "item_id": "i", "delta": PAYLOAD},
    {"type": "response.output_audio_transcript.done", "item_id": "i", "transcript": "Hello"},
    {"type": "input_audio_buffer.speech_started"},
    {"type": "conversation.item.input_audio_transcription.completed", "transcript": "Hi"},
    {"type": "response.done", "response": {"status": "completed", "output": [TOOL]}},
    {"type": "error", "error": {"code": "conversation_already_has_active_response"}},
]
ELEVENLABS = [
    {"type": "agent_response", "agent_response_event": {"agent_response": "Hello"}},
    {"type": "audio", "audio_event": {"event_id": 1, "audio_base_64": PAYLOAD}},
    {"type": "interruption", "interruption_event": {"event_id": 2}},
    {
        "type": "agent_response_correction",
        "agent_response_correction_event": {
            "original_agent_response": "Hello",
            "corrected_agent_response": "He",
        },
    },
    {"type": "user_transcript", "user_transcription_event": {"user_transcript": "Hi"}},
    {"type": "ping", "ping_event": {"event_id": 3}},
    {
        "type": "client_tool_call",
        "client_tool_call": {"tool_name": "a", "tool_call_id": "c", "parameters": {"a": 1}},
    },
    {"type": "agent_tool_response", "agent_tool_response": {"tool_name": "a"}},
    {"type": "error", "error_event": {"message": "No"}},
]
BLOB = {"mimeType": "audio/pcm;rate=24000", "data": PAYLOAD}
GEMINI = [
    {"serverContent": {"inputTranscription": {"text": "Hi", "finished": True}}},
    {"serverContent": {"modelTurn": {"parts": [{"inlineData": BLOB}]}}},
    {"serverContent": {"outputTranscription": {"text": "Hello"}, "generationComplete": True}},
    {"serverContent": {"interrupted": True, "turnCompleteReason": "NEED_MORE_INPUT"}},
    {"toolCall": {"functionCalls": [{"id": "c", "name": "a", "args": {"a": 1}}]}},
    {"goAway": {"timeLeft": "1s"}},
]
VAPI = [
    {"type": "transcript", "role": "user", "transcriptType": "final", "transcript": "Hi"},
    {"type": "user-interrupted"},
    {"type": "tool-calls", "toolCallList": [{"function": {"name": "a", "arguments": {"a": 1}}}]},
    {"type": "status-update", "status": "ended", "endedReason": "assistant-ended-call"},
]


def saying(scheme, messages):
    async def bot(socket):
        with suppress(ConnectionClosed):
            for message in messages:
                await socket.send(message)

    return wires.websocket(scheme, bot)


def garbled(rng, events):
    return fuzz.damaged_lines(rng, events).decode().splitlines()


def twilio(rng):
    messages = garbled(rng, [event | {"streamSid": "MZ0"} for event in TWILIO])

    async def bot(socket):
        with suppress(ConnectionClosed):
            stream = (await wires.receive(socket, event="start"))["streamSid"]
            for message in messages:
                await socket.send(message.replace("MZ0", stream))

    return wires.websocket("twilio", bot)


def realtime(rng):
    return saying("openai", garbled(rng, REALTIME))


def hosted(vendor, messages):
    async def scene(mock):
        with suppress(ConnectionClosed):
            for message in messages:
                await mock.socket.send(message)

    return Mock(vendor, scene).serving()


def elevenlabs(rng):
    return hosted("elevenlabs", garbled(rng, ELEVENLABS))


def gemini(rng):
    return hosted("gemini", garbled(rng, GEMINI))


def vapi(rng):
    return hosted("vapi", [SOUND[rng.randrange(2) :], *garbled(rng, VAPI)])


def pipecat(rng):
    rate, channels = (rng.choice((usual, usual, 0, 3, 2**32 - 1)) for usual in (16000, 1))
    sound = rng.choice((SOUND, SOUND, SOUND[1:], b"RIFF0000WAVE", b""))
    audio = frames.pack("audio", audio=sound, sample_rate=rate, num_channels=channels)
    said = {"label": "rtvi-ai", "type": "bot-tts-text", "data": {"text": "Hello"}}
    text = frames.pack("message", data=fuzz.damaged_json(rng, said).decode())
    return saying("pipecat", [text, audio, fuzz.damaged_bytes(rng, audio, within=8)])


def audiosocket(rng):
    async def bot(reader, writer):
        await reader.readexactly(19)
        for kind in (0x10, rng.randrange(0x10, 0x19)):
            writer.write(fuzz.damaged_bytes(rng, struct.pack(">BH", kind, 320) + SOUND, within=4))

    return wires.tcp("audiosocket://{}", bot)


def sip_and_rtp(rng):
    """The SDP stays whole, so that the audio goes to this mock and nowhere else."""

    async def scene(bot):
        send = bot.sip.send

        def send_garbled(data):
            head, _, body = data.partition(b"\r\n\r\n")
            send(fuzz.damaged_text(rng, head.decode())[:50_000] + b"\r\n\r\n" + body)

        bot.invite = await bot.expect("INVITE")
        routing = ("Contact: <sip:bot@127.0.0.1>", "Record-Route: <sip:127.0.0.1;lr>")
        garble = rng.choice(("answer", "request", "audio"))
        for bot.sip.send in [send_garbled] * (garble == "answer") + [send]:
            bot.respond(bot.invite, "200 OK", *routing, body=bot.sdp())
        with suppress(TimeoutError):
            await asyncio.wait_for(bot.packet(), 0.1)
            for n in range(10 * (garble == "audio")):
                packet = sip.rtp(160 * n, SOUND[:160], rng.choice((0, 0, 8, 101)))
                bot.rtp.send(fuzz.damaged_bytes(rng, packet, within=14))
        bot.sip.send = send_garbled if garble == "request" else send
        bot.ask(rng.choice(("INVITE", "OPTIONS", "REFER")), 1)
        bot.sip.send = send
        await asyncio.sleep(0.02)
        bot.ask("BYE", 99)
        bot.sip.socket.close()

    return sip.peer(scene)


def sip_over_tcp(rng):
    """Messages are split and joined anywhere. Their SDP names this mock's own port."""

    @asynccontextmanager
    async def far_end():
        port = await sip.Port().open()
        with closing(port.socket):
            async with wires.tcp("sip:bot@{};transport=tcp", partial(bot, port)) as address:
                yield address

    async def bot(port, reader, writer):
        sent = []
        far = sip.Peer(SimpleNamespace(send=sent.append), port)
        far.invite = SipMessage.parse(await reader.readuntil(b"a=sendrecv\r\n"))
        far.respond(far.invite, "100 Trying")
        far.respond(far.invite, "200 OK", "Contact: <sip:bot@127.0.0.1>", body=far.sdp())
        for number, method in enumerate(("INVITE", "OPTIONS", "BYE")):
            far.ask(method, number, far.sdp() * (method == "INVITE"))
        stream, garble = b"", rng.randrange(len(sent))
        for place, message in enumerate(sent):
            head, _, body = message.partition(b"\r\n\r\n")
            head += f"\r\n{rng.choice(('Content-Length', 'l'))}: {len(body)}".encode()
            head = fuzz.damaged_text(rng, head.decode()) if place == garble else head
            stream += b"\r\n" * rng.randrange(3) + head + b"\r\n\r\n" + body
        cuts = sorted(rng.sample(range(len(stream)), 4))
        for start, end in pairwise([0, *cuts, len(stream)]):
            writer.write(stream[start:end])
            await asyncio.sleep(0.003)

    return far_end()


@pytest.mark.parametrize(
    "far_end",
    [twilio, realtime, elevenlabs, gemini, vapi, pipecat, audiosocket, sip_and_rtp, sip_over_tcp],
)
def test_a_call_ends_well_or_with_its_cause(far_end):
    async def call(rng):
        escaped = []
        asyncio.get_running_loop().set_exception_handler(lambda _, what: escaped.append(what))
        async with far_end(rng) as address:
            recording = await place_call(Dial(address), wires.wait_for_the_agent)
        for what in escaped:
            raise what.get("exception") or AssertionError(what)
        if re.match(r"(the call broke|could not connect): (?!Connection)", recording.fault or ""):
            raise AssertionError(recording.fault)
        notes = [note.text for note in (*recording.said, *recording.heard)]
        fuzz.assert_storable([recording.fault, notes, recording.tool_calls])
        assert all(isinstance(tool.name, str) for tool in recording.tool_calls)
        assert len(recording.agent.data) < 50 << 20

    count = 12 if far_end is sip_and_rtp else 40
    assert fuzz.check(lambda rng: clock.run(call(rng)), fuzz.seeded(count))


def test_sdp_is_read_or_refused():
    def read(data):
        with reading("SDP"):
            media = Media.read(parse_sdp(data.decode(errors="replace")))
        assert 0 <= (media.event_type or 0) < 128

    text = sip.Peer(None, None).sdp(port=4000)
    cases = [text.replace("101", "300").encode()]
    assert fuzz.check(read, cases + [fuzz.damaged_text(rng, text) for rng in fuzz.seeded(300)])
