"""An agent behind the audio events of OpenAI's Realtime API. It takes no instructions or tools."""

import json
from collections.abc import Mapping
from functools import partial
from secrets import token_hex
from typing import Any

from callgauge.live.serve._websocket import WebSocketEnd
from callgauge.live.transports._realtime_session import FORMATS, describe, format_in
from callgauge.live.transports._websocket import Message, json_object

_USAGE = {"type": "duration", "seconds": 0}


class RealtimeEnd(WebSocketEnd):
    protocol = "Realtime"
    address = "openai+ws://{}/v1/realtime"
    _input = _output = FORMATS["pcm"]
    rate = _output.rate
    _text = ""

    async def begin(self) -> None:
        self._event("session.created", session=self._session())
        event = json_object(await self.socket.recv())
        if event["type"] == "session.update":
            self._update(event["session"])

    def receive(self, message: Message) -> None:
        event = json_object(message)
        if event["type"] == "input_audio_buffer.append":
            self.hear(self._input.decode(event["audio"]), self._input.rate)
        elif event["type"] == "session.update":
            self._update(event["session"])

    def _update(self, session: Mapping[str, Any]) -> None:
        self._input = format_in(session, "input", self._input)
        self._output = format_in(session, "output", self._output)
        self.rate = self._output.rate
        self._event("session.updated", session=self._session())

    def send_audio(self, pcm: bytes, rate: int) -> None:
        """Each piece of audio is a response of its own."""
        response = {"id": f"resp_{token_hex(8)}"}
        part = partial(
            self._event,
            response_id=response["id"],
            item_id=f"item_{token_hex(8)}",
            output_index=0,
            content_index=0,
        )
        self._event("response.created", response={**response, "status": "in_progress"})
        part("response.output_audio.delta", delta=self._output.encode(pcm))
        if self._text:
            part("response.output_audio_transcript.done", transcript=self._text)
            self._text = ""
        self._event("response.done", response={**response, "status": "completed"})

    def drop_audio(self) -> None:
        at_ms = round(self.phone.now * 1000)
        self._caller_event("input_audio_buffer.speech_started", audio_start_ms=at_ms)

    def said(self, text: str) -> None:
        self._text = text

    def heard(self, text: str) -> None:
        kind = "conversation.item.input_audio_transcription.completed"
        self._caller_event(kind, content_index=0, transcript=text, usage=_USAGE)

    def _session(self) -> dict[str, object]:
        formats = {"input": self._input, "output": self._output}
        audio = {way: {"format": describe(each)} for way, each in formats.items()}
        return {"type": "realtime", "audio": audio}

    def _caller_event(self, kind: str, **fields: object) -> None:
        self._event(kind, item_id=f"item_{token_hex(8)}", **fields)

    def _event(self, kind: str, **fields: object) -> None:
        self.send(json.dumps({"type": kind, "event_id": f"event_{token_hex(8)}", **fields}))


listen = RealtimeEnd.listen
