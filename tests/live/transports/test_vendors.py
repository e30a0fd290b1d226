"""ElevenLabs, Gemini Live and Vapi, against scripted servers on loopback."""

import asyncio
import base64
import json
import logging
import re
from contextlib import asynccontextmanager

import pytest

from callgauge.api.probe import Limits, Settings, probe
from callgauge.audio import g711, pcm
from callgauge.errors import CallgaugeError, UsageError
from callgauge.live import clock
from callgauge.live.line import Line
from callgauge.live.serve import serving
from callgauge.live.transport import Dial, transport_for
from callgauge.live.transports._vendor import VendorTransport
from tests.live.calling import place_call
from tests.live.transports.test_realtime import Shop
from tests.live.transports.wires import (
    call,
    receive,
    send,
    sound_s,
    tcp,
    tone,
    until,
    wait_for_the_agent,
    websocket,
)

KEY, SIGNATURE = "s3cret-key", "s3cret-0f-this-one-call-1234"
VARIABLES = {"elevenlabs": "ELEVENLABS_API_KEY", "gemini": "GEMINI_API_KEY", "vapi": "VAPI_API_KEY"}
HEADERS = {"elevenlabs": "xi-api-key", "gemini": "x-goog-api-key", "vapi": "authorization"}
every_vendor = pytest.mark.parametrize("vendor", VARIABLES)
signing_vendors = pytest.mark.parametrize("vendor", ["elevenlabs", "vapi"])


