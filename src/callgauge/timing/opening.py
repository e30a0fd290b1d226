"""A call's opening: ringing, a recorded notice and the greeting. It shows no turn-taking."""

from collections.abc import Sequence

from callgauge.call import Call, Span, spans
from callgauge.call.spans import EPSILON_S
from callgauge.language.phrases import Phrases
from callgauge.timing.stretches import said_in
from callgauge.timing.thresholds import Thresholds

# A recording with this many turns of the agent's is a call from its start, and not a clip.
_WHOLE_CALL_TURNS = 4


def opening_end(
    call: Call, turns: Sequence[Span], limits: Thresholds, phrases: Phrases
) -> float | None:
    """Where the first of the agent's `turns` ends, if the call shows that it is an opening.

    A first turn is not an opening by itself: a recording may begin in mid-call.
    """
    first = turns[0] if turns else Span(call.duration_s, call.duration_s)
    rings = [
        sound.end
        for sound in call.agent.sounds + call.customer.sounds
        if sound.kind == "ring" and sound.start < first.start
    ]
    if not turns:
        return max(rings, default=None)
    if rings or phrases.is_notice(said_in(call.agent, first)):
        return first.end
    customer = spans.merge(call.customer.speech, limits.phrase_gap_s)
    if not (over := spans.touching(customer, *first)):
        return None
    heard = said_in(call.customer, Span(over[0].start, over[-1].end))
    if phrases.is_hello(heard) or phrases.is_notice(heard):
        return first.end
    # Neither side can have meant to interrupt, if both began at once.
    apart_s = abs(customer[0].start - first.start)
    if apart_s < limits.backchannel_s - EPSILON_S:
        return first.end
    # Without words, a greeting cannot be told from a notice that is meant to be heard whole.
    asked_first = spans.total(spans.intersect(customer, [Span(0, first.start)])) > limits.filler_s
    whole = len(turns) >= _WHOLE_CALL_TURNS
    return first.end if whole and not (asked_first or call.agent.words) else None


def agent_passages(call: Call, limits: Thresholds) -> list[Span]:
    """The agent's speech, joined across short pauses that hold no answer of the customer's."""

    def continues(passage: list[Span], span: Span) -> bool:
        pause = Span(passage[-1].end, span.start)
        between = spans.touching(call.customer.speech, *pause)
        answered = any(pause.start < start and end < pause.end for start, end in between)
        return pause.length <= limits.hold_s + EPSILON_S and not answered

    return [Span(run[0].start, run[-1].end) for run in spans.grouped(call.agent.speech, continues)]
