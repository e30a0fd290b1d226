from collections.abc import Sequence

from callgauge.call import Call, Event, Metrics, Span
from callgauge.timing.metrics import Seen, count_metrics


def figures(
    events: Sequence[Event],
    customer: Sequence[Span],
    agent: Sequence[Span],
    duration_s: float,
    call: Call | None = None,
) -> Metrics:
    return count_metrics(Seen(events, customer, agent, duration_s, call or Seen().call))