@pytest.fixture(autouse=True)
def _no_keys(monkeypatch):
    for name in (*VARIABLES.values(), "GOOGLE_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def at_home(monkeypatch):
    """The mock on loopback stands for the vendor's own host, and the environment has its key."""
    monkeypatch.setattr(VendorTransport, "is_own", lambda self, url: "//127.0.0.1:" in url)
    for name in VARIABLES.values():
        monkeypatch.setenv(name, KEY)


def b64(seconds, rate):
    return base64.b64encode(pcm.encode(tone(seconds, rate))).decode()


def words(count):
    return " ".join(["word"] * count)


def texts(notes):
    return [note.text for note in notes]


class Mock:
    """A vendor that signs an address if asked, opens the session, and then follows a scene.

    Attributes:
        request: The head of the HTTP request, if there was one.
        asked: What set the call up.
    """

    def __init__(self, vendor, scene=None, reply=None, signs=False, **metadata):
        self.vendor, self.scene, self.reply, self.metadata = vendor, scene, reply, metadata
        self.signs = signs or vendor == "vapi"
        self.request, self.socket, self.line, self.finished = "", None, None, False

    @asynccontextmanager
    async def serving(self):
        path = "/ws?model=live-1" if self.vendor == "gemini" else "/ws?agent_id=a"
        async with websocket(self.vendor, self._take, path) as direct:
            base = direct.partition("+")[2].partition("/ws?")[0]
            self.signed = base + (
                f"/{SIGNATURE}/transport"
                if self.vendor == "vapi"
                else f"/ws?conversation_signature={SIGNATURE}"
            )
            form = "vapi+http://{}/call?assistant_id=a"
            form = form if self.vendor == "vapi" else "elevenlabs+ws://{}/ws?agent_id=a"
            async with tcp(form, self._sign) as signing:
                yield signing if self.signs else direct

    async def _sign(self, reader, writer):
        self.request = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        if length := re.search(r"content-length: (\d+)", self.request):
            self.asked = json.loads(await reader.readexactly(int(length[1])))
        status, body = self.reply(self) if self.reply else (200, self.signing(self.signed))
        body = body if isinstance(body, str) else json.dumps(body)
        head = f"HTTP/1.1 {status} x\r\nLocation: /again\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write((head + body).encode())
        await writer.drain()

    @staticmethod
    def signing(url):
        return {"signed_url": url, "transport": {"websocketCallUrl": url}}

    async def _take(self, socket):
        self.socket = socket
        if self.vendor != "vapi":
            self.asked = await receive(socket)
        if self.vendor == "gemini":
            await send(socket, setupComplete={})
        elif self.vendor == "elevenlabs":
            formats = {"agent_output_audio_format": "pcm_16000"} | self.metadata
            await self.event("conversation_initiation_metadata", **formats)
        if self.scene:
            await self.scene(self)
        self.finished = True

    async def event(self, kind, **body):
        await send(self.socket, type=kind, **{f"{kind}_event": body})

    async def audio(self, event_id, seconds):
        await self.event("audio", event_id=event_id, audio_base_64=b64(seconds, 16000))

    async def content(self, **content):
        await self.socket.send(json.dumps({"serverContent": content}).encode())

    async def turn(self, seconds, *pieces):
        sound = {"mimeType": "audio/pcm;rate=24000", "data": b64(seconds, 24000)}
        await self.content(modelTurn={"parts": [{"text": "A thought."}, {"inlineData": sound}]})
        for piece in pieces:
            await self.content(outputTranscription={"text": piece})

    async def playing(self, seconds):
        """Wait for the caller to have this much audio queued, and then to hear some of it."""
        await until(lambda: self.line and self.line.queued_s > seconds / 2)
        await asyncio.sleep(0.3)

    async def noted(self, count):
        await until(lambda: self.line and len(self.line.recording.said) >= count)

    async def expect(self, text):
        while text not in str(message := await self.socket.recv()):
            pass
        return json.loads(message)


def play(mock, script=wait_for_the_agent, **dial):
    def watched(line):
        mock.line = line
        return script(line)

    recording = call(mock.serving(), watched, **dial)
    assert mock.finished, recording.fault
    return recording


def transport(address, **dial):
    """Making one opens nothing."""
    return Line(Dial(address, **dial))._transport


# ElevenLabs


def test_elevenlabs_is_given_its_overrides_and_variables_and_its_pings_are_answered():
    async def scene(mock):
        await mock.event("ping", event_id=7)
        assert await mock.expect("pong") == {"type": "pong", "event_id": 7}
        frame = await mock.expect("user_audio_chunk")
        assert frame == {"user_audio_chunk": base64.b64encode(b"\xff" * 160).decode()}
        audio = base64.b64encode(g711.encode(tone(0.1))).decode()
        await mock.event("audio", event_id=1, audio_base_64=audio)
        await until(lambda: mock.line._playout.pcm and not mock.line.queued_s)

    formats = dict.fromkeys(("user_input_audio_format", "agent_output_audio_format"), "ulaw_8000")
    mock = Mock("elevenlabs", scene, **formats)
    recording = play(mock, parameters={"format": "ulaw_8000", "language": "ko", "name": "김"})
    assert (recording.fault, sound_s(recording)) == (None, pytest.approx(0.1, abs=0.02))
    assert mock.asked["conversation_config_override"] == {"agent": {"language": "ko"}}
    assert mock.asked["dynamic_variables"] == {"name": "김"}


def test_elevenlabs_names_the_format_that_the_agent_takes():
    fault = call(Mock("elevenlabs", user_input_audio_format="ulaw_8000").serving()).fault
    assert fault.endswith("--param format=ulaw_8000")


@pytest.mark.parametrize("interruption_id", [3, 5], ids=["the old reply's", "the next reply's"])
@pytest.mark.parametrize("corrected", [True, False])
def test_elevenlabs_drops_the_interrupted_reply_and_plays_the_next(interruption_id, corrected):
    async def scene(mock):
        await mock.event("agent_response", agent_response=words(300))
        await mock.audio(3, 10)
        await mock.audio(3, 10)
        await mock.playing(20)
        await mock.event("interruption", event_id=interruption_id)
        if corrected:
            correction = {"original_agent_response": words(300), "corrected_agent_response": "So"}
            await mock.event("agent_response_correction", **correction)
        await mock.audio(3, 10)
        heard = {"user_transcript": "Wait."}
        await send(mock.socket, type="user_transcript", user_transcription_event=heard)
        await mock.audio(5, 0.5)
        await mock.event("agent_response", agent_response="Yes?")
        await mock.noted(2)

    recording = play(Mock("elevenlabs", scene))
    cut, last = texts(recording.said)
    played_s = sound_s(recording) - 0.5
    assert 0.1 < played_s < 8
    assert cut == "So" if corrected else abs(len(cut.split()) - 15 * played_s) < 3
    assert (last, texts(recording.heard), len(recording.clears)) == ("Yes?", ["Wait."], 1)


@pytest.mark.parametrize(("tools", "result"), [(Shop(), "find 7"), (None, "not available")])
def test_elevenlabs_client_tools_are_run_and_its_own_are_noted(tools, result):
    async def scene(mock):
        asked = {"tool_name": "find", "parameters": {"order": 7}}
        for call_id, waits in (("a", False), ("b", True)):
            tool = asked | {"tool_call_id": call_id, "expects_response": waits}
            await send(mock.socket, type="client_tool_call", client_tool_call=tool)
        answer = await mock.expect("client_tool_result")
        assert (answer["tool_call_id"], answer["is_error"]) == ("b", not tools)
        assert result in answer["result"]
        for name, kind in (("find", "client"), ("end_call", "system")):
            tool = {"tool_name": name, "tool_type": kind}
            await send(mock.socket, type="agent_tool_response", agent_tool_response=tool)

    recording = play(Mock("elevenlabs", scene), tools=tools)
    expected = [("find", {"order": 7})] * 2 + [("end_call", {})]
    assert ([each[1:] for each in recording.tool_calls], recording.ended_by) == (expected, "agent")


# Gemini Live


def test_gemini_is_set_up_and_asked_to_greet():
    async def scene(mock):
        assert mock.socket.request.path == "/ws"
        assert "ko" in (await receive(mock.socket))["realtimeInput"]["text"]
        sound = (await receive(mock.socket))["realtimeInput"]["audio"]
        assert sound["mimeType"] == "audio/pcm;rate=16000"
        assert base64.b64decode(sound["data"]) == bytes(640)

    mock = Mock("gemini", scene)
    settings = {"instructions": "짧게", "silence_duration_ms": "700", "end_sensitivity": "low"}
    play(mock, parameters=settings, language="ko")
    detection = {"silenceDurationMs": 700, "endOfSpeechSensitivity": "END_SENSITIVITY_LOW"}
    assert mock.asked["setup"] == {
        "model": "models/live-1",
        "generationConfig": {"responseModalities": ["AUDIO"]},
        "inputAudioTranscription": {},
        "outputAudioTranscription": {},
        "systemInstruction": {"parts": [{"text": "짧게"}]},
        "realtimeInputConfig": {"automaticActivityDetection": detection},
    }


def test_gemini_joins_the_pieces_of_each_text_and_keeps_what_was_heard():
    async def scene(mock):
        for piece in ("여보", "세요"):
            await mock.content(inputTranscription={"text": piece})
        await mock.turn(0.02, "안녕")
        await asyncio.sleep(0.1)  # The sound runs dry in mid-word.
        await mock.turn(0.1, "하세요", " 고객님")
        await mock.content(generationComplete=True)
        await mock.content(turnComplete=True)
        await mock.noted(1)
        await mock.turn(10, words(150))
        await mock.content(turnComplete=True)
        await mock.content(turnComplete=True)
        await mock.playing(10)
        await mock.content(interrupted=True)
        await mock.content(turnComplete=True)
        await mock.turn(0.1, "네?")
        await mock.content(turnComplete=True)
        await mock.noted(3)

    recording = play(Mock("gemini", scene))
    first, cut, last = texts(recording.said)
    assert (first, last, texts(recording.heard)) == ("안녕하세요 고객님", "네?", ["여보세요"])
    assert len(cut.split()) == pytest.approx(15 * (sound_s(recording) - 0.22), abs=3)


def test_gemini_has_its_tools_run():
    async def scene(mock):
        calls = [{"id": "a", "name": "find", "args": {"order": 7}}]
        await send(mock.socket, toolCall={"functionCalls": calls})
        [answer] = (await mock.expect("toolResponse"))["toolResponse"]["functionResponses"]
        assert answer == {"id": "a", "name": "find", "response": {"output": "find 7"}}

    mock = Mock("gemini", scene)
    assert [each[1:] for each in play(mock, tools=Shop()).tool_calls] == [("find", {"order": 7})]
    [tool] = mock.asked["setup"]["tools"][0]["functionDeclarations"]
    assert tool["parametersJsonSchema"] == {"type": "object"}


@pytest.mark.parametrize("code", [1000, 1008])
def test_a_gemini_session_that_expires_is_no_hang_up(code):
    async def scene(mock):
        await send(mock.socket, goAway={"timeLeft": "5s"})
        await mock.expect("audio")
        await mock.socket.close(code)

    assert "session expired" in call(Mock("gemini", scene).serving()).fault


# Vapi


def test_vapi_makes_a_call_and_ends_it():
    async def scene(mock):
        assert await mock.socket.recv() == bytes(960)
        sound = pcm.encode(tone(0.1, 24000))
        for piece in (sound[:1001], sound[1001:]):
            await mock.socket.send(piece)
        for role, kind in (("user", "partial"), ("user", "final"), ("assistant", "final")):
            said = {"role": role, "transcriptType": kind, "transcript": f"{role} {kind}"}
            await send(mock.socket, type="transcript", **said)
        given = [{"order": 7}, '{"order": 8}']
        calls = [{"function": {"name": "find", "arguments": each}} for each in given]
        await send(mock.socket, type="tool-calls", toolCallList=calls)
        await mock.expect("end-call")

    mock = Mock("vapi", scene)
    over = lambda line: until(lambda: line.recording.tool_calls and not line.queued_s)  # noqa: E731
    recording = play(mock, over, parameters={"format": "pcm_24000", "name": "김"})
    assert mock.request.startswith("post /call http")
    assert mock.asked["assistantId"] == "a"
    assert mock.asked["assistantOverrides"]["variableValues"] == {"name": "김"}
    assert mock.asked["transport"]["audioFormat"]["sampleRate"] == 24000
    assert sound_s(recording) == pytest.approx(0.1, abs=0.02)
    assert texts(recording.heard + recording.said) == ["user final", "assistant final"]
    assert [each.arguments for each in recording.tool_calls] == [{"order": 7}, {"order": 8}]


def ended(reason):
    return {"type": "status-update", "status": "ended", "endedReason": reason}


# All three


@pytest.mark.parametrize(
    ("vendor", "message", "cause"),
    [
        ("vapi", ended("assistant-ended-call"), None),
        ("vapi", ended("exceeded-max-duration"), "Vapi ended the call: exceeded-max-duration"),
        ("vapi", ended("pipeline-error-openai-429-exceeded-quota"), "429-exceeded-quota"),
        ("vapi", {"type": "error", "error": "No credit"}, "reported an error: No credit"),
        (
            "elevenlabs",
            {"type": "error", "error_event": {"error_type": "max_duration_exceeded"}},
            "max_duration_exceeded",
        ),
        ("elevenlabs", {"type": "client_error", "error_event": {"message": "Quota"}}, "Quota"),
        ("gemini", {"error": {"message": "Exhausted"}}, "reported an error: Exhausted"),
        ("gemini", {"serverContent": {"turnCompleteReason": "BLOCKLIST"}}, "content filter"),
        *((vendor, [], "malformed") for vendor in VARIABLES),
    ],
)
def test_a_message_that_ends_the_call(vendor, message, cause):
    async def scene(mock):
        await mock.socket.send(json.dumps(message))
        await mock.socket.wait_closed()

    recording = call(Mock(vendor, scene).serving())
    assert cause in recording.fault if cause else recording.ended_by == "agent"


@every_vendor
def test_a_lost_connection_is_not_the_agents_hang_up(vendor):
    async def scene(mock):
        await mock.socket.recv()
        mock.socket.transport.abort()

    assert "was lost" in play(Mock(vendor, scene)).fault


@pytest.mark.parametrize("vendor", ["elevenlabs", "gemini"])
@pytest.mark.parametrize("code", [1000, 1007, 1011])
def test_a_session_that_is_refused_by_closing(vendor, code):
    async def refuse(socket):
        await socket.close(code, "Too many sessions")

    recording = call(websocket(vendor, refuse, "/ws?model=a"))
    assert recording.fault.endswith("Too many sessions")
    assert not recording.connected


@signing_vendors
@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, {"message": "Wrong key s3cr…"}, "HTTP 401: check the key: it is "),
        (429, {"detail": {"message": "Slow down"}}, "--concurrency; the server said: Slow down"),
        (400, {"message": [f"No credit for {KEY}"]}, "No credit for ***"),
        (503, "<html>", "HTTP 503"),
        (307, "", "redirects are not followed"),
        (200, {}, "malformed"),
        (200, Mock.signing(7), "malformed"),
        (200, Mock.signing("ws://127.0.0.1:port/"), "malformed"),
        (200, " " * (5 << 20), "over 4 MiB"),
    ],
    ids=range(9),
)
def test_a_call_that_is_refused_over_http(vendor, status, body, cause, at_home):
    fault = call(Mock(vendor, reply=lambda mock: (status, body), signs=True).serving()).fault
    assert cause in fault
    assert "s3cr" not in fault


