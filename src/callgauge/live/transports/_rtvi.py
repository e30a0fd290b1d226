"""RTVI: the JSON in which a Pipecat bot tells what it says and hears, on any wire."""

import json
from collections.abc import Mapping
from typing import Any

from callgauge.live.transport import LineFault, Receiver
from callgauge.live.transports._wire import quoted
from callgauge.messages import msg

LABEL = "rtvi-ai"
VERSION = "2.0.0"
CLIENT = {"version": VERSION, "about": {"library": "callgauge"}}


def message(kind: str, data: Mapping[str, object]) -> str:
    return json.dumps({"label": LABEL, "type": kind, "id": "1", "data": data})


def receive(line: Receiver, kind: str | None, data: Any) -> None:
    match kind, data:
        case "bot-tts-text", {"text": str(text)}:
            line.said(text)
        case "user-transcription", {"text": str(text), "final": True}:
            line.heard(text)
        case "error", {"fatal": True}:
            raise LineFault(msg("the agent failed: {cause}", quoted(data.get("error"))))
