"""`vapi:ASSISTANT_ID`: a Vapi assistant, over the WebSocket of a call that is made for it."""

import json
from collections.abc import Mapping
from typing import Any

from callgauge.live.transport import SAMPLE_BYTES, Dial, LineFault, Receiver
from callgauge.live.transports import _settings
from callgauge.live.transports._session import server_error
from callgauge.live.transports._vendor import VendorTransport
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports._wire import FORMATS, Format, quoted, tools_in_parameters
from callgauge.messages import msg

PROVIDER = "vapi.websocket"
DEFAULT_FORMAT = "pcm_16000"
_OVERRIDES: _settings.Settings = {"first_message": (("firstMessage",), str)}
# The assistant's own list may lack some of these.
_MESSAGES = ("status-update", "tool-calls", "transcript", "user-interrupted")
# How the reasons begin for which a call ends in the usual way. Vapi has hundreds for its faults.
_HANG_UPS = (
    "assistant-ended-call",
    "assistant-said-end-call-phrase",
    "assistant-forwarded-call",
    "customer-ended-call",
    "silence-timed-out",
    "call.ending.hook-executed",
)


class Vapi(VendorTransport):
    protocol = "Vapi"
    example = "vapi:ASSISTANT_ID, vapi+https://HOST/call?assistant_id=ID"
    schemes = ("http", "https")
    home = "https://api.vapi.ai/call?assistant_id={}"
    domain = "vapi.ai"
    variables = ("VAPI_API_KEY",)
    key_header = "Authorization", "Bearer {}"

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._format = _settings.one_of(dial, "format", FORMATS, DEFAULT_FORMAT)
        self.rate = self._format.rate
        overrides = {
            "clientMessages": _MESSAGES,
            "variableValues": _settings.all_but(dial, "format", *_OVERRIDES),
        }
        self._call = {
            "assistantId": self.take_from_query("assistant_id"),
            "assistantOverrides": _settings.filled_in(overrides, _OVERRIDES, dial),
            "transport": {"provider": PROVIDER, "audioFormat": described(self._format)},
        }
        self.need_key()
        self._half_sample = b""
        self._ended = False

    async def connect(self) -> None:
        await self.get_signed_url("POST", self.url, self._call, _url_of)
        await super().connect()

    async def begin(self) -> None:
        """The call begins with the WebSocket."""

    async def listen(self) -> None:
        await self.listen_until(lambda: self._ended)

    def receive(self, message: Message) -> None:
        if isinstance(message, bytes):
            self._play(message)
            return
        event = json_object(message)
        match event.get("type"):
            case "user-interrupted":
                self.line.clear()
            case "transcript" | 'transcript[transcriptType="final"]':
                if event["transcriptType"] == "final":
                    note = self.line.heard if event["role"] == "user" else self.line.said
                    note(str(event["transcript"]))
            case "tool-calls":  # Vapi runs them itself, and takes no result from its client.
                for call in event["toolCallList"]:
                    given = call["function"].get("arguments") or {}
                    text = given if isinstance(given, str) else json.dumps(given)
                    self.note_tool(call["function"]["name"], text)
            case "status-update" if event.get("status") == "ended":
                if (reason := event.get("endedReason")) and not reason.startswith(_HANG_UPS):
                    raise LineFault(msg("Vapi ended the call: {reason}", quoted(reason)))
                self._ended = True
            case "hangup" | "end-call":
                self._ended = True
            case "error":
                raise server_error(event.get("error") or event.get("message"))

    def _play(self, data: bytes) -> None:
        """The audio is one raw stream, so a frame may end in the middle of a sample."""
        pcm = self._half_sample + self._format.unpack(data)
        whole = len(pcm) - len(pcm) % SAMPLE_BYTES
        self._half_sample = pcm[whole:]
        self.line.play(pcm[:whole], self.rate)

    def speak(self, pcm: bytes) -> None:
        self.send(self._format.pack(pcm))

    async def close(self) -> None:
        self.send_json({"type": "end-call"})
        await super().close()

    offering_tools = staticmethod(tools_in_parameters)


def described(audio: Format) -> dict[str, object]:
    name = "mulaw" if audio.law else "pcm_s16le"
    return {"format": name, "container": "raw", "sampleRate": audio.rate}


def _url_of(call: Mapping[str, Any]) -> str:
    if (call.get("subscriptionLimits") or {}).get("concurrencyBlocked"):
        raise LineFault(msg("every line of the Vapi account is busy: lower --concurrency"))
    if reason := call.get("endedReason"):
        raise LineFault(msg("Vapi ended the call: {reason}", quoted(reason)))
    url: str = call["transport"]["websocketCallUrl"]
    return url


TRANSPORT = Vapi
