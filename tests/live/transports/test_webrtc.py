import asyncio
import json
import sys
from contextlib import asynccontextmanager
from fractions import Fraction

import av
import numpy as np
import pytest
from aiohttp import web

from benchmarks import rtc_ends
from callgauge.errors import MissingExtraError, UsageError
from callgauge.live.line import Line
from callgauge.live.recording import Pcm, Recording
from callgauge.live.transport import Dial
from callgauge.live.transports import _http, _rtvi, webrtc
from callgauge.live.transports._paced import play_paced
from callgauge.live.transports._webrtc_audio import RATE, Timeline
from tests.live.calling import ice_on_loopback
from tests.live.transports.wires import call, sound_s, tone, until

ADDRESS = "webrtc+http://127.0.0.1:7860/api/offer"


@pytest.fixture(autouse=True)
def _on_loopback():
    with ice_on_loopback():
        yield


@pytest.fixture(autouse=True)
def stun_asked(monkeypatch):
    """The STUN servers that either side would have asked. None is sent anything."""
    asked = []

    async def ask(protocol, server):
        asked.append(server)
        raise OSError

    monkeypatch.setattr("aioice.ice.server_reflexive_candidate", ask)
    return asked


async def stay(phone):
    await asyncio.Event().wait()


async def hang_up(line):
    pass


def sending(*messages):
    def on_channel(channel):
        channel.on("message", lambda _: [channel.send(message) for message in messages])

    return rtc_ends.webrtc(stay, lambda peer: peer.on("datachannel", on_channel))


@asynccontextmanager
async def replying(**reply):
    async def offer(request):
        return web.Response(**reply)

    async with rtc_ends.site(web.post("/api/offer", offer)) as host:
        yield f"webrtc+http://{host}/api/offer"


@asynccontextmanager
async def starting(seen, expired=False):
    """As Pipecat's runner: `/start` opens a session, which takes the offer."""

    async def start(request):
        seen.append((request.headers.get("Authorization"), await request.json()))
        ice = {"iceServers": [{"urls": ["stun:127.0.0.1:3479"]}]}
        return web.json_response({"sessionId": "old" if expired else "s/1", "iceConfig": ice})

    async def offer(request):
        if request.match_info["id"] != "s/1":
            return web.Response(status=404)
        _, answer = await _http.request("POST", bot.partition("+")[2], {}, await request.json())
        return web.Response(body=answer)

    routes = web.post("/v1/start", start), web.post("/v1/sessions/{id}/api/offer", offer)
    async with rtc_ends.webrtc(stay) as bot, rtc_ends.site(*routes) as host:
        yield f"webrtc+http://{host}/v1/start"


def test_sound_passes_whole_and_no_stun_server_is_asked(stun_asked):
    given = []

    async def greet(phone):
        given.append(phone.dial.parameters)
        phone.play(tone(0.5, RATE), RATE)
        await until(lambda: len(given) > 1)

    def sounding(line):
        return sound_s(Recording("en", agent=Pcm(bytes(line._playout.pcm), RATE)))

    async def listen(line):
        await until(lambda: sounding(line) > 0.45)
        await asyncio.sleep(line.queued_s + 0.2)
        given.append("heard")
        await stay(line)

    recording = call(rtc_ends.webrtc(greet), listen, parameters={"plan": "gold"})
    assert (recording.fault, recording.ended_by) == (None, "agent")
    assert sound_s(recording) == pytest.approx(0.5, abs=0.05)
    assert given[0] == {"plan": "gold"}
    assert stun_asked == []


def test_no_packet_is_held_back():
    async def send_one_packet(phone):
        await anext(phone)
        phone._line.voice.push = lambda pcm: None
        await stay(phone)

    recording = call(
        rtc_ends.webrtc(send_one_packet), lambda line: until(lambda: line._playout.pcm)
    )
    assert recording.fault is None


def test_the_stun_server_that_is_named_is_asked(stun_asked):
    recording = call(rtc_ends.webrtc(stay), hang_up, parameters={"ice": "stun:127.0.0.1:3478"})
    assert recording.fault is None
    assert set(stun_asked) == {("127.0.0.1", 3478)}


@pytest.mark.parametrize("ice", ["", "agent"])
def test_a_session_is_started_and_its_servers_are_used_only_if_asked(stun_asked, ice):
    seen, headers = [], {"Authorization": "Bearer pk_12345"}
    recording = call(starting(seen), hang_up, headers=headers, parameters={"ice": ice, "a": "b"})
    assert recording.fault is None
    request = {"transport": "webrtc", "enableDefaultIceServers": bool(ice), "body": {"a": "b"}}
    assert seen == [("Bearer pk_12345", request)]
    assert set(stun_asked) == ({("127.0.0.1", 3479)} if ice else set())


def test_an_expired_session_is_the_cause():
    assert "has expired" in call(starting([], expired=True)).fault


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"status": 401, "text": '{"detail": "sk-wrong-key"}'}, "HTTP 401: check the address, and"),
        ({"status": 429}, "HTTP 429: a rate limit"),
        ({"status": 404}, "/api/offer or /start"),
        ({"status": 400, "text": '{"detail": "busy sk-wrong-key"}'}, "busy ***"),
        ({"status": 307, "headers": {"Location": "/elsewhere"}}, "redirects are not followed"),
        ({"text": "<html>"}, "malformed WebRTC message: it is not JSON"),
        ({"text": "{}"}, "no answer with audio"),
        ({"text": '{"sdp": 7}'}, "malformed WebRTC message"),
        ({"text": '{"sdp": "v=0\\r\\nm=audio x"}'}, "malformed WebRTC message"),
        ({"text": '{"sdp": ""}'}, "malformed WebRTC message"),
    ],
)
def test_a_bad_reply_to_the_offer_is_the_cause(reply, cause):
    recording = call(replying(**reply), headers={"Authorization": "Bearer sk-wrong-key"})
    assert not recording.connected
    assert cause in recording.fault
    assert "sk-wrong-key" not in recording.fault


