"""A sweep from start to end: the clean calls, then the presets and the search on each axis."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from os import PathLike
from random import Random

from callgauge.messages import msg
from callgauge.runs.executor import Progress
from callgauge.runs.folder import open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.run import Failure, Run
from callgauge.suites.calling import check_cap
from callgauge.suites.sweep.cases import Case, Kind
from callgauge.suites.sweep.cluster import placed
from callgauge.suites.sweep.figures import Findings
from callgauge.suites.sweep.plan import Cost, Plan
from callgauge.suites.sweep.search import Search
from callgauge.suites.sweep.segments import FEWEST_CASES
from callgauge.suites.sweep.settings import Ladder
from callgauge.suites.sweep.trials import AGAIN, CLEAN, Audio, Trials

_UNFIT = msg(
    "an agent that takes only text needs a case's text, and values or a refusal to judge it on"
)


def run_sweep(
    plan: Plan,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    audio: Audio,
    announce: Callable[[Cost], None],
    progress: Progress | None,
    cluster: str | None = None,
) -> Run:
    """Make the tries and sum them up. `announce` is told the most that is left to do, first."""
    gates = parse_gates(require, Findings(plan, {}, {}).summary())
    cost = plan.cost
    check_cap(most := cost.calls + cost.texts, plan.caps)
    with (
        nullcontext(plan) if cluster is None else placed(plan, cluster) as working,
        open_run(out, "sweep", plan.to_json(), plan.models(), live=plan.is_live) as writer,
    ):
        sweep = _Sweep(working, Trials(working, writer, audio), most, progress)
        announce(_less(cost, sweep.trials))
        working.target.run(sweep.run)
        findings = Findings(plan, sweep.trials.stored, sweep.searches)
        details = findings.details()
        writer.resume(dict.fromkeys(sorted(sweep.trials.stored), ""))
        return writer.finish(
            findings.summary(),
            failed=[*(Failure(case, _UNFIT) for case in plan.unfit), *sweep.trials.failures],
            gates=gates,
            details=details,
            language=plan.language,
        )


def _less(cost: Cost, trials: Trials) -> Cost:
    texts = sum(record["kind"] == "text" for record in trials.stored.values())
    calls = max(cost.calls - (len(trials.stored) - texts), 0)
    return Cost(calls, cost.minutes * calls / max(cost.calls, 1), max(cost.texts - texts, 0))


class _Sweep:
    def __init__(self, plan: Plan, trials: Trials, most: int, progress: Progress | None) -> None:
        self.trials = trials
        self.searches: dict[tuple[Kind, str], Search] = {}
        self._plan, self._most, self._progress = plan, most, progress
        self._done = 0

    async def run(self) -> None:
        """Text comes last: a case judged on the transcript of its sound has no match there."""
        for kind, cases in self._plan.cases.items():
            planned = self._done + self._plan.most_tries(kind)
            await self._sweep(kind, self._in_text(cases) if kind == "text" else cases)
            self._most -= planned - self._done

    def _in_text(self, cases: Sequence[Case]) -> list[Case]:
        spoken = (
            case for kind, each in self._plan.cases.items() if kind != "text" for case in each
        )
        bases: dict[str, set[str]] = {}
        for case in spoken:
            if record := self.trials.record(case, CLEAN):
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
        while batch := await plan.target.in_thread(search.next_batch):
            tries = (self._passed(cases[case], ladder.condition(place)) for place, case in batch)
            for (place, case), passed in zip(batch, await asyncio.gather(*tries), strict=True):
                search.tell(place, case, passed)

    async def _each(self, cases: Sequence[Case], condition: str) -> dict[str, bool]:
        outcomes = await asyncio.gather(*map(partial(self._passed, condition=condition), cases))
        pairs = zip(cases, outcomes, strict=True)
        return {case.id: passed for case, passed in pairs if passed is not None}

    async def _passed(self, case: Case, condition: str) -> bool | None:
        passed = await self.trials.passed(case, condition)
        self._done += 1
        if self._progress:
            self._progress(self._done, self._most)
        return passed
