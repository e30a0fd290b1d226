"""A call's tools over HTTP, for a bot on a phone transport.

    GET  URL        ->  {"instructions": "...", "tools": [{"name", "description", "parameters"}]}
    POST URL/NAME   ->  the tool's result, given its arguments as a JSON object

Each request carries `Authorization: Bearer TOKEN`. The token picks the call, and dies with it.
"""

import json
import socket
import sys
import threading
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any
from urllib.parse import quote, unquote

from callgauge.errors import UsageError
from callgauge.live.transport import (
    TOOL_HEADERS,
    TOOL_PARAMETERS,
    Dial,
    LineFault,
    Tools,
    arguments_in,
    transport_for,
)
from callgauge.messages import msg

LOOPBACK = "127.0.0.1"
PATH = "/tools"
_MAX_BODY_BYTES = 64_000
_WAIT_S = 10.0


@dataclass(frozen=True)
class ToolAddress:
    """Where the tools are served.

    Attributes:
        host: The interface to listen on.
        port: 0 takes any that is free.
        url: What bots are told, where a proxy or a container makes it another address.
    """

    host: str = LOOPBACK
    port: int = 0
    url: str | None = None


class ToolServer(ThreadingHTTPServer):
    """Serves until its `with` block ends.

    Raises:
        UsageError: The port cannot be had.
    """

    request_queue_size = 128
    # On Windows this would let it take a port that another program is listening on.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, address: ToolAddress) -> None:
        if address.host in ("", "0.0.0.0", "::") and not address.url:
            raise UsageError(
                msg("give --tools-url too: the address at which the bot reaches the tools")
            )
        if ":" in address.host:
            self.address_family = socket.AF_INET6
        try:
            super().__init__((address.host, address.port), _Handler)
        except (OSError, OverflowError) as error:
            place = f"{address.host}:{address.port}"
            raise UsageError(
                msg("cannot serve the tools at {place}: {error}", place, error)
            ) from error
        host = f"[{address.host}]" if ":" in address.host else address.host
        self.url = address.url or f"http://{host}:{self.server_address[1]}{PATH}"
        self.calls: dict[str, tuple[Tools, str]] = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def server_bind(self) -> None:
        """Skip the look-up of this machine's name, which can take seconds."""
        TCPServer.server_bind(self)

    def server_close(self) -> None:
        if hasattr(self, "calls"):
            self.shutdown()
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A bot that drops its own request has told nobody else anything."""

    @contextmanager
    def admitting(self, dial: Dial, tools: Tools, instructions: str) -> Iterator[Dial]:
        """The dial for one call, which carries a token for `tools` as its protocol can."""
        token = str(uuid.uuid4())
        self.calls[token] = tools, instructions
        try:
            yield transport_for(dial).offering_tools(dial, self.url, token)
        finally:
            del self.calls[token]


class _Handler(BaseHTTPRequestHandler):
    server: ToolServer
    timeout = _WAIT_S

    def do_GET(self) -> None:
        if call := self._call():
            tools, instructions = call
            self._send(json.dumps({"instructions": instructions, "tools": tools.definitions}))

    def do_POST(self) -> None:
        try:
            body = self._body()
        except ValueError:
            cause = f"send a body of up to {_MAX_BODY_BYTES:,} bytes, with its length or in chunks"
            self._refuse(HTTPStatus.BAD_REQUEST, cause)
            return
        if call := self._call():
            name = self.path.partition("?")[0].rstrip("/").rpartition("/")[2]
            self._send(call[0].call(unquote(name), arguments_in(body)))

    def _body(self) -> bytes:
        """The clients of .NET, Java and Node often send JSON in chunks, with no length."""
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self._read(int(self.headers.get("Content-Length", "0")), _MAX_BODY_BYTES)
        body = b""
        while size := int(self.rfile.readline(_MAX_BODY_BYTES).partition(b";")[0], 16):
            body += self._read(size, _MAX_BODY_BYTES - len(body))
            self.rfile.readline(2)
        self.rfile.readline(2)
        return body

    def _read(self, size: int, room: int) -> bytes:
        if not 0 <= size <= room or len(data := self.rfile.read(size)) < size:
            raise ValueError
        return data

    def _call(self) -> tuple[Tools, str] | None:
        token = self.headers.get("Authorization", "").rpartition(" ")[2]
        if not (call := self.server.calls.get(token)):
            self._refuse(HTTPStatus.UNAUTHORIZED, "send the token of a call in progress")
        return call

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        self._send(json.dumps({"error": cause}), status)

    def _send(self, text: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        body = text.encode("utf-8", "replace")
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The run's own record has every call of a tool."""


@dataclass(frozen=True)
class ServedTools:
    """The bot's end: the tools that a caller on this machine serves. Its methods block."""

    port: int
    token: str

    @classmethod
    def offered(cls, dial: Dial) -> "ServedTools | None":
        """Only a loopback address is taken, since whoever calls could name any other."""
        given = {name.lower(): value for name, value in {**dial.headers, **dial.parameters}.items()}
        for url, token in (TOOL_PARAMETERS, map(str.lower, TOOL_HEADERS)):
            port = given.get(url, "").removeprefix(f"http://{LOOPBACK}:").removesuffix(PATH)
            if port.isdecimal() and token in given:
                return cls(int(port), given[token])
        return None

    @property
    def definitions(self) -> Sequence[Mapping[str, Any]]:
        return list(self._offer["tools"])

    @property
    def instructions(self) -> str:
        return str(self._offer["instructions"])

    def call(self, name: str, arguments: Mapping[str, Any]) -> str:
        return self._request("POST", f"{PATH}/{quote(name, safe='')}", json.dumps(arguments))

    @cached_property
    def _offer(self) -> Any:
        return json.loads(self._request("GET", PATH))

    def _request(self, method: str, path: str, body: str | None = None) -> str:
        link = HTTPConnection(LOOPBACK, self.port, timeout=_WAIT_S)
        try:
            link.request(method, path, body, {"Authorization": f"Bearer {self.token}"})
            response = link.getresponse()
            if response.status != HTTPStatus.OK:
                raise LineFault(
                    msg("the caller's tools answered with status {status}", response.status)
                )
            return response.read().decode()
        finally:
            link.close()
