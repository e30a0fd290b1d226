"""The trainee's web app."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from callgauge.language.catalogue import warn
from callgauge.practice import desktop
from callgauge.practice.app import build_site
from callgauge.practice.editor.routes import Editor
from callgauge.practice.library import Library
from callgauge.practice.routes import Routes
from callgauge.practice.settings import Settings
from callgauge.practice.shortcut import write_shortcut
from callgauge.web.server import Address, Server

__all__ = ["Address", "Server", "Settings", "add_shortcut", "practice", "practice_on_desktop"]


def practice(
    *scenarios: str | PathLike[str],
    settings: Settings | None = None,
    address: Address | None = None,
    on_ready: Callable[[Server], None] = lambda server: print(server.url),
) -> None:
    """Serve the practice page until Ctrl-C, or until the server's `should_exit` is set.

    Args:
        scenarios: Files, folders, or names of built-in scenarios. Files reload when saved.
            With none, `~/callgauge-scenarios` is read.
        on_ready: Called with the server once the page can be opened at its `url`.

    Raises:
        InputError: A named scenario or the certificate cannot be used.
        UsageError: The address cannot be listened on.
    """
    settings = settings or Settings()
    library = Library(scenarios, settings.language, settings.builtin)
    for fault in library.shelf.faults:
        warn(fault)
    routes = Routes(library, settings)
    editor = Editor(library, settings.judge, routes.services["judge"])
    Server(build_site(routes, editor), address or Address(), on_ready).run()


def practice_on_desktop(
    *scenarios: str | PathLike[str], settings: Settings, address: Address
) -> None:
    """As `practice`, for a user with no terminal: the page, or any error, opens in the browser.

    A server that already runs is used. One on loopback stops by itself once nobody uses it.
    """
    with desktop.errors_in_browser():
        if not desktop.open_if_running(address):
            is_alone = address.host == Address.host and not address.names
            attend = partial(desktop.attend, stops=is_alone)
            practice(*scenarios, settings=settings, address=address, on_ready=attend)


def add_shortcut(
    *scenarios: str | PathLike[str], settings: Settings, options: Sequence[str] = ()
) -> Path:
    """Put a shortcut to `callgauge practice --desktop` on the desktop, and return its path.

    Args:
        options: The command line's words for `settings` and the address.

    Raises:
        InputError: A named scenario cannot be used, or the shortcut cannot be written.
        UsageError: There is a shortcut already.
    """
    Library(scenarios, settings.language, builtin=False)
    return write_shortcut(["practice", "--desktop", *options, "--", *map(str, scenarios)])
