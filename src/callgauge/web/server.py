"""Serving a web app behind the guard, over HTTP or HTTPS."""

import errno
import re
import secrets
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from callgauge.errors import InputError, UsageError
from callgauge.messages import msg
from callgauge.web.guard import TOKEN, Guard

# How long a reply in progress may hold up the end of the server.
_GRACE_S = 2


@dataclass(frozen=True)
class Address:
    """Where the server listens.

    Attributes:
        port: 0 takes any that is free. A browser keeps a separate store for each port.
        names: The host names by which users reach it, besides its own name and addresses.
        certificate: A PEM file, with which it serves HTTPS.
        key: The certificate's private key, if that is in a file of its own.
    """

    host: str = "127.0.0.1"
    port: int = 8750
    names: tuple[str, ...] = ()
    certificate: Path | None = None
    key: Path | None = None


@dataclass(frozen=True)
class Site:
    """A web app, and what it asks of the server.

    Attributes:
        command: The command that serves it.
        start, stop: Called as the server starts and stops.
        confidential: Whether a token is needed wherever another machine could reach it.
        token: A token that is needed wherever it is served. Without one, it is made up.
        policy: Directives to add to the content security policy.
    """

    command: str
    app: FastAPI
    start: Callable[[], object]
    stop: Callable[[], object]
    confidential: bool = False
    token: str | None = None
    policy: str = ""


class Server(uvicorn.Server):
    """A server that already holds its port. `run` serves until Ctrl-C.

    Args:
        on_ready: Called with the server once the page can be opened.

    Attributes:
        url: The page's address, with the token if one is needed.
        is_private: Whether what it sends is safe on its way: over loopback, or under HTTPS.

    Raises:
        UsageError: The address cannot be listened on.
        InputError: The certificate cannot be used.
    """

    def __init__(self, site: Site, address: Address, on_ready: Callable[["Server"], None]) -> None:
        _check_certificate(address)
        names = [_as_sent(name) for name in address.names]
        self._site = site
        self._on_ready = on_ready
        self._socket = _listen(address, site.command)
        bound, port = self._socket.getsockname()[:2]
        is_loopback = ip_address(bound).is_loopback
        own = socket.gethostname() if ip_address(bound).is_unspecified else address.host
        name = next(iter(names), own)
        host = f"[{name}]" if ":" in name else name
        self.url = f"{'https' if address.certificate else 'http'}://{host}:{port}/"
        # A name on loopback is a proxy's or a tunnel's, through which other machines come.
        exposed = site.confidential and bool(names or not is_loopback)
        token = site.token or (secrets.token_urlsafe(24) if exposed else None)
        self.url += f"?{TOKEN}={token}" if token else ""
        self.is_private = is_loopback or bool(address.certificate)
        site.app.add_middleware(Guard, (own, *names), token, site.policy)
        config = uvicorn.Config(
            site.app,
            # Who used it, and when, is no one's business either.
            access_log=False,
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            ssl_certfile=address.certificate,
            ssl_keyfile=address.key,
            timeout_graceful_shutdown=_GRACE_S,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with self._socket, suppress(KeyboardInterrupt):
            super().run([self._socket])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._site.start()
        self._on_ready(self)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.stop()
        # A paused player has stopped reading its sound, and would never let the reply end.
        for connection in self.server_state.connections:
            if connection.transport.get_write_buffer_size():
                connection.transport.abort()
        await super().shutdown(sockets)


def _as_sent(name: str) -> str:
    """A host name as browsers send it."""
    with suppress(ValueError):
        return str(ip_address(name.strip("[]")))
    with suppress(UnicodeError):
        if re.fullmatch(r"[\w.-]+", name):
            return name.encode("idna").decode()
    raise UsageError(
        msg("--allow-host takes one name, with no scheme, port or *; not '{name}'", name=name)
    )


def _listen(address: Address, command: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            # No other port is tried, since links and a trainee's history hold to this one.
            raise UsageError(
                msg(
                    "port {port} is in use. If that is not callgauge {command}, already running, "
                    "choose another with --port",
                    port=address.port,
                    command=command,
                )
            ) from None
        raise UsageError(
            msg(
                "cannot listen on {host} port {port}: {error}",
                host=address.host,
                port=address.port,
                error=error,
            )
        ) from None
    # Otherwise the pieces of a reply wait 40 ms for each other.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_certificate(address: Address) -> None:
    if address.certificate is None:
        if address.key:
            raise UsageError(msg("--key needs --certificate"))
        return
    for path in (address.certificate, address.key):
        if path and not path.is_file():
            raise InputError(path, msg("no such file"))
    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(address.certificate, address.key, password="")
    except ssl.SSLError:
        raise InputError(
            address.certificate,
            msg(
                "not a PEM certificate with its private key, which must be in this file or in "
                "--key, and have no password"
            ),
        ) from None
