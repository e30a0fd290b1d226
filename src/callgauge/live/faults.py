"""Why a call or a chat ended, in words that a user can act on and that hold no key."""

import errno
import socket
from collections.abc import Iterable, Iterator, MutableSequence
from contextlib import contextmanager
from typing import TypeVar

from callgauge.errors import CallgaugeError
from callgauge.live.transport import Dial, LineFault, OwnFault
from callgauge.messages import joined, msg, redacted
from callgauge.privacy.credentials import address_secrets, scrub

T = TypeVar("T")

# No call has this many marks waiting, texts or tool calls; more is a flood.
_MESSAGE_LIMIT = 10_000
_NO_SOCKETS = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS)


def cause_of(error: Exception, stage: str, dial: Dial, keys: Iterable[str]) -> str:
    """What to tell the user. `stage` leads an error that is not one of callgauge's own."""
    known = isinstance(error, CallgaugeError)
    cause = str(error) if known else joined(": ", (stage, type(error).__name__, error))
    secrets = [*address_secrets(dial.address), *keys]
    for value in (*dial.headers.values(), *dial.parameters.values()):
        if value not in ("true", "false"):
            secrets += [value, value.rpartition(" ")[2]]  # "Bearer KEY", and the key alone.
    return redacted(cause, lambda text: scrub(text, secrets))


def doubted(cause: str, doubt: str | None) -> str:
    """A cause, and after it any `Transport.doubt`."""
    return joined("; ", (cause, doubt)) if doubt else cause


@contextmanager
def connecting() -> Iterator[None]:
    """Meanwhile, the usual ways of failing to reach a host become a `LineFault`."""
    try:
        yield
    except socket.gaierror as error:
        raise LineFault(
            msg("the host's name could not be looked up: {error}", error.strerror)
        ) from None
    except OSError as error:
        # For a name with several addresses, such as localhost, asyncio only lists the errors.
        if any(f"[Errno {number}]" in str(error) for number in _NO_SOCKETS):
            raise OwnFault(msg("this machine has no socket left: raise ulimit -n")) from None
        listed = f"[Errno {errno.ECONNREFUSED}]" in str(error)
        if not (listed or isinstance(error, ConnectionRefusedError)):
            raise
        raise LineFault(
            msg("connection refused: is the agent listening at that address?")
        ) from None


def append_within_limit(messages: MutableSequence[T], message: T) -> None:
    if len(messages) >= _MESSAGE_LIMIT:
        raise LineFault(
            msg("the agent flooded the line with over {most:,} messages", _MESSAGE_LIMIT)
        )
    messages.append(message)
