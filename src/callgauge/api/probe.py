"""Call a live agent and test its turn-taking."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

from callgauge.api.options import Audio, TableOptions, measure
from callgauge.call import Language
from callgauge.runs.run import Run
from callgauge.speech.synthesis import recording_script
from callgauge.suites.probe import junit
from callgauge.suites.probe.lines import line_texts
from callgauge.suites.probe.load.suite import run_load
from callgauge.suites.probe.load.terminal import tests as load_tests
from callgauge.suites.probe.settings import Settings
from callgauge.suites.probe.suite import run_probes
from callgauge.trials.limits import Limits

__all__ = ["Limits", "Settings", "lines_to_record", "probe"]


def probe(
    agent: object,
    settings: Settings | None = None,
    *,
    limits: Limits | None = None,
    cluster: str | None = None,
    workers: int | None = None,
    **options: Unpack[TableOptions],
) -> Run:
    """Run turn-taking probes on an agent, and write a run folder.

    A call that cannot be measured raises nothing: it is listed in the result's `failed`. Each
    probe's verdict is in `details["probes"]`. With `Settings(load=[1, 10, 50])` each level's is in
    `details["levels"]`, and its figures are in `summary["load"]`.

    Args:
        agent: An address, or an in-process agent or its factory (see `callgauge.live.agent`).
        settings: Which probes to run, and how to call.
        limits: How many calls to make at once, and the most calls and minutes to spend.
        cluster: The address of a Dask scheduler, whose workers then make the calls.
        workers: The processes that share a load. Left out, one for each 100 calls, up to the cores.
        options: `out`, `require`, `report`, `junit`, `progress`, `audio`, `csv` and `parquet`.

    Raises:
        CallgaugeError: An argument is wrong, or no voice can be had. No call has been made.
    """
    settings, limits = settings or Settings(), limits or Limits()
    if settings.load:
        load = partial(run_load, agent, settings, limits, cluster=cluster, workers=workers)
        return measure(load, _load_report, load_tests, **options)
    suite = partial(run_probes, agent, settings, limits, cluster=cluster)
    return measure(suite, _report, junit.tests, **options)


def lines_to_record(language: Language = "en", lines: str | PathLike[str] | None = None) -> str:
    """The caller's lines, each beside the name to give its recording."""
    return recording_script(line_texts(language, Path(lines) if lines else None))


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.probe.page import write

    write(run.folder, audio=audio)


def _load_report(run: Run, audio: Audio) -> None:
    from callgauge.suites.probe.load.page import write

    write(run.folder, audio=audio)
