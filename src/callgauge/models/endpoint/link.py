"""The connection under an `Endpoint`: its time and size limits, and what it may send."""

import contextlib
import time
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cache
from ipaddress import ip_address
from itertools import count
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from callgauge.messages import msg
from callgauge.models.endpoint.access import EndpointError, RejectedError, is_openai, key_header
from callgauge.models.endpoint.concessions import Concessions

if TYPE_CHECKING:
    from openai.resources.realtime.realtime import RealtimeConnectionManager

CONNECT_TIMEOUT_S = 3.0
# Ten minutes of 48 kHz speech fit; no reply that callgauge asks for is larger.
MAX_REPLY_BYTES = 64 * 2**20
# One failure may be one bad request; this many in a row are the server's.
FAILURES_TO_GIVE_UP = 2
# A server given up on is left alone this many times as long as its last failure took, so that
# waiting on it takes a small share of any run.
REST_FACTOR = 20
MAX_REST_S = 300.0
# A server that is only busy is waited for: long enough for a limit by the minute to lift.
MAX_BUSY_S = 90.0
MAX_BUSY_TRIES = 20
_MESSAGE_CHARS = 200
# The SDK also takes headers from OPENAI_* variables, and those are for OpenAI alone.
_PLAIN_HEADERS = frozenset(
    ("host", "accept", "accept-encoding", "connection", "content-type", "content-length",
     "transfer-encoding", "user-agent", "x-stainless-raw-response")
)  # fmt: skip

_deadline: ContextVar[float] = ContextVar("deadline")


class _Bounded(httpx2.SyncByteStream):
    """A reply's body that can neither trickle past the deadline nor grow without end."""

    def __init__(self, body: Any, deadline: float) -> None:
        self._body = body
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._body:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise httpx2.ReadError(
                    msg("the reply is over {most} MiB", most=MAX_REPLY_BYTES // 2**20)
                )
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout(msg("the reply did not end in time"))
            yield chunk

    def close(self) -> None:
        self._body.close()


class _PatientClient(openai.DefaultHttpxClient):
    """Waits out a rate limit, which the SDK's two retries seldom outlast."""

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        waited_s = 0.0
        for tries in count(1):
            response = super().send(request, **options)
            if not _is_busy(response):
                break
            wait_s = _asked_wait_s(response) or min(2.0**tries / 4, 8.0)
            spent = b"insufficient_quota" in response.read()
            if spent or tries == MAX_BUSY_TRIES or waited_s + wait_s > MAX_BUSY_S:
                response.headers["x-should-retry"] = "false"
                break
            response.close()
            time.sleep(wait_s)
            waited_s += wait_s
            _deadline.set(_deadline.get() + wait_s)
        return response


def _is_busy(response: httpx2.Response) -> bool:
    status = response.status_code
    return status == 429 or (status == 503 and "retry-after" in response.headers)


def _asked_wait_s(response: httpx2.Response) -> float | None:
    for header, unit_s in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with contextlib.suppress(KeyError, ValueError):
            return max(0.0, float(response.headers[header]) * unit_s)
    return None


class Link:
    """One process's connection to one server, and what it has learnt of that server.

    Attributes:
        model: The model that the server named, once asked.
        reasons_aloud: Whether its streamed replies may open with reasoning that only a closing
            tag marks. None until a reply has shown.
    """

    def __init__(self, url: str, key: str | None) -> None:
        self.model: str | None = None
        self.reasons_aloud = False if is_openai(url) else None
        self.concessions = Concessions()
        self.url = url
        self._key = key
        self._failures = 0
        self._cause = ""
        self._rest_until = 0.0
        direct = _is_local(url) and httpx2.HTTPTransport(limits=openai.DEFAULT_CONNECTION_LIMITS)
        self.client = openai.OpenAI(
            base_url=url.partition("?")[0],
            default_query=dict(parse_qsl(urlsplit(url).query)),
            api_key=key or "none",
            http_client=_PatientClient(
                # A redirect would take the user's text to a host that they did not name.
                follow_redirects=False,
                # So would a proxy, which the environment or Windows may set for every address.
                transport=direct or None,
                event_hooks={"request": [self._before], "response": [self._after]},
            ),
        )

    @contextlib.contextmanager
    def request(self, timeout_s: float) -> Iterator[openai.OpenAI]:
        """Lend the client for one request and its retries, turning failures into ours."""
        started = time.monotonic()
        if started < self._rest_until:
            raise EndpointError(self.url, self._cause)
        _deadline.set(started + timeout_s)
        try:
            yield self.client
        except (openai.OpenAIError, httpx2.HTTPError) as error:
            cause = self._explain(error, timeout_s)
            status = getattr(error, "status_code", None)
            if status in (400, 413, 422):
                raise RejectedError(self.url, cause) from None
            self._failures += 1
            self._cause = cause
            if self._failures >= FAILURES_TO_GIVE_UP:
                now = time.monotonic()
                self._rest_until = now + min(REST_FACTOR * (now - started), MAX_REST_S)
            raise EndpointError(self.url, cause) from None
        self._failures = 0

    def realtime(self, model: str) -> "RealtimeConnectionManager":
        """A WebSocket to the Realtime API, under the same rules as a request."""
        options: Any = {"proxy": None} if _is_local(self.url) else {}
        headers: dict[str, str | openai.Omit] = {}
        if not is_openai(self.url):
            headers = dict.fromkeys(("Authorization", *self.client.default_headers), openai.Omit())
            headers |= key_header(self.url, self._key) if self._key else {}
        return self.client.realtime.connect(
            model=model, extra_headers=headers, websocket_connection_options=options
        )

    def _before(self, request: httpx2.Request) -> None:
        left_s = _deadline.get() - time.monotonic()
        if left_s <= 0:
            raise httpx2.ReadTimeout(msg("no time is left for another try"))
        timeout = httpx2.Timeout(left_s, connect=min(left_s, CONNECT_TIMEOUT_S))
        request.extensions["timeout"] = timeout.as_dict()
        if not is_openai(self.url):
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            if self._key:
                request.headers.update(key_header(self.url, self._key))

    def _after(self, response: httpx2.Response) -> None:
        response.stream = _Bounded(response.stream, _deadline.get())

    def _explain(self, error: Exception, timeout_s: float) -> str:
        if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
            return msg("did not answer in time (the limit is {timeout_s:g} s)", timeout_s=timeout_s)
        if not isinstance(error, openai.APIStatusError):
            return msg("the connection failed: {cause}", cause=self.quote(error.__cause__ or error))
        status = error.status_code
        if status in (401, 403):
            # Servers quote part of a wrong key back, so their words are left out.
            return msg(
                "refused the request (HTTP {status}); set CALLGAUGE_API_KEY to a valid key",
                status=status,
            )
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        cause = msg("answered HTTP {status}: {said}", status=status, said=self.quote(said or ""))
        if status == 404:
            return msg(
                "{cause}; the address should be the API's base, often ending in /v1", cause=cause
            )
        return cause

    def quote(self, said: object) -> str:
        """A server's words, fit to be shown."""
        from callgauge.privacy.masking import mask_text

        text = str(said).replace(self._key, "***") if self._key else str(said)
        printable = "".join(c if c.isprintable() else " " for c in text[: 4 * _MESSAGE_CHARS])
        return mask_text(" ".join(printable.split()))[:_MESSAGE_CHARS]


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return f".{host}".endswith(".localhost")


@cache
def link_to(url: str, key: str | None, route: str, model: str | None) -> Link:
    """One for each route and model, so that a voice which fails does not stop a judge."""
    return Link(url, key)
