"""Every message, in either direction, is checked against the OpenAI SDK's own types."""

import asyncio
import base64
import json

import pytest
from openai.types.beta.realtime import SessionUpdateEvent as BetaUpdate
from openai.types.realtime import RealtimeClientEvent, RealtimeServerEvent
from pydantic import TypeAdapter
from websockets.asyncio.client import connect

from callgauge.audio import g711, pcm
from callgauge.errors import UsageError
from callgauge.live import clock
from callgauge.live.line import Line
from callgauge.live.serve import serving
from callgauge.live.transport import Dial
from tests.live.transports.wires import call, receive, send, sound_s, tone, until, websocket

CLIENT, SERVER = TypeAdapter(RealtimeClientEvent), TypeAdapter(RealtimeServerEvent)
PART = {"response_id": "r", "output_index": 0, "content_index": 0}


def checked(kinds, event):
    """The SDK's types let unknown fields through, so those are looked for too."""
    kinds.validate_python(event, extra="forbid")
    return event


class Server:
    """Follows a scene, which is an async function of this."""

    def __init__(self, scene, **session):
        self.scene, self.session, self.finished = scene, session, False

    async def __call__(self, socket):
        self.socket = socket
        await self.send("session.created", session={"type": "realtime"})
        self.asked = (await self.expect("session.update"))["session"]
        await self.send("session.updated", session=self.asked | self.session)
        await self.scene(self)
        self.finished = True

    async def send(self, kind, **fields):
        event = checked(SERVER, {"type": kind, "event_id": "e", **fields})
        await self.socket.send(json.dumps(event))

    async def next(self):
        return checked(CLIENT, json.loads(await self.socket.recv()))

    async def expect(self, kind):
        while (event := await self.next())["type"] != kind:
            assert event["type"] == "input_audio_buffer.append"
        return event

    async def audio(self, item, data):
        delta = base64.b64encode(data).decode()
        await self.send("response.output_audio.delta", item_id=item, delta=delta, **PART)

    async def say(self, item, seconds, text):
        await self.send("response.created", response={})
        await self.audio(item, g711.encode(tone(seconds)))
        kind = "response.output_audio_transcript.done"
        await self.send(kind, item_id=item, transcript=text, **PART)

    async def hear_caller(self):
        await self.send("input_audio_buffer.speech_started", item_id="u", audio_start_ms=0)

    async def wait(self, frames):
        for _ in range(frames):
            await self.expect("input_audio_buffer.append")


def play(scene, session=None, **dial):
    server = Server(scene, **session or {})
    dial["parameters"] = {"greet": "false", **dial.get("parameters", {})}
    recording = call(websocket("openai", server), **dial)
    assert server.finished, recording.fault
    return recording


def test_the_session_has_the_settings_given_and_no_others():
    async def scene(server):
        await server.expect("response.create")
        assert server.asked["instructions"] == "짧게 답하세요"
        assert server.asked["audio"] == {
            "input": {
                "format": {"type": "audio/pcm", "rate": 24000},
                "transcription": {"model": "whisper-1"},
                "turn_detection": {"type": "server_vad", "silence_duration_ms": 700},
            },
            "output": {"format": {"type": "audio/pcm", "rate": 24000}, "voice": "marin"},
        }
        frame = await server.expect("input_audio_buffer.append")
        assert base64.b64decode(frame["audio"]) == bytes(960)

    settings = {"instructions": "짧게 답하세요", "voice": "marin", "silence_duration_ms": "700"}
    play(
        scene,
        parameters=settings | {"format": "pcm", "transcription": "whisper-1", "greet": "True"},
    )


def test_barge_in_drops_the_audio_and_truncates_each_item_to_what_played():
    cuts = {}

    async def scene(server):
        await server.say("a", 40, " ".join(["word"] * 400))
        await server.say("b", 1, "never heard")
        await asyncio.sleep(0.3)
        await server.hear_caller()
        for _ in range(2):
            cut = await server.expect("conversation.item.truncate")
            cuts[cut["item_id"]] = cut["audio_end_ms"]
        await server.audio("b", g711.encode(tone(1)))  # Sent before the server had stopped.
        error = {"type": "invalid_request_error", "message": "late", "event_id": cut["event_id"]}
        await server.send("error", error=error)
        await server.hear_caller()
        await server.wait(5)

    recording = play(scene)
    assert recording.fault is None
    assert cuts["b"] == 0
    assert cuts["a"] / 1000 == pytest.approx(sound_s(recording), abs=0.1)
    [note] = recording.said
    assert len(note.text.split()) == pytest.approx(cuts["a"] / 100, abs=1)


def test_an_item_that_has_played_is_not_truncated():
    async def scene(server):
        await server.say("a", 0.05, "Hello there.")
        await server.send("response.done", response={"status": "completed"})
        await server.wait(2)
        await asyncio.sleep(0.2)
        await server.hear_caller()
        await server.wait(20)

    assert [note.text for note in play(scene).said] == ["Hello there."]


def test_an_agent_set_not_to_be_interrupted_talks_on():
    async def scene(server):
        await server.say("a", 10, "")
        await server.hear_caller()
        await server.wait(10)

    assert play(scene, parameters={"interrupt_response": "false"}).clears == []


def test_audio_is_read_in_the_format_that_the_server_chose():
    async def scene(server):
        await server.audio("a", pcm.encode(tone(0.1, 24000)))
        await server.wait(10)

    session = {"audio": {"output": {"format": {"type": "audio/pcm", "rate": 24000}}}}
    assert play(scene, session).agent.rate == 24000


