"""`twilio+ws://host/path`: Twilio's bidirectional Media Streams, with callgauge as Twilio."""

import hmac
import json
import os
from base64 import b64decode, b64encode
from functools import partial
from secrets import token_hex

from callgauge.live.transport import FRAME_S, Dial, LineFault, Receiver
from callgauge.live.transports._websocket import Message, WebSocketTransport, json_object
from callgauge.live.transports._wire import PHONE_RATE, compress, expand, tools_in_parameters
from callgauge.messages import msg

TOKEN_VARIABLE = "TWILIO_AUTH_TOKEN"
_SIGNATURE = "X-Twilio-Signature"
_KEYS = "0123456789*#"


class Twilio(WebSocketTransport):
    protocol = "Twilio"
    example = "twilio+ws://localhost:7860/ws"
    credentials = msg(
        "check the path and, if the agent checks {signature}, set {token_variable}",
        _SIGNATURE,
        TOKEN_VARIABLE,
    )

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._token = os.environ.get(TOKEN_VARIABLE, "").strip()
        if self._token and _SIGNATURE not in self.headers:
            digest = hmac.digest(self._token.encode(), self.url.encode(), "sha1")
            self.headers[_SIGNATURE] = b64encode(digest).decode()
        self._stream = f"MZ{token_hex(16)}"
        self._call = {"accountSid": f"AC{'0' * 32}", "callSid": f"CA{token_hex(16)}"}
        self._sequence = self._chunks = 0

    async def begin(self) -> None:
        self.send(json.dumps({"event": "connected", "protocol": "Call", "version": "1.0.0"}))
        caller = {"from_number": self.dial.caller_id} if self.dial.caller_id else {}
        self._event(
            "start",
            **self._call,
            streamSid=self._stream,
            tracks=["inbound"],
            customParameters={**caller, **self.dial.parameters},
            mediaFormat={"encoding": "audio/x-mulaw", "sampleRate": PHONE_RATE, "channels": 1},
        )

    def receive(self, message: Message) -> None:
        event = json_object(message)
        if isinstance(message, bytes):
            raise ValueError(msg("it is binary, and Twilio reads only text frames"))
        if (kind := event.get("event")) not in ("media", "mark", "clear"):
            return  # Twilio only warns of any other message, such as RTVI's.
        if (stream := event.get("streamSid")) != self._stream:
            flaw = msg("another stream's streamSid") if stream else msg("no streamSid")
            raise LineFault(
                msg(
                    "the agent sent a {kind} message with {flaw}, which Twilio would drop (its "
                    "warning 31951): send the streamSid of the start message",
                    kind,
                    flaw,
                )
            )
        match kind:
            case "media":
                self.line.play(from_payload(event["media"]["payload"]), PHONE_RATE)
            case "mark":
                self.line.mark(partial(self._event, "mark", name=event["mark"]["name"]))
            case "clear":
                self.line.clear()

    def speak(self, pcm: bytes) -> None:
        at_ms = round(self._chunks * FRAME_S * 1000)
        self._chunks += 1
        self._event(
            "media",
            track="inbound",
            chunk=str(self._chunks),
            timestamp=str(at_ms),
            payload=to_payload(pcm),
        )

    async def send_key(self, key: str) -> bool:
        if key in _KEYS:
            self._event("dtmf", track="inbound_track", digit=key)
        return key in _KEYS

    async def close(self) -> None:
        self._event("stop", **self._call)
        await super().close()

    def secrets(self) -> tuple[str, ...]:
        return self._token, *self.headers.get_all(_SIGNATURE)

    offering_tools = staticmethod(tools_in_parameters)

    def _event(self, event: str, /, **body: object) -> None:
        self._sequence += 1
        head = {"event": event, "sequenceNumber": str(self._sequence), "streamSid": self._stream}
        self.send(json.dumps({**head, event: body}))


def to_payload(pcm: bytes) -> str:
    return b64encode(compress(pcm)).decode()


def from_payload(payload: str) -> bytes:
    codes = b64decode(payload, validate=True)
    if codes.startswith(b"RIFF") and codes[8:12] == b"WAVE":
        raise ValueError(msg("its audio has a WAV header; Twilio takes bare mu-law at 8,000 Hz"))
    return expand(codes)


TRANSPORT = Twilio
