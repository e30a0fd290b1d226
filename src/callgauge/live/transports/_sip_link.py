"""SIP messages to and from one host, and the transactions that make them reliable.

aiosipua reads and writes the messages. Its own client and server are not used: the one resends
nothing and acknowledges no refusal, and the other refuses an INVITE that is sent again.
"""

import asyncio
import logging
import re
import ssl
from collections.abc import Callable
from typing import Any

from aiosipua import SipMessage, SipRequest, SipResponse

from callgauge.live.transport import LineFault
from callgauge.live.transports._wire import FloodGuard, quoted, tls, untrusted
from callgauge.messages import msg

# RFC 3261's T1: the first wait before a request is sent again over UDP. Each next is doubled.
_RESEND_S = 0.5
_ANSWER_RESENDS = 4
_MESSAGE_BYTES = 1 << 16
_LENGTH = re.compile(rb"^(?:content-length|l)[ \t]*:[ \t]*(\d{1,9})", re.IGNORECASE | re.MULTILINE)

logging.getLogger("aiosipua").addHandler(logging.NullHandler())


class Link(asyncio.Protocol, asyncio.DatagramProtocol):
    """Whatever a message's own headers name, it goes to the host that was dialled, or that called.

    Attributes:
        protocol: `udp`, `tcp` or `tls`.
        ended: Done when the call is over: by a hang-up, or with the exception that broke it.
        local: This end's address.
        peer: The far end's IP address.
    """

    local: tuple[str, int]
    peer: str
    _socket: Any = None
    _broken: Exception | None = None

    def __init__(
        self, protocol: str, on_message: Callable[[SipRequest | SipResponse], None]
    ) -> None:
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.ended.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        self.protocol, self._stream = protocol, protocol != "udp"
        self._on_message = on_message
        self._waiting: dict[str, asyncio.Future[SipResponse]] = {}
        self._proceeding: set[str] = set()
        self._unacknowledged: SipResponse | None = None
        self._unread = b""
        self._guard = FloodGuard()

    async def open(self, host: str, port: int) -> None:
        loop = asyncio.get_running_loop()
        if self._stream:
            context = tls() if self.protocol == "tls" else None
            try:
                await loop.create_connection(lambda: self, host, port, ssl=context)
            except ssl.SSLCertVerificationError as error:
                raise untrusted(error) from error
            except (ssl.SSLError, ConnectionResetError) as error:
                cause = quoted(error) or type(error).__name__
                raise LineFault(
                    msg("the TLS handshake failed ({cause}): does that port take TLS?", cause)
                ) from error
        else:
            # With no handshake to tell which of a name's addresses answers, IPv4 is the likelier.
            found = await loop.getaddrinfo(host, port)
            address = str(min(found, key=lambda entry: entry[0])[4][0])
            await loop.create_datagram_endpoint(lambda: self, remote_addr=(address, port))

    def send(self, message: SipRequest | SipResponse) -> None:
        if not self._socket.is_closing():
            (self._socket.write if self._stream else self._socket.sendto)(bytes(message))

    async def ask(self, request: SipRequest) -> SipResponse:
        """Send a request until it is heard, and return its final response."""
        key = _transaction(request)
        self.send(request)
        if self._broken:
            raise self._broken
        final: asyncio.Future[SipResponse] = asyncio.get_running_loop().create_future()
        self._waiting[key], wait_s = final, _RESEND_S
        try:
            while not (await asyncio.wait([final], timeout=wait_s))[0]:
                if not (self._stream or (request.method == "INVITE" and key in self._proceeding)):
                    self.send(request)
                wait_s *= 2
            return final.result()
        finally:
            del self._waiting[key]

    def respond(self, response: SipResponse) -> None:
        """The answer to an INVITE is sent until its ACK comes: no proxy would resend it."""
        self.send(response)
        if response.cseq and response.cseq.method == "INVITE":
            self._unacknowledged = response
            for n in range(1, _ANSWER_RESENDS + 1):
                asyncio.get_running_loop().call_later(_RESEND_S * (2**n - 1), self._again, response)

    def _again(self, response: SipResponse) -> None:
        if response is self._unacknowledged:
            self.send(response)

    def was_heard(self, request: SipRequest) -> bool:
        return _transaction(request) in self._proceeding

    def end(self, error: Exception | None = None) -> None:
        if not self.ended.done():
            self.ended.set_exception(error) if error else self.ended.set_result(None)

    async def until_ended(self) -> None:
        """Wait, and raise what broke the call. Cancelling this leaves `ended` as it is."""
        await asyncio.wait([self.ended])
        self.ended.result()

    def close(self) -> None:
        if self._socket and not self._socket.is_closing():
            self._socket.close()
            if self.protocol == "tls":  # It would wait for the far end to close too.
                self._socket.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = transport
        self.local = transport.get_extra_info("sockname")[:2]
        self.peer = transport.get_extra_info("peername")[0]

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(LineFault(msg("the agent closed the SIP connection")))

    def error_received(self, exc: Exception) -> None:
        # Windows reports a closed UDP port as a reset.
        self._fail(ConnectionRefusedError() if isinstance(exc, ConnectionError) else exc)

    def data_received(self, data: bytes) -> None:
        self._unread = (self._unread + data).lstrip(b"\r\n")
        while (split := self._unread.find(b"\r\n\r\n")) > 0:
            length = _LENGTH.search(self._unread, 0, split)
            end = split + 4 + (int(length[1]) if length else 0)
            if end > len(self._unread):
                break
            message, self._unread = self._unread[:end], self._unread[end:].lstrip(b"\r\n")
            self.datagram_received(message, None)
        if len(self._unread) > _MESSAGE_BYTES:
            self._fail(LineFault(msg("malformed SIP message: it has no end")))
            self._socket.abort()

    def datagram_received(self, data: bytes, sender: object) -> None:
        try:
            self._guard.count()
            if data.strip():  # Blank lines keep a connection alive.
                self._receive(SipMessage.parse(data))
        except (ValueError, IndexError):
            self._fail(LineFault(msg("malformed SIP message: is that the address of a SIP agent?")))
        except LineFault as fault:
            self._fail(fault)

    def _receive(self, message: SipRequest | SipResponse) -> None:
        key = _transaction(message)
        if isinstance(message, SipRequest) and message.method == "ACK":
            self._unacknowledged = None
        self._on_message(message)
        if isinstance(message, SipResponse) and (final := self._waiting.get(key)):
            self._proceeding.add(key)
            if message.status_code >= 200 and not final.done():
                final.set_result(message)

    def _fail(self, error: Exception) -> None:
        """End the call, and every request that awaits its answer."""
        self._broken = self._broken or error
        for final in self._waiting.values():
            if not final.done():
                final.set_exception(error)
        self.end(error)


def _transaction(message: SipRequest | SipResponse) -> str:
    if not message.cseq:
        raise ValueError("no CSeq")
    return f"{message.via[0].branch} {message.cseq.method}"
