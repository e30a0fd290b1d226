"""What the WebSocket servers share."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import ClassVar
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from callgauge.live.serve._calls import IDLE_LIMIT_S, CallHandler, reachable
from callgauge.live.serve._far_end import FarEnd
from callgauge.live.transport import MalformedFault
from callgauge.live.transports._websocket import OPTIONS, Message, post
from callgauge.live.transports._wire import FloodGuard, reading

# The vendors' clients take no message of over 1 MiB.
_PIECE_BYTES = 48_000
_UNREAD = "this server reads only the protocol of {}+ addresses"
OTHER_SITE = "Calls from other sites' pages are refused.\n"


class WebSocketEnd(FarEnd):
    """One call. Any path leads to it.

    Attributes:
        address: The address to call, with `{}` for the host and port.
        hung_up: Whether the caller has said goodbye; `receive` may set it.
    """

    protocol: ClassVar[str]
    address: ClassVar[str]

    def __init__(self, socket: ServerConnection) -> None:
        super().__init__()
        self.socket = socket
        self.caller_id: str | None = None
        self.parameters: Mapping[str, str] = {}
        self.hung_up = False

    @classmethod
    def answer_http(cls, socket: ServerConnection, request: Request) -> Response | None:
        """Answer a request that is not to become a call."""
        return None

    async def begin(self) -> None:
        """Read whatever comes before the call itself."""

    @abstractmethod
    def receive(self, message: Message) -> None:
        """Act on one of the caller's messages."""

    def take_parameters(self, given: Mapping[str, object] | None) -> None:
        self.parameters = {name: str(value) for name, value in (given or {}).items()}

    def send(self, message: Message) -> None:
        post(self.socket, message)

    async def _listen(self) -> None:
        guard = FloodGuard()
        async for message in self.socket:
            guard.count()
            with reading(self.protocol):
                self.receive(message)
            if self.hung_up:
                return

    @classmethod
    @asynccontextmanager
    async def listen(cls, calls: CallHandler, host: str, port: int) -> AsyncIterator[str]:
        async def take(socket: ServerConnection) -> None:
            assert socket.request
            end, headers = cls(socket), dict(socket.request.headers.raw_items())
            with calls.one_call(), suppress(ConnectionClosed):
                try:
                    async with asyncio.timeout(IDLE_LIMIT_S):
                        with reading(cls.protocol):
                            await end.begin()
                    await calls.converse(end, end._listen, end.caller_id, headers, end.parameters)
                except MalformedFault:
                    scheme = cls.address.partition("+")[0]
                    await socket.close(CloseCode.UNSUPPORTED_DATA, _UNREAD.format(scheme))
                    raise

        def screen(socket: ServerConnection, request: Request) -> Response | None:
            origins = request.headers.get_all("Origin")
            if all(is_own_page(origin, socket.local_address[0]) for origin in origins):
                return cls.answer_http(socket, request)
            return socket.respond(HTTPStatus.FORBIDDEN, OTHER_SITE)

        async with serve(take, host, port, process_request=screen, **OPTIONS) as server:
            yield cls.address.format(reachable(next(iter(server.sockets)).getsockname()))


def is_own_page(origin: str, *hosts: str) -> bool:
    """Any page open in a browser can reach loopback; only this machine's own may call."""
    return urlsplit(origin).hostname in ("localhost", "127.0.0.1", "::1", *hosts)


def pieces(pcm: bytes) -> Iterator[bytes]:
    return (pcm[at : at + _PIECE_BYTES] for at in range(0, len(pcm), _PIECE_BYTES))