def test_a_vapi_account_whose_lines_are_busy():
    blocked = {"subscriptionLimits": {"concurrencyBlocked": True}}
    mock = Mock("vapi", reply=lambda mock: (201, mock.signing(mock.signed) | blocked))
    assert "every line of the Vapi account is busy" in call(mock.serving()).fault
    assert not mock.socket


@signing_vendors
@pytest.mark.parametrize("status", [403, 404])
def test_a_signed_address_that_has_expired(vendor, status, at_home):
    @asynccontextmanager
    async def far_end():
        refuse = lambda socket, request: socket.respond(status, "")  # noqa: E731
        async with websocket("", None, process_request=refuse) as gone:
            reply = 200, Mock.signing(gone.removeprefix("+"))
            async with Mock(vendor, reply=lambda mock: reply, signs=True).serving() as address:
                yield address

    assert "signed address has expired" in call(far_end()).fault


@signing_vendors
def test_a_signed_address_on_another_host_is_not_followed(vendor, at_home):
    """`localhost` leads to this test's own mock, but is not the name that was dialled."""

    def elsewhere(mock):
        return 200, mock.signing(mock.signed.replace("127.0.0.1", "localhost"))

    mock = Mock(vendor, reply=elsewhere, signs=True)
    assert "sent the call on to ws://localhost;" in call(mock.serving()).fault
    assert not mock.socket


