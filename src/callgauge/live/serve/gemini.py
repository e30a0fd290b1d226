"""An agent behind the audio messages of Gemini Live. It takes no instructions or tools."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

from callgauge.live.serve._websocket import WebSocketEnd, pieces
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports.gemini import INPUT, OUTPUT, blob, format_of
from callgauge.messages import msg

# This is Protocol Buffers' JSON, which has two spellings of each name, and two of base64.
_STANDARD_BASE64 = str.maketrans("-_", "+/")


class GeminiEnd(WebSocketEnd):
    protocol = "Gemini Live"
    address = "gemini+ws://{}/ws?model=any"
    rate = OUTPUT.rate
    _text = ""
    _plays = 0

    async def begin(self) -> None:
        if "setup" not in json_object(await self.socket.recv()):
            raise ValueError(msg("a session must begin with its setup"))
        self._message(setupComplete={})

    def receive(self, message: Message) -> None:
        given = _field(json_object(message), "realtimeInput", "realtime_input") or {}
        older = _field(given, "mediaChunks", "media_chunks") or ()
        for sound in filter(None, (given.get("audio"), *older)):
            audio = format_of(_field(sound, "mimeType", "mime_type"), INPUT)
            self.hear(audio.decode(sound["data"].translate(_STANDARD_BASE64)), audio.rate)

    def send_audio(self, pcm: bytes, rate: int) -> None:
        for piece in pieces(pcm):
            turn = {"role": "model", "parts": [{"inlineData": blob(piece, OUTPUT)}]}
            self._content(modelTurn=turn)
        if self._text:
            self._content(outputTranscription={"text": self._text})
            self._content(generationComplete=True)
            self._text = ""
        self._plays += 1
        self.mark(partial(self._played, self._plays))

    def _played(self, plays: int) -> None:
        """A turn is complete once all its audio has played, or has been dropped."""
        if plays == self._plays:
            self._content(turnComplete=True)

    def drop_audio(self) -> None:
        self._content(interrupted=True)

    def said(self, text: str) -> None:
        self._text = f" {text}"  # The client joins the pieces of a turn's text as they are.

    def heard(self, text: str) -> None:
        self._content(inputTranscription={"text": text, "finished": True})

    def _content(self, **content: object) -> None:
        self._message(serverContent=content)

    def _message(self, **message: object) -> None:
        """Google sends its JSON in binary frames."""
        self.send(json.dumps(message).encode())


def _field(message: Mapping[str, Any], name: str, other_name: str) -> Any:
    return message.get(name, message.get(other_name))


listen = GeminiEnd.listen
