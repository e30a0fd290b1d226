"""What stands between the network and the app."""

import secrets
import sys
import traceback
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# The longest spoken answer of `practice`, in Base64, fits.
MAX_REQUEST_BYTES = 6 * 2**20
TOKEN = "token"

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class RefusalError(Exception):
    """A request that is not served. The page words `code` in its reader's language."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail)
        self.response = JSONResponse({"code": code, "detail": detail}, status)


class Guard:
    """Refuses other sites' requests and oversized ones, and keeps a failure's words out of logs.

    Args:
        names: The host names that are this server's, besides loopback and its own addresses.
        token: What every request must bear, if anything. `?token=` gives it to a browser to keep.
        policy: Directives to add to the content security policy.
    """

    def __init__(
        self, app: ASGIApp, names: Iterable[str], token: str | None = None, policy: str = ""
    ) -> None:
        self._app, self._token = app, token
        self._headers = {**_HEADERS}
        self._headers["Content-Security-Policy"] += f"; {policy}" if policy else ""
        self._names = {name.lower() for name in (*_LOOPBACK, *names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        begun = False

        async def send_marked(message: Message) -> None:
            nonlocal begun
            if message["type"] == "http.response.start":
                begun = True
                caching = "no-store" if scope["path"].startswith("/api/") else "no-cache"
                MutableHeaders(scope=message).update({**self._headers, "Cache-Control": caching})
            await send(message)

        try:
            self._check(scope)
            await (self._admit(scope) or self._app)(scope, receive, send_marked)
        except RefusalError as refusal:
            await refusal.response(scope, receive, send_marked)
        except Exception as error:
            # Its message may quote what was said, so only its kind and place are told.
            kind, place = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            print(f"callgauge: a request failed with {kind} at\n{place}", file=sys.stderr)
            if not begun:
                await RefusalError(500, "failed", kind).response(scope, receive, send_marked)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        # Another site can point its own name at this address, but cannot send this name.
        if _name(host) not in (*self._names, scope["server"][0]):
            raise RefusalError(403, "foreign", "not this server's name; see --allow-host")
        # A proxy may have taken the encryption off, but no page without it is an HTTPS server's.
        own = (f"https://{host}", f"{scope['scheme']}://{host}")
        if (origin := headers.get("origin")) and origin.lower() not in own:
            raise RefusalError(403, "foreign", "a request from another site's page")
        if "transfer-encoding" in headers:
            raise RefusalError(411, "invalid", "a request must state its length")
        if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            raise RefusalError(413, "too_large", f"a request may have {MAX_REQUEST_BYTES} bytes")

    def _admit(self, scope: Scope) -> Response | None:
        """Check the token. One in the address moves to a cookie, so that links can be shared."""
        if self._token is None:
            return None
        request = HTTPConnection(scope)
        # Cookies do not tell ports apart.
        cookie = f"callgauge-{scope['server'][1]}"
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        # A proxy may put its own password in that header, so each place is tried.
        given = (request.query_params.get(TOKEN, ""), bearer, request.cookies.get(cookie, ""))
        if not any(secrets.compare_digest(each.encode(), self._token.encode()) for each in given):
            raise RefusalError(401, "token", "open the address that the server printed")
        if TOKEN not in request.query_params:
            return None
        response = RedirectResponse("./", 303)
        response.set_cookie(cookie, self._token, httponly=True, secure=scope["scheme"] == "https")
        return response


def _name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
