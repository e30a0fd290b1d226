"""Serving the app, over HTTP or HTTPS."""

import errno
import re
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from callgauge.errors import InputError, UsageError
from callgauge.messages import msg
from callgauge.practice.app import build_app
from callgauge.practice.routes import Routes
from callgauge.practice.settings import Address

# How long a reply in progress may hold up the end of the server.
_GRACE_S = 2


class Server(uvicorn.Server):
    """A practice server that already holds its port. `run` serves until Ctrl-C.

    Args:
        on_ready: Called with the server once the page can be opened.

    Attributes:
        url: The page's address.
        is_private: Whether answers are safe on their way: over loopback, or under HTTPS.

    Raises:
        UsageError: The address cannot be listened on.
        InputError: The certificate cannot be used.
    """

    def __init__(
        self, routes: Routes, address: Address, on_ready: Callable[["Server"], None]
    ) -> None:
        _check_certificate(address)
        names = [_as_sent(name) for name in address.names]
        self._routes = routes
        self._on_ready = on_ready
        self._socket = _listen(address)
        bound, port = self._socket.getsockname()[:2]
        is_loopback = ip_address(bound).is_loopback
        own = socket.gethostname() if ip_address(bound).is_unspecified else address.host
        name = next(iter(names), own)
        host = f"[{name}]" if ":" in name else name
        self.url = f"{'https' if address.certificate else 'http'}://{host}:{port}/"
        self.is_private = is_loopback or bool(address.certificate)
        config = uvicorn.Config(
            build_app(routes, (own, *names)),
            # Who practised, and when, is no one's business either.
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
        self._routes.services["judge"].start()
        self._on_ready(self)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._routes.close()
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


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            # No other port is tried, since the trainee's history would not be there.
            raise UsageError(
                msg(
                    "port {port} is in use. If that is not callgauge practice, already running, "
                    "choose another with --port",
                    port=address.port,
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
