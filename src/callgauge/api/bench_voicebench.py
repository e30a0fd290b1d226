"""Run VoiceBench on an agent, or score its responses."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from typing import Unpack

from callgauge.api.options import Audio, Options, measure, path_list
from callgauge.errors import UsageError
from callgauge.messages import msg
from callgauge.runs.run import Run
from callgauge.suites.benchmarking import Tested
from callgauge.suites.calling import Calling
from callgauge.suites.voicebench import junit
from callgauge.suites.voicebench.settings import Settings
from callgauge.suites.voicebench.suite import run_voicebench
from callgauge.trials.limits import Limits

__all__ = ["Calling", "Limits", "Settings", "Tested", "voicebench"]


def voicebench(
    subsets: str | Iterable[str] = (),
    agent: object = None,
    settings: Settings | None = None,
    *,
    responses: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
    workers: int | None = None,
    cluster: str | None = None,
    **options: Unpack[Options],
) -> Run:
    """Score subsets of VoiceBench, and write a run folder.

    A row that cannot be asked or scored raises nothing: it is listed in the result's `failed`.

    Args:
        subsets: Of `alpacaeval`, `commoneval`, `sd-qa`, `ifeval` and `advbench`. Left out, all.
        agent: An address or an in-process agent; or a `Tested`, which also says how to call it.
        responses: In place of an agent, files of responses or folders of them.
        workers: How many rows are before the judge at once.
        cluster: The address of a Dask scheduler, whose workers then ask the agent.
        options: `out`, `report`, `junit`, `progress`, and `require`, as in `overall>=70`.

    Raises:
        CallgaugeError: An argument, a file or the data set is wrong. No call has been made.
    """
    files = path_list(responses)
    if bool(files) == (agent is not None):
        raise UsageError(
            msg("give one of --agent AGENT, to ask it, and --responses FILE, to score it")
        )
    source = files or (agent if isinstance(agent, Tested) else Tested(agent))
    suite = partial(run_voicebench, subsets, source, settings or Settings(), workers, cluster)
    return measure(suite, _report, junit.tests, **options)


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.voicebench.page import write

    write(run.folder)
