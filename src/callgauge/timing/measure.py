"""From a call to its events and metrics."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf

from callgauge.call import Call, Event, Metrics, Signal, Silence, Span, spans
from callgauge.language.phrases import Phrases, load_phrases
from callgauge.timing.delivery import delivery_events
from callgauge.timing.events import TurnEvents
from callgauge.timing.metrics import Seen, count_metrics
from callgauge.timing.opening import agent_passages, opening_end
from callgauge.timing.signals import find_signals
from callgauge.timing.silences import silences
from callgauge.timing.stages import StageLatency, stage_latency
from callgauge.timing.stretches import stretches, units, with_endings
from callgauge.timing.thresholds import Thresholds
from callgauge.timing.transfer import find_transfer
from callgauge.timing.turns import agent_turns, split_backchannels

_DEFAULTS = Thresholds()
_REPLIES = ("response", "early_endpoint")


@dataclass(frozen=True)
class Measurement:
    """What the timing of one call shows.

    Attributes:
        events: In order of their start.
        opening_end_s: Where the ringing and recorded notice end, if the call has them.
        transfer_s: Where the bot handed the call over, and so where its metrics end.
        notes: What a reader of the metrics should know.
        stages: What the call's log explains of its events.
    """

    events: tuple[Event, ...] = ()
    silences: tuple[Silence, ...] = ()
    metrics: Metrics = field(default_factory=Metrics)
    opening_end_s: float | None = None
    transfer_s: float | None = None
    notes: tuple[str, ...] = ()
    signals: tuple[Signal, ...] = ()
    stages: StageLatency = field(default_factory=StageLatency)


def measure(
    call: Call,
    thresholds: Thresholds = _DEFAULTS,
    phrases: Phrases | None = None,
    *,
    all_words: bool = True,
    trouble: bool = False,
) -> Measurement:
    """Find a call's events, and count its metrics.

    Args:
        all_words: False where only the customer's short overlaps were transcribed. Those words
            then settle events, and no metric reads them.
        trouble: Whether to look for trouble signals. A scripted caller's would mean nothing.
    """
    phrases = phrases or load_phrases()
    found, seen = _timeline(call, thresholds, phrases) if call.timed else (Measurement(), Seen())
    customer = call.customer if all_words else replace(call.customer, words=())
    call = replace(call, customer=customer, transfer_s=found.transfer_s)
    signals = find_signals(call, found.events, phrases) if trouble and customer.words else None
    metrics = count_metrics(seen._replace(call=call, signals=signals))
    return replace(found, metrics=metrics, signals=signals or ())


def _timeline(call: Call, thresholds: Thresholds, phrases: Phrases) -> tuple[Measurement, Seen]:
    """All but the metrics of a call that has times, and what to count those from."""
    passages = agent_passages(call, thresholds)
    opening_s = opening_end(call, passages, thresholds, phrases)
    transfer_s, notes = find_transfer(call, passages, thresholds, phrases)
    end_s = call.duration_s if transfer_s is None else min(transfer_s, call.duration_s)
    whole = [units(track, thresholds, call.duration_s) for track in (call.customer, call.agent)]
    customer, agent = (spans.intersect(side, [Span(0.0, end_s)]) for side in whole)

    heard = stretches(call.customer, customer, agent, thresholds, phrases)
    said = stretches(call.agent, agent, customer, thresholds, phrases)
    noises = [sound for sound in call.customer.sounds if sound.kind in ("noise", "echo")]
    disturbances = spans.merge([*customer, *(noise[:2] for noise in noises)])
    said = with_endings(said, call.agent, disturbances, thresholds, phrases)
    said, backchannels = split_backchannels(said, heard, thresholds, phrases)
    turns, rest = agent_turns(said, heard, noises, thresholds, phrases)
    finder = TurnEvents(turns, rest, agent, noises, end_s, thresholds, phrases)
    events = finder.find(hung_up=transfer_s is None)
    events += [Event("backchannel", *stretch[:2], speaker="agent") for stretch in backchannels]
    own = delivery_events(call, turns, events, end_s, thresholds, phrases)
    events = _without_resumptions(events, own, agent)
    events = _mark_uninterruptible(
        events, opening_s or 0.0, call.uninterruptible, heard_at=customer
    )
    if not call.separate_sides:
        events = [event for event in events if event.kind in ("response", "no_response")]
    events = sorted([*events, *own], key=lambda event: event.start_s)

    quiet = silences(whole[0], whole[1], call.duration_s, thresholds.silence_s)
    stages = stage_latency(call, events)
    found = Measurement(tuple(events), quiet, Metrics(), opening_s, transfer_s, notes, (), stages)
    return found, Seen(events, customer, agent, end_s, stages=stages)


def _without_resumptions(
    events: list[Event], own: Sequence[Event], agent: Sequence[Span]
) -> list[Event]:
    """An agent that goes on with its sentence after a stall is answering nobody."""
    after = (spans.touching(agent, e.end_s, inf)[:1] for e in own if e.kind == "stall")
    resumed = {unit.start for following in after for unit in following}
    return [e for e in events if e.kind not in _REPLIES or e.end_s not in resumed]


def _mark_uninterruptible(
    events: list[Event], opening_s: float, marked: Sequence[Span], heard_at: Sequence[Span]
) -> list[Event]:
    """Relabel what happened while the agent was not meant to listen, so that it is not counted."""
    deaf = spans.merge([(0.0, opening_s), *marked])
    kept = []
    for event in events:
        if event.kind in ("response", "no_response"):
            if event.end_s > opening_s:
                kept.append(event)
        elif spans.touching(deaf, event.start_s, event.start_s + spans.EPSILON_S):
            spoken = spans.touching(heard_at, event.start_s, event.end_s)
            end_s = min(spoken[-1].end, event.end_s) if spoken else event.end_s
            kept.append(Event("uninterruptible", event.start_s, end_s))
        else:
            kept.append(event)
    return kept
