"""The HTTP request that sets up a call. Like the call, it goes only to the host named."""

import ssl
from collections.abc import Mapping
from typing import Any

import httpx2

from callgauge import __version__
from callgauge.live.transport import LineFault
from callgauge.live.transports import _wire
from callgauge.live.transports._websocket import json_object
from callgauge.messages import joined, msg

_REPLY_BYTES = 4 << 20
# Where error replies keep their words.
_WORDS = ("detail", "message", "error")


def client() -> httpx2.AsyncClient:
    """It opens nothing until it is used. The line sets the time limit."""
    return httpx2.AsyncClient(
        verify=_wire.tls(),
        trust_env=False,
        follow_redirects=False,
        timeout=None,
        headers={"User-Agent": f"callgauge/{__version__}", "Accept-Encoding": "identity"},
    )


async def request(
    method: str, url: str, headers: Mapping[str, str], body: Any = None
) -> tuple[int, bytes]:
    """Send `body` as JSON, and return the reply's status and body.

    Raises:
        OSError: The host could not be reached, for `live.faults.connecting` to put in words.
        LineFault: It gave no HTTP reply, or an endless one.
    """
    reply = bytearray()
    try:
        async with client() as http, http.stream(method, url, headers=headers, json=body) as answer:
            async for piece in answer.aiter_raw():
                reply += piece
                if len(reply) > _REPLY_BYTES:
                    raise LineFault(
                        msg("the server's reply is over {most} MiB", _REPLY_BYTES >> 20)
                    )
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = _root(error)
        if isinstance(cause, ssl.SSLCertVerificationError):
            raise _wire.untrusted(cause) from None
        if isinstance(error, httpx2.ConnectError) and not isinstance(cause, ssl.SSLError):
            raise cause from None
        raise LineFault(
            msg(
                "the handshake failed ({error}): is it an HTTP server, and should it be called "
                "with TLS or without?",
                _wire.quoted(cause),
            )
        ) from None
    return answer.status_code, bytes(reply)


def refusal(status: int, reply: bytes, credentials: str, wrong_path: str) -> LineFault:
    """The cause, with the server's own words; see `_wire.advised` for the last two."""
    cause = msg("the call was refused with HTTP {status}", status)
    cause = _wire.advised(cause, status, credentials, wrong_path)
    try:
        said: Any = json_object(reply)
    except (ValueError, RecursionError):
        said = ""
    while isinstance(said, dict):
        said = next(filter(None, map(said.get, _WORDS)), "")
    # Servers quote part of a wrong key back, so there their words are left out.
    if said and status not in (401, 403):
        cause = joined("; ", (cause, msg("the server said: {words}", _wire.quoted(said))))
    return LineFault(cause)


def _root(error: BaseException) -> BaseException:
    """The system's own error, which each library on the way wraps in one of its own."""
    while True:
        inner = error.__cause__ or error.__context__
        if isinstance(error, BaseExceptionGroup):
            inner = error.exceptions[0]
        if not inner or (isinstance(error, OSError) and error.errno):
            return error
        error = inner