@every_vendor
def test_a_key_in_the_environment_goes_to_no_other_host(vendor, monkeypatch):
    for name in (*VARIABLES.values(), "GOOGLE_API_KEY", "CALLGAUGE_API_KEY"):
        monkeypatch.setenv(name, KEY)
    play(mock := Mock(vendor))
    assert KEY not in f"{mock.request} {mock.socket.request.headers} {mock.asked}"


@every_vendor
def test_a_key_in_a_header_goes_where_the_user_sent_it_and_through_no_proxy(vendor, monkeypatch):
    mock, visits = Mock(vendor, signs=vendor != "gemini"), []

    async def proxy(reader, writer):
        visits.append(await reader.readline())

    @asynccontextmanager
    async def far_end():
        async with tcp("http://{}", proxy) as url, mock.serving() as address:
            for name in ("ws_proxy", "http_proxy", "all_proxy"):
                monkeypatch.setenv(name, url)
            monkeypatch.setenv("no_proxy", "")
            yield address

    assert call(far_end(), headers={HEADERS[vendor]: KEY}).fault is None
    assert (KEY in mock.request, KEY in str(mock.socket.request.headers), visits) == (
        mock.signs,
        not mock.signs,
        [],
    )


@pytest.mark.parametrize(
    ("address", "is_own"),
    [
        ("elevenlabs:agent_1", True),
        ("elevenlabs+wss://api.eu.residency.elevenlabs.io/v1/convai/conversation?agent_id=a", True),
        ("elevenlabs+ws://api.elevenlabs.io/?agent_id=a", False),
        ("elevenlabs+wss://api.elevenlabs.io.example/?agent_id=a", False),
        ("elevenlabs+wss://api.elevenlabs.io@bot.example/?agent_id=a", False),
        ("gemini:gemini-3.8-live", True),
        ("gemini+wss://storage.googleapis.com/?model=a", False),
        ("vapi:0f-1", True),
        ("vapi+https://notvapi.ai/call?assistant_id=a", False),
    ],
)
def test_which_hosts_are_the_vendors_own(address, is_own, monkeypatch):
    monkeypatch.setenv(VARIABLES[Dial(address).scheme], KEY)
    made = transport(address)
    assert (KEY in str(made.headers), made.paid) == (is_own, True)


