"""What every wire protocol needs: its address and settings, G.711, and guards on its input."""

import asyncio
import math
import ssl
import textwrap
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from callgauge.audio import g711, pcm
from callgauge.errors import UsageError
from callgauge.live.transport import (
    FRAME_S,
    SAMPLE_BYTES,
    TOOL_PARAMETERS,
    Dial,
    LineFault,
    MalformedFault,
)
from callgauge.messages import joined, msg
from callgauge.privacy.credentials import public_address

PHONE_RATE = 8000
# The longest reply that the line takes, sent at once in frames of 20 ms with a mark after each,
# is fewer messages than the first number. No real stream keeps up the second.
_BURST_MESSAGES, _MESSAGES_PER_S = 20_000, 1000
# The next rate up from 8,000 Hz is half as much again. A burst is over in fewer seconds than these.
_FAST, _FAST_SECONDS = 1.4, 3
_QUOTE_LENGTH = 300


def host_and_port(dial: Dial, url: str, example: str, default_port: int = 0) -> tuple[str, int]:
    """Where a URL leads.

    Raises:
        UsageError: It has no host, or no valid port.
    """
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, default_port if parts.port is None else parts.port
    except ValueError:
        host, port = None, 0
    if not (host and port and url.isprintable()) or " " in url:
        raise bad_address(dial, example)
    return host, port


def url_in(dial: Dial, schemes: Collection[str], example: str) -> str:
    """What follows `SCHEME+` in an address, which must be a URL of one of those schemes."""
    scheme, _, rest = dial.address[len(dial.scheme) + 1 :].partition("://")
    if scheme.lower() not in schemes or "#" in rest:
        raise bad_address(dial, example)
    return f"{scheme.lower()}://{rest}"


def check_headers(dial: Dial) -> None:
    for name, value in dial.headers.items():
        if not (name + value).isascii() or not (name + value).isprintable():
            raise UsageError(msg("the header {name!r} can hold only printable ASCII", name))


def bad_address(dial: Dial, example: str) -> UsageError:
    return UsageError(
        msg("{address!r} should have the form {example}", public_address(dial.address), example)
    )


def check_parameters(dial: Dial, known: Collection[str]) -> None:
    """Refuse a setting that would otherwise be dropped in silence."""
    for name in dial.parameters:
        if name not in known:
            raise UsageError(
                msg(
                    "{scheme} has no --param {name}; it has {names}",
                    dial.scheme,
                    name,
                    ", ".join(known),
                )
            )


def refuse_caller_id(dial: Dial) -> None:
    if dial.caller_id:
        raise UsageError(msg("{scheme} carries no caller ID; twilio and sip do", dial.scheme))


def tools_in_parameters(dial: Dial, url: str, token: str) -> Dial:
    """`Transport.offering_tools`, for a protocol that passes its parameters on to the agent."""
    offer = dict(zip(TOOL_PARAMETERS, (url, token), strict=True))
    return replace(dial, parameters={**dial.parameters, **offer})


@cache
def tls() -> ssl.SSLContext:
    """Made once, since reading the system's certificates would stall every call in progress."""
    return ssl.create_default_context()


def untrusted(error: ssl.SSLCertVerificationError) -> LineFault:
    return LineFault(
        msg(
            "the agent's certificate is not trusted ({verify_message}); SSL_CERT_FILE can name "
            "your own authority's",
            error.verify_message,
        )
    )


def advised(cause: str, status: int, credentials: str, wrong_path: str) -> str:
    """The cause of an HTTP refusal, with what to do about it; the last two say what to check."""
    if 300 <= status < 400:
        advice = msg("redirects are not followed, so give the final address")
    elif status in (401, 403):
        advice = credentials
    elif status in (404, 405, 410) or status < 300:
        advice = wrong_path
    elif status == 429:
        advice = msg("a rate limit was reached, or every line is busy; lower --concurrency")
    else:
        return cause
    return joined(": ", (cause, advice))


def quoted(text: object) -> str:
    """The far end's words, fit for a terminal. No word is cut, so a key is still known for one."""
    printable = "".join(c if c.isprintable() else " " for c in str(text)[: 100 * _QUOTE_LENGTH])
    return textwrap.shorten(printable, _QUOTE_LENGTH, break_on_hyphens=False, placeholder=" …")


