"""The keywords that the measuring functions share, and what is done with them."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Protocol, TypedDict

from callgauge.report import AudioChoice
from callgauge.report.exports import Exports
from callgauge.report.junit import Tests
from callgauge.runs.executor import Progress
from callgauge.runs.folder import exclusive
from callgauge.runs.run import Run
from callgauge.suites.choices import check_choice

Audio = AudioChoice


class Options(TypedDict, total=False):
    """What every measuring function takes. None of it changes a metric.

    Attributes:
        out: The run folder. The same call resumes it, unless it holds a finished run against a
            live agent: that is moved to `earlier`, and made again. Left out, a fresh one is made.
        require: Gates, such as `response_latency_ms.p95<1500`.
        report: False leaves out `report.html`.
        junit: A file for JUnit XML: a test for each probe, task or case, gate and failed input.
        progress: Told how many calls are done, and how many there are, as each finishes.
    """

    out: str | PathLike[str] | None
    require: Iterable[str]
    report: bool
    junit: str | PathLike[str] | None
    progress: Progress | None


class AudioOptions(Options, total=False):
    """`Options`, where the report plays sound.

    Attributes:
        audio: Which calls it plays. Left out, the worst.
    """

    audio: Audio


class TableOptions(AudioOptions, total=False):
    """`AudioOptions`, where the calls have events.

    Attributes:
        csv: A file for a row a call; a row an event goes beside it, to `NAME-events.csv`.
        parquet: The same two tables, as Parquet.
    """

    csv: str | PathLike[str] | None
    parquet: str | PathLike[str] | None


class Suite(Protocol):
    """Checks its inputs and the gates, and then fills a run folder."""

    def __call__(
        self, *, out: str | PathLike[str] | None, require: Iterable[str], progress: Progress | None
    ) -> Run: ...


def measure(
    suite: Suite,
    write_report: Callable[[Run, Audio], None],
    tests: Tests | None = None,
    *,
    out: str | PathLike[str] | None = None,
    require: Iterable[str] = (),
    report: bool = True,
    junit: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    audio: Audio = "worst",
    csv: str | PathLike[str] | None = None,
    parquet: str | PathLike[str] | None = None,
) -> Run:
    """Check the options, run the suite, and write the exports and the report."""
    check_choice("audio", audio, Audio)
    exports = Exports(junit, csv, parquet)
    run = suite(out=out, require=require, progress=progress)
    with exclusive(run.folder):
        exports.write(run, tests)
        if report:
            write_report(run, audio)
    return run


def path_list(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
) -> list[str | PathLike[str]]:
    """One path or several, as a list."""
    return [paths] if isinstance(paths, str | PathLike) else list(paths)
