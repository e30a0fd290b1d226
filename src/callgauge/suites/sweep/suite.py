"""A sweep from start to end: the clean calls, then the presets and the search on each axis."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from random import Random

from callgauge.messages import msg
from callgauge.report import AudioChoice
from callgauge.runs.executor import Progress
from callgauge.runs.folder import open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.run import Failure, Run
from callgauge.suites.sweep.cases import Case, Kind
from callgauge.suites.sweep.plan import Cost, Plan
from callgauge.suites.sweep.results import AGAIN, CLEAN, Results
from callgauge.suites.sweep.search import Search
from callgauge.suites.sweep.segments import FEWEST_CASES
from callgauge.suites.sweep.settings import Ladder
from callgauge.suites.sweep.summary import Summariser
from callgauge.suites.targets import TurnRunner
from callgauge.trials.runner import Runner

_UNFIT = msg(
    "an agent that takes only text needs a case's text, and values or a refusal to judge it on"
)


def run_sweep(
    plan: Plan,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    audio: AudioChoice,
    announce: Callable[[Cost], None],
    progress: Progress | None,
    cluster: str | None = None,
) -> Run:
    """Run the trials and sum them up. `announce` is told the most that is left to do, first."""
    gates = parse_gates(require, Summariser(plan, {}, {}).summary())
    cost = plan.cost
    plan.limits.check(most := cost.calls + cost.texts)
    with (
        Runner(
            plan.target, plan.limits, progress, cluster, fills_cluster=plan.one_a_core
        ) as runner,
        open_run(out, "sweep", plan.to_json(), plan.models(), live=plan.is_live) as writer,
    ):
        runner.total = most
        results = Results(plan, runner, writer, audio)
        sweep = _Sweep(plan, runner, results)
        announce(_less(cost, results))
        runner.target.run(sweep.run())
        summariser = Summariser(plan, results.stored, sweep.searches)
        details = summariser.details()
        writer.resume(dict.fromkeys(sorted(results.stored), ""))
        return writer.finish(
            summariser.summary(),
            failed=[*(Failure(case, _UNFIT) for case in plan.unfit), *results.failures],
            gates=gates,
            details=details,
            language=plan.language,
        )


def _less(cost: Cost, results: Results) -> Cost:
    texts = sum(record["kind"] == "text" for record in results.stored.values())
    calls = max(cost.calls - (len(results.stored) - texts), 0)
    return Cost(calls, cost.minutes * calls / max(cost.calls, 1), max(cost.texts - texts, 0))


class _Sweep:
    def __init__(self, plan: Plan, runner: TurnRunner, results: Results) -> None:
        self.searches: dict[tuple[Kind, str], Search] = {}
        self._plan, self._runner, self._results = plan, runner, results

    async def run(self) -> None:
        """Text comes last: a case judged on the transcript of its sound has no match there."""
        for kind, cases in self._plan.cases.items():
            planned = self._runner.done + self._plan.most_tries(kind)
            await self._sweep(kind, self._in_text(cases) if kind == "text" else cases)
            self._runner.total -= planned - self._runner.done

    def _in_text(self, cases: Sequence[Case]) -> list[Case]:
        spoken = (
            case for kind, each in self._plan.cases.items() if kind != "text" for case in each
        )
        bases: dict[str, set[str]] = {}
        for case in spoken:
            if record := self._results.record(case, CLEAN):
                bases.setdefault(case.origin, set()).add(record["basis"])
        return [case for case in cases if "reply" in bases.get(case.origin, {"reply"})]

    async def _sweep(self, kind: Kind, cases: Sequence[Case]) -> None:
        plan = self._plan
        clean = await self._each(cases, CLEAN)
        sound = [case for case in cases if clean.get(case.id)]
        Random(plan.settings.seed).shuffle(sound)
        ladders, presets = plan.ladders_of(kind), plan.presets_of(kind)
        again = await self._each(sound, AGAIN) if plan.is_agent and (ladders or presets) else None
        await asyncio.gather(
            *(self._each(sound, preset) for preset in presets),
            *(self._climb(kind, ladder, sound, again) for ladder in ladders),
        )

    async def _climb(
        self, kind: Kind, ladder: Ladder, sound: Sequence[Case], again: dict[str, bool] | None
    ) -> None:
        plan, settings = self._plan, self._plan.settings
        cases = {case.id: case for case in sound if plan.changes(ladder, case)}
        if not cases:
            return
        groups = [
            [case.id for case in members if cases.get(case.id) is case]
            for groups in (plan.segments.values() if settings.by else ())
            for members in groups.values()
        ]
        segments = [group for group in groups if len(group) >= FEWEST_CASES]
        search = Search(
            len(ladder.levels), list(cases), settings.share, again, segments, settings.grid
        )
        self.searches[kind, ladder.axis.name] = search
        while batch := await self._runner.target.in_thread(search.next_batch):
            tries = (
                self._results.passed(cases[case], ladder.condition(place)) for place, case in batch
            )
            for (place, case), passed in zip(batch, await asyncio.gather(*tries), strict=True):
                search.tell(place, case, passed)

    async def _each(self, cases: Sequence[Case], condition: str) -> dict[str, bool]:
        outcomes = await asyncio.gather(*(self._results.passed(case, condition) for case in cases))
        pairs = zip(cases, outcomes, strict=True)
        return {case.id: passed for case, passed in pairs if passed is not None}
