"""The rhythm of a conversation: units, pauses, gaps and overlaps, as Talking Turns counts them."""

from collections.abc import Sequence

from callgauge.call import SIDES, Count, Metrics, Share, Span, spans
from callgauge.timing.metrics import Seen

TURN_TAKING = True
ONE_CHANNEL = ("pause", "gap")


def count(seen: Seen) -> Metrics:
    customer, agent = seen.customer, seen.agent
    backchannels = {
        side: [Span(e.start_s, e.end_s) for e in seen.events if e.speaker == side] for side in SIDES
    }
    pauses, gaps = _silences(customer, agent)
    stretches = {
        "ipu": [*customer, *agent],
        "pause": pauses,
        "gap": gaps,
        "overlap": spans.intersect(customer, agent),
        **{f"{side}_backchannel": backchannels[side] for side in SIDES},
    }
    taken = _floor_taking(
        spans.subtract(customer, backchannels["customer"]),
        spans.subtract(agent, backchannels["agent"]),
    )
    return Metrics(
        counts={"floor_taking_rate": taken},
        shares={
            name: Share(len(found), round(spans.total(found), 3), seen.duration_s)
            for name, found in stretches.items()
        },
    )


def _silences(customer: Sequence[Span], agent: Sequence[Span]) -> tuple[list[Span], list[Span]]:
    """Those between one side's units, and those between the two sides'."""
    edges = [({s.end for s in side}, {s.start for s in side}) for side in (customer, agent)]
    pauses: list[Span] = []
    gaps: list[Span] = []
    for silence in spans.gaps(spans.merge([*customer, *agent])):
        same_side = any(silence.start in ends and silence.end in starts for ends, starts in edges)
        (pauses if same_side else gaps).append(silence)
    return pauses, gaps


def _floor_taking(customer: Sequence[Span], agent: Sequence[Span]) -> Count:
    """Of the overlaps, those after which whoever came in speaks alone. The rest are butting in."""
    pairs = [sorted((c, a)) for c in customer for a in spans.touching(agent, *c)]
    return Count(sum(incomer.end > holder.end for holder, incomer in pairs), len(pairs))
