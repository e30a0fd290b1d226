"""`callgauge demo`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from callgauge.cli import options
from callgauge.cli.groups import grouped
from callgauge.cli.output import TableOutput
from callgauge.cli.streams import print_json

app = typer.Typer()


@app.command()
@grouped
def demo(
    *,
    copy_to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Only copy the call and its transcript to this folder."),
    ] = None,
    output: TableOutput,
    language: options.Shown = None,
    workers: options.UnusedWorkers = None,
) -> None:
    """Analyse a sample call, and write its report."""
    from callgauge.api import demo as api

    if copy_to is not None:
        copies = [str(path) for path in api.copy_sample(copy_to)]
        if output.as_json:
            print_json({"copied": copies})
        else:
            print(*copies, sep="\n")
        return
    output.finish(output.call(partial(api.demo, language=language), language))
