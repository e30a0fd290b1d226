"""An agent behind the WebSocket of ElevenLabs Agents. Any key gets a signed address."""

import json
from http import HTTPStatus
from secrets import token_hex
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from callgauge.live.serve._websocket import WebSocketEnd, pieces
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports._wire import FORMATS
from callgauge.live.transports.elevenlabs import DEFAULT_FORMAT, SIGNING_PATH

_AUDIO = FORMATS[DEFAULT_FORMAT]


class ElevenLabsEnd(WebSocketEnd):
    protocol = "ElevenLabs"
    address = "elevenlabs+ws://{}/v1/convai/conversation"
    rate = _AUDIO.rate
    # Audio that follows an interruption has a higher ID than it.
    _event_id = 1

    @classmethod
    def answer_http(cls, socket: ServerConnection, request: Request) -> Response | None:
        if not urlsplit(request.path).path.endswith(SIGNING_PATH):
            return None
        url = cls.address.partition("+")[2].format(request.headers.get("Host"))
        reply = {"signed_url": f"{url}?conversation_signature={token_hex(16)}"}
        return socket.respond(HTTPStatus.OK, json.dumps(reply))

    async def begin(self) -> None:
        self.take_parameters(json_object(await self.socket.recv()).get("dynamic_variables"))
        self._event(
            "conversation_initiation_metadata",
            conversation_id=f"conv_{token_hex(14)}",
            agent_output_audio_format=_AUDIO.name,
            user_input_audio_format=_AUDIO.name,
        )
        self._event("ping", event_id=self._event_id, ping_ms=None)

    def receive(self, message: Message) -> None:
        if "user_audio_chunk" in (event := json_object(message)):
            self.hear(_AUDIO.decode(event["user_audio_chunk"]), _AUDIO.rate)

    def send_audio(self, pcm: bytes, rate: int) -> None:
        for piece in pieces(pcm):
            self._event("audio", audio_base_64=_AUDIO.encode(piece), event_id=self._event_id)

    def drop_audio(self) -> None:
        self._event("interruption", event_id=self._event_id)
        self._event_id += 1

    def said(self, text: str) -> None:
        self._event("agent_response", agent_response=text, event_id=self._event_id)

    def heard(self, text: str) -> None:
        body = {"user_transcript": text, "event_id": self._event_id}
        self.send(json.dumps({"type": "user_transcript", "user_transcription_event": body}))

    def _event(self, kind: str, **body: object) -> None:
        self.send(json.dumps({"type": kind, f"{kind}_event": body}))


listen = ElevenLabsEnd.listen
