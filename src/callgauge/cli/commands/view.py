"""`callgauge view`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from callgauge import locales
from callgauge.cli import models, serving
from callgauge.cli.groups import grouped
from callgauge.language.catalogue import for_terminal, warn
from callgauge.messages import msg

if TYPE_CHECKING:
    from callgauge.api.view import Server

app = typer.Typer()

_HOST = Option(
    metavar="ADDRESS",
    help="Where to listen. 0.0.0.0 serves a team, behind a token: CALLGAUGE_TOKEN, or else "
    "a new one.",
)


@app.command()
@grouped
def view(
    *,
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="[PATH]...", help="Run folders, or folders of them. Default: callgauge-runs."
        ),
    ] = None,
    language: Annotated[
        locales.Language | None, Option(help="The language in which the page opens.")
    ] = None,
    no_browser: serving.NoBrowser = False,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8760,
    listening: Annotated[serving.Listening, {"host": _HOST}],
    webhook: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="Post here when a run finishes with a failed gate or a regression. Default: "
            "CALLGAUGE_WEBHOOK.",
        ),
    ] = None,
    raw_audio: Annotated[
        bool,
        Option("--raw-audio", help="Play recordings as they are, with personal details audible."),
    ] = False,
    tests: Annotated[
        Path, Option(metavar="DIR", help="Where the page saves a call as a test for replay.")
    ] = Path("callgauge-tests"),
    voice: models.Voice,
) -> None:
    """Open any call, correct the findings, and watch the trend, in a browser."""
    from callgauge.api import view as api

    api.view(
        *paths or (),
        address=listening.address(port),
        language=language,
        token=os.environ.get("CALLGAUGE_TOKEN") or None,
        webhook=webhook or os.environ.get("CALLGAUGE_WEBHOOK"),
        raw_audio=raw_audio,
        tests=tests,
        voice=voice.spec(),
        on_ready=lambda server: _announce(server, not no_browser),
    )


def _announce(server: "Server", may_open: bool) -> None:
    print(for_terminal(msg("Open {url} (Ctrl-C stops the server)", url=server.url)), flush=True)
    if not server.is_private:
        warn(msg("Without --certificate, the calls and the token cross the network unencrypted."))
    if may_open:
        serving.open_page(server.url)
