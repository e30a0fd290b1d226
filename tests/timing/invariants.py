"""What must hold between any call's events and its timeline."""

from itertools import pairwise

from callgauge.call import Span, spans
from callgauge.call.events import DELIVERY_KINDS
from callgauge.timing.stretches import units
from callgauge.timing.thresholds import Thresholds

LIMITS = Thresholds()
WAITS = ("response", "early_endpoint", "no_response")
STOPS = ("barge_in", "false_barge_in")


def check(call, measured):
    end_s = min(call.duration_s, measured.transfer_s or call.duration_s)
    customer, agent = (units(track, LIMITS, end_s) for track in (call.customer, call.agent))
    onsets, offsets = {unit.start for unit in agent}, {unit.end for unit in agent}

    def of(*kinds):
        return [event for event in measured.events if event.kind in kinds]

    def holds(side, event):
        return spans.total(spans.intersect(side, [Span(event.start_s, event.end_s)])) > 0

    for event in measured.events:
        assert 0 <= event.start_s <= event.end_s <= end_s, ("lies outside the bot's part", event)
    for event in of(*WAITS, "stall"):
        assert not holds(agent, event), ("a silence holds the agent's speech", event)
    for event in of(*WAITS):
        assert event.late or not holds(customer, event), ("a silence holds speech", event)
    for first, second in pairwise(of(*WAITS)):
        assert first.end_s <= second.start_s, ("one silence is counted twice", first, second)
    for event in of("no_response"):
        assert event.length_s >= LIMITS.no_response_s, ("too short to be missing", event)

    entries = [e.end_s for e in of("response", "early_endpoint")]
    entries += [e.start_s for e in of("talk_over")]
    assert set(entries) <= onsets, "a reply begins where the agent does not"
    assert len(set(entries)) == len(entries), "one start of the agent's is judged twice"
    for event in of("talk_over"):
        assert holds(customer, event) or event.length_s <= LIMITS.phrase_gap_s, (
            "a talk-over without the customer",
            event,
        )

    for event in of(*STOPS):
        assert event.end_s in offsets, ("a stop where the agent does not stop", event)
        floor = spans.touching(agent, event.start_s - LIMITS.hold_s - 0.001, event.start_s + 0.001)
        assert floor, ("the agent did not hold the floor", event)
    for event in of("backchannel"):
        assert holds(agent if event.speaker == "agent" else customer, event), event
    over = [e.start_s for e in of(*STOPS, "backchannel") if e.speaker != "agent"]
    assert len(set(over)) == len(over), "one sound of the customer's is judged twice"

    opening_s = measured.opening_end_s or 0
    for event in measured.events:
        if event.kind not in ("uninterruptible", *DELIVERY_KINDS):
            judged_at = event.end_s if event.kind in WAITS else event.start_s
            assert judged_at >= opening_s, ("the opening is judged", event)
    assert all(0 <= hits <= chances for hits, chances in measured.metrics.counts.values())
