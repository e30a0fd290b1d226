"""`callgauge practice`."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from callgauge.cli import models, serving
from callgauge.cli.groups import grouped
from callgauge.errors import UsageError
from callgauge.language.catalogue import warn, worded
from callgauge.messages import N_, msg

if TYPE_CHECKING:
    from callgauge.api.practice import Server

app = typer.Typer()


@app.command()
@grouped
def practice(
    *,
    scenarios: Annotated[
        list[str] | None,
        Argument(metavar="[SCENARIO]...", help="Your scenario files, or folders of them."),
    ] = None,
    language: Annotated[
        Literal["ko", "en"] | None,
        Option(help="Offer that language's built-in scenarios only, and open the page in it."),
    ] = None,
    no_builtin: Annotated[
        bool, Option("--no-builtin", help="Offer only the scenarios that are named.")
    ] = False,
    no_browser: serving.NoBrowser = False,
    shortcut: Annotated[
        bool, Option("--shortcut", help="Put a shortcut to this command on the desktop, and stop.")
    ] = False,
    desktop: Annotated[
        bool, Option("--desktop", help="Run as the shortcut does, for a user with no terminal.")
    ] = False,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="Browsers keep a history for each port.")
    ] = 8750,
    listening: serving.Listening,
    customer: models.Customer,
    judge: models.AnyJudge,
    recognizer: models.Recognizer,
    voice: models.Voice,
) -> None:
    """Serve a role-play partner whose scores only the trainee sees."""
    from callgauge.api import practice as api

    if no_builtin and not scenarios:
        raise UsageError(
            msg("--no-builtin leaves nothing to practise; name a scenario or a folder")
        )
    settings = api.Settings(
        language=language,
        builtin=not no_builtin,
        customer=customer.endpoint,
        judge=judge.spec(),
        recognizer=recognizer.spec(),
        voice=voice.spec(),
    )
    address = listening.address(port)
    if shortcut:
        given = {"language": language, "no_builtin": no_builtin, "port": port}
        options = _words(vars(listening), given, *map(vars, (customer, judge, recognizer, voice)))
        print(api.add_shortcut(*scenarios or (), settings=settings, options=list(options)))
    elif desktop:
        api.practice_on_desktop(*scenarios or (), settings=settings, address=address)
    else:
        api.practice(
            *scenarios or (),
            settings=settings,
            address=address,
            on_ready=lambda server: _announce(server, language or "en", not no_browser),
        )


def _words(*groups: Mapping[str, object]) -> Iterator[str]:
    """Options by their parameters' names, as they are typed."""
    for name, given in ChainMap(*map(dict, groups)).items():
        option = f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                yield option if value is True else f"{option}={value}"


_READY = N_("Practise at {url} (Ctrl-C stops the server)")
_EXPOSED = N_(
    "Without --certificate, answers cross the network unencrypted and no microphone works."
)


def _announce(server: "Server", language: str, may_open: bool) -> None:
    print(worded(_READY, language, url=server.url), flush=True)
    if not server.is_private:
        warn(worded(_EXPOSED, language))
    if may_open:
        serving.open_page(server.url)
