"""`callgauge sweep`."""

from functools import partial
from typing import Annotated

import typer
from typer import Option

from callgauge.cli import calling, models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import AudioOutput
from callgauge.cli.streams import print_json

app = typer.Typer()


@app.command()
@grouped
def sweep(
    *,
    cases: Annotated[
        str,
        typer.Argument(
            metavar="CASES",
            help="A manifest of recordings or texts, the folder of an analyze run, or builtin.",
        ),
    ] = "builtin",
    agent: calling.Agent = None,
    recognizer: models.Recognizer,
    axes: Annotated[
        list[str] | None,
        Option(
            "--axis",
            "--axes",
            metavar="AXIS[=LEVEL,...]",
            help="An axis or preset of `callgauge degrade --list`, or presets for all four. Can "
            "repeat. Default: babble, reverb, packet_loss, speed and presets.",
        ),
    ] = None,
    conditions: calling.Conditions = None,
    noise: calling.Noise = None,
    share: Annotated[
        float,
        Option(metavar="X", help="Broken is under this share of the clean score."),
    ] = 0.8,
    max_error: Annotated[
        float,
        Option(metavar="X", help="The WER, or Korean CER, up to which a transcript passes."),
    ] = 0.25,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Seek each group's own breaking point too. Can repeat."),
    ] = None,
    sample: options.Sample = None,
    grid: Annotated[bool, Option("--grid", help="Try every case at every level.")] = False,
    no_text: Annotated[
        bool, Option("--no-text", help="Do not compare with text, though the agent takes it.")
    ] = False,
    plan: Annotated[
        bool, Option("--plan", help="Print the most calls and minutes it can take, and stop.")
    ] = False,
    output: Annotated[AudioOutput, {"require": options.gates("robustness>=0.8")}],
    language: options.Language = None,
    seed: options.Seed = 0,
    dialling: Annotated[
        calling.Dialling, calling.usually("10, or the cores for a recogniser", alias=("--workers",))
    ],
    model: calling.Model = None,
    voices: Annotated[
        list[str] | None,
        Option("--voice", metavar="NAME", help="A voice to speak every text in. Can repeat."),
    ] = None,
    voice: models.VoiceSource,
    also_synthetic: Annotated[
        bool,
        Option("--also-synthetic", help="Speak each recording's text too."),
    ] = False,
    recordings: calling.Recordings = None,
    list_lines: calling.ListLines = False,
    cluster: options.Cluster = None,
    no_mask: options.NoMask = False,
) -> None:
    """Find where an agent, or a recogniser, stops understanding.

    Without --agent, the --recognizer is what is tested.
    """
    from callgauge.api import sweep as api
    from callgauge.suites.sweep.terminal import notice, print_sweep

    names: list[str | None] = [*voices] if voices else [None]
    settings = api.Settings(
        axes=axes or (),
        language=language,
        share=share,
        max_error=max_error,
        by=by or (),
        grid=grid,
        sample=sample,
        seed=seed,
        conditions=conditions or (),
        noise=noise,
        voices=[voice.named(name, recordings) for name in names],
        also_synthetic=also_synthetic,
        text=not no_text,
        recognizer=recognizer.optional(),
        model=model,
        calling=dialling.calling,
        clock=dialling.clock,
        mask=not no_mask,
    )
    if list_lines:
        print(api.lines_to_record(cases, settings))
        return
    if plan:
        planned = api.plan(cases, agent, settings, dialling.limits)
        if output.as_json:
            print_json(planned.cost._asdict())
        else:
            print(notice(planned, planned.cost))
        return
    work = partial(api.sweep, cases, agent, settings, limits=dialling.limits, cluster=cluster)
    output.finish(output.call(work, language), print_sweep)
