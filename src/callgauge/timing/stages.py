"""Where the wait went: the bot's logged stages, set against the latency that was heard."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from callgauge.call import BotLog, Call, Count, Event, Metrics
from callgauge.call.log import CLOCK_TRUSTED_S, EDGE_SLACK_S, Mark, Stage, UntimedReply
from callgauge.messages import msg

RESPONSE_STAGES = ("asr", "endpointing", "llm", "tool", "tts", "playout", "unaccounted")
BARGE_IN_STAGES = ("detection", "tts_stop", "unaccounted")

_METRIC_PREFIX = {"response": "stage", "barge_in": "barge_in"}
# The bot may have logged a reply for any of these, so each is a candidate in an untimed join.
_REPLY_KINDS = ("response", "early_endpoint", "talk_over")


@dataclass(frozen=True)
class Breakdown:
    """One `response` or `barge_in`, split by stage.

    Attributes:
        stages_ms: The stages that were measured, in order and ending with `unaccounted`. They sum
            to the event's length.
    """

    event: Event
    stages_ms: Mapping[str, float]


@dataclass(frozen=True)
class StageLatency:
    """What a call's log explains.

    Attributes:
        breakdowns: One for each event that could be joined to the log, in time order.
        metrics: Samples `stage_<stage>_ms` and `barge_in_<stage>_ms`, and `stage_join_rate`.
        notes: What a reader of the metrics should know.
    """

    breakdowns: tuple[Breakdown, ...] = ()
    metrics: Metrics = field(default_factory=Metrics)
    notes: tuple[str, ...] = ()


def stage_latency(call: Call, events: Sequence[Event]) -> StageLatency:
    """Split each response and each barge-in by stage. Empty for a call with no log."""
    log = call.log
    if log is None or not call.timed:
        return StageLatency()
    slack = EDGE_SLACK_S + (call.precision_s or 0.0)
    trusted = log.clock_error_s + (call.precision_s or 0.0) <= CLOCK_TRUSTED_S
    events = sorted(events, key=lambda event: event.start_s)
    responses = [event for event in events if event.kind == "response"]
    unjoined: list[UntimedReply] = []
    if log.timed:
        joined = list(_join_timed(log, responses, slack, trusted))
    else:
        joined, unjoined = _join_untimed(log, events, slack)
    breakdowns = sorted(
        [*joined, *_barge_ins(log, events, slack, trusted)], key=lambda part: part.event.start_s
    )

    samples: defaultdict[str, list[float]] = defaultdict(list)
    for part in breakdowns:
        for name, length_ms in part.stages_ms.items():
            samples[f"{_METRIC_PREFIX[part.event.kind]}_{name}_ms"].append(length_ms)
    spare = [pair for reply in unjoined for pair in reply.stages.items()]
    spare += [(stage, length) for stage, lengths in log.loose.items() for length in lengths]
    for stage, length in spare:
        samples[f"stage_{stage}_ms"].append(_ms(length))

    metrics = Metrics(
        {name: tuple(values) for name, values in samples.items()},
        {"stage_join_rate": Count(len(joined), len(responses))},
    )
    note = (
        msg(
            "{count} logged durations have no times and fit no one response for certain: they "
            "count in their stage's figures, but in no response's breakdown.",
            len(spare),
        )
        if len(spare) > 1
        else msg(
            "1 logged duration has no time and fits no one response for certain: it counts in its "
            "stage's figures, but in no response's breakdown."
        )
    )
    return StageLatency(tuple(breakdowns), metrics, (note,) if spare else ())


def node_of(call: Call, event: Event) -> str | None:
    """The dialogue node that the bot was in when `event` began, where its log says."""
    return call.log.node_at(event.start_s) if call.log else None


def _ms(seconds: float) -> float:
    return float(round(seconds * 1000))


def _breakdown(event: Event, stages: Iterable[tuple[str, float]]) -> Breakdown:
    order = RESPONSE_STAGES if event.kind == "response" else BARGE_IN_STAGES
    known = {name: _ms(length) for name, length in stages}
    known["unaccounted"] = _ms(event.length_s) - sum(known.values())
    return Breakdown(event, {name: known[name] for name in order if name in known})


def _join_timed(
    log: BotLog, responses: Sequence[Event], slack: float, trusted: bool
) -> Iterator[Breakdown]:
    """Join each response to the logged reply that lies within it, if exactly one does."""
    for event in responses:
        first = bisect_left(log.timed, event.start_s, key=itemgetter(1))
        last = bisect_right(log.timed, event.end_s + slack, key=itemgetter(1))
        within = [reply for reply in log.timed[first:last] if reply.start >= event.start_s - slack]
        if len(within) != 1:
            continue
        (reply,) = within
        stages = dict(reply.stages)
        if trusted:
            stages["playout"] = max(0.0, event.end_s - reply.end)
            if reply.first == "asr_final":
                stages["asr"] = max(0.0, reply.start - event.start_s)
        yield _breakdown(event, stages.items())


def _join_untimed(
    log: BotLog, events: Sequence[Event], slack: float
) -> tuple[list[Breakdown], list[UntimedReply]]:
    """Join a listed reply to a response where every reading of the list puts it there.

    The list is in order, and no reply took longer than was heard. Placing each as early as that
    allows, and then as late, bounds every reading: where the two agree, there is no other.
    """
    heard = [event for event in events if event.kind in _REPLY_KINDS]
    earliest = _place(log.untimed, heard, slack)
    latest = _place(log.untimed[::-1], heard[::-1], slack)[::-1]
    if len(earliest) < len(log.untimed):
        return [], list(log.untimed)
    joined, unjoined = [], []
    for reply, early, late in zip(log.untimed, earliest, latest, strict=True):
        if early is not late:
            unjoined.append(reply)
        elif early.kind == "response":
            joined.append(_breakdown(early, (_tool_time(log, early) | dict(reply.stages)).items()))
    return joined, unjoined


def _place(replies: Sequence[UntimedReply], heard: Sequence[Event], slack: float) -> list[Event]:
    """The first event that each reply fits, in order; short where the events run out."""
    placed: list[Event] = []
    for event in heard:
        if len(placed) == len(replies):
            break
        # A talk-over's length is no wait, so it rules nothing out.
        if event.kind == "talk_over" or replies[len(placed)].total_s <= event.length_s + slack:
            placed.append(event)
    return placed


def _marks(log: BotLog, start: float, end: float) -> Sequence[Mark]:
    first = bisect_left(log.marks, start, key=itemgetter(0))
    return log.marks[first : bisect_right(log.marks, end, key=itemgetter(0))]


def _tool_time(log: BotLog, event: Event) -> dict[Stage, float]:
    """How long tools ran within a response's wait, where any started and ended in it."""
    seconds, running, since = 0.0, 0, 0.0
    for mark in _marks(log, event.start_s, event.end_s):
        if mark.kind == "tool_start":
            since = since if running else mark.time
            running += 1
        elif mark.kind == "tool_end" and running:
            seconds += mark.time - since
            since, running = mark.time, running - 1
    return {"tool": seconds} if seconds else {}


def _barge_ins(
    log: BotLog, events: Sequence[Event], slack: float, trusted: bool
) -> Iterator[Breakdown]:
    for event in events:
        if event.kind != "barge_in":
            continue
        marks = _marks(log, event.start_s - slack, event.end_s + slack)
        detected = next((mark.time for mark in marks if mark.kind == "barge_in_detected"), None)
        if detected is None:
            continue
        stages = {"detection": max(0.0, detected - event.start_s)} if trusted else {}
        stops = [mark.time for mark in marks if mark.kind == "tts_stop" and mark.time >= detected]
        if stops:
            stages["tts_stop"] = stops[0] - detected
        if stages:
            yield _breakdown(event, stages.items())
