"""An agent that answers SIP calls over UDP, whatever user they are for, in RTP or SRTP."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from aiosipua import SipMessage, SipRequest
from aiosipua.message import missing_required_headers

from callgauge.live.line import CLOSE_LIMIT_S
from callgauge.live.serve._calls import CallHandler, reachable
from callgauge.live.serve._far_end import PacedEnd
from callgauge.live.transport import LineFault
from callgauge.live.transports._rtp import Media, Rtp, udp_socket
from callgauge.live.transports._sip_call import SipCall, outside_a_call
from callgauge.live.transports._wire import PHONE_RATE

Address = tuple[Any, ...]


class _Caller(asyncio.DatagramTransport):
    """The server's one socket, as if it were connected to one caller."""

    def __init__(self, shared: asyncio.DatagramTransport, peer: Address) -> None:
        with udp_socket(peer[0]) as route:  # This finds our address on the way; nothing is sent.
            route.connect(peer)
            local = route.getsockname()[0], shared.get_extra_info("sockname")[1]
        super().__init__({"sockname": local, "peername": peer})
        self._shared, self.peer, self._closed = shared, peer, False

    def sendto(self, data: Any, addr: Any = None) -> None:
        self._shared.sendto(data, self.peer)

    def is_closing(self) -> bool:
        return self._closed or self._shared.is_closing()

    def close(self) -> None:
        self._closed = True


class SipEnd(PacedEnd):
    def __init__(self, socket: _Caller) -> None:
        super().__init__()
        self._rtp = Rtp(self._hear_packet, lambda fault: self.link.end(fault), self.hear_key)
        self._call = SipCall(self._rtp.sdp, self._aim)
        self.link = self._call.link
        self._socket = socket
        self.link.connection_made(socket)

    def receive(self, data: bytes, sender: Address) -> None:
        """Once a proxy has stepped out of the call, the caller writes from a port of its own."""
        self._socket.peer = sender
        self.link.datagram_received(data, sender)

    def send_frame(self, pcm: bytes) -> None:
        self._rtp.send(pcm)

    def skip(self, seconds: float) -> None:
        self._rtp.skip(seconds)

    async def take(self, calls: CallHandler, invite: SipRequest) -> None:
        try:
            await self._rtp.open(self.link.local[0])
            self._call.answer(invite)
            caller = invite.from_addr.uri.user if invite.from_addr else None
            headers = {name: values[0] for name, values in invite.headers.items() if values}
            await calls.converse(self, self._listen, caller and unquote(caller), headers)
        finally:
            self._rtp.close()
            with suppress(TimeoutError, LineFault), closing(self.link):
                async with asyncio.timeout(CLOSE_LIMIT_S):
                    await self._call.hang_up()

    def _aim(self, media: Media) -> None:
        """Audio goes to the host that called, whichever one its SDP names."""
        self._rtp.aim(replace(media, host=self.link.peer), [self.link.peer])

    async def _listen(self) -> None:
        await self.link.until_ended()

    def _hear_packet(self, pcm: bytes, offset_s: float) -> None:
        if offset_s >= 0:
            self.hear(pcm, PHONE_RATE)


class _Port(asyncio.DatagramProtocol):
    """Hands each message to its call."""

    def __init__(self, calls: CallHandler) -> None:
        self._handler = calls
        self._calls: dict[tuple[str, str | None], tuple[SipEnd, asyncio.Task[None]]] = {}

    def connection_made(self, transport: Any) -> None:
        self._socket = transport

    def datagram_received(self, data: bytes, sender: Address) -> None:
        with suppress(ValueError, IndexError, OSError):  # What is not a call is no news.
            message = SipMessage.parse(data)
            key = (sender[0], message.call_id)
            if key in self._calls:
                self._calls[key][0].receive(data, sender)
            elif isinstance(message, SipRequest) and not missing_required_headers(message):
                self._outside_a_call(key, message, sender)

    def _outside_a_call(
        self, key: tuple[str, str | None], request: SipRequest, sender: Address
    ) -> None:
        if request.method == "INVITE" and request.to_addr and not request.to_addr.tag:
            end = SipEnd(_Caller(self._socket, sender))
            task = asyncio.create_task(self._take(end, request))
            self._calls[key] = end, task
            task.add_done_callback(lambda _: self._calls.pop(key))
        elif request.method != "ACK":
            self._socket.sendto(bytes(outside_a_call(request)), sender)

    async def _take(self, end: SipEnd, invite: SipRequest) -> None:
        with self._handler.one_call():
            await end.take(self._handler, invite)


@asynccontextmanager
async def listen(calls: CallHandler, host: str, port: int) -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    socket, _ = await loop.create_datagram_endpoint(lambda: _Port(calls), (host, port))
    try:
        yield f"sip:agent@{reachable(socket.get_extra_info('sockname'))}"
    finally:
        socket.close()
