"""The trainee's web app."""

from collections.abc import Callable
from os import PathLike

from callgauge.language.catalogue import warn
from callgauge.practice.app import build_site
from callgauge.practice.library import Library
from callgauge.practice.routes import Routes
from callgauge.practice.settings import Settings
from callgauge.web.server import Address, Server

__all__ = ["Address", "Server", "Settings", "practice"]


def practice(
    *scenarios: str | PathLike[str],
    settings: Settings | None = None,
    address: Address | None = None,
    on_ready: Callable[[Server], None] = lambda server: print(server.url),
) -> None:
    """Serve the practice page until Ctrl-C, or until the server's `should_exit` is set.

    Args:
        scenarios: Files, folders, or names of built-in scenarios. Files reload when saved.
        on_ready: Called with the server once the page can be opened at its `url`.

    Raises:
        InputError: A named scenario or the certificate cannot be used.
        UsageError: The address cannot be listened on.
    """
    settings = settings or Settings()
    library = Library(scenarios, settings.language, settings.builtin)
    for fault in library.shelf.faults:
        warn(fault)
    Server(build_site(Routes(library, settings)), address or Address(), on_ready).run()
