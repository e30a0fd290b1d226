"""How often the two sides collide, and what the agent does then."""

from callgauge.call import Count, Metrics
from callgauge.timing.metrics import Seen, milliseconds

TURN_TAKING = True


def count(seen: Seen) -> Metrics:
    barge_ins, false_stops = seen.of("barge_in"), seen.of("false_barge_in")
    judged = [e for e in barge_ins if e.yielded is not None]
    talked_through = sum(e.speaker == "customer" for e in seen.events)
    early, over = len(seen.of("early_endpoint")), len(seen.of("talk_over"))
    entries = len(seen.of("response")) + early + over
    dead_air_s = (e.dead_air_s for e in seen.events if e.dead_air_s is not None)
    return Metrics(
        samples={
            "barge_in_stop_ms": milliseconds(e.length_s for e in judged),
            "dead_air_ms": milliseconds(dead_air_s),
        },
        counts={
            "barge_in_yield_rate": Count(sum(bool(e.yielded) for e in judged), len(judged)),
            "false_barge_in_rate": Count(len(false_stops), len(false_stops) + talked_through),
            "early_endpoint_rate": Count(early, entries),
            "talk_over_rate": Count(over, entries),
            "overlap_rate": Count(early + over + len(barge_ins), entries + len(barge_ins)),
        },
    )