@pytest.mark.parametrize(
    ("address", "paid"),
    [
        ("vapi+http://localhost:8765/call?assistant_id=a", False),
        ("openai+ws://localhost:8765", False),
        ("openai+wss://api.openai.com/v1/realtime", True),
        ("openai+wss://name.openai.azure.com/openai/v1/realtime", True),
    ],
)
def test_which_calls_are_paid(address, paid):
    assert transport(address, headers={"api-key": KEY}).paid == paid


@pytest.mark.parametrize(
    ("address", "dial", "cause"),
    [
        ("vapi:a", {}, "set VAPI_API_KEY"),
        ("gemini:a", {}, "set GEMINI_API_KEY"),
        ("elevenlabs:", {}, "should have the form elevenlabs:AGENT_ID"),
        ("elevenlabs:a&b=c", {}, "should have the form"),
        ("vapi+ws://localhost/call?assistant_id=a", {}, "should have the form"),
        ("vapi+http://localhost/call", {}, "assistant_id=ID"),
        ("gemini+ws://localhost", {}, "model=MODEL"),
        ("gemini+ws://localhost?model=a", {"parameters": {"voices": "a"}}, "no --param voices"),
        ("gemini+ws://localhost?model=a", {"parameters": {"end_sensitivity": "1"}}, "low, high"),
        ("elevenlabs:a", {"parameters": {"format": "mp3"}}, "is one of pcm_8000"),
        ("elevenlabs:a", {"caller_id": "1"}, "no caller ID"),
    ],
)
def test_a_mistake_is_named_before_any_call(address, dial, cause):
    with pytest.raises(UsageError, match=cause):
        transport(address, **dial)


