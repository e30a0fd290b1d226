"""Ports for a peer that cannot choose its own."""

import os
import socket
from contextlib import suppress
from itertools import cycle

# Any socket may be given a port from 32,768 up before the peer has bound it, so these lie below.
# Each process of a parallel run has a block of its own.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_FIRST = 20_000 + (os.getppid() + _WORKER) % 120 * 100
_PORTS = cycle(range(_FIRST, _FIRST + 100, 2))


def free_port():
    """It is free on loopback for TCP and UDP, and so is the one after it."""
    for _ in range(50):
        port = next(_PORTS)
        with suppress(OSError):
            for each in (port, port + 1):
                for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                    with socket.socket(type=kind) as trial:
                        trial.bind(("127.0.0.1", each))
            return port
    raise OSError(f"no port from {_FIRST} on is free")
