"""Running with no terminal: the browser is all that the user sees, and there is no Ctrl-C."""

import html
import http.client
import os
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from callgauge.errors import CallgaugeError
from callgauge.language.catalogue import for_terminal
from callgauge.web.server import Address, Server

# The server stops once no page has asked for anything for so long, and so frees its models.
IDLE_S = 3600
_PATIENCE_S = 5


def open_if_running(address: Address) -> bool:
    """Open the page of a practice server that already holds this address, if one does."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address.host, address.host)
    connection = http.client.HTTPConnection(host, address.port, timeout=_PATIENCE_S)
    with closing(connection), suppress(OSError, http.client.HTTPException):
        connection.request("GET", "/api/status")
        if b'"revision"' in connection.getresponse().read():
            name = f"[{host}]" if ":" in host else host
            webbrowser.open(f"http://{name}:{address.port}/")
            return True
    return False


def attend(server: Server, stops: bool) -> None:
    """Open the page and, with `stops`, end the server once nobody uses it."""

    def stop_when_idle() -> None:
        served = -1
        while served != (served := server.server_state.total_requests):
            time.sleep(IDLE_S)
        server.should_exit = True

    # A browser that is started may not return until it is closed.
    threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    if stops:
        threading.Thread(target=stop_when_idle, daemon=True).start()


@contextmanager
def errors_in_browser() -> Iterator[None]:
    """Show an error as a page, since nobody would see it printed."""
    # Windows gives a program with no console no streams, and libraries write to them.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    try:
        yield
    except CallgaugeError as error:
        lines = "".join(f"<p>{html.escape(line)}" for line in for_terminal(error).split("\n"))
        page = f'<!doctype html><meta charset="utf-8"><h1>callgauge practice</h1>{lines}'
        with NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as file:
            file.write(page)
        webbrowser.open(Path(file.name).as_uri())
        raise
