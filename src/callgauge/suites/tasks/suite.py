"""A run of tasks, from its checks to its figures."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from callgauge.errors import UsageError
from callgauge.live import clock
from callgauge.live.agent import TextAgent
from callgauge.live.transport import LineFault
from callgauge.messages import msg
from callgauge.privacy.credentials import public_address
from callgauge.runs.executor import Progress
from callgauge.runs.folder import RunWriter, open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.record import pooled_notes
from callgauge.runs.run import Record, Run
from callgauge.suites.tasks import figures
from callgauge.suites.tasks.plan import Plan, Sources, make_plan
from callgauge.suites.tasks.settings import Settings
from callgauge.suites.tasks.target import TaskTarget, open_in_worker
from callgauge.suites.tasks.tau import read_tau
from callgauge.suites.tasks.trial import TEXT, Trial
from callgauge.trials.faults import UnscoredError
from callgauge.trials.limits import Limits
from callgauge.trials.runner import Runner

# Thirteen tasks make about ninety calls of a minute or two, each with a recogniser behind it.
_LIMITS = Limits(concurrency=4, calls=200, minutes=240)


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
    blank = figures.summary([], settings.trials, 0, []) | tau
    gates = parse_gates(require, blank, None if tau else "--tau")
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
    limits = limits.over(_LIMITS)
    limits = limits._replace(concurrency=_concurrency(plan, limits, cluster is not None))
    if cluster is not None and (settings.tools.port or settings.tools.url):
        raise UsageError(msg("on a cluster each call serves its own tools: give only --tools-host"))
    limits.check(sum(trial.condition != TEXT for trial in plan.trials()), "--only")
    with ExitStack() as stack:
        target = TaskTarget(plan, scores=cluster is None)
        if plan.voice:
            target.open_line(limits, stack)
        opener = partial(open_in_worker, plan)
        runner = Runner(target, limits, progress, cluster, opener=opener, faults=UnscoredError)
        stack.enter_context(runner)
        models = _models(plan, target)
        writer = stack.enter_context(open_run(out, "run", plan.to_json(), models, live=True))
        _run(plan.trials(), runner, writer)
        records = list(writer.calls())
        blames = [e.blame for e in runner.failed.values() if isinstance(e, UnscoredError)]
        blames += ["harness"] * len(runner.untried)
        return writer.finish(
            figures.summary(records, settings.trials, settings.seed, blames) | tau,
            failed=runner.failures,
            gates=gates,
            details=_details(plan, records),
            language=plan.language,
        )


def _run(trials: Sequence[Trial], runner: Runner[Trial, Record], writer: RunWriter) -> None:
    """Hold the conversations that the run folder lacks: those in text, and then the calls."""
    stored = writer.resume({trial.id: "" for trial in trials})
    left = [trial for trial in trials if trial.id not in stored]
    runner.resume(writer, stored, len(left))

    async def perform(trial: Trial) -> None:
        try:
            await runner.target.perform(trial, writer.run.folder, writer.append)
        except LineFault as fault:
            raise UnscoredError("harness", fault) from None

    # Text waits on servers and threads, so it is on the real clock whatever the calls are on.
    clock.run(runner.each((t.id, partial(perform, t)) for t in left if t.condition == TEXT))
    runner.target.run(runner.each((t.id, partial(perform, t)) for t in left if t.condition != TEXT))


def _concurrency(plan: Plan, limits: Limits, clustered: bool) -> int:
    """One at a time where trials would share something: a back end, an object, or the only core."""
    back_end = any(
        simulator.task.setup or simulator.task.expect.hook for simulator in plan.simulators
    )
    one_object = isinstance(plan.dial.agent, TextAgent) and not isinstance(plan.dial.agent, type)
    one_core = plan.voice and plan.clock == "virtual" and not clustered
    return 1 if back_end or one_object or one_core else limits.lanes


def _models(plan: Plan, target: TaskTarget) -> dict[str, str]:
    settings, models = plan.settings, {"customer": "scripted"}
    if settings.customer:
        url = public_address(settings.customer.url)
        models["customer"] = f"{url} {settings.customer.model or ''}".strip()
    if plan.needs_judge:
        models["judge"] = settings.judge.name
    if plan.voice:
        models |= {"voice": target.tts.name, "recognizer": settings.recognizer.name}
    return models


def _details(plan: Plan, records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    titles = {
        f"{s.scenario.id}.{s.task.id}": s.task.title or s.scenario.title for s in plan.simulators
    }
    return {
        "tasks": figures.task_rows(records, titles),
        "duration_s": round(sum(record.get("duration_s", 0) for record in records), 3),
        "notes": pooled_notes(records),
    }
