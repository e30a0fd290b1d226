"""`openai+wss://host/v1/realtime?model=NAME`: OpenAI's Realtime API, or a server that follows it.

The protocol leaves barge-in to its client, so this does what a telephone bridge must: when the
server hears the caller, it drops the queued audio and says how much of it was played.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from callgauge.errors import UsageError
from callgauge.live.transport import Dial, LineFault, Receiver
from callgauge.live.transports import _realtime_session as sessions
from callgauge.live.transports._session import SessionTransport, server_error
from callgauge.live.transports._websocket import Message, json_object
from callgauge.messages import msg
from callgauge.models.endpoint import Cut, api_key, cut_by, is_openai, key_header

# Marks the requests that can cross with the server's own moves, whose failure harms nothing.
_MAY_FAIL = "callgauge_may_fail"
_CROSSED = "conversation_already_has_active_response"


class Realtime(SessionTransport):
    protocol = "Realtime"
    example = "openai+wss://api.openai.com/v1/realtime?model=gpt-realtime-2.1"
    credentials = msg("check the key, in OPENAI_API_KEY for OpenAI or else CALLGAUGE_API_KEY")

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self.paid = is_openai(self.url) or f"{urlsplit(self.url).hostname}".endswith(".azure.com")
        self._session, self._input, self._greets = sessions.wanted(dial)
        self._output, self.rate = self._input, self._input.rate
        self._interrupts = sessions.interrupts(self._session)
        self._key = api_key(self.url) or ""
        if "Authorization" not in self.headers and "api-key" not in self.headers:
            if self._key:
                self.headers.update(key_header(self.url, self._key))
            elif is_openai(self.url):
                raise UsageError(msg("set OPENAI_API_KEY to call OpenAI's Realtime API"))
        self._tool_calls: dict[str, Mapping[str, Any]] = {}

    async def begin(self) -> None:
        await self.until_ready()
        if self._greets:
            self._event("response.create")

    def receive(self, message: Message) -> None:
        event = json_object(message)
        match event["type"]:
            case "response.output_audio.delta" | "response.audio.delta":
                pcm = self._output.decode(event["delta"])
                self.utterances.play(pcm, self._output.rate, event.get("item_id", ""))
            case "input_audio_buffer.speech_started" if self._interrupts:
                self._barge_in()
            case "response.output_audio_transcript.done" | "response.audio_transcript.done":
                item = self.utterances.named(event.get("item_id", ""))
                item.text = f"{item.text} {event['transcript']}"
                self.utterances.note_when_played(item)
            case "conversation.item.input_audio_transcription.completed":
                self.line.heard(str(event["transcript"]))
            case "response.function_call_arguments.done":
                self._tool_calls[event["call_id"]] = event
            case "response.created":
                self.utterances.finish()
            case "response.done":
                self._response_done(event.get("response") or {})
            case "session.created":
                session = sessions.in_dialect_of(event.get("session") or {}, self._session)
                self._event("session.update", session=session)
            case "session.updated":
                self._adopt(event.get("session") or {})
            case "error":
                self._error(event["error"])

    def speak(self, pcm: bytes) -> None:
        self._event("input_audio_buffer.append", audio=self._input.encode(pcm))

    def secrets(self) -> tuple[str, ...]:
        return (self._key,)

    def _adopt(self, session: Mapping[str, Any]) -> None:
        takes = sessions.format_in(session, "input", self._input)
        if takes != self._input:
            raise LineFault(
                msg(
                    "the server takes audio/{name} at {rate} Hz, not what was asked for: set "
                    "--param format",
                    takes.name,
                    takes.rate,
                )
            )
        self._output = sessions.format_in(session, "output", self._output)
        self._interrupts &= sessions.interrupts(session)
        self.ready = True

    def _barge_in(self) -> None:
        for item in self.utterances.interrupt():
            self._event(
                "conversation.item.truncate",
                event_id=_MAY_FAIL,
                item_id=item.id,
                content_index=0,
                audio_end_ms=int((item.played_s or 0) * 1000),
            )
            self.utterances.note(item)

    def _response_done(self, response: Mapping[str, Any]) -> None:
        if cut := self._cut(response):
            raise LineFault(cut.cause)
        self.utterances.finish()
        calls, self._tool_calls = self._tool_calls, {}
        for item in self._output_of(response):
            if item["type"] == "function_call":
                calls[item["call_id"]] = item
        if calls and response.get("status") == "completed":
            for call_id, call in calls.items():
                self.tool_result(call_id, self.run_tool(call["name"], call["arguments"]))
            self._event("response.create", event_id=_MAY_FAIL)

    def _cut(self, response: Mapping[str, Any]) -> Cut | None:
        return cut_by((response.get("status_details") or {}).get("reason"))

    def _output_of(self, response: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
        if response.get("status") == "failed":
            self._error((response.get("status_details") or {}).get("error") or {})
        return response.get("output") or ()

    def tool_result(self, call_id: str, output: str) -> None:
        item = {"type": "function_call_output", "call_id": call_id, "output": output}
        self._event("conversation.item.create", item=item)

    def _error(self, error: Mapping[str, Any]) -> None:
        if error.get("event_id") != _MAY_FAIL and error.get("code") != _CROSSED:
            raise server_error(error.get("message") or error.get("code"))

    def _event(self, kind: str, **fields: object) -> None:
        self.send_json({"type": kind, **fields})


TRANSPORT = Realtime
