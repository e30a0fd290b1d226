"""The Realtime session that a call asks for, and the audio formats that it may use.

Sessions are written as in the released protocol. Its beta, which Azure's preview and many other
servers still speak, has the same settings under other names.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from callgauge.live.playout import RATES
from callgauge.live.transport import Dial
from callgauge.live.transports import _settings, _wire
from callgauge.live.transports._wire import Format
from callgauge.messages import msg

_DETECTION = ("audio", "input", "turn_detection")
_SETTINGS: _settings.Settings = {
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
# By the name that follows `audio/`.
FORMATS = {
    "pcmu": Format("pcmu", _wire.PHONE_RATE, "mulaw"),
    "pcma": Format("pcma", _wire.PHONE_RATE, "alaw"),
    "pcm": Format("pcm", 24000, None),
}


def describe(audio: Format) -> dict[str, object]:
    return {"type": f"audio/{audio.name}", **({} if audio.law else {"rate": audio.rate})}


def _read(described: Mapping[str, Any]) -> Format:
    known = FORMATS.get(str(described.get("type")).removeprefix("audio/"))
    if not known:
        raise ValueError(msg("no audio format is called {name!r}", described.get("type")))
    if (rate := described.get("rate") or known.rate) not in RATES:
        raise ValueError(msg("its audio's rate is not from 8,000 to 48,000 Hz"))
    return replace(known, rate=int(rate))


def format_in(session: Mapping[str, Any], way: str, default: Format) -> Format:
    """The format that a session gives its `input` or `output`."""
    described = _at(session, ("audio", way, "format"))
    if beta := session.get(f"{way}_audio_format"):
        names = {old: new for new, old in _BETA_FORMATS.items()}
        described = {"type": names.get(beta, beta)}
    return _read(described) if described else default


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
    audio = _settings.one_of(dial, "format", FORMATS, "pcmu")
    session: dict[str, Any] = {
        "type": "realtime",
        "output_modalities": ["audio"],
        "audio": {way: {"format": describe(audio)} for way in _WAYS},
    }
    _settings.filled_in(session, _SETTINGS, dial)
    if detection := _at(session, _DETECTION):
        detection.setdefault("type", "semantic_vad" if "eagerness" in detection else "server_vad")
    if dial.tools:
        session["tools"] = [{"type": "function", **tool} for tool in dial.tools.definitions]
    return session, audio, _settings.value(dial, "greet", bool, "true")


def _at(tree: Any, path: tuple[str, ...]) -> Any:
    for step in path:
        tree = (tree or {}).get(step)
    return tree
