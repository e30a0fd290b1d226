"""OpenAI's Realtime API in text: the session of a call, with words in place of sound."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from callgauge.live.chat_model import CutShortFault
from callgauge.live.faults import connecting
from callgauge.live.transport import Dial, LineFault, Receiver
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports.openai import Realtime
from callgauge.messages import msg
from callgauge.models.endpoint import ToolCall


class RealtimeText(Realtime):
    """A `Model`, as `live.chat_model` has it."""

    def __init__(self, dial: Dial) -> None:
        # No sound is asked for, so nothing is ever handed to a line.
        super().__init__(dial, cast("Receiver", None))
        self._session["output_modalities"] = ["text"]
        self._greets = self._has_answered = False
        self._response: Mapping[str, Any] | None = None

    async def hear(self, text: str) -> None:
        if not self.ready:
            with connecting():
                await self.connect()
        content = [{"type": "input_text", "text": text}]
        item = {"type": "message", "role": "user", "content": content}
        self._event("conversation.item.create", item=item)
        self._has_answered = False

    async def respond(self) -> tuple[str, Sequence[ToolCall]]:
        response = await self._next_response()
        output = self._output_of(response)
        parts = (part.get("text") for item in output for part in item.get("content") or ())
        text = " ".join(filter(None, parts))
        if cut := self._cut(response):
            raise CutShortFault(cut, text)
        calls = [
            ToolCall(item["call_id"], item["name"], item["arguments"])
            for item in output
            if item["type"] == "function_call"
        ]
        self._has_answered |= bool(text or calls)
        if not self._has_answered:
            raise LineFault(msg("the server gave no text: it may take speech alone (--no-text)"))
        return text, calls

    def receive(self, message: Message) -> None:
        event = json_object(message)
        if event["type"] == "response.done":
            self._response = event["response"]
        elif event["type"] in ("session.created", "session.updated", "error"):
            super().receive(message)

    async def _next_response(self) -> Mapping[str, Any]:
        self._event("response.create")
        await self.listen_until(lambda: self._response is not None)
        response, self._response = self._response, None
        if response is None:
            raise LineFault(msg("the server hung up before it had answered"))
        return response
