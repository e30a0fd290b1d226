"""`callgauge probe`."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from callgauge.cli import calling, models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import TableOutput
from callgauge.errors import UsageError
from callgauge.messages import msg

app = typer.Typer()
_NUMBER = re.compile(r"\s*\d{1,9}\s*")


@app.command()
@grouped
def probe(
    *,
    agent: Annotated[str | None, typer.Argument(metavar="AGENT", help=calling.ADDRESSES)] = None,
    output: TableOutput,
    language: options.Language = None,
    only: Annotated[
        list[str] | None,
        Option(
            metavar="PROBE,...",
            help="Any of response, pause, barge_in, backchannel, noise, short_answer, monologue, "
            "silence, echo, greeting, thinking and speech. Default: all.",
        ),
    ] = None,
    skip: Annotated[
        list[str] | None, Option(metavar="PROBE,...", help="Probes to leave out.")
    ] = None,
    trials: Annotated[int, Option(min=1, metavar="N", help="Times to run each probe.")] = 3,
    load: Annotated[
        str | None,
        Option(
            metavar="N,...",
            help="In place of the probes, hold each number of calls at once, and find where the "
            "agent gives way.",
        ),
    ] = None,
    hold: Annotated[float, Option(metavar="SECONDS", help="How long each load is held.")] = 30,
    dialling: Annotated[calling.Dialling, calling.usually("10", "200", "60", "real")],
    seed: options.Seed = 0,
    conditions: calling.Conditions = None,
    noise: calling.Noise = None,
    lines: Annotated[
        Path | None,
        Option(metavar="FILE", help="A TOML file of your own lines."),
    ] = None,
    list_lines: calling.ListLines = False,
    recordings: calling.Recordings = None,
    voice: models.Voice,
    transcribe: Annotated[
        bool, Option("--transcribe", help="Transcribe an agent that does not report its text.")
    ] = False,
    recognizer: models.Recognizer,
    judge: models.Judge,
    no_mask: options.NoMask = False,
    cluster: options.Cluster = None,
    workers: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="Processes that share a load. Default: one for each 100 calls, up to the cores.",
        ),
    ] = None,
) -> None:
    """Call a live agent and test its turn-taking."""
    from callgauge.api import probe as api
    from callgauge.suites.probe.load.terminal import print_load
    from callgauge.suites.probe.terminal import print_probes

    if list_lines:
        print(api.lines_to_record(language or "en", lines))
        return
    if not agent:
        raise UsageError(
            msg("name the agent to call, as in: callgauge probe twilio+ws://localhost/ws")
        )
    settings = api.Settings(
        language=language or "en",
        only=only or (),
        skip=skip or (),
        trials=trials,
        seed=seed,
        clock=dialling.clock or "real",
        **vars(dialling.calling),
        conditions=conditions or (),
        noise=noise,
        lines=lines,
        voice=voice.spec(recordings),
        recognizer=recognizer.optional(transcribe, threads=1),
        judge=judge.endpoint,
        mask=not no_mask,
        # What is no number becomes 0, which the settings refuse.
        load=()
        if load is None
        else [int(n) if _NUMBER.fullmatch(n) else 0 for n in load.split(",")],
        hold_s=hold,
    )
    work = partial(
        api.probe, agent, settings, limits=dialling.limits, cluster=cluster, workers=workers
    )
    output.finish(output.call(work, language), print_load if load else print_probes)
