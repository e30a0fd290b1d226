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
    **options: Unpack[TableOptions],
) -> Run:
    """Run turn-taking probes on an agent, and write a run folder.

    A call that cannot be measured raises nothing: it is listed in the result's `failed`. Each
    probe's verdict is in `details["probes"]`.

    Args:
        agent: An address, or an in-process agent or its factory (see `callgauge.live.agent`).
        settings: Which probes to run, and how to call.
        limits: How many calls to make at once, and the most calls and minutes to spend.
        cluster: The address of a Dask scheduler, whose workers then make the calls.
        options: `out`, `require`, `report`, `junit`, `progress`, `audio`, `csv` and `parquet`.

    Raises:
        CallgaugeError: An argument is wrong, or no voice can be had. No call has been made.
    """
    suite = partial(run_probes, agent, settings or Settings(), limits or Limits(), cluster=cluster)
    return measure(suite, _report, junit.tests, **options)


def lines_to_record(language: Language = "en", lines: str | PathLike[str] | None = None) -> str:
    """The caller's lines, each beside the name to give its recording."""
    return recording_script(line_texts(language, Path(lines) if lines else None))


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.probe.page import write

    write(run.folder, audio=audio)
