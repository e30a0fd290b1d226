"""Measure recorded calls."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from callgauge.api.options import Audio, TableOptions, measure, path_list
from callgauge.errors import UsageError
from callgauge.messages import msg
from callgauge.runs.run import Run
from callgauge.suites.analysis.settings import Settings
from callgauge.suites.analysis.suite import run_analysis

if TYPE_CHECKING:
    from callgauge.scenario import Scenario

__all__ = ["Settings", "analyze"]


def analyze(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
    settings: Settings | None = None,
    *,
    scorecard: "str | PathLike[str] | Scenario | None" = None,
    sample: int | None = None,
    by: Iterable[str] = (),
    workers: int | None = None,
    cluster: str | None = None,
    **options: Unpack[TableOptions],
) -> Run:
    """Measure the turn-taking of recorded calls, score what was said, and write a run folder.

    A file that cannot be measured raises nothing: it is listed in the result's `failed`.

    Args:
        paths: Recordings, transcripts, logs, manifests, folders or globs; here, or at
            addresses such as `s3://bucket/calls`.
        settings: How calls are read and measured.
        scorecard: A scenario file, or "default", to put to every call. It may be added to a
            finished run, or changed, and no timing is measured again.
        sample: Put it only to this many calls, drawn by `settings.seed`.
        by: Columns to break the figures down by.
        workers: Processes to use. Left out, the cores available.
        cluster: The address of a Dask scheduler, whose workers then measure the calls.
        options: `out`, `require`, `report`, `junit`, `progress`, `audio`, `csv` and `parquet`.

    Raises:
        UsageError: An argument is wrong, no call was found, or the sides are in doubt.
        InputError: The scorecard is faulty.
    """
    settings, plan = settings or Settings(), None
    if scorecard is not None:
        from callgauge.suites.analysis.scoring.plan import Scorecard

        plan = Scorecard.load(scorecard, settings, sample)
    elif sample is not None:
        raise UsageError(msg("--sample needs --scorecard: timing is measured in every call"))
    suite = partial(
        run_analysis,
        path_list(paths),
        settings,
        by=[by] if isinstance(by, str) else by,
        workers=workers,
        cluster=cluster,
        scorecard=plan,
    )
    return measure(suite, _report, **options)


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.analysis.page import write

    write(run.folder, language=run.language, audio=audio)
