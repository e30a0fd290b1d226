"""Find where an agent, or a recogniser, stops understanding."""

import sys
from functools import partial
from typing import Any, Unpack

from callgauge.api.options import Audio, AudioOptions, measure
from callgauge.runs.run import Run
from callgauge.speech.synthesis import recording_script
from callgauge.suites.calling import Calling
from callgauge.suites.sweep import junit
from callgauge.suites.sweep.plan import BUILT_IN, Cost, Plan, Source, make_plan, read_cases
from callgauge.suites.sweep.settings import Settings
from callgauge.suites.sweep.speaking import lines_of
from callgauge.suites.sweep.suite import run_sweep
from callgauge.suites.sweep.terminal import notice
from callgauge.trials.limits import Limits

__all__ = ["Calling", "Limits", "Settings", "lines_to_record", "plan", "sweep"]


def sweep(
    cases: Source = BUILT_IN,
    agent: object = None,
    settings: Settings | None = None,
    *,
    limits: Limits | None = None,
    cluster: str | None = None,
    **options: Unpack[AudioOptions],
) -> Run:
    """Search each axis for the breaking point, and write a run folder.

    Before any call to a remote target, the most that the sweep can take is printed to standard
    error. A try that cannot be measured raises nothing: it is listed in the result's `failed`.

    Args:
        cases: A manifest, the folder of a run of `analyze`, or `builtin`.
        agent: An address, or an in-process agent or its factory (see `callgauge.live.agent`).
            Left out, the target is `settings.recognizer`.
        settings: The axes, the voices, and what counts as broken.
        limits: How many calls to make at once, and the most calls and minutes to spend.
        cluster: The address of a Dask scheduler, whose workers then make the tries.
        options: `out`, `report`, `junit`, `progress`, `audio`, and `require`, as in
            `robustness>=0.8` or `axes.babble.holds_to<=10`.

    Raises:
        CallgaugeError: An argument or a case is wrong. No call has been made.
    """
    keep = options.get("audio", "worst") if options.get("report", True) else "none"

    def suite(**given: Any) -> Run:
        planned = plan(cases, agent, settings, limits)
        announce = partial(_announce, planned)
        return run_sweep(planned, audio=keep, announce=announce, cluster=cluster, **given)

    return measure(suite, _report, junit.tests, **options)


def plan(
    cases: Source = BUILT_IN,
    agent: object = None,
    settings: Settings | None = None,
    limits: Limits | None = None,
) -> Plan:
    """Check a sweep without making a call. The result's `cost` is the most that it can take."""
    return make_plan(cases, agent, settings or Settings(), limits or Limits())


def lines_to_record(cases: Source = BUILT_IN, settings: Settings | None = None) -> str:
    """The cases that are texts, each beside the name to give its recording."""
    return recording_script(lines_of(read_cases(cases, settings or Settings())[0]))


def _announce(planned: Plan, cost: Cost) -> None:
    if planned.remote:
        print(notice(planned, cost), file=sys.stderr, flush=True)


def _report(run: Run, audio: Audio) -> None:
    from callgauge.suites.sweep.page import write

    write(run.folder, audio=audio)
