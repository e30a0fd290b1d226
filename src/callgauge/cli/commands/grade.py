"""`callgauge grade`."""

from functools import partial
from typing import Annotated

import typer

from callgauge.cli import models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import OPTIONAL_OUT, Output

app = typer.Typer()


@app.command()
@grouped
def grade(
    *,
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO", help="A scenario file, or a built-in one such as billing-en."
        ),
    ],
    conversation: options.Conversation,
    language: options.Language = None,
    customer: options.Side = None,
    judge: models.VotingJudge,
    recognizer: models.Recognizer,
    output: Annotated[Output, {"require": options.gates("score>=80"), "out": OPTIONAL_OUT}],
    no_mask: options.NoMask = False,
    workers: options.Workers = None,
) -> None:
    """Grade a conversation against a scenario's checkpoints."""
    from callgauge.api import grade as api
    from callgauge.suites.grading.terminal import print_review

    work = partial(
        api.grade,
        scenario,
        conversation,
        judge=judge.spec(workers),
        language=language,
        customer=customer,
        recognizer=recognizer.spec(),
        mask=not no_mask,
    )
    graded = output.call(work, language)
    if not output.as_json:
        print_review(graded.review, graded.not_asked)
    output.finish_judged(graded, graded.review.language, graded.notes)
