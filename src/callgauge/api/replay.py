"""Play the customers of recorded calls to a live agent, and save such calls as tests."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

from callgauge.api.options import Audio, TableOptions, measure, path_list
from callgauge.errors import UsageError
from callgauge.messages import msg
from callgauge.runs.run import Failure, Run
from callgauge.suites.analysis.scoring.plan import Scorecard
from callgauge.suites.replay import suite, terminal
from callgauge.suites.replay.settings import Settings
from callgauge.trials.limits import Limits

if TYPE_CHECKING:
    from callgauge.scenario import Scenario

__all__ = ["Limits", "Saved", "Settings", "replay", "save_tests"]

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


class Saved(NamedTuple):
    """The folder of each test, and the calls that could not be made into one."""

    tests: list[Path]
    failed: list[Failure]


def replay(
    calls: Paths,
    agent: object,
    settings: Settings | None = None,
    *,
    scorecard: "str | PathLike[str] | Scenario | None" = None,
    save: str | PathLike[str] | None = None,
    limits: Limits | None = None,
    cluster: str | None = None,
    **options: Unpack[TableOptions],
) -> Run:
    """Replay calls to an agent, set each beside its original, and write a run folder.

    The result's `exit_status` is 1 if a fault came back. Each verdict is in `details["replays"]`,
    and a call that could not be read or made is listed in `failed`.

    Args:
        calls: Whatever `analyze` reads, or saved tests and folders of them.
        agent: An address, or an in-process agent or its factory (see `callgauge.live.agent`).
        settings: How calls are read, and how to call.
        scorecard: A scenario file, or "default", whose checks are put to both calls.
        save: A folder in which to save each call as a test as well.
        limits: How many calls to make at once, and the most calls and minutes to spend.
        cluster: The address of a Dask scheduler, whose workers then make the calls.
        options: `out`, `require`, `report`, `junit`, `progress`, `audio`, `csv` and `parquet`.

    Raises:
        CallgaugeError: An argument is wrong, or no call can be replayed. No call has been made.
    """
    settings = settings or Settings()
    if settings.judge and scorecard is None:
        raise UsageError(msg("--judge answers a scorecard; name one with --scorecard"))
    work = partial(
        suite.run_replays,
        path_list(calls),
        agent,
        settings,
        limits or Limits(),
        cluster=cluster,
        scorecard=None if scorecard is None else Scorecard.load(scorecard, settings.reading, None),
        save=None if save is None else Path(save),
    )
    return measure(work, _report, terminal.tests, **options)


def save_tests(
    calls: Paths, folder: str | PathLike[str], settings: Settings | None = None
) -> Saved:
    """Save calls as tests: their timing and words in a synthetic voice, with made-up details.

    Raises:
        CallgaugeError: No call was found, or no voice can be had.
    """
    return Saved(*suite.save_tests(path_list(calls), Path(folder), settings or Settings()))


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.replay.page import write

    write(run.folder, audio=audio)
