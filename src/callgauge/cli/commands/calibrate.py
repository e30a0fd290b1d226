"""`callgauge calibrate`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from callgauge.cli import models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import OPTIONAL_OUT, Output

app = typer.Typer()


@app.command()
@grouped
def calibrate(
    *,
    labels: Annotated[
        Path,
        typer.Argument(
            metavar="LABELS",
            help="JSON Lines or CSV of id, language, question, answer, checkpoint, hit; or of id, "
            "conversation, check, hit.",
        ),
    ],
    language: options.Language = None,
    judge: models.VotingJudge,
    output: Annotated[Output, {"require": options.gates("kappa>=0.6"), "out": OPTIONAL_OUT}],
    no_mask: options.NoMask = False,
    workers: options.Workers = None,
) -> None:
    """Say how well the judge agrees with your own labels."""
    from callgauge.api import calibrate as api
    from callgauge.suites.grading.terminal import print_calibration

    work = partial(
        api.calibrate,
        labels,
        judge=judge.spec(),
        language=language,
        workers=workers,
        mask=not no_mask,
    )
    result = output.call(work, language)
    if not output.as_json:
        print_calibration(result.calibration, language or "en")
    output.finish_judged(result, language or "en")
