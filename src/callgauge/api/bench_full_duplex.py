"""Run Full-Duplex-Bench on an agent, or score a system's outputs."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

from callgauge.api.options import Audio, AudioOptions, measure
from callgauge.runs.run import Run
from callgauge.suites.benchmarking import Tested
from callgauge.suites.calling import Calling
from callgauge.suites.full_duplex import junit
from callgauge.suites.full_duplex.suite import Settings, run_full_duplex
from callgauge.trials.limits import Limits

__all__ = ["Calling", "Limits", "Settings", "Tested", "full_duplex"]


def full_duplex(
    folder: str | PathLike[str],
    agent: object = None,
    settings: Settings | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    **options: Unpack[AudioOptions],
) -> Run:
    """Score the tasks of Full-Duplex-Bench v1, and write a run folder.

    A sample that cannot be played or scored raises nothing: it is listed in the result's `failed`.

    Args:
        folder: A subset in the benchmark's layout, or a folder of subsets. It is only read.
        agent: An address or an in-process agent; or a `Tested`, which also says how to call it.
            Its outputs go to `outputs` in the run folder. Left out, `folder`'s own are scored.
        workers: Processes that transcribe and score. Left out, one a core.
        cluster: The address of a Dask scheduler, whose workers then call the agent or, with no
            agent, do the scoring.
        options: `out`, `report`, `junit`, `progress`, `audio`, and `require`, as in `tor>0.9`.

    Raises:
        CallgaugeError: An argument or the folder is wrong. No call has been made.
    """
    tested = agent if agent is None or isinstance(agent, Tested) else Tested(agent)
    settings = settings or Settings()
    suite = partial(run_full_duplex, Path(folder), tested, settings, workers, cluster)
    return measure(suite, _report, junit.tests, **options)


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.full_duplex.page import write

    write(run.folder, audio=audio)
