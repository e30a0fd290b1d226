import asyncio
import base64
import hashlib
import hmac
import json

import pytest

from callgauge.audio import g711
from tests.live.transports.wires import call, receive, send, sound_s, tone, until, websocket


def media(seconds):
    return {"payload": base64.b64encode(g711.encode(tone(seconds))).decode()}


def test_what_twilio_would_send():
    events = []

    async def agent(socket):
        async for message in socket:
            events.append(json.loads(message))

    async def script(line):
        await until(lambda: len(events) > 4)
        await line.press("5")

    dial = {"caller_id": "+15550100", "parameters": {"tenant": "북부"}}
    call(websocket("twilio", agent), script, **dial)
    connected, start, *rest, stop = events
    assert connected == {"event": "connected", "protocol": "Call", "version": "1.0.0"}
    assert start["start"]["customParameters"] == {"from_number": "+15550100", "tenant": "북부"}
    assert start["start"]["mediaFormat"]["sampleRate"] == 8000
    assert [e["sequenceNumber"] for e in events[1:]] == [str(n) for n in range(1, len(events))]
    assert {e["streamSid"] for e in events[1:]} == {start["start"]["streamSid"]}
    silence = base64.b64encode(b"\xff" * 160).decode()
    assert [e["media"] for e in rest[:2]] == [
        {"track": "inbound", "chunk": "1", "timestamp": "0", "payload": silence},
        {"track": "inbound", "chunk": "2", "timestamp": "20", "payload": silence},
    ]
    assert [e["dtmf"]["digit"] for e in rest if e["event"] == "dtmf"] == ["5"]
    assert stop["stop"]["callSid"] == start["start"]["callSid"]


def test_marks_return_once_played_or_cleared():
    waits = []

    async def agent(socket):
        sid = (await receive(socket, event="start"))["streamSid"]
        now = asyncio.get_running_loop().time
        for seconds, clears in ((0, False), (0.3, False), (100, True)):
            began = now()
            await send(socket, event="media", streamSid=sid, media=media(seconds))
            for _ in range(2):
                await send(socket, event="mark", streamSid=sid, mark={"name": "same"})
            if clears:
                await send(socket, event="clear", streamSid=sid)
            for _ in range(2):
                assert (await receive(socket, event="mark"))["mark"] == {"name": "same"}
            waits.append(now() - began)

    recording = call(websocket("twilio", agent))
    assert len(waits) == 3
    assert waits[1] > 0.2
    assert 0.29 < sound_s(recording) < 10


def test_the_handshake_is_signed_only_with_a_token(monkeypatch):
    seen = []

    async def agent(socket):
        headers = socket.request.headers
        url = f"ws://{headers['Host']}{socket.request.path}".encode()
        right = base64.b64encode(hmac.new(b"s3cret-token", url, hashlib.sha1).digest()).decode()
        seen.append([signature == right for signature in headers.get_all("X-Twilio-Signature")])
        assert "s3cret" not in str(headers)

    for token in ("", "s3cret-token\n"):
        monkeypatch.setenv("TWILIO_AUTH_TOKEN", token)
        call(websocket("twilio", agent, "/ws?tenant=7"))
    assert seen == [[], [True]]


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"event": "media"}, "it has no 'media'"),
        ({"event": "media", "media": {"payload": "not base64!"}}, "malformed Twilio"),
        ({"event": "media", "media": {"payload": 7}}, "malformed Twilio"),
        ({"event": "media", "media": {"payload": "UklGRgAAAABXQVZF"}}, "WAV header"),
        ({"event": "clear", "streamSid": "MZ0"}, "another stream"),
        ({"event": "media", "media": media(1), "streamSid": None}, "media message with no stream"),
        ({"event": "clear", "streamSid": ""}, "clear message with no streamSid"),
        ({"event": "media", "media": media(121)}, "flooded"),
        (b'{"event": "clear"}', "only text frames"),
    ],
    ids=range(9),
)
def test_bad_messages_end_the_call_and_keep_its_sound(event, cause):
    async def agent(socket):
        stream = {"streamSid": (await receive(socket, event="start"))["streamSid"]}
        await send(socket, event="media", media=media(0.1), **stream)
        await send(socket, event="mark", mark={"name": ""}, **stream)
        await send(socket, event="something new")
        await send(socket, label="rtvi-ai", type="bot-ready")
        await receive(socket, event="mark")
        await (socket.send(event) if isinstance(event, bytes) else send(socket, **stream | event))
        await socket.wait_closed()

    recording = call(websocket("twilio", agent))
    assert cause in recording.fault
    assert sound_s(recording) == pytest.approx(0.1, abs=0.01)


def test_audio_without_a_stream_sid_is_not_played():
    async def agent(socket):
        await send(socket, event="media", media=media(1))
        await socket.wait_closed()

    recording = call(websocket("twilio", agent))
    assert "no streamSid" in recording.fault
    assert sound_s(recording) == 0
