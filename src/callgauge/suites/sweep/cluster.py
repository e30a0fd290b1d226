"""A sweep whose tries are made on a cluster. The search, the verdicts and the folder stay here."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from operator import methodcaller

from callgauge.call import Samples
from callgauge.degrade import Degradation
from callgauge.errors import CallgaugeError
from callgauge.live.dialer import Caps
from callgauge.suites.cluster import Dispatcher, Done
from callgauge.suites.sweep.plan import Plan
from callgauge.suites.targets import Ending, Exchange, Target

_Try = Callable[[Target], Awaitable[Ending]]


@contextmanager
def placed(plan: Plan, cluster: str) -> Iterator[Plan]:
    """The plan with a target that has the cluster's workers make each try."""
    with closing(Dispatcher(partial(_try, plan.make_target), cluster, plan.caps)) as dispatcher:
        if plan.one_a_core:
            dispatcher.caps = replace(plan.caps, concurrency=dispatcher.pool.size)
        yield replace(plan, target=_Clustered(plan, dispatcher), caps=dispatcher.caps)


class _Clustered(Target):
    def __init__(self, plan: Plan, dispatcher: Dispatcher) -> None:
        super().__init__(plan.language, None, None, plan.target.recognizer)
        self._dispatcher, self._phoned = dispatcher, plan.phoned

    async def write(self, text: str) -> Ending:
        return await self._send(methodcaller("write", text), dials=False)

    async def speak(self, samples: Samples, degradation: Degradation, wants_reply: bool) -> Ending:
        return await self._send(
            methodcaller("speak", samples, degradation, wants_reply), self._phoned
        )

    async def _send(self, job: _Try, dials: bool) -> Ending:
        outcome: Exchange | str = await self._dispatcher.do(job, dials)
        if isinstance(outcome, str):
            raise CallgaugeError(outcome)
        return lambda: outcome


def _try(make_target: Callable[[Caps], Target], order: tuple[_Try, Caps]) -> Done:
    """In a worker: one try on a target of its own, or why it failed."""
    job, caps = order
    target, endings = make_target(caps), []

    async def main() -> None:
        endings.append(await job(target))

    try:
        target.run(main)
        return Done(endings[0](), target.spent)
    except CallgaugeError as error:
        return Done(str(error), target.spent)
