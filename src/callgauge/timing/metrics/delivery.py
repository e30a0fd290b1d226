"""How the agent itself speaks: its faults, its greeting, and whether it slows down."""

from itertools import combinations
from statistics import median

from callgauge.call import Call, Count, Metrics, spans
from callgauge.call.events import DELIVERY_KINDS
from callgauge.timing.delivery.scene import begins_in_speech, measurable
from callgauge.timing.metrics import Seen, milliseconds
from callgauge.timing.thresholds import Thresholds

ONE_CHANNEL = (
    "agent_repeat_rate",
    "markup_rate",
    "language_change_rate",
    "time_to_greeting_ms",
    "latency_growth_ms",
)
# Fewer replies show no trend. Of more than the most, evenly spaced ones are taken.
_FEWEST_REPLIES, _MOST_REPLIES = 4, 100


def count(seen: Seen) -> Metrics:
    kinds = measurable(seen.call)
    utterances = len(spans.merge(seen.agent, Thresholds.hold_s))
    found = {kind: len(seen.of(kind)) for kind in DELIVERY_KINDS}
    return Metrics(
        samples={
            "time_to_greeting_ms": milliseconds(_greeting_s(seen.call)),
            "latency_growth_ms": milliseconds(_growth_s([e.length_s for e in seen.of("response")])),
        },
        counts={
            f"{kind}_rate": Count(hits, max(hits, utterances)) if kind in kinds else Count(0, 0)
            for kind, hits in found.items()
        },
    )


def _greeting_s(call: Call) -> tuple[float, ...]:
    """From the end of any ringing to the agent's first word, if it is the agent that opens."""
    if not call.agent.speech or begins_in_speech(call):
        return ()
    greeted_s = call.agent.speech[0].start
    waits = (s for s in call.agent.sounds + call.customer.sounds if s.kind in ("ring", "music"))
    answered_s = max((min(s.end, greeted_s) for s in waits if s.start < greeted_s), default=0.0)
    if spans.touching(call.customer.speech, answered_s, greeted_s):
        return ()
    return (greeted_s - answered_s,)


def _growth_s(waits: list[float]) -> tuple[float, ...]:
    """Theil and Sen's slope, the median over all pairs, which one slow reply does not move."""
    if len(waits) < _FEWEST_REPLIES:
        return ()
    taken = list(enumerate(waits))[:: 1 + len(waits) // _MOST_REPLIES]
    return (median((b - a) / (j - i) for (i, a), (j, b) in combinations(taken, 2)),)
