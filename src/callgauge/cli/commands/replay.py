"""`callgauge replay`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from typer import Option

from callgauge.cli import calling, models, options
from callgauge.cli.groups import grouped
from callgauge.cli.output import TableOutput
from callgauge.cli.streams import print_json
from callgauge.errors import UsageError
from callgauge.messages import joined, msg

if TYPE_CHECKING:
    from callgauge.api.replay import Saved

app = typer.Typer()


@app.command()
@grouped
def replay(
    *,
    calls: Annotated[
        list[str],
        typer.Argument(
            metavar="CALL...",
            help="Recordings, timed transcripts, saved tests, or folders of them.",
        ),
    ],
    agent: Annotated[str | None, Option("--agent", metavar="AGENT", help=calling.ADDRESSES)] = None,
    save: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Save each call here as a test, in a synthetic voice and with made-up details.",
        ),
    ] = None,
    output: TableOutput,
    customer: options.Side = None,
    language: options.Language = None,
    scorecard: Annotated[
        str | None, Option(metavar="FILE|default", help="Put these checks to both calls.")
    ] = None,
    trials: Annotated[int, Option(min=1, metavar="N", help="Times to replay each call.")] = 1,
    dialling: Annotated[calling.Dialling, calling.usually("10, or 1 for reference")],
    no_transcribe: Annotated[
        bool, Option("--no-transcribe", help="Compare only the timing of what has no transcript.")
    ] = False,
    recognizer: models.Recognizer,
    voice: models.Voice,
    judge: models.Judge,
    encoding: options.Encoding = None,
    no_mask: options.NoMask = False,
    cluster: options.Cluster = None,
    workers: options.UnusedWorkers = None,
) -> None:
    """Play the customer of a recorded call to a live agent, and see if its faults come back."""
    from callgauge.api import replay as api
    from callgauge.suites.replay.terminal import print_replays

    settings = api.Settings(
        customer=customer,
        language=language,
        encoding=encoding,
        trials=trials,
        clock=dialling.clock,
        **vars(dialling.calling),
        voice=voice.spec(),
        recognizer=None if no_transcribe else recognizer.spec(),
        judge=judge.endpoint,
        mask=not no_mask,
    )
    if not agent:
        if save is None:
            raise UsageError(msg("name the agent to call with --agent, or a folder with --save"))
        _finish(api.save_tests(calls, save, settings), output.as_json, language or "en")
    work = partial(api.replay, calls, agent, settings, scorecard=scorecard, save=save)
    run = output.call(partial(work, limits=dialling.limits, cluster=cluster), language)
    output.finish(run, print_replays)


def _finish(saved: "Saved", as_json: bool, language: str) -> NoReturn:
    from callgauge.privacy.masking import mask_label
    from callgauge.report.terminal import print_warnings
    from callgauge.report.wording import Wording
    from callgauge.suites.replay.terminal import print_saved

    folders = [str(folder) for folder in saved.tests]
    if as_json:
        print_json({"saved": folders, "failed": [failure._asdict() for failure in saved.failed]})
    else:
        print_saved(folders, Wording("replay", language))
    print_warnings((mask_label(joined(": ", failure)) for failure in saved.failed), language)
    raise typer.Exit(2 if saved.failed else 0)
