"""An agent behind Vapi's WebSocket transport. Any key and any assistant's ID will do.

A POST to the port that was asked for makes a call. The call's WebSocket is on a second port, since
`websockets` reads no request that has a body.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing, suppress
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from http.client import HTTPException, parse_headers
from io import BytesIO
from typing import Any, ClassVar
from urllib.parse import urlsplit
from uuid import uuid4

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from callgauge.live.serve._calls import IDLE_LIMIT_S, CallHandler, reachable
from callgauge.live.serve._websocket import OTHER_SITE, WebSocketEnd, is_own_page, pieces
from callgauge.live.transport import LineFault
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports._wire import FORMATS, Format, reading
from callgauge.live.transports.vapi import DEFAULT_FORMAT, PROVIDER, described
from callgauge.messages import msg

_BODY_BYTES = 1 << 20


class VapiEnd(WebSocketEnd):
    protocol = "Vapi"
    address = "ws://{}"
    # Each call that has been made and not yet joined, by its path: its format and its variables.
    waiting: ClassVar[dict[str, tuple[Format, dict[str, Any]]]] = {}

    @classmethod
    def answer_http(cls, socket: ServerConnection, request: Request) -> Response | None:
        if request.path in cls.waiting:
            return None
        return socket.respond(HTTPStatus.NOT_FOUND, "No call is waiting there.\n")

    async def begin(self) -> None:
        assert self.socket.request
        self._format, variables = self.waiting.pop(self.socket.request.path)
        self.rate = self._format.rate
        self.take_parameters(variables)
        self._event("status-update", status="in-progress")

    def receive(self, message: Message) -> None:
        if isinstance(message, bytes):
            self.hear(self._format.unpack(message), self._format.rate)
        else:
            self.hung_up = json_object(message).get("type") in ("end-call", "hangup")

    def send_audio(self, pcm: bytes, rate: int) -> None:
        for piece in pieces(pcm):
            self.send(self._format.pack(piece))

    def drop_audio(self) -> None:
        self._event("user-interrupted")

    def said(self, text: str) -> None:
        self._event("transcript", role="assistant", transcriptType="final", transcript=text)

    def heard(self, text: str) -> None:
        self._event("transcript", role="user", transcriptType="final", transcript=text)

    def _event(self, kind: str, **fields: object) -> None:
        self.send(json.dumps({"type": kind, **fields}))


def _make_call(asked: Mapping[str, Any], url: str) -> dict[str, object]:
    if asked["transport"]["provider"] != PROVIDER:
        raise ValueError(msg("its transport is not {provider}", PROVIDER))
    usual = described(FORMATS[DEFAULT_FORMAT])
    wanted = usual | (asked["transport"].get("audioFormat") or {})
    audio = next((each for each in FORMATS.values() if described(each) == wanted), None)
    if not audio:
        raise ValueError(msg("no audio format is called {name!r}", wanted))
    variables = dict((asked.get("assistantOverrides") or {}).get("variableValues") or {})
    call_id, now = str(uuid4()), datetime.now(UTC).isoformat()
    path = f"/{call_id}/transport"
    VapiEnd.waiting[path] = audio, variables
    asyncio.get_running_loop().call_later(IDLE_LIMIT_S, VapiEnd.waiting.pop, path, None)
    return {
        "id": call_id,
        "orgId": "callgauge",
        "type": "vapi.websocketCall",
        "status": "queued",
        "createdAt": now,
        "updatedAt": now,
        "transport": {"provider": PROVIDER, "audioFormat": wanted, "websocketCallUrl": url + path},
    }


async def _answer(reader: asyncio.StreamReader, port: int | None) -> tuple[HTTPStatus, object]:
    start, _, head = (await reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
    headers = parse_headers(BytesIO(head))
    try:
        with reading(VapiEnd.protocol):
            if not all(map(is_own_page, headers.get_all("Origin") or ())):
                return HTTPStatus.FORBIDDEN, {"message": OTHER_SITE}
            length = int(headers.get("Content-Length") or 0)
            if not start.startswith(b"POST ") or length > _BODY_BYTES:
                raise ValueError(msg("a call is made by a POST of up to 1 MiB"))
            host = urlsplit(f"//{headers['Host']}").hostname or ""
            url = f"ws://{f'[{host}]' if ':' in host else host}:{port}"
            return HTTPStatus.CREATED, _make_call(
                json_object(await reader.readexactly(length)), url
            )
    except LineFault as fault:
        return HTTPStatus.BAD_REQUEST, {"message": str(fault)}


async def _take_request(
    port: int | None, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """What is not a request, such as a port scan, is no news."""
    with closing(writer), suppress(OSError, EOFError, asyncio.LimitOverrunError, HTTPException):
        status, reply = await asyncio.wait_for(_answer(reader, port), IDLE_LIMIT_S)
        body = json.dumps(reply)
        writer.write(
            f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}".encode()
        )


@asynccontextmanager
async def listen(calls: CallHandler, host: str, port: int) -> AsyncIterator[str]:
    async with VapiEnd.listen(calls, host, 0) as url:
        take = partial(_take_request, urlsplit(url).port)
        with closing(await asyncio.start_server(take, host, port)) as server:
            yield f"vapi+http://{reachable(server.sockets[0].getsockname())}/call?assistant_id=any"
