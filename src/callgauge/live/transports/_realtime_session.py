"""The Realtime session that a call asks for, and the audio formats that it may use.

Sessions are written as in the released protocol. Its beta, which Azure's preview and many other
servers still speak, has the same settings under other names.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from callgauge.audio.g711 import Law
from callgauge.errors import UsageError
from callgauge.live.playout import RATES
from callgauge.live.transport import Dial
from callgauge.live.transports import _wire
from callgauge.messages import msg

_DETECTION = ("audio", "input", "turn_detection")
# Where in the session each --param goes, and its type.
_SETTINGS: dict[str, tuple[tuple[str, ...], type]] = {
    "instructions": (("instructions",), str),
    "prompt": (("prompt", "id"), str),
    "voice": (("audio", "output", "voice"), str),
    "transcription": (("audio", "input", "transcription", "model"), str),
    "turn_detection": ((*_DETECTION, "type"), str),
    "eagerness": ((*_DETECTION, "eagerness"), str),
    "silence_duration_ms": ((*_DETECTION, "silence_duration_ms"), int),
    "threshold": ((*_DETECTION, "threshold"), float),
    "interrupt_response": ((*_DETECTION, "interrupt_response"), bool),
}
_BETA_NAMES: dict[tuple[str, ...], str] = {
    ("audio", "output", "voice"): "voice",
    ("audio", "input", "transcription"): "input_audio_transcription",
    _DETECTION: "turn_detection",
    **{(name,): name for name in ("instructions", "prompt", "tools")},
}
_BETA_FORMATS = {"pcmu": "g711_ulaw", "pcma": "g711_alaw", "pcm": "pcm16"}
_WAYS = ("input", "output")
_EXPECTED = {int: msg("a whole number"), float: msg("a number"), bool: msg("true or false")}


@dataclass(frozen=True)
class Format:
    """One of the protocol's audio formats, by the name that follows `audio/`."""

    name: str
    rate: int
    law: Law | None

    @classmethod
    def read(cls, described: Mapping[str, Any]) -> Self:
        known = FORMATS.get(str(described.get("type")).removeprefix("audio/"))
        if not known:
            raise ValueError(msg("no audio format is called {name!r}", described.get("type")))
        if (rate := described.get("rate") or known.rate) not in RATES:
            raise ValueError(msg("its audio's rate is not from 8,000 to 48,000 Hz"))
        return cls(known.name, int(rate), known.law)

    def describe(self) -> dict[str, object]:
        return {"type": f"audio/{self.name}", **({} if self.law else {"rate": self.rate})}

    def encode(self, pcm: bytes) -> str:
        return b64encode(_wire.compress(pcm, self.law) if self.law else pcm).decode()

    def decode(self, text: str) -> bytes:
        data = b64decode(text, validate=True)
        return _wire.expand(data, self.law) if self.law else data


FORMATS = {
    "pcmu": Format("pcmu", _wire.PHONE_RATE, "mulaw"),
    "pcma": Format("pcma", _wire.PHONE_RATE, "alaw"),
    "pcm": Format("pcm", 24000, None),
}


def format_in(session: Mapping[str, Any], way: str, default: Format) -> Format:
    """The format that a session gives its `input` or `output`."""
    described = _at(session, ("audio", way, "format"))
    if beta := session.get(f"{way}_audio_format"):
        names = {old: new for new, old in _BETA_FORMATS.items()}
        described = {"type": names.get(beta, beta)}
    return Format.read(described) if described else default


def interrupts(session: Mapping[str, Any]) -> bool:
    """Whether the caller's speaking is meant to stop the agent."""
    detection = _at(session, _DETECTION) or session.get("turn_detection") or {}
    return detection.get("interrupt_response") is not False


def in_dialect_of(created: Mapping[str, Any], session: dict[str, Any]) -> dict[str, Any]:
    """`session`, as the server that began with the session `created` takes it."""
    if "input_audio_format" not in created:
        return session
    beta = {name: value for path, name in _BETA_NAMES.items() if (value := _at(session, path))}
    for way in _WAYS:
        beta[f"{way}_audio_format"] = _BETA_FORMATS[format_in(session, way, FORMATS["pcm"]).name]
    return beta | {"modalities": sorted({"text", *session["output_modalities"]})}


def wanted(dial: Dial) -> tuple[dict[str, Any], Format, bool]:
    """The session to ask for, its format, and whether the agent is to speak first.

    What the user does not set is left as the server has it.
    """
    _wire.check_parameters(dial, [*_SETTINGS, "format", "greet"])
    audio = FORMATS.get(dial.parameters.get("format", "pcmu"))
    if not audio:
        raise UsageError(msg("--param format is one of {names}", ", ".join(FORMATS)))
    session: dict[str, Any] = {
        "type": "realtime",
        "output_modalities": ["audio"],
        "audio": {way: {"format": audio.describe()} for way in _WAYS},
    }
    for name in filter(_SETTINGS.__contains__, dial.parameters):
        (*path, last), kind = _SETTINGS[name]
        place = session
        for step in path:
            place = place.setdefault(step, {})
        place[last] = _value(name, dial.parameters[name], kind)
    if detection := _at(session, _DETECTION):
        detection.setdefault("type", "semantic_vad" if "eagerness" in detection else "server_vad")
    if dial.tools:
        session["tools"] = [{"type": "function", **tool} for tool in dial.tools.definitions]
    return session, audio, _value("greet", dial.parameters.get("greet", "true"), bool)


def _value(name: str, text: str, kind: type) -> Any:
    if kind is str:
        return text
    try:
        value = json.loads(text.lower())
    except ValueError:
        value = None
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise UsageError(msg("--param {name} takes {expected}", name, _EXPECTED[kind]))
    return value


def _at(tree: Any, path: tuple[str, ...]) -> Any:
    for step in path:
        tree = (tree or {}).get(step)
    return tree
