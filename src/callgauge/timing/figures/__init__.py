"""A call's events, counted into its figures.

Each module here has `count(seen: Seen) -> Metrics`, and is found by itself. It may list in
`ONE_CHANNEL` those of its figures that hold where both voices share a channel.
"""

import importlib
import pkgutil
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from types import ModuleType
from typing import NamedTuple

from callgauge.call import Call, Count, Event, Metrics, Share, Span


class Seen(NamedTuple):
    """What figures are counted from. All of it may be empty.

    Attributes:
        customer: The customer's inter-pausal units.
        agent: The agent's.
        call: The whole call. Without it, figures of the agent's own speech are not measured.
    """

    events: Sequence[Event]
    customer: Sequence[Span]
    agent: Sequence[Span]
    duration_s: float
    call: Call | None = None

    def of(self, kind: str) -> list[Event]:
        """The events of one kind."""
        return [event for event in self.events if event.kind == kind]


def figures(
    events: Sequence[Event],
    customer: Sequence[Span],
    agent: Sequence[Span],
    duration_s: float,
    call: Call | None = None,
) -> Metrics:
    """The figures of a call, from its events and both sides' units."""
    seen = Seen(events, customer, agent, duration_s, call)
    return reduce(or_, (module.count(seen) for module in _modules()), Metrics())


def without_overlap(metrics: Metrics) -> Metrics:
    """The same figures, with those that need each voice apart marked as not measured."""
    kept = {name for module in _modules() for name in getattr(module, "ONE_CHANNEL", ())}
    return Metrics(
        {name: value if name in kept else () for name, value in metrics.samples.items()},
        {name: value if name in kept else Count(0, 0) for name, value in metrics.counts.items()},
        {name: value if name in kept else Share(0, 0, 0) for name, value in metrics.shares.items()},
    )


def milliseconds(seconds: Iterable[float]) -> tuple[float, ...]:
    return tuple(round(value * 1000) for value in seconds)


@cache
def _modules() -> list[ModuleType]:
    found = pkgutil.iter_modules(__path__, f"{__name__}.")
    return [importlib.import_module(module.name) for module in found]
