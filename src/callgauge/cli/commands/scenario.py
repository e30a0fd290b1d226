"""`callgauge scenario`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from callgauge.cli import models, options
from callgauge.cli.groups import grouped
from callgauge.cli.streams import print_json
from callgauge.language.catalogue import for_terminal

app = typer.Typer(help="Write and check scenario files.", no_args_is_help=True)


@app.command()
def check(
    sources: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Scenario files, or folders of them.")
    ],
    language: options.Spoken = None,
    as_json: options.Json = False,
) -> None:
    """Check scenarios and their guides, and name each fault's line."""
    from callgauge.api.scenario import check_scenarios
    from callgauge.report.terminal import printable
    from callgauge.suites.grading.terminal import print_reading, print_scenario

    checked = list(check_scenarios(sources, language))
    faults = [fault for found in checked for fault in found.faults]
    sound = {found.source: found.scenario for found in checked if found.scenario}
    if as_json:
        print_json(
            {
                "scenarios": [scenario.model_dump(mode="json") for scenario in sound.values()],
                "failed": [{"source": f.source, "line": f.line, "error": f.cause} for f in faults],
            }
        )
    else:
        for found in checked:
            if found.scenario:
                print_scenario(found.source, found.scenario)
                print_reading(found.scenario, found.unread_columns)
    for fault in faults:
        print(printable(for_terminal(fault)), file=sys.stderr)
    raise typer.Exit(2 if faults else 0)


@app.command("list")
def list_builtin(language: options.Spoken = None) -> None:
    """List the built-in scenarios."""
    from callgauge.scenario import builtin_scenarios
    from callgauge.suites.grading.terminal import print_scenario

    for scenario in builtin_scenarios(language):
        print_scenario(scenario.id, scenario)


@app.command()
def starter(
    path: Annotated[
        Path,
        typer.Argument(metavar="[FILE]", help="A new .yaml file or, for a spreadsheet, .csv file."),
    ] = Path("scenario.yaml"),
    like: Annotated[
        str | None, typer.Option(metavar="NAME", help="Copy this built-in scenario instead.")
    ] = None,
    language: options.Spoken = None,
) -> None:
    """Write a scenario to copy and change."""
    from callgauge.api.scenario import write_starter

    for written in write_starter(path, language or "en", like):
        print(written)


@app.command()
@grouped
def draft(
    *,
    conversation: options.Conversation,
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="FILE", help="A new .yaml file. Default: print it."),
    ] = None,
    language: options.Spoken = None,
    customer: options.Side = None,
    recognizer: models.Recognizer,
) -> None:
    """Draft a scenario from the customer's questions in a real conversation."""
    from callgauge.api.scenario import draft_scenario

    text = draft_scenario(
        conversation, out=out, language=language, customer=customer, recognizer=recognizer.spec()
    )
    print(out or text.rstrip())


@app.command()
def schema(language: options.Spoken = None) -> None:
    """Print the JSON Schema of a scenario file, which is the same for both languages."""
    from callgauge.scenario.model import json_schema

    print(json.dumps(json_schema(), indent=2))
