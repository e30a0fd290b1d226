"""What the WebSocket servers share."""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import ClassVar
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from callgauge.live.serve._calls import IDLE_LIMIT_S, CallHandler, reachable
from callgauge.live.serve._far_end import FarEnd
from callgauge.live.transports._websocket import OPTIONS, Message, post
from callgauge.live.transports._wire import FloodGuard, reading

# What is not a call, such as a port scan, is no news.
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())


class WebSocketEnd(FarEnd):
    """One call. Any path leads to it.

    Attributes:
        address: The address to call, with `{}` for the host and port.
    """

    protocol: ClassVar[str]
    address: ClassVar[str]

    def __init__(self, socket: ServerConnection) -> None:
        super().__init__()
        self.socket = socket
        self.caller_id: str | None = None
        self.parameters: Mapping[str, str] = {}

    async def begin(self) -> None:
        """Read whatever comes before the call itself."""

    @abstractmethod
    def receive(self, message: Message) -> None:
        """Act on one of the caller's messages."""

    def send(self, message: Message) -> None:
        post(self.socket, message)

    async def _listen(self) -> None:
        guard = FloodGuard()
        async for message in self.socket:
            guard.count()
            with reading(self.protocol):
                self.receive(message)

    @classmethod
    @asynccontextmanager
    async def listen(cls, calls: CallHandler, host: str, port: int) -> AsyncIterator[str]:
        async def take(socket: ServerConnection) -> None:
            assert socket.request
            end, headers = cls(socket), dict(socket.request.headers.raw_items())
            with calls.one_call(), suppress(ConnectionClosed):
                async with asyncio.timeout(IDLE_LIMIT_S):
                    with reading(cls.protocol):
                        await end.begin()
                await calls.converse(end, end._listen, end.caller_id, headers, end.parameters)

        async with serve(
            take, host, port, process_request=_refuse_other_sites, logger=_LOG, **OPTIONS
        ) as server:
            yield cls.address.format(reachable(next(iter(server.sockets)).getsockname()))


def _refuse_other_sites(socket: ServerConnection, request: Request) -> Response | None:
    """Any page open in a browser can reach loopback; only this machine's own may call."""
    own = ("localhost", "127.0.0.1", "::1", socket.local_address[0])
    if all(urlsplit(origin).hostname in own for origin in request.headers.get_all("Origin")):
        return None
    return socket.respond(HTTPStatus.FORBIDDEN, "Calls from other sites' pages are refused.\n")
