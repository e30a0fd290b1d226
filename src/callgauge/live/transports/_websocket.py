"""What the WebSocket protocols share. A call goes straight to the host named, and nowhere else."""

import json
import logging
import ssl
from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.connection import Connection, broadcast
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.frames import CloseCode

from callgauge import __version__
from callgauge.live.transport import Dial, LineFault, Receiver, Transport
from callgauge.live.transports import _wire
from callgauge.live.transports._openings import check_opening
from callgauge.messages import msg
from callgauge.sources.text import mend_json

# Room for the longest reply that the line takes, in one message.
_MESSAGE_BYTES = 16 << 20
# The library's debug log holds keys and signed addresses, and a port scan is no news.
_LOG = logging.getLogger(__name__)
_LOG.setLevel(logging.WARNING)
_LOG.addHandler(logging.NullHandler())
# Compression costs more time than a call can spare, and audio shows well enough who is alive.
OPTIONS: Mapping[str, Any] = {
    "compression": None,
    "ping_interval": None,
    "close_timeout": 1.0,
    "max_size": _MESSAGE_BYTES,
    "logger": _LOG,
}
_HANG_UPS = (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY, CloseCode.NO_STATUS_RCVD)

Message = str | bytes


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class WebSocketTransport(Transport):
    """A subclass says what it sends first, and what each message means.

    Attributes:
        protocol: Its name, for messages.
        example: An address of it.
        schemes: Those that may follow its own in an address: without TLS, and with.
        credentials: What to check when the handshake is refused for want of them.
        wrong_path: What to check when it is refused for some other fault of the request.
    """

    protocol: str
    example: str
    schemes = ("ws", "wss")
    credentials = msg("check the address, and any --header that the agent needs")
    wrong_path = msg("check the address's path")

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self.url = self.url_in(dial)
        _wire.host_and_port(dial, self.url, self.example, default_port=80)
        _wire.check_headers(dial)
        self.headers = Headers(dial.headers)
        if self.url.startswith(self.schemes[1]):
            _wire.tls()
        self._socket: ClientConnection | None = None
        self._has_sent = False

    def url_in(self, dial: Dial) -> str:
        return _wire.url_in(dial, self.schemes, self.example)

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
                ssl=_wire.tls() if self.url.lower().startswith("wss") else None,
                **OPTIONS,
            )
        except InvalidStatus as error:
            status = error.response.status_code
            cause = msg("the handshake was refused with HTTP {status}", status)
            raise LineFault(
                _wire.advised(cause, status, self.credentials, self.wrong_path)
            ) from error
        except ssl.SSLCertVerificationError as error:
            raise _wire.untrusted(error) from error
        except (InvalidHandshake, ssl.SSLError) as error:
            raise LineFault(
                msg(
                    "the handshake failed ({error}): is it a WebSocket server, and should the "
                    "address have ws:// or wss://?",
                    _wire.quoted(error),
                )
            ) from error
        await self.begin()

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
                    message = await self._socket.recv()
                    if not self._has_sent:
                        self._has_sent = True
                        check_opening(message, self.dial.scheme)
                    self.receive(message)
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
            if not closed.rcvd:
                self.dropped()

    def doubt(self) -> str | None:
        return _wire.nothing_sent(self.protocol) if self._socket and not self._has_sent else None

    def dropped(self) -> None:
        """The connection ended with no goodbye, which is how many a bot hangs up."""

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
