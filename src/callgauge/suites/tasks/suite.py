"""A run of tasks, from its checks to its figures."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from callgauge.errors import UsageError
from callgauge.live.agent import TextAgent
from callgauge.live.dialer import Caps
from callgauge.live.privacy import public_address
from callgauge.messages import msg
from callgauge.runs.executor import Progress
from callgauge.runs.folder import open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.record import pooled_notes
from callgauge.runs.run import Failure, Run
from callgauge.suites.calling import Limits, check_cap
from callgauge.suites.cluster import Dispatcher
from callgauge.suites.tasks import figures
from callgauge.suites.tasks.cluster import ClusterSuite, hold_one
from callgauge.suites.tasks.holding import Phones, Suite, open_phones
from callgauge.suites.tasks.plan import Plan, Sources, make_plan
from callgauge.suites.tasks.settings import Settings
from callgauge.suites.tasks.tau import read_tau
from callgauge.suites.tasks.trial import TEXT

# Thirteen tasks make about ninety calls of a minute or two, each with a recogniser behind it.
_CAPS = Caps(concurrency=4, calls=200, minutes=240)


def run_tasks(
    sources: Sources,
    agent: object,
    settings: Settings,
    limits: Limits,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    progress: Progress | None,
    cluster: str | None = None,
) -> Run:
    """Check all that can be checked without the agent, hold the conversations, and sum them up."""
    tau = {"tau": read_tau(settings.tau)} if settings.tau else {}
    gates = parse_gates(require, figures.summary([], settings.trials, 0, []) | tau)
    if agent is None:
        if sources or not settings.tau:
            raise UsageError(
                msg("name the agent with --agent, as in: callgauge run --agent reference")
            )
        with open_run(out, "run", {"tau": Path(settings.tau).name}) as writer:
            blank = figures.summary([], settings.trials, 0, [])
            return writer.finish(
                blank | tau, gates=gates, details={"tasks": []}, language=settings.language
            )
    plan = make_plan(sources, agent, settings)
    caps = limits.over(_CAPS)
    caps = replace(caps, concurrency=_concurrency(plan, caps, cluster is not None))
    if cluster is not None and (settings.tools.port or settings.tools.url):
        raise UsageError(msg("on a cluster each call serves its own tools: give only --tools-host"))
    check_cap(sum(trial.condition != TEXT for trial in plan.trials()), caps, "--only")
    with ExitStack() as stack:
        phones = open_phones(plan, caps, stack) if plan.voice else None
        judge = settings.judge.load() if plan.has_checkpoints and cluster is None else None
        models = _models(plan, phones)
        writer = stack.enter_context(open_run(out, "run", plan.to_json(), models, live=True))
        suite = Suite(plan, writer, judge, phones)
        if cluster is not None:
            dispatcher = Dispatcher(partial(hold_one, plan), cluster, caps)
            stack.callback(dispatcher.close)
            suite = ClusterSuite(plan, writer, None, None, dispatcher=dispatcher)
        suite.run(caps.concurrency, progress)
        records, blames = list(writer.calls()), [error.blame for error in suite.apart.values()]
        return writer.finish(
            figures.summary(records, settings.trials, settings.seed, blames) | tau,
            failed=sorted(Failure(name, str(error)) for name, error in suite.apart.items()),
            gates=gates,
            details=_details(plan, records),
            language=plan.language,
        )


def _concurrency(plan: Plan, caps: Caps, clustered: bool) -> int:
    """One at a time where trials would share something: a back end, an object, or the only core."""
    back_end = any(script.task.setup or script.task.expect.hook for script in plan.scripts)
    one_object = isinstance(plan.dial.agent, TextAgent) and not isinstance(plan.dial.agent, type)
    one_core = plan.voice and plan.clock == "virtual" and not clustered
    return 1 if back_end or one_object or one_core else caps.concurrency


def _models(plan: Plan, phones: Phones | None) -> dict[str, str]:
    settings, models = plan.settings, {"customer": "scripted"}
    if settings.customer:
        url = public_address(settings.customer.url)
        models["customer"] = f"{url} {settings.customer.model or ''}".strip()
    if plan.has_checkpoints:
        models["judge"] = settings.judge.name
    if phones:
        models |= {"voice": phones.tts.name, "recognizer": settings.recognizer.name}
    return models


def _details(plan: Plan, records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    titles = {
        f"{s.scenario.id}.{s.task.id}": s.task.title or s.scenario.title for s in plan.scripts
    }
    return {
        "tasks": figures.task_rows(records, titles),
        "duration_s": round(sum(record.get("duration_s", 0) for record in records), 3),
        "notes": pooled_notes(records),
    }
