"""`elevenlabs:AGENT_ID`: an agent on ElevenLabs Agents, with callgauge as its client."""

import asyncio
import json
from collections.abc import Mapping
from operator import itemgetter
from typing import Any
from urllib.parse import urlsplit

from callgauge.live.transport import Dial, LineFault, Receiver
from callgauge.live.transports import _settings
from callgauge.live.transports._session import server_error
from callgauge.live.transports._utterances import Utterance
from callgauge.live.transports._vendor import VendorTransport
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports._wire import FORMATS, Format, quoted, tools_in_parameters
from callgauge.messages import msg

SIGNING_PATH = "/get-signed-url"
DEFAULT_FORMAT = "pcm_16000"
_OVERRIDES: _settings.Settings = {
    "instructions": (("agent", "prompt", "prompt"), str),
    "first_message": (("agent", "first_message"), str),
    "language": (("agent", "language"), str),
    "voice": (("tts", "voice_id"), str),
}
# The server's account of what was heard follows an interruption at once, if the agent sends it.
_CORRECTION_WAIT_S = 0.25


class ElevenLabs(VendorTransport):
    protocol = "ElevenLabs"
    example = "elevenlabs:AGENT_ID, elevenlabs+wss://HOST/PATH?agent_id=ID"
    home = "wss://api.elevenlabs.io/v1/convai/conversation?agent_id={}"
    domain = "elevenlabs.io"
    variables = ("ELEVENLABS_API_KEY",)
    key_header = "xi-api-key", "{}"

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._input = self._output = _settings.one_of(dial, "format", FORMATS, DEFAULT_FORMAT)
        self.rate = self._input.rate
        self._start = {
            "type": "conversation_initiation_client_data",
            "conversation_config_override": _settings.filled_in({}, _OVERRIDES, dial),
            "dynamic_variables": _settings.all_but(dial, "format", *_OVERRIDES),
        }
        self._audio_id, self._stale_id = -1, -1
        self._cut: list[Utterance] = []

    async def connect(self) -> None:
        """A public agent needs no key, and an address that is signed already needs none more."""
        if self.key_header[0] in self.headers and "conversation_signature" not in self.query:
            parts = urlsplit(self.url)
            path = parts.path.rstrip("/") + SIGNING_PATH
            url = parts._replace(scheme=parts.scheme.replace("ws", "http"), path=path).geturl()
            await self.get_signed_url("GET", url, None, itemgetter("signed_url"))
        await super().connect()

    async def begin(self) -> None:
        self.send_json(self._start)
        await self.until_ready()

    def receive(self, message: Message) -> None:
        event = json_object(message)
        match event["type"]:
            case "audio":
                self._play(event["audio_event"])
            case "interruption":
                self._interrupt(int(event["interruption_event"]["event_id"]))
            case "agent_response":
                self._worded(str(event["agent_response_event"]["agent_response"]))
            case "agent_response_correction":
                self._correct(event["agent_response_correction_event"])
            case "user_transcript":
                self._next_turn()
                self.line.heard(str(event["user_transcription_event"]["user_transcript"]))
            case "ping":
                self.send_json({"type": "pong", "event_id": event["ping_event"]["event_id"]})
            case "client_tool_call":
                self._client_tool(event["client_tool_call"])
            case "agent_tool_response" if event["agent_tool_response"].get("tool_type") != "client":
                self.note_tool(event["agent_tool_response"]["tool_name"], "{}")
            case "conversation_initiation_metadata":
                self._adopt(event["conversation_initiation_metadata_event"])
            case "error" | "client_error":
                error = event.get("error_event") or event
                causes = map(error.get, ("message", "reason", "error_type", "error_name"))
                raise server_error(next(filter(None, causes), None))

    def speak(self, pcm: bytes) -> None:
        self.send_json({"user_audio_chunk": self._input.encode(pcm)})

    offering_tools = staticmethod(tools_in_parameters)

    def _adopt(self, metadata: Mapping[str, Any]) -> None:
        takes = _format(metadata.get("user_input_audio_format") or DEFAULT_FORMAT)
        if takes != self._input:
            raise LineFault(
                msg("the agent takes other audio: add --param format={name}", takes.name)
            )
        self._output = _format(metadata["agent_output_audio_format"])
        self.ready = True

    def _play(self, audio: Mapping[str, Any]) -> None:
        if (audio_id := int(audio["event_id"])) > self._stale_id:
            self._audio_id = audio_id
            self.utterances.play(self._output.decode(audio["audio_base_64"]), self._output.rate)

    def _worded(self, text: str) -> None:
        """A reply's text comes once, before or after its first audio."""
        if self.utterances.current().worded:
            self.utterances.finish()
        utterance = self.utterances.current()
        utterance.text, utterance.worded = text, True
        if utterance.length_s:
            self.utterances.note_when_played(utterance)

    def _next_turn(self) -> None:
        if self.utterances.current().length_s:
            self.utterances.finish()

    def _interrupt(self, event_id: int) -> None:
        """Audio with the interruption's own ID is stale if it was playing, and else the next reply.

        The vendor's Python SDK drops it and its JavaScript SDK plays it; this suits both.
        """
        self._stale_id = max(self._audio_id, event_id - 1)
        self._note_cut()
        self._cut = self.utterances.interrupt()
        self.utterances.finish()
        asyncio.get_running_loop().call_later(_CORRECTION_WAIT_S, self._note_cut)

    def _correct(self, correction: Mapping[str, Any]) -> None:
        for utterance in self._cut:
            if utterance.text.strip() == correction["original_agent_response"].strip():
                utterance.text = str(correction["corrected_agent_response"])
                utterance.played_s = utterance.length_s
        self._note_cut()

    def _note_cut(self) -> None:
        while self._cut:
            self.utterances.note(self._cut.pop(0))

    def _client_tool(self, call: Mapping[str, Any]) -> None:
        result = self.run_tool(call["tool_name"], json.dumps(call.get("parameters") or {}))
        answer = {"tool_call_id": call["tool_call_id"], "result": result}
        if call.get("expects_response", True):
            self.send_json(
                {"type": "client_tool_result", **answer, "is_error": not self.dial.tools}
            )


def _format(name: str) -> Format:
    if name not in FORMATS:
        raise ValueError(msg("no audio format is called {name!r}", quoted(name)))
    return FORMATS[name]


TRANSPORT = ElevenLabs
