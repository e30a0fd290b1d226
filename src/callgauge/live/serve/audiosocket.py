"""An agent behind Asterisk's AudioSocket."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from callgauge.live.serve._calls import IDLE_LIMIT_S, CallHandler, reachable
from callgauge.live.serve._far_end import PacedEnd
from callgauge.live.transport import LineFault
from callgauge.live.transports import audiosocket as wire
from callgauge.messages import msg

_UUID_BYTES = 16


class AudioSocketEnd(PacedEnd):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._messages, self._writer = wire.messages(reader), writer

    def send_frame(self, pcm: bytes) -> None:
        wire.send(self._writer, wire.AUDIO, pcm)

    async def take(self, calls: CallHandler) -> None:
        async with asyncio.timeout(IDLE_LIMIT_S):
            first = await anext(self._messages, None)
        if first is None:
            return
        if first[0] != wire.CALL_ID or len(first[1]) != _UUID_BYTES:
            raise LineFault(msg("an AudioSocket call must begin with its UUID"))
        await calls.converse(
            self, self._listen, parameters={"uuid": str(uuid.UUID(bytes=first[1]))}
        )

    async def _listen(self) -> None:
        async for kind, payload in self._messages:
            if kind in wire.RATES:
                self.hear(payload, wire.RATES[kind])
            elif kind == wire.KEY:
                self.hear_key(payload.decode("latin-1"))


@asynccontextmanager
async def listen(calls: CallHandler, host: str, port: int) -> AsyncIterator[str]:
    async def take(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with calls.one_call():
            await AudioSocketEnd(reader, writer).take(calls)
        await wire.hang_up(writer)

    async with await asyncio.start_server(take, host, port) as server:
        yield f"audiosocket://{reachable(server.sockets[0].getsockname())}"