class Shop:
    definitions = ({"name": "find", "description": "Finds.", "parameters": {"type": "object"}},)

    def call(self, name, arguments):
        return f"{name} {arguments['order']}"


@pytest.mark.parametrize(("tools", "result"), [(Shop(), "find 7"), (None, "not available")])
def test_tools_run_only_for_a_completed_response(tools, result):
    def asking(status, *arguments):
        item = {"type": "function_call", "name": "find"}
        output = [item | {"call_id": text, "arguments": text} for text in arguments]
        return {"status": status, "output": output}

    async def scene(server):
        assert len(server.asked.get("tools", ())) == bool(tools)
        announced = {"response_id": "r", "item_id": "f", "output_index": 0, "name": "find"}
        for status, text in (("cancelled", '{"order": 1}'), ("completed", '{"order": 7}')):
            kind = "response.function_call_arguments.done"
            await server.send(kind, call_id=text, arguments=text, **announced)
            await server.send("response.done", response=asking(status, text, "{oops"))
        for call_id, output in (('{"order": 7}', result), ("{oops", "not a JSON object")):
            item = (await server.expect("conversation.item.create"))["item"]
            assert item["call_id"] == call_id
            assert output in item["output"]
        await server.expect("response.create")

    assert [each[1:] for each in play(scene, tools=tools).tool_calls] == [("find", {"order": 7})]


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("error", {"error": {"type": "x", "message": "Wrong key sk-0wn-key."}}, "Wrong key ***."),
        (
            "response.done",
            {"response": {"status": "failed", "status_details": {"error": {"code": "quota"}}}},
            "reported an error: quota",
        ),
        (
            "session.updated",
            {
                "session": {
                    "type": "realtime",
                    "audio": {"input": {"format": {"type": "audio/pcm"}}},
                }
            },
            "takes audio/pcm at 24000 Hz",
        ),
        ("response.output_audio.delta", {"item_id": "a", "delta": "?", **PART}, "malformed"),
        (
            "response.output_audio.delta",
            {"item_id": "a", "delta": "/" * 1_400_000, **PART},
            "flood",
        ),
        *(
            ("response.done", {"response": {"status_details": {"reason": reason}}}, cause)
            for reason, cause in [
                ("max_output_tokens", "length limit"),
                ("content_filter", "filter"),
            ]
        ),
    ],
    ids=range(7),
)
def test_faults(kind, fields, cause, monkeypatch):
    async def scene(server):
        assert server.socket.request.headers["Authorization"] == "Bearer sk-0wn-key"
        await server.send(kind, **fields)

    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-alone")
    monkeypatch.setenv("CALLGAUGE_API_KEY", "sk-0wn-key")
    assert cause in play(scene).fault


def test_a_reply_that_is_cut_after_some_sound_is_named():
    async def scene(server):
        await server.say("a", 0.2, "Your balance is")
        ending = {"status": "incomplete", "status_details": {"reason": "max_output_tokens"}}
        await server.send("response.done", response=ending)

    assert "length limit" in play(scene).fault


def test_a_missing_key_is_named_before_any_call(monkeypatch):
    for name in ("OPENAI_API_KEY", "CALLGAUGE_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UsageError, match="set OPENAI_API_KEY"):
        Line(Dial("openai+wss://api.openai.com/v1/realtime"))  # Making a line opens nothing.


def test_a_served_agent_sends_valid_events():
    async def agent(phone):
        phone.heard("hello")
        phone.play(tone(0.1, phone.rate), text="Hi.")
        phone.clear()

    async def main():
        async with (
            serving(Dial(agent), "openai") as address,
            connect(address.removeprefix("openai+"), proxy=None) as socket,
        ):
            await socket.send('{"type": "session.update", "session": {"type": "realtime"}}')
            return [checked(SERVER, json.loads(message))["type"] async for message in socket]

    assert len(set(clock.run(main()))) == 8


def test_a_server_of_the_beta_protocol_is_spoken_to_in_that():
    asked = {}

    async def server(socket):
        await send(socket, type="session.created", session={"input_audio_format": "pcm16"})
        update = await receive(socket, type="session.update")
        asked.update(checked(TypeAdapter(BetaUpdate), update)["session"])
        await send(socket, type="session.updated", session=asked | {"output_audio_format": "pcm16"})
        await receive(socket, type="response.create")
        delta = base64.b64encode(pcm.encode(tone(0.1, 24000))).decode()
        await send(socket, type="response.audio.delta", item_id="a", delta=delta)
        await send(socket, type="response.audio_transcript.done", item_id="a", transcript="Hi.")
        await socket.wait_closed()

    settings = {"voice": "sage", "silence_duration_ms": "700", "transcription": "whisper-1"}
    heard = lambda line: until(lambda: line.recording.said)  # noqa: E731
    recording = call(websocket("openai", server), heard, parameters=settings, tools=Shop())
    assert (recording.fault, recording.agent.rate) == (None, 24000)
    assert asked.pop("tools")[0]["name"] == "find"
    assert asked == {
        "modalities": ["audio", "text"],
        "voice": "sage",
        "input_audio_format": "g711_ulaw",
        "output_audio_format": "g711_ulaw",
        "input_audio_transcription": {"model": "whisper-1"},
        "turn_detection": {"type": "server_vad", "silence_duration_ms": 700},
    }
