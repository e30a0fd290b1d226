"""Have simulated customers try tasks on an agent, and score it."""

from functools import partial
from os import PathLike
from typing import Unpack

from callgauge.api.options import Audio, TableOptions, measure, path_list
from callgauge.live.tool_server import ToolAddress
from callgauge.runs.run import Run
from callgauge.speech.synthesis import recording_script
from callgauge.suites.calling import Calling
from callgauge.suites.tasks import junit
from callgauge.suites.tasks.plan import Sources, choose_tasks
from callgauge.suites.tasks.settings import Settings
from callgauge.suites.tasks.suite import run_tasks
from callgauge.suites.tasks.voice_call import spoken_lines
from callgauge.trials.limits import Limits

__all__ = ["Calling", "Limits", "Settings", "ToolAddress", "lines_to_record", "run"]


def run(
    scenarios: Sources | str | PathLike[str] = (),
    agent: object = None,
    settings: Settings | None = None,
    *,
    limits: Limits | None = None,
    cluster: str | None = None,
    **options: Unpack[TableOptions],
) -> Run:
    """Try an agent on tasks, in text and in voice, and write a run folder.

    A trial that the simulator or the harness spoils raises nothing: it is listed in the result's
    `failed`.

    Args:
        scenarios: Files, folders or built-in names. Left out, the built-in pack.
        agent: An address, or an in-process agent or its factory (see `callgauge.live.agent`).
            It may be left out where `settings.tau` is all that is to be read.
        settings: Which tasks to run, how often, and how to call.
        limits: How many conversations to hold at once, and the most calls and minutes to spend.
        cluster: The address of a Dask scheduler, whose workers then hold the conversations.
        options: `out`, `require`, `report`, `junit`, `progress`, `audio`, `csv` and `parquet`.

    Raises:
        CallgaugeError: An argument or a scenario is wrong, or no voice can be had. The agent has
            not been called.
    """
    settings, limits = settings or Settings(), limits or Limits()
    suite = partial(run_tasks, path_list(scenarios), agent, settings, limits, cluster=cluster)
    return measure(suite, _report, junit.tests, **options)


def lines_to_record(
    scenarios: Sources | str | PathLike[str] = (), settings: Settings | None = None
) -> str:
    """All that the customer can say, each line beside the name to give its recording."""
    simulators, _ = choose_tasks(path_list(scenarios), settings or Settings())
    return recording_script(spoken_lines(simulators))


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.tasks.page import write

    write(run.folder, audio=audio)