@contextmanager
def reading(protocol: str) -> Iterator[None]:
    """Meanwhile, a message that lacks a field or holds the wrong type ends the call."""
    try:
        yield
    except KeyError as error:
        raise MalformedFault(
            msg("malformed {protocol} message: it has no {error}", protocol, quoted(error))
        ) from error
    except (ValueError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        raise MalformedFault(
            msg("malformed {protocol} message: {error}", protocol, quoted(error))
        ) from error


def nothing_sent(protocol: str) -> str:
    return msg(
        "it sent no message at all, so check that it speaks the {protocol} protocol", protocol
    )


class FloodGuard:
    """Ends a call whose messages, even empty ones, would starve the other calls."""

    def __init__(self) -> None:
        self._allowed = _BURST_MESSAGES
        self._since = asyncio.get_running_loop().time()

    def count(self) -> None:
        self._allowed -= 1
        if self._allowed < 0:
            now = asyncio.get_running_loop().time()
            if now - self._since < _BURST_MESSAGES / _MESSAGES_PER_S:
                raise LineFault(
                    msg(
                        "the line was flooded with over {most:,} messages",
                        _BURST_MESSAGES,
                    )
                )
            self._allowed, self._since = _BURST_MESSAGES, now


class RateGuard:
    """Ends a call whose audio is at a higher rate than it is said to be.

    It suits a wire on which the agent must keep pace. There, such audio comes in frames that are
    too long, and so faster than it plays, second after second.
    """

    def __init__(self) -> None:
        self._since = -math.inf
        self._audio_s, self._frames, self._fast_seconds = 0.0, 0, 0

    def count(self, audio: bytes, rate: int) -> None:
        now = asyncio.get_running_loop().time()
        if (elapsed_s := now - self._since) >= 1:
            speed = self._audio_s / elapsed_s
            fast = speed > _FAST and self._audio_s > _FAST * FRAME_S * self._frames
            self._fast_seconds = self._fast_seconds + 1 if fast else 0
            if self._fast_seconds >= _FAST_SECONDS:
                raise LineFault(
                    msg(
                        "the agent's audio comes {speed:.1f} times as fast as it plays: check "
                        "that its sample rate is {rate:,} Hz, and that it is sent in real time",
                        speed,
                        rate,
                    )
                )
            self._since, self._audio_s, self._frames = now, 0.0, 0
        self._audio_s += len(audio) / SAMPLE_BYTES / rate
        self._frames += 1


async def flushed(socket: asyncio.WriteTransport) -> None:
    """Wait until the system has taken all that was written, so that the line sees a blockage."""
    while socket.get_write_buffer_size() and not socket.is_closing():
        await asyncio.sleep(FRAME_S)


@dataclass(frozen=True)
class Format:
    """Audio as a protocol carries it: G.711 in a law, or else 16-bit PCM."""

    name: str
    rate: int
    law: g711.Law | None

    def pack(self, linear: bytes) -> bytes:
        return compress(linear, self.law) if self.law else linear

    def unpack(self, data: bytes) -> bytes:
        return expand(data, self.law) if self.law else data

    def encode(self, linear: bytes) -> str:
        return b64encode(self.pack(linear)).decode()

    def decode(self, text: str) -> bytes:
        return self.unpack(b64decode(text, validate=True))


FORMATS = {
    f"{kind}_{rate}": Format(f"{kind}_{rate}", rate, "mulaw" if kind == "ulaw" else None)
    for kind, rates in (("pcm", (8000, 16000, 22050, 24000, 44100, 48000)), ("ulaw", (8000,)))
    for rate in rates
}


def compress(linear: bytes, law: g711.Law = "mulaw") -> bytes:
    """16-bit PCM as G.711."""
    return _tables(law)[0].take(np.frombuffer(linear, "<u2")).tobytes()


def expand(codes: bytes, law: g711.Law = "mulaw") -> bytes:
    """G.711 as 16-bit PCM."""
    return _tables(law)[1].take(np.frombuffer(codes, np.uint8)).tobytes()


@cache
def _tables(law: g711.Law) -> tuple[NDArray[np.uint8], NDArray[np.int16]]:
    """Going by way of floats would take five times as long, on every frame of every call."""
    every_sample = pcm.decode(np.arange(1 << 16, dtype="<u2").tobytes())
    return np.frombuffer(g711.encode(every_sample, law), np.uint8), pcm.to_int16(g711.levels(law))
