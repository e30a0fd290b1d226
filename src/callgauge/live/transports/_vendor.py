"""What hosted voice agents share: a short address, a key, and a signed address for each call."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from callgauge.errors import UsageError
from callgauge.live.transport import Dial, LineFault, Receiver
from callgauge.live.transports import _http, _wire
from callgauge.live.transports._session import SessionTransport
from callgauge.live.transports._websocket import json_object
from callgauge.messages import msg
from callgauge.models.endpoint import key_in
from callgauge.privacy.credentials import address_secrets

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class VendorTransport(SessionTransport):
    """`SCHEME:ID` calls the vendor. A whole address calls any server of its protocol.

    Attributes:
        home: The vendor's own address, with `{}` for the ID.
        domain: The key is sent only here and under here, and only over TLS.
        variables: Where the environment may hold the key; the first that is set counts.
        key_header: The header that carries it, and its value with `{}` for the key.
        query: That of the address.
    """

    home: str
    domain: str
    variables: tuple[str, ...]
    key_header: tuple[str, str]

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        parts = urlsplit(self.url)
        self.query = dict(parse_qsl(parts.query))
        self.paid = parts.hostname not in _LOOPBACK
        name, form = self.key_header
        self.credentials = msg(
            "check the key: it is {variable} for {domain}, and --header {name}=… for another host",
            self.variables[0],
            self.domain,
            name,
        )
        self._secrets: list[str] = []
        if self.is_own(self.url) and name not in self.headers and (key := key_in(*self.variables)):
            self.headers[name] = form.format(key)
            self._secrets.append(key)

    def url_in(self, dial: Dial) -> str:
        short = re.fullmatch(r":([\w.-]+)", dial.address[len(dial.scheme) :], re.ASCII)
        return self.home.format(short[1]) if short else super().url_in(dial)

    def is_own(self, url: str) -> bool:
        parts = urlsplit(url)
        return parts.scheme in ("https", "wss") and f".{parts.hostname}".endswith(f".{self.domain}")

    def need_key(self) -> None:
        """Refuse to call the vendor with no key. Any header may hold one."""
        if self.is_own(self.url) and not self.headers:
            raise UsageError(msg("set {variable} to call {name}", self.variables[0], self.protocol))

    def take_from_query(self, name: str) -> str:
        """A value that the address must have, and that is sent in some other place."""
        if not (value := self.query.pop(name, "")):
            raise _wire.bad_address(self.dial, self.example)
        self.url = urlsplit(self.url)._replace(query=urlencode(self.query)).geturl()
        return value

    async def get_signed_url(
        self, method: str, url: str, body: object, url_in: Callable[[dict[str, Any]], str]
    ) -> None:
        """Ask for this call's own address, and put it in `self.url`. Whoever has it can join."""
        status, reply = await _http.request(method, url, dict(self.headers.raw_items()), body)
        if not 200 <= status < 300:
            raise _http.refusal(status, reply, self.credentials, self.wrong_path)
        with _wire.reading(self.protocol):
            signed = url_in(json_object(reply))
            parts = urlsplit(signed)
            self._secrets += [signed, *address_secrets(signed)]
            asked = urlsplit(url)
            schemes = ("wss",) if asked.scheme == "https" else ("ws", "wss")
            same_host = parts.hostname == asked.hostname and parts.port != 0
        if parts.scheme not in schemes or not (same_host or all(map(self.is_own, (url, signed)))):
            raise LineFault(
                msg(
                    "the server sent the call on to {place}; only a WebSocket on the host that "
                    "was dialled is followed, and never from TLS to none",
                    _wire.quoted(f"{parts.scheme}://{parts.hostname}"),
                )
            )
        self.url = signed
        self.headers.pop(self.key_header[0], None)
        self.credentials = self.wrong_path = msg("the call's signed address has expired")

    def dropped(self) -> None:
        raise LineFault(msg("the connection to {name} was lost", self.protocol))

    def secrets(self) -> tuple[str, ...]:
        return tuple(self._secrets)
