"""Telling a WebSocket protocol by a server's first message, to catch an address of another."""

import json

from callgauge.live.transport import LineFault
from callgauge.messages import msg

_TYPES = {"session.created": "openai", "conversation_initiation_metadata": "elevenlabs"}
# In protobuf, the tags of Pipecat's audio frame and of its RTVI message.
_PIPECAT_TAGS = (b"\x12", b"\x22")
_LENGTH_BYTES = 4


def check_opening(message: str | bytes, scheme: str) -> None:
    """Raises `LineFault` if the message belongs to another protocol than that of `scheme`."""
    if (spoken := _scheme_of(message)) not in (None, scheme):
        raise LineFault(
            msg(
                "the agent speaks another protocol: start its address with {spoken}+, not "
                "{scheme}+",
                spoken=spoken,
                scheme=scheme,
            )
        )


def _scheme_of(message: str | bytes) -> str | None:
    if isinstance(message, bytes) and _is_pipecat(message):
        return "pipecat"
    try:
        event = json.loads(message)
    except (ValueError, RecursionError):
        return None
    match event:
        case {"event": str(), "streamSid": _}:
            return "twilio"
        case {"setupComplete": _}:
            return "gemini"
        case {"type": str(kind)}:
            return _TYPES.get(kind)
    return None


def _is_pipecat(message: bytes) -> bool:
    """Whether it is one of those tags, a length of seven bits a byte, and just so much more."""
    length = 0
    for place, byte in enumerate(message[1 : 1 + _LENGTH_BYTES]):
        length |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return message.startswith(_PIPECAT_TAGS) and 0 < length == len(message) - place - 2
    return False
