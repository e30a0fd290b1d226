"""`callgauge analyze`."""

import atexit
import gc
import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from callgauge.cli import models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import TableOutput
from callgauge.errors import UsageError
from callgauge.messages import msg

app = typer.Typer()

_NUMBER = r"\s*(\d+\.?\d*|\.\d+)\s*"


@app.command()
@grouped
def analyze(
    *,
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Recordings, transcripts, manifests or folders."),
    ],
    output: TableOutput,
    customer: options.Side = None,
    language: options.Language = None,
    scorecard: Annotated[
        str | None,
        Option(
            metavar="FILE|default",
            help="Answer these checks of every call, and give its reason and outcome.",
        ),
    ] = None,
    sample: Annotated[
        int | None,
        Option(metavar="N", help="Put the scorecard only to this many calls, drawn by --seed."),
    ] = None,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN",
            help="Group by a manifest column, node, speaking_rate, line_noise, or a scorecard's "
            "reason or outcome. Can repeat.",
        ),
    ] = None,
    transcribe: Annotated[
        bool, Option("--transcribe", help="Transcribe the calls that have no transcript.")
    ] = False,
    overlaps_only: Annotated[
        bool,
        Option("--transcribe-overlaps", help="Transcribe only short overlaps: far cheaper."),
    ] = False,
    recognizer: models.Recognizer,
    phrases: options.Phrases = None,
    judge: models.Judge,
    judge_share: Annotated[
        float | None,
        Option(metavar="SHARE", help="The share of barge-ins to judge. Default: 300 calls' worth."),
    ] = None,
    seed: options.Seed = 0,
    turn_judge: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A turn judge from `callgauge refit`. Default: the shipped one."
        ),
    ] = None,
    judge_frames: Annotated[
        bool,
        Option("--judge-frames", help="Have the turn judge rate every 40 ms, as in Talking Turns."),
    ] = False,
    thresholds: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=SECONDS", help="Change a threshold: yield_s=1. Can repeat."),
    ] = None,
    uninterruptible: Annotated[
        list[str] | None,
        Option(
            metavar="START-END",
            help="Seconds of every call in which the agent need not yield: 0-8.5. Can repeat.",
        ),
    ] = None,
    encoding: options.Encoding = None,
    no_mask: options.NoMask = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
) -> None:
    """Measure the turn-taking of recorded calls, and score what was said in them."""
    # Collecting every module, as they load and as Python ends, would take as long as a call.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    from callgauge.api import analyze as api

    changes = _parts(thresholds, rf"\s*(\w+)\s*={_NUMBER}", "--set yield_s=1.5")
    stretches = _parts(uninterruptible, f"{_NUMBER}-{_NUMBER}", "--uninterruptible 0-8.5")
    settings = api.Settings(
        customer=customer,
        language=language,
        encoding=encoding,
        thresholds={name: float(seconds) for name, seconds in changes},
        uninterruptible=[(float(start), float(end)) for start, end in stretches],
        phrases=phrases or (),
        recognizer=recognizer.optional(transcribe or overlaps_only),
        overlaps_only=overlaps_only,
        judge=judge.endpoint,
        judge_share=judge_share,
        seed=seed,
        turn_judge=turn_judge,
        judge_frames=judge_frames,
        mask=not no_mask,
    )
    work = partial(api.analyze, paths, settings, by=by or (), workers=workers, cluster=cluster)
    if scorecard is None:
        output.finish(output.call(partial(work, sample=sample), language))
    from callgauge.suites.analysis.scoring.terminal import print_scored

    run = output.call(partial(work, scorecard=scorecard, sample=sample), language)
    output.finish(run, print_scored)


def _parts(values: list[str] | None, pattern: str, example: str) -> list[tuple[str, ...]]:
    parts = []
    for value in values or ():
        if not (match := re.fullmatch(pattern, value)):
            raise UsageError(
                msg(
                    "cannot read {value!r}; write it in seconds, as in {example}",
                    value=value,
                    example=example,
                )
            )
        parts.append(match.groups())
    return parts
