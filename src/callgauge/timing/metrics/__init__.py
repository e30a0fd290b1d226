"""The metrics of a call, which `analyze`, `probe` and `run` all count.

Each module here has `count(seen: Seen) -> Metrics`, and is found by its place. It gives all of its
names for every call, even an empty one: what it cannot measure is `()` or `Count(0, 0)`.

A module may also set:

- `ONE_CHANNEL`: the names that are still right where both voices share a channel.
- `OPTIONAL`: blank metrics for the names that it leaves out of most calls, so gates know them.
- `TURN_TAKING = True`: `probe` and `run` show these in their own way, and do not list them.
"""

import importlib
import pkgutil
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from types import ModuleType
from typing import NamedTuple

from callgauge.call import Call, Count, Event, Metrics, Share, Signal, Span
from callgauge.timing.stages import StageLatency, stage_latency


class Seen(NamedTuple):
    """What metrics are counted from. All of it may be empty.

    Attributes:
        customer: The customer's inter-pausal units.
        agent: The agent's.
        duration_s: Where counting ends: at a transfer, or else at the end of the call.
        call: The whole call, with its words, sound and log.
        signals: The trouble signals; None where they were not looked for.
        stages: What the log explains of the events.
    """

    events: Sequence[Event] = ()
    customer: Sequence[Span] = ()
    agent: Sequence[Span] = ()
    duration_s: float = 0.0
    call: Call = Call("", 0.0)
    signals: Sequence[Signal] | None = None
    stages: StageLatency = StageLatency()

    def of(self, kind: str) -> list[Event]:
        """The events of one kind."""
        return [event for event in self.events if event.kind == kind]


def count_metrics(seen: Seen) -> Metrics:
    """Every metric. On one channel, those that need each voice apart are not measured."""
    found = _merged(module.count(seen) for module in _modules())
    if seen.call.separate_sides:
        return found
    kept = {name for module in _modules() for name in getattr(module, "ONE_CHANNEL", ())}
    return Metrics(
        {name: value if name in kept else () for name, value in found.samples.items()},
        {name: value if name in kept else Count(0, 0) for name, value in found.counts.items()},
        {name: value if name in kept else Share(0, 0, 0) for name, value in found.shares.items()},
    )


def call_metrics(call: Call, events: Sequence[Event]) -> Metrics:
    """The metrics of a live call, from events that its suite has corrected."""
    speech = call.customer.speech, call.agent.speech
    stages = stage_latency(call, events)
    return count_metrics(Seen(events, *speech, call.duration_s, call, stages=stages))


def blank_metrics(turn_taking: bool = True) -> Metrics:
    """The names that every call has, not measured."""
    modules = (m for m in _modules() if turn_taking or not getattr(m, "TURN_TAKING", False))
    return _merged(module.count(Seen()) for module in modules)


def optional_metrics() -> Metrics:
    """The names that only some calls have, not measured."""
    return _merged(getattr(module, "OPTIONAL", Metrics()) for module in _modules())


def milliseconds(seconds: Iterable[float]) -> tuple[float, ...]:
    return tuple(round(value * 1000) for value in seconds)


def _merged(parts: Iterable[Metrics]) -> Metrics:
    return reduce(or_, parts, Metrics())


@cache
def _modules() -> list[ModuleType]:
    found = pkgutil.iter_modules(__path__, f"{__name__}.")
    return [importlib.import_module(module.name) for module in found]
