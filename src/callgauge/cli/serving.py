"""The options of a command that serves a page."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from callgauge.cli.groups import Group

if TYPE_CHECKING:
    from callgauge.web.server import Address

NoBrowser = Annotated[bool, Option("--no-browser", help="Do not open the page.")]


class Listening(Group):
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 serves a team.")
    ] = "127.0.0.1"
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name by which the team reaches the server. Can repeat."),
    ] = None
    certificate: Annotated[
        Path | None, Option(metavar="FILE", help="A PEM certificate, to serve HTTPS.")
    ] = None
    key: Annotated[
        Path | None, Option(metavar="FILE", help="Its private key, if in a file of its own.")
    ] = None

    def address(self, port: int) -> "Address":
        from callgauge.web.server import Address

        return Address(self.host, port, tuple(self.allow_host or ()), self.certificate, self.key)


def open_page(url: str) -> None:
    """Open a browser, if a person is at the terminal."""
    if sys.stdout.isatty():
        typer.launch(url)
