"""Subprocesses for an event loop that can wait only on sockets, as on Windows.

An agent in this process may start one. Windows' other loop could run it, but has no `add_reader`,
which libraries use, and could not skip idle time. So here threads join each pipe to a socket.
"""

import asyncio
import socket
import subprocess
import threading
from asyncio.base_subprocess import BaseSubprocessTransport
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, cast

_CHUNK = 1 << 16


class LoopWithChildren(asyncio.SelectorEventLoop):
    """It fills in the three methods that asyncio leaves to each system."""

    _make_socket_transport: Callable[..., asyncio.Transport]

    async def _make_subprocess_transport(self, protocol: Any, *args: Any, **options: Any) -> Any:
        started = self.create_future()
        child = _Child(self, protocol, *args, waiter=started, **options)  # type: ignore[misc]
        try:
            await started
        except BaseException:
            child.close()
            raise
        return child

    def _make_read_pipe_transport(self, pipe: IO[bytes], protocol: Any, waiter: Any) -> Any:
        def copy(far: socket.socket) -> None:
            with pipe:
                while data := pipe.read(_CHUNK):
                    far.sendall(data)

        return self._make_socket_transport(_served_by(copy), protocol, waiter)

    def _make_write_pipe_transport(self, pipe: IO[bytes], protocol: Any, waiter: Any) -> Any:
        def copy(far: socket.socket) -> None:
            with pipe:
                while data := far.recv(_CHUNK):
                    pipe.write(data)

        transport = self._make_socket_transport(_served_by(copy), protocol, waiter)
        transport.pause_reading()  # The protocol of a pipe that is written to cannot receive.
        return transport


class _Child(BaseSubprocessTransport):
    def _start(self, args: Any, **options: Any) -> None:  # type: ignore[override]
        self._proc = process = subprocess.Popen(args, **options)
        self._ended = _served_by(lambda far: process.wait())

    async def _connect_pipes(self, waiter: Any) -> None:
        """A quick child may have ended already. That is noticed only once it has its pipes."""
        await super()._connect_pipes(waiter)
        self._loop.add_reader(self._ended, self._on_end)

    def _on_end(self) -> None:
        self._loop.remove_reader(self._ended)
        self._ended.close()
        assert self._proc
        self._process_exited(self._proc.returncode)
        # The child counts as ended only once all its pipes are closed.
        pipe = self.get_pipe_transport(0) if self._pipes.get(0) else None
        stdin = cast(asyncio.WriteTransport | None, pipe)
        # One that has closed by itself, after its last byte, fails if it is aborted.
        if stdin and (not stdin.is_closing() or stdin.get_write_buffer_size()):
            stdin.abort()


def _served_by(work: Callable[[socket.socket], object]) -> socket.socket:
    """A socket whose other end goes to `work`, in a thread, and closes when that returns."""
    near, far = socket.socketpair()
    near.setblocking(False)
    if near.family == socket.AF_INET:  # Small writes, such as frames of sound, must not wait.
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def serve() -> None:
        with far, suppress(OSError):  # Either side may close first.
            work(far)

    threading.Thread(target=serve, daemon=True).start()
    return near
