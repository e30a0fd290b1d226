"""`callgauge compare`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from callgauge.cli import options
from callgauge.cli.streams import print_json

app = typer.Typer()


@app.command()
def compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The earlier run's folder.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The later run's folder.")],
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression", help="Exit with status 1 if a figure is worse beyond noise."
        ),
    ] = False,
    require: Annotated[
        list[str] | None, options.gates("response_latency_ms.p95.change<100")
    ] = None,
    seed: options.Seed = 0,
    language: options.Shown = None,
    as_json: options.Json = False,
    junit: options.Junit = None,
) -> None:
    """Say what changed between two runs, beyond noise."""
    from callgauge.api import compare as api
    from callgauge.report.terminal import print_gates, print_warnings
    from callgauge.suites.compare.terminal import print_changes

    comparison = api.compare(
        before,
        after,
        require=require or (),
        fail_on_regression=fail_on_regression,
        seed=seed,
        junit=junit,
    )
    language = language or comparison.after.language
    if as_json:
        print_json(comparison.document())
    else:
        print_changes(comparison, language)
    print_warnings(comparison.warnings, language)
    print_gates(comparison.gates, language, sys.stdout)
    raise typer.Exit(comparison.exit_status)
