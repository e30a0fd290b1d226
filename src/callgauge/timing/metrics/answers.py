"""How soon the agent answers, and whether it does."""

from callgauge.call import Count, Metrics
from callgauge.timing.metrics import Seen, milliseconds

TURN_TAKING = True
ONE_CHANNEL = ("response_latency_ms", "answer_latency_ms", "no_response_rate")


def count(seen: Seen) -> Metrics:
    given, missing = seen.of("response"), len(seen.of("no_response"))
    return Metrics(
        samples={
            "response_latency_ms": milliseconds(e.length_s for e in given),
            "answer_latency_ms": milliseconds((e.answer_s or e.end_s) - e.start_s for e in given),
        },
        counts={"no_response_rate": Count(missing, missing + len(given))},
    )
