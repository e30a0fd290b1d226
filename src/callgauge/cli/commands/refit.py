"""`callgauge refit`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from callgauge.cli import options
from callgauge.cli.streams import print_json

app = typer.Typer()


@app.command()
def refit(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Calls between people, as analyze reads them."),
    ],
    out: Annotated[
        Path, Option("-o", "--out", metavar="FILE", help="The judge to write, for --turn-judge.")
    ],
    customer: options.Side = None,
    language: options.Language = None,
    phrases: options.Phrases = None,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Refit the turn judge on your own calls between people."""
    from callgauge.api import refit as api
    from callgauge.report.terminal import progress_bar
    from callgauge.suites.refit.terminal import print_failures, print_refit

    with progress_bar(language) as progress:
        result = api.refit(
            paths,
            out,
            customer=customer,
            language=language,
            encoding=encoding,
            phrases=phrases or (),
            seed=seed,
            workers=workers,
            progress=progress,
        )
    if as_json:
        print_json(result.document())
    else:
        print_refit(result, language or "en")
    print_failures(result, language or "en")
    raise typer.Exit(result.exit_status)
