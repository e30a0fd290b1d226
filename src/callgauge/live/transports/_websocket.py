"""What the WebSocket protocols share. A call goes straight to the host named, and nowhere else."""

import json
import ssl
from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.connection import Connection, broadcast
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.frames import CloseCode

from callgauge import __version__
from callgauge.errors import UsageError
from callgauge.live.transport import Dial, LineFault, Receiver, Transport
from callgauge.live.transports import _wire
from callgauge.messages import joined, msg
from callgauge.sources.text import mend_json

# Room for the longest reply that the line takes, in one message.
_MESSAGE_BYTES = 16 << 20
# Compression costs more time than a call can spare, and audio shows well enough who is alive.
OPTIONS: Mapping[str, Any] = {
    "compression": None,
    "ping_interval": None,
    "close_timeout": 1.0,
    "max_size": _MESSAGE_BYTES,
}
_HANG_UPS = (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY, CloseCode.NO_STATUS_RCVD)
_PORTS = {"ws": 80, "wss": 443}

Message = str | bytes


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class WebSocketTransport(Transport):
    """A subclass says what it sends first, and what each message means.

    Attributes:
        protocol: Its name, for messages.
        example: An address of it.
        credentials: What to check when the handshake is refused for want of them.
    """

    protocol: str
    example: str
    credentials = msg("check the address, and any --header that the agent needs")

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        scheme, _, rest = dial.address[len(dial.scheme) + 1 :].partition("://")
        scheme = scheme.lower()
        if scheme not in _PORTS or "#" in rest:
            raise _wire.bad_address(dial, self.example)
        self.url = f"{scheme}://{rest}"
        _wire.host_and_port(dial, self.url, self.example, _PORTS[scheme])
        for name, value in dial.headers.items():
            if not (name + value).isascii() or not (name + value).isprintable():
                raise UsageError(msg("the header {name!r} can hold only printable ASCII", name))
        self.headers = Headers(dial.headers)
        self._tls = _tls() if scheme == "wss" else None
        self._socket: ClientConnection | None = None

    @abstractmethod
    async def begin(self) -> None:
        """Open the call, once the WebSocket is."""

    @abstractmethod
    def receive(self, message: Message) -> None:
        """Hand one message to the line."""

    @abstractmethod
    def speak(self, pcm: bytes) -> None:
        """Send one frame of the caller's."""

    async def connect(self) -> None:
        try:
            self._socket = await _Direct(
                self.url,
                additional_headers=self.headers,
                user_agent_header=f"callgauge/{__version__}",
                proxy=None,
                open_timeout=None,
                ssl=self._tls,
                **OPTIONS,
            )
        except InvalidStatus as error:
            raise LineFault(self._refusal(error.response.status_code)) from error
        except ssl.SSLCertVerificationError as error:
            raise LineFault(
                msg(
                    "the agent's certificate is not trusted ({verify_message}); SSL_CERT_FILE can "
                    "name your own authority's",
                    error.verify_message,
                )
            ) from error
        except (InvalidHandshake, ssl.SSLError) as error:
            raise LineFault(
                msg(
                    "the handshake failed ({error}): is it a WebSocket server, and should the "
                    "address have ws:// or wss://?",
                    _wire.quoted(error),
                )
            ) from error
        await self.begin()

    def _refusal(self, status: int) -> str:
        if 300 <= status < 400:
            advice = msg("redirects are not followed, so give the final address")
        else:
            advice = self.credentials if status in (401, 403) else msg("check the address's path")
        cause = msg("the handshake was refused with HTTP {status}", status)
        return joined(": ", (cause, advice)) if status < 429 else cause

    def send(self, message: Message) -> None:
        if self._socket:
            post(self._socket, message)

    async def send_audio(self, pcm: bytes) -> None:
        assert self._socket
        self.speak(pcm)
        await _wire.flushed(self._socket.transport)

    async def listen(self) -> None:
        await self.listen_until(lambda: False)

    async def listen_until(self, done: Callable[[], bool]) -> None:
        """Take messages until `done`, or until the agent hangs up."""
        assert self._socket
        guard = _wire.FloodGuard()
        try:
            with _wire.reading(self.protocol):
                while not done():
                    guard.count()
                    self.receive(await self._socket.recv())
        except ConnectionClosed as closed:
            if closed.sent and not closed.rcvd_then_sent:
                cause = msg(
                    "the agent sent a malformed or oversized WebSocket frame: {sent}", closed.sent
                )
                raise LineFault(cause) from closed
            if closed.rcvd and closed.rcvd.code not in _HANG_UPS:
                cause = msg(
                    "the agent closed the connection with {rcvd}", _wire.quoted(closed.rcvd)
                )
                if closed.rcvd.code == CloseCode.TRY_AGAIN_LATER:  # As Pipecat's own server does.
                    cause = msg(
                        "{cause}; if it takes one call at a time, add --concurrency 1", cause
                    )
                raise LineFault(cause) from closed

    async def close(self) -> None:
        if self._socket:
            try:
                await self._socket.close()
            finally:
                self._socket.transport.abort()


def post(socket: Connection, message: Message) -> None:
    """Send at once, without waiting. That the socket has closed is left for its reader to find."""
    broadcast([socket], message)


def json_object(message: Message) -> dict[str, Any]:
    try:
        found = json.loads(mend_json(message if isinstance(message, str) else message.decode()))
    except ValueError:
        raise ValueError(msg("it is not JSON")) from None
    if not isinstance(found, dict):
        raise ValueError(msg("it is not a JSON object"))
    return found


@cache
def _tls() -> ssl.SSLContext:
    """Made once, since reading the system's certificates would stall every call in progress."""
    return ssl.create_default_context()
