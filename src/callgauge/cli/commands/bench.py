"""`callgauge bench voicebench` and `callgauge bench full-duplex`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from callgauge.cli import calling, models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import AudioOutput, Output

if TYPE_CHECKING:
    from callgauge.suites.benchmarking import Tested

app = typer.Typer(help="Run a published benchmark.", no_args_is_help=True)

Dialling = Annotated[calling.Dialling, calling.usually()]


@app.command()
@grouped
def voicebench(
    *,
    subsets: Annotated[
        list[str] | None,
        Argument(
            metavar="[SUBSET]...",
            help="alpacaeval, commoneval, sd-qa, ifeval or advbench. Default: all, for Overall.",
        ),
    ] = None,
    responses: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Score this output file, or a folder of them. Can repeat."),
    ] = None,
    agent: calling.Agent = None,
    data: Annotated[
        Path | None,
        Option(metavar="DIR", help="A copy of the hub's data set. Default: it is downloaded."),
    ] = None,
    accents: Annotated[
        list[str] | None,
        Option("--accent", metavar="NAME", help="SD-QA's split, or all. Can repeat. Default: usa."),
    ] = None,
    modality: Annotated[
        Literal["speech", "text"] | None,
        Option(help="Ask only in this. Default: in each that the agent takes."),
    ] = None,
    conditions: calling.Conditions = None,
    noise: calling.Noise = None,
    judge: models.Judge,
    recognizer: models.Recognizer,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    output: Annotated[Output, {"require": options.gates("overall>=70")}],
    language: options.Language = None,
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Rows before the judge at once. Default: 8.")
    ] = None,
    cluster: options.Cluster = None,
    dialling: Dialling,
    model: calling.Model = None,
    voice: models.Voice,
) -> None:
    """VoiceBench: what an agent answers, in speech and in text."""
    from callgauge.api import bench_voicebench as api
    from callgauge.suites.voicebench.terminal import print_voicebench

    settings = api.Settings(
        data=data,
        accents=accents or (),
        modality=modality,
        judge=judge.endpoint,
        conditions=conditions or (),
        noise=noise,
        voice=voice.spec(),
        recognizer=recognizer.optional(threads=1),
        model=model,
        sample=sample,
        seed=seed,
        language=language or "en",
    )
    run = partial(api.voicebench, responses=responses or (), workers=workers, cluster=cluster)
    work = partial(run, subsets or (), _tested(agent, dialling), settings)
    output.finish(output.call(work, language), print_voicebench)


@app.command("full-duplex")
@grouped
def full_duplex(
    *,
    folder: Annotated[
        Path,
        Argument(metavar="DIR", help="A subset in the benchmark's layout, or a folder of subsets."),
    ],
    task: Annotated[
        Literal["pause", "backchannel", "turn-taking", "interruption"] | None,
        Option(help="Default: each subset's files tell."),
    ] = None,
    agent: Annotated[
        str | None,
        Option(
            "--agent", metavar="AGENT", help=f"Play the inputs to it first: {calling.ADDRESSES}"
        ),
    ] = None,
    transcribe: Annotated[
        bool, Option("--transcribe", help="Transcribe each output.wav that has no output.json.")
    ] = False,
    recognizer: models.Recognizer,
    human: Annotated[
        Path | None,
        Option(metavar="FILE", help="icc_gt_distribution.json, where it is not beside DIR."),
    ] = None,
    judge: models.Judge,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    output: Annotated[AudioOutput, {"require": options.gates("tor>0.9")}],
    language: options.Language = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    dialling: Dialling,
) -> None:
    """Full-Duplex-Bench v1: pauses, backchannels, turn-taking and interruptions."""
    from callgauge.api import bench_full_duplex as api
    from callgauge.suites.full_duplex.terminal import print_full_duplex

    settings = api.Settings(
        task=task,
        judge=judge.endpoint,
        recognizer=recognizer.optional(transcribe),
        human=human,
        sample=sample,
        seed=seed,
        language=language or "en",
    )
    tested = _tested(agent, dialling)
    work = partial(api.full_duplex, folder, tested, settings, workers=workers, cluster=cluster)
    output.finish(output.call(work, language), print_full_duplex)


def _tested(agent: str | None, dialling: calling.Dialling) -> "Tested | None":
    from callgauge.suites.benchmarking import Tested

    if agent is None:
        return None
    return Tested(agent, dialling.calling, dialling.limits, dialling.clock)
