"""`gemini:MODEL`: Google's Gemini Live API, with callgauge as its client."""

import json
import re
from collections.abc import Mapping
from typing import Any

from callgauge.live.playout import RATES
from callgauge.live.transport import Dial, LineFault, Receiver
from callgauge.live.transports import _settings
from callgauge.live.transports._session import server_error
from callgauge.live.transports._vendor import VendorTransport
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports._wire import FORMATS, Format, check_parameters, quoted
from callgauge.messages import joined, msg

PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent"
INPUT, OUTPUT = FORMATS["pcm_16000"], FORMATS["pcm_24000"]
_DETECTION = ("realtimeInputConfig", "automaticActivityDetection")
_VOICE = ("generationConfig", "speechConfig", "voiceConfig", "prebuiltVoiceConfig", "voiceName")
_SETTINGS: _settings.Settings = {
    "voice": (_VOICE, str),
    "silence_duration_ms": ((*_DETECTION, "silenceDurationMs"), int),
    "prefix_padding_ms": ((*_DETECTION, "prefixPaddingMs"), int),
    **{
        f"{edge}_sensitivity": (
            (*_DETECTION, f"{edge}OfSpeechSensitivity"),
            {level: f"{edge}_SENSITIVITY_{level}".upper() for level in ("low", "high")},
        )
        for edge in ("start", "end")
    },
    "interrupt_response": (
        ("realtimeInputConfig", "activityHandling"),
        {"true": "START_OF_ACTIVITY_INTERRUPTS", "false": "NO_INTERRUPTION"},
    ),
}
# The model never speaks first unless it is asked to.
_GREET = "(You have just answered a call. Greet the caller, whose language code is {}.)"
_FILTERED = re.compile("PROHIBITED|SAFETY|BLOCKLIST")


class Gemini(VendorTransport):
    protocol = "Gemini Live"
    example = "gemini:MODEL, gemini+wss://HOST/PATH?model=MODEL"
    domain = "generativelanguage.googleapis.com"
    home = f"wss://{domain}{PATH}?model={{}}"
    variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    key_header = "x-goog-api-key", "{}"
    rate = INPUT.rate

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._setup = _setup(dial, self.take_from_query("model"))
        self._greets = _settings.value(dial, "greet", bool, "true")
        if not self.query:  # Google also takes a key or a token there.
            self.need_key()
        self._heard = ""
        self._expiring = False

    async def begin(self) -> None:
        self.send_json({"setup": self._setup})
        await self.until_ready()
        if self._greets:
            self.send_json({"realtimeInput": {"text": _GREET.format(self.dial.language)}})

    async def listen(self) -> None:
        """However the connection ends after a `goAway`, that is no hang-up of the agent's."""
        expired = msg("the Gemini Live session expired, as the server had warned (goAway)")
        try:
            await super().listen()
        except LineFault as fault:
            if not self._expiring:
                raise
            raise LineFault(joined(": ", (expired, fault))) from fault
        if self._expiring:
            raise LineFault(expired)

    def receive(self, message: Message) -> None:
        event = json_object(message)
        self.ready |= "setupComplete" in event
        self._expiring |= "goAway" in event
        if "serverContent" in event:
            self._content(event["serverContent"])
        if "toolCall" in event:
            results = [self._tool(call) for call in event["toolCall"]["functionCalls"]]
            self.send_json({"toolResponse": {"functionResponses": results}})
        if "error" in event:
            raise server_error(event["error"].get("message"))

    def speak(self, pcm: bytes) -> None:
        self.send_json({"realtimeInput": {"audio": blob(pcm, INPUT)}})

    def _content(self, content: Mapping[str, Any]) -> None:
        """Both sides' words come in pieces, which may split a word."""
        if _FILTERED.search(reason := content.get("turnCompleteReason") or ""):
            cause = msg("the reply was stopped by the server's content filter")
            raise LineFault(joined(": ", (cause, quoted(reason))))
        for part in (content.get("modelTurn") or {}).get("parts") or ():
            if (sound := part.get("inlineData")) and sound["mimeType"].startswith("audio/"):
                audio = format_of(sound["mimeType"], OUTPUT)
                self.utterances.play(audio.decode(sound.get("data", "")), audio.rate)
        if said := (content.get("outputTranscription") or {}).get("text"):
            self.utterances.current().text += said
        heard = content.get("inputTranscription") or {}
        self._heard += heard.get("text") or ""
        if heard.get("finished") or content.get("generationComplete") or content.get("interrupted"):
            if text := self._heard.strip():
                self.line.heard(text)
            self._heard = ""
        if content.get("interrupted"):
            for utterance in self.utterances.interrupt():
                self.utterances.note(utterance)
            self.utterances.finish()
        elif content.get("generationComplete") or content.get("turnComplete"):
            if (utterance := self.utterances.current()).length_s:
                self.utterances.note_when_played(utterance)
            if content.get("turnComplete"):
                self.utterances.finish()

    def _tool(self, call: Mapping[str, Any]) -> dict[str, object]:
        output = self.run_tool(call["name"], json.dumps(call.get("args") or {}))
        named = {key: call[key] for key in ("id", "name") if key in call}
        return {**named, "response": {"output": output}}


def _setup(dial: Dial, model: str) -> dict[str, Any]:
    check_parameters(dial, ["instructions", *_SETTINGS, "greet"])
    setup: dict[str, Any] = {
        "model": model if "/" in model else f"models/{model}",
        "generationConfig": {"responseModalities": ["AUDIO"]},
        "inputAudioTranscription": {},
        "outputAudioTranscription": {},
    }
    if instructions := dial.parameters.get("instructions"):
        setup["systemInstruction"] = {"parts": [{"text": instructions}]}
    if dial.tools:
        # Its `parameters` takes only a part of JSON Schema, and this field all of it.
        names = {"parameters": "parametersJsonSchema"}
        tools = [
            {names.get(key, key): value for key, value in tool.items()}
            for tool in dial.tools.definitions
        ]
        setup["tools"] = [{"functionDeclarations": tools}]
    return _settings.filled_in(setup, _SETTINGS, dial)


def blob(pcm: bytes, audio: Format) -> dict[str, str]:
    return {"mimeType": f"audio/pcm;rate={audio.rate}", "data": audio.encode(pcm)}


def format_of(mime_type: str, default: Format) -> Format:
    found = re.fullmatch(r"audio/pcm(?:; ?rate=(\d{4,5}))?", mime_type)
    if not found or (rate := int(found[1] or default.rate)) not in RATES:
        raise ValueError(msg("no audio format is called {name!r}", quoted(mime_type)))
    return Format(default.name, rate, None)


TRANSPORT = Gemini
