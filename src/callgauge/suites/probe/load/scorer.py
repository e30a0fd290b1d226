"""From one call of a load to its record."""

from dataclasses import dataclass, replace
from math import inf

from callgauge.call import Call, Count, Event, Metrics, Span
from callgauge.call.events import DELIVERY_KINDS
from callgauge.call.spans import touching
from callgauge.live.caller import REPLY_WAIT_S
from callgauge.live.faults import doubted
from callgauge.live.playout import JITTER_S
from callgauge.live.recording import Recording
from callgauge.live.transport import LineFault
from callgauge.messages import msg
from callgauge.runs.record import call_record, span_rows
from callgauge.runs.run import Record
from callgauge.suites.probe.load.schedule import Level
from callgauge.suites.probe.stops import LIMITS
from callgauge.suites.probe.trial import Scorer
from callgauge.timing.measure import measure
from callgauge.timing.metrics import blank_metrics, call_metrics

FAILURES = "failure_rate"
BREAKS = ("stall", "choppy")
# The questions are few, and may not be of the agent's trade, so one answer may suit several.
_UNFAIR = "agent_repeat"
BLANK = blank_metrics() | Metrics(counts={FAILURES: Count(0, 0)})


@dataclass
class Talk:
    """One call of a level, and what its caller noted. Times are on the call's clock.

    Attributes:
        full_s: From when all the level's calls were up.
        unanswered: The question that got no reply.
    """

    level: Level
    number: int
    full_s: float = inf
    unanswered: Span | None = None


def load_record(talk: Talk, recording: Recording, scorer: Scorer) -> Record:
    """The call's line of `calls.jsonl`. One that our end spoiled is `unscored`, with no metrics."""
    scorer.mask_fault(recording)
    call_id, failure = talk.level.call_id(talk.number), _failure(talk, recording)
    call = Call(call_id, round(recording.duration_s, 3), language=recording.language)
    try:
        call = recording.to_call(call_id) if recording.connected else call
    except LineFault as error:
        failure = failure or str(error)
    call = replace(call, metadata={"load": str(talk.level.calls)})
    measurement, unscored = measure(call, LIMITS), _unscored(recording)
    events = tuple(e for e in measurement.events if not unscored and _counts(e, talk, recording))
    own = {FAILURES: Count(int(bool(failure)), 1), f"{_UNFAIR}_rate": Count(0, 0)}
    metrics = Metrics() if unscored else call_metrics(call, events) | Metrics(counts=own)
    call, secrets = scorer.screen(call)
    return call_record(call, replace(measurement, events=events, metrics=metrics)) | {
        "masked": span_rows(secrets),
        "unscored": unscored,
        "load": {
            "level": talk.level.calls,
            "failure": None if unscored else failure,
            "own_lateness_ms": [] if recording.blocked else sorted(recording.lateness_ms.items()),
        },
    }


def badness(record: Record) -> tuple[bool, bool, int, float]:
    """Ranks calls: one that failed is the worst, then one that broke up, and then the slowest."""
    breaks = sum(event["kind"] in BREAKS for event in record["events"])
    slowest = max(record["metrics"]["samples"].get("response_latency_ms", ()), default=0)
    return not record["unscored"], bool(record["load"]["failure"]), breaks, slowest


def _failure(talk: Talk, recording: Recording) -> str | None:
    if recording.fault:
        return recording.fault
    if recording.ended_by == "agent":
        return doubted(msg("the agent hung up"), recording.doubt)
    if recording.blocked:
        return msg("the agent fell behind in taking the caller's audio")
    if talk.unanswered:
        return msg("the agent left a question unanswered for {wait_s:g} s", REPLY_WAIT_S)
    return None


def _unscored(recording: Recording) -> str | None:
    if recording.own_fault:
        return recording.fault
    if recording.worst_stall_s(()) and not recording.blocked:
        return msg("callgauge itself stalled, so the agent heard a pause that no caller made")
    return None


def _counts(event: Event, talk: Talk, recording: Recording) -> bool:
    """Whether an event came at the full load, and while the line was on time."""
    if event.kind == _UNFAIR:
        return False
    if event.kind in DELIVERY_KINDS:  # A break anywhere in it could be the line's own.
        return not touching(recording.stalls, event.start_s - JITTER_S, event.end_s + JITTER_S)
    return event.start_s >= talk.full_s and not recording.worst_stall_s(
        (event.start_s, event.end_s)
    )
