"""`openai+wss://host/v1/realtime?model=NAME`: OpenAI's Realtime API, or a server that follows it.

The protocol leaves barge-in to its client, so this does what a telephone bridge must: when the
server hears the caller, it drops the queued audio and says how much of it was played.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from callgauge.errors import UsageError
from callgauge.live.transport import (
    NO_ARGUMENTS,
    SAMPLE_BYTES,
    Dial,
    LineFault,
    Receiver,
    arguments_in,
)
from callgauge.live.transports import _realtime_session as sessions
from callgauge.live.transports._websocket import Message, WebSocketTransport, json_object
from callgauge.live.transports._wire import quoted, refuse_caller_id
from callgauge.messages import msg
from callgauge.models.endpoint import Cut, api_key, cut_by, is_openai, key_header

# Marks the requests that can cross with the server's own moves, whose failure harms nothing.
_MAY_FAIL = "callgauge_may_fail"
_CROSSED = "conversation_already_has_active_response"


@dataclass
class _Item:
    """One utterance of the agent's: how much audio came, and how much had played when cut."""

    id: str
    length_s: float = 0.0
    played_s: float | None = None
    finished: bool = False

    def heard_part(self, text: str) -> str:
        if self.played_s is None or not self.length_s:
            return text
        words = text.split()
        return " ".join(words[: round(len(words) * self.played_s / self.length_s)])


class Realtime(WebSocketTransport):
    protocol = "Realtime"
    example = "openai+wss://api.openai.com/v1/realtime?model=gpt-realtime-2.1"
    credentials = msg("check the key, in OPENAI_API_KEY for OpenAI or else CALLGAUGE_API_KEY")

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        refuse_caller_id(dial)
        self._session, self._input, self._greets = sessions.wanted(dial)
        self._output, self.rate = self._input, self._input.rate
        self._interrupts = sessions.interrupts(self._session)
        self._key = api_key(self.url) or ""
        if "Authorization" not in self.headers and "api-key" not in self.headers:
            if self._key:
                self.headers.update(key_header(self.url, self._key))
            elif is_openai(self.url):
                raise UsageError(msg("set OPENAI_API_KEY to call OpenAI's Realtime API"))
        self._ready = False
        self._items: list[_Item] = []
        self._tool_calls: dict[str, Mapping[str, Any]] = {}

    async def begin(self) -> None:
        await self.listen_until(lambda: self._ready)
        if not self._ready:
            raise LineFault(msg("the server hung up before the Realtime session had begun"))
        if self._greets:
            self._event("response.create")

    def receive(self, message: Message) -> None:
        event = json_object(message)
        match event["type"]:
            case "response.output_audio.delta" | "response.audio.delta":
                self._play(event.get("item_id", ""), self._output.decode(event["delta"]))
            case "input_audio_buffer.speech_started" if self._interrupts:
                self._barge_in()
            case "response.output_audio_transcript.done" | "response.audio_transcript.done":
                self._note_text(event.get("item_id", ""), str(event["transcript"]))
            case "conversation.item.input_audio_transcription.completed":
                self.line.heard(str(event["transcript"]))
            case "response.function_call_arguments.done":
                self._tool_calls[event["call_id"]] = event
            case "response.created":
                self._finish_items()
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
        self._ready = True

    def _play(self, item_id: str, pcm: bytes) -> None:
        if not self._items or self._items[-1].id != item_id or self._items[-1].finished:
            self._finish_items()
            self._items.append(_Item(item_id))
        item = self._items[-1]
        item.length_s += len(pcm) / SAMPLE_BYTES / self._output.rate
        if item.played_s is None:
            self.line.play(pcm, self._output.rate)

    def _finish_items(self) -> None:
        if self._items:
            self._items[-1].finished = True

    def _barge_in(self) -> None:
        unplayed_s = self.line.queued_s
        for item in reversed(self._items):
            if item.played_s is not None or (item.finished and unplayed_s <= 0):
                break
            item.played_s = max(item.length_s - unplayed_s, 0.0)
            unplayed_s -= item.length_s
            self._event(
                "conversation.item.truncate",
                event_id=_MAY_FAIL,
                item_id=item.id,
                content_index=0,
                audio_end_ms=int(item.played_s * 1000),
            )
        self.line.clear()

    def _note_text(self, item_id: str, text: str) -> None:
        """Text comes long before its sound has played, and may yet be cut short."""
        item = next((item for item in reversed(self._items) if item.id == item_id), _Item(item_id))
        self.line.mark(partial(self._said, item, text))

    def _said(self, item: _Item, text: str) -> None:
        if heard := item.heard_part(text):
            self.line.said(heard)

    def _response_done(self, response: Mapping[str, Any]) -> None:
        if cut := self._cut(response):
            raise LineFault(cut.cause)
        self._finish_items()
        calls, self._tool_calls = self._tool_calls, {}
        for item in self._output_of(response):
            if item["type"] == "function_call":
                calls[item["call_id"]] = item
        if calls and response.get("status") == "completed":
            for call_id, call in calls.items():
                self.tool_result(call_id, self._run_tool(call))
            self._event("response.create", event_id=_MAY_FAIL)

    def _cut(self, response: Mapping[str, Any]) -> Cut | None:
        return cut_by((response.get("status_details") or {}).get("reason"))

    def _output_of(self, response: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
        if response.get("status") == "failed":
            self._error((response.get("status_details") or {}).get("error") or {})
        return response.get("output") or ()

    def _run_tool(self, call: Mapping[str, Any]) -> str:
        """A model's mistake is told to the model, as its own application would."""
        if not isinstance(call["name"], str):
            raise ValueError(msg("a tool's name is not text"))
        if (arguments := arguments_in(call["arguments"])) is NO_ARGUMENTS:
            return json.dumps({"error": "the arguments are not a JSON object"})
        self.line.tool_call(call["name"], arguments)
        return self.dial.use_tool(call["name"], arguments)

    def tool_result(self, call_id: str, output: str) -> None:
        item = {"type": "function_call_output", "call_id": call_id, "output": output}
        self._event("conversation.item.create", item=item)

    def _error(self, error: Mapping[str, Any]) -> None:
        if error.get("event_id") != _MAY_FAIL and error.get("code") != _CROSSED:
            cause = error.get("message") or error.get("code") or msg("it gave no cause")
            raise LineFault(msg("the server reported an error: {cause}", quoted(cause)))

    def _event(self, kind: str, **fields: object) -> None:
        self.send(json.dumps({"type": kind, **fields}))


TRANSPORT = Realtime
