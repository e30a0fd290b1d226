"""Pipecat's protobuf frames: as much of their schema as a phone line needs."""

from collections.abc import Mapping
from typing import Any

from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.message import DecodeError

from callgauge.live.transports import _rtvi
from callgauge.live.transports._websocket import Message, json_object
from callgauge.messages import msg

_Field = descriptor_pb2.FieldDescriptorProto
# The kinds of frame, numbered from 1, and the number and type of each one's fields.
_KINDS = {
    "text": {"text": (3, _Field.TYPE_STRING)},
    "audio": {
        "audio": (3, _Field.TYPE_BYTES),
        "sample_rate": (4, _Field.TYPE_UINT32),
        "num_channels": (5, _Field.TYPE_UINT32),
    },
    "transcription": {"text": (3, _Field.TYPE_STRING)},
    "message": {"data": (1, _Field.TYPE_STRING)},
    "interruption": {},
}
_WAV_DATA = b"data"


def _frame_class() -> Any:
    schema = descriptor_pb2.FileDescriptorProto(name="frames.proto", syntax="proto3")
    frame = schema.message_type.add(name="Frame")
    frame.oneof_decl.add(name="frame")
    for place, (kind, fields) in enumerate(_KINDS.items(), 1):
        inner = schema.message_type.add(name=kind.title())
        for name, (number, field_type) in fields.items():
            inner.field.add(name=name, number=number, type=field_type)
        frame.field.add(
            name=kind, number=place, type=_Field.TYPE_MESSAGE, type_name=inner.name, oneof_index=0
        )
    return message_factory.GetMessages([schema])["Frame"]


_Frame = _frame_class()


def pack(kind: str, **fields: object) -> bytes:
    return bytes(_Frame(**{kind: fields}).SerializeToString())


def pack_audio(pcm: bytes, rate: int) -> bytes:
    return pack("audio", audio=pcm, sample_rate=rate, num_channels=1)


def pack_rtvi(kind: str, data: Mapping[str, object]) -> bytes:
    return pack("message", data=_rtvi.message(kind, data))


def unpack(message: Message) -> tuple[str | None, Any]:
    """A frame's kind and fields; None for a kind that is unknown here."""
    if isinstance(message, str):
        raise ValueError(msg("it is text, not protobuf; does the bot use Twilio's serializer?"))
    try:
        frame = _Frame.FromString(message)
    except DecodeError:
        raise ValueError(msg("it is not a protobuf frame")) from None
    kind = frame.WhichOneof("frame")
    return kind, kind and getattr(frame, kind)


def unpack_audio(frame: Any) -> bytes:
    """The first channel of an audio frame, less any WAV header."""
    audio: bytes = frame.audio
    if audio.startswith(b"RIFF") and audio[8:12] == b"WAVE":
        audio = audio[audio.index(_WAV_DATA) + len(_WAV_DATA) + 4 :]
    if frame.num_channels > 1:
        return memoryview(audio).cast("h")[:: frame.num_channels].tobytes()
    return audio


def unpack_rtvi(frame: Any) -> tuple[str | None, Any]:
    """The type and data of an RTVI message; None for an application's own message."""
    if not frame.data.startswith("{"):
        return None, None
    message = json_object(frame.data)
    return message.get("type") if message.get("label") == _rtvi.LABEL else None, message.get("data")
