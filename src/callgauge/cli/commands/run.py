"""`callgauge run`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from callgauge.cli import calling, models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import TableOutput

app = typer.Typer()


@app.command()
@grouped
def run(
    *,
    scenarios: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCENARIO]...",
            help="Files, folders, or cards, telecom, deliveries or bookings. Default: those four.",
        ),
    ] = None,
    agent: calling.Agent = None,
    output: Annotated[TableOutput, {"require": options.gates("quality.score>=0.6")}],
    language: options.Language = None,
    modality: Annotated[
        Literal["text", "voice", "both"] | None, Option(help="Default: all that the agent takes.")
    ] = None,
    trials: Annotated[
        int, Option(min=1, metavar="N", help="Tries of each task in text, and on a clean line.")
    ] = 3,
    preset_trials: Annotated[
        int, Option(min=0, metavar="N", help="Tries under each bad line; 0 leaves robustness out.")
    ] = 1,
    only: Annotated[list[str] | None, Option(metavar="TASK,...", help="Default: all.")] = None,
    seed: options.Seed = 0,
    tau: Annotated[
        Path | None, Option(metavar="FILE", help="tau-bench results, to show beside these.")
    ] = None,
    customer: models.Customer,
    judge: models.VotingJudge,
    model: calling.Model = None,
    tools_host: Annotated[
        str, Option(metavar="HOST", help="Where to serve a bot's tools.")
    ] = "127.0.0.1",
    tools_port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 0,
    tools_url: Annotated[
        str | None,
        Option(metavar="URL", help="Their address as the bot sees it."),
    ] = None,
    dialling: Annotated[calling.Dialling, calling.usually("4", "200", "240")],
    list_lines: calling.ListLines = False,
    recordings: calling.Recordings = None,
    voice: models.Voice,
    recognizer: models.Recognizer,
    no_mask: options.NoMask = False,
    workers: options.UnusedWorkers = None,
    cluster: options.Cluster = None,
) -> None:
    """Send customers with tasks to an agent, in text and voice, and give its quality score."""
    from callgauge.api import run as api
    from callgauge.suites.tasks.terminal import print_tasks

    settings = api.Settings(
        language=language,
        modality=modality,
        only=only or (),
        trials=trials,
        preset_trials=preset_trials,
        seed=seed,
        model=model,
        customer=customer.endpoint,
        judge=judge.spec(),
        voice=voice.spec(recordings),
        recognizer=recognizer.spec(threads=1),
        calling=dialling.calling,
        tools=api.ToolAddress(tools_host, tools_port, tools_url),
        clock=dialling.clock,
        tau=tau,
        mask=not no_mask,
    )
    if list_lines:
        print(api.lines_to_record(scenarios or (), settings))
        return
    work = partial(
        api.run, scenarios or (), agent, settings, limits=dialling.limits, cluster=cluster
    )
    output.finish(output.call(work, language), print_tasks)
