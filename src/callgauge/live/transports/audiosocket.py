"""`audiosocket://host:port`: Asterisk's AudioSocket, with callgauge as Asterisk."""

import asyncio
import struct
import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from callgauge.errors import UsageError
from callgauge.live.playout import MAX_QUEUED_S
from callgauge.live.transport import FRAME_S, SAMPLE_BYTES, Dial, LineFault, Receiver, Transport
from callgauge.live.transports import _wire
from callgauge.messages import msg

HANG_UP, CALL_ID, KEY, AUDIO, ERROR = 0x00, 0x01, 0x03, 0x10, 0xFF
RATES = dict(enumerate((8000, 12000, 16000, 24000, 32000, 44100, 48000, 96000, 192000), AUDIO))
_SILENCE = 0x02
_KINDS = frozenset({HANG_UP, CALL_ID, _SILENCE, KEY, ERROR, *RATES})
_HEADER = struct.Struct(">BH")
_HTTP_STARTS = (b"HTT", b"GET")
# The most that the caller's phone is taken to hold. That is generous: many hold 0.2 s.
_JITTER_BUFFER_S = 0.5
# About a syllable. Losing silence, as when an agent catches up after a stall, harms nobody.
_MOST_LOST_S = 0.2
# No sample of a silence is larger: it is 50 dB under full scale.
_QUIET = 100


class AudioSocket(Transport):
    _reader: asyncio.StreamReader
    _writer: asyncio.StreamWriter | None = None
    _has_sent = False
    _sent_at = _stall_s = _lost_s = _lost_sound_s = 0.0

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._place = _wire.host_and_port(dial, dial.address, "audiosocket://localhost:9092")
        _wire.check_parameters(dial, ["uuid"])
        _wire.refuse_caller_id(dial)
        if dial.headers:
            raise UsageError(msg("audiosocket carries no headers; a call is known by --param uuid"))
        try:
            self._id = uuid.UUID(dial.parameters.get("uuid", uuid.uuid4().hex))
        except ValueError:
            raise UsageError(msg("--param uuid takes 32 hexadecimal digits")) from None

    async def connect(self) -> None:
        self._reader, self._writer = await asyncio.open_connection(*self._place)
        send(self._writer, CALL_ID, self._id.bytes)
        self._sent_at = asyncio.get_running_loop().time()

    async def listen(self) -> None:
        async for kind, payload in messages(self._reader):
            self._has_sent = True
            if kind in RATES:
                self._play(payload, RATES[kind])

    def _play(self, pcm: bytes, rate: int) -> None:
        """Asterisk passes audio on as it comes, so what the phone has no room for is lost."""
        room_s = _JITTER_BUFFER_S + self._own_stall_s() - self.line.queued_s
        room = max(round(room_s * rate), 0) * SAMPLE_BYTES
        self.line.play(pcm[:room], rate)
        if lost := pcm[room:]:
            lost_s = len(lost) / SAMPLE_BYTES / rate
            is_sound = np.abs(np.frombuffer(lost, "<i2", len(lost) // 2)).max(initial=0) > _QUIET
            self._lost_s += lost_s
            self._lost_sound_s += lost_s * is_sound
            if self._lost_sound_s > _MOST_LOST_S or self._lost_s > MAX_QUEUED_S:
                raise LineFault(
                    msg(
                        "the agent flooded the line with audio faster than it plays. Asterisk has "
                        "no queue, so a caller would lose it: send 20 ms every 20 ms, and check "
                        "that its sample rate is {rate:,} Hz",
                        rate,
                    )
                )

    def _own_stall_s(self) -> float:
        """The longest that we have kept the socket waiting. What piles up then is our doing."""
        waited_s = asyncio.get_running_loop().time() - self._sent_at - FRAME_S
        self._stall_s = max(self._stall_s, waited_s)
        return self._stall_s

    async def send_audio(self, pcm: bytes) -> None:
        assert self._writer
        self._own_stall_s()
        self._sent_at = asyncio.get_running_loop().time()
        send(self._writer, AUDIO, pcm)
        await _wire.flushed(self._writer.transport)

    async def send_key(self, key: str) -> bool:
        send(self._writer, KEY, key.encode())
        return True

    def doubt(self) -> str | None:
        return _wire.nothing_sent("AudioSocket") if self._writer and not self._has_sent else None

    async def close(self) -> None:
        if self._writer:
            await hang_up(self._writer)

    @classmethod
    def offering_tools(cls, dial: Dial, url: str, token: str) -> Dial:
        """The call's ID is all that the protocol carries, so the token serves as that."""
        return replace(dial, parameters={**dial.parameters, "uuid": token})


def send(writer: asyncio.StreamWriter | None, kind: int, payload: bytes = b"") -> None:
    """That the socket has closed is left for its reader to find."""
    if writer and not writer.is_closing():
        writer.write(_HEADER.pack(kind, len(payload)) + payload)


async def hang_up(writer: asyncio.StreamWriter) -> None:
    send(writer, HANG_UP)
    writer.close()
    try:
        with suppress(OSError):
            await writer.wait_closed()
    finally:
        writer.transport.abort()


async def messages(reader: asyncio.StreamReader) -> AsyncIterator[tuple[int, bytes]]:
    """Each message's kind and payload, until the far end hangs up."""
    guard = _wire.FloodGuard()
    while True:
        try:
            header = await reader.readexactly(_HEADER.size)
        except (asyncio.IncompleteReadError, ConnectionError):
            return
        if header in _HTTP_STARTS:
            raise LineFault(msg("the far end speaks HTTP or WebSocket, not AudioSocket"))
        kind, length = _HEADER.unpack(header)
        if kind not in _KINDS:
            raise LineFault(
                msg("malformed AudioSocket message: no message has the type {kind:#04x}", kind)
            )
        try:
            payload = await reader.readexactly(length)
        except (asyncio.IncompleteReadError, ConnectionError):
            raise LineFault(
                msg("malformed AudioSocket message: the connection closed in it")
            ) from None
        if kind == HANG_UP:
            return
        if kind == ERROR:
            raise LineFault(
                msg("the far end reported AudioSocket error 0x{hex}", payload[:4].hex() or 0)
            )
        guard.count()
        yield kind, payload


TRANSPORT = AudioSocket