@every_vendor
def test_no_key_or_signed_address_reaches_a_folder_or_a_log(vendor, at_home, tmp_path, caplog):
    async def scene(mock):
        await mock.socket.recv()
        await mock.socket.close(1008, f"Not for {KEY} at {mock.signed if mock.signs else ''}")

    def run(address):
        try:
            probe(address, Settings(only=["response"], trials=1), limits=Limits(1), out=tmp_path)
        except CallgaugeError as error:
            return str(error)
        return ""

    async def main():
        async with mock.serving() as address:
            return await asyncio.to_thread(run, address)

    mock = Mock(vendor, scene, signs=vendor != "gemini")
    caplog.set_level(logging.DEBUG)
    error = asyncio.run(main())
    assert KEY in f"{mock.request} {mock.socket.request.headers}"
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Not for ***" in stored
    logged = [each.getMessage() for each in caplog.records if each.name != "websockets.server"]
    assert "s3cret" not in f"{stored} {logged} {error}"


@signing_vendors
def test_a_served_agent_is_given_the_variables_and_the_address_of_its_tools(vendor):
    dials = []

    async def agent(phone):
        dials.append(phone.dial)

    async def main():
        async with serving(Dial(agent), vendor) as address:
            dial = Dial(address, headers={HEADERS[vendor]: KEY}, parameters={"name": "김"})
            dial = transport_for(dial).offering_tools(dial, "url", "token")
            return await place_call(dial, lambda line: asyncio.sleep(20))

    assert clock.run(main()).ended_by == "agent"
    offer = {"callgauge_tools_url": "url", "callgauge_token": "token"}
    assert dials[0].parameters == {"name": "김", **offer}


def test_a_served_vapi_agent_takes_no_call_from_another_sites_page():
    async def agent(phone):
        pytest.fail("it was called")

    fault = call(serving(Dial(agent), "vapi"), headers={"Origin": "https://example.com"}).fault
    assert "HTTP 403" in fault


@pytest.mark.parametrize("wire", ["openai", "elevenlabs", "gemini"])
def test_a_reply_that_the_caller_hangs_up_on_keeps_the_words_that_were_heard(wire):
    async def agent(phone):
        phone.play(tone(20, phone.rate), text=words(300))
        await asyncio.Event().wait()

    async def script(line):
        await until(lambda: line.queued_s > 10)
        await asyncio.sleep(0.4)

    recording = call(serving(Dial(agent), wire), script)
    [note] = recording.said
    assert len(note.text.split()) == pytest.approx(15 * sound_s(recording), abs=3)
    assert note.at_s == pytest.approx(recording.duration_s, abs=0.05)