def test_a_bot_that_answers_but_cannot_be_reached(monkeypatch):
    monkeypatch.setattr(webrtc, "_MEDIA_LIMIT_S", 0.3)

    async def never(*_):
        pass

    def deafen(peer):
        peer._RTCPeerConnection__connect = never

    assert "no audio could pass" in call(rtc_ends.webrtc(stay, deafen)).fault


def test_a_bot_that_dies_has_not_hung_up(monkeypatch):
    monkeypatch.setattr(webrtc, "_REPORT_S", 0.3)

    async def die(phone):
        peers[0].getSenders()[0].transport.transport._send = lambda data: asyncio.sleep(0)
        await stay(phone)

    peers = []
    assert call(rtc_ends.webrtc(die, peers.append)).fault == "the WebRTC connection was lost"


def test_a_machine_with_no_interface(monkeypatch):
    monkeypatch.setattr("aioice.ice.get_host_addresses", lambda **_: [])
    recording = call(replying())
    assert "other than loopback" in recording.fault
    assert recording.own_fault


def test_text_comes_over_rtvi_until_the_bot_leaves():
    recording = call(
        sending(
            "pong",
            b"\0",
            json.dumps({"type": "bot-tts-text", "data": {"text": "not RTVI"}}),
            _rtvi.message("bot-tts-text", {"text": "안녕하세요"}),
            _rtvi.message("user-transcription", {"text": "hel", "final": False}),
            _rtvi.message("user-transcription", {"text": "hello", "final": True}),
            json.dumps({"type": "signalling", "message": {"type": "peerLeft"}}),
        )
    )
    assert (recording.fault, recording.ended_by) == (None, "agent")
    assert [note.text for note in recording.said + recording.heard] == ["안녕하세요", "hello"]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (_rtvi.message("error", {"error": "no quota", "fatal": True}), "agent failed: no quota"),
        ("{broken", "malformed RTVI message"),
    ],
)
def test_a_bad_message_ends_the_call(message, cause):
    assert cause in call(sending(message)).fault


@pytest.mark.parametrize(
    ("version", "key", "signalled"),
    [("2.0.0", "5", False), ("2.1.0", "5", True), ("3", "A", False)],
)
def test_a_key_is_signalled_if_the_bots_rtvi_has_it(version, key, signalled):
    async def press(line):
        await until(lambda: line.recording.said)
        sent.append(await line._transport.send_key(key))

    sent, ready = [], _rtvi.message("bot-ready", {"version": version})
    call(sending(ready, _rtvi.message("bot-tts-text", {"text": "Press five."})), press)
    assert sent == [signalled]


def test_frames_are_placed_by_their_timestamps():
    def offset_ms(number):
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 1920), "i2"), layout="stereo")
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), round(number * 960)
        pcm, _, offset_s = timeline.place(frame)
        assert len(pcm) == 1920
        return round(offset_s * 1000)

    # aiortc takes a packet that was overtaken for the timestamps' wrapping round.
    timeline, wrap = Timeline(), (1 << 32) / 960
    numbers = [0, 1, 3, 2 + wrap, 4 + wrap, 100 + wrap, 101 + wrap]
    assert [offset_ms(number) for number in numbers] == [0, 0, 20, -40, 0, 0, 0]


def test_the_delay_of_a_burst_is_won_back_in_silence_and_no_sound_is_lost():
    line, loud = Line(Dial(ADDRESS)), (tone(0.02, RATE) * 32767).astype("<i2").tobytes()
    for pcm in [bytes(1920)] * 10 + [loud] * 5:
        play_paced(line, pcm, RATE)
    assert line.queued_s == pytest.approx(0.12)


@pytest.mark.parametrize(
    ("dial", "cause"),
    [
        (Dial("webrtc+ws://localhost/api/offer"), "should have the form"),
        (Dial("webrtc+http://"), "should have the form"),
        (Dial(ADDRESS, parameters={"ice": "example.org"}), "--param ice takes"),
        (Dial(ADDRESS, parameters={"ice": "agent"}), "ends in /start"),
        (Dial(ADDRESS, headers={"Name": "김"}), "printable ASCII"),
        (Dial(ADDRESS, caller_id="+15550100"), "no caller ID"),
    ],
)
def test_a_wrong_dial_is_refused_before_any_call(dial, cause):
    with pytest.raises(UsageError, match=cause):
        Line(dial)


def test_only_pipecat_cloud_is_known_to_be_paid():
    assert Line(Dial("webrtc+https://api.pipecat.daily.co/v1/public/bot/start")).paid
    assert not Line(Dial(ADDRESS)).paid


@pytest.mark.parametrize(
    ("address", "package", "extra"),
    [
        (ADDRESS, "aiortc", "webrtc"),
        ("livekit+ws://127.0.0.1:7880", "livekit", "livekit"),
        ("agentsession:bot:make", "livekit", "livekit"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, address, package, extra):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"callgauge.live.transports.{Dial(address).scheme}", False)
    with pytest.raises(MissingExtraError, match=rf'pip install "callgauge\[{extra}\]"$'):
        Line(Dial(address))
