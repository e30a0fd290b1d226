"""How the agent speaks when nothing disturbs it. `timing` finds the faults; here they count."""

from collections import Counter
from collections.abc import Iterator

from callgauge.call import Event, Metrics, Span
from callgauge.call.events import DELIVERY_KINDS
from callgauge.live.caller import GREETING_WAIT_S, Caller
from callgauge.suites.probe.evidence import Evidence
from callgauge.suites.probe.outcome import Outcome, ms
from callgauge.suites.probe.scripts import SILENCE_WAIT_S, TrialState, ask, hear_some
from callgauge.suites.probe.stops import LIMITS

# Enough replies to see whether the wait for them grows.
_QUESTIONS = 4
# After a reply the caller waits this long for more: under the 5 s at which platforms prompt.
_LINGER_S = 4.0
# A repeat that begins this soon in a reply is of an earlier reply.
_OPENING_S = 1.0
_METRICS = (*(f"{kind}_rate" for kind in DELIVERY_KINDS), "latency_growth_ms")


async def hear_greeting(caller: Caller, state: TrialState) -> None:
    if caller.greeted or caller.line.recording.played:
        return
    if not await caller.hear_turn(caller.line.now, SILENCE_WAIT_S - GREETING_WAIT_S):
        # A line that is dead is no agent that waits to be spoken to.
        await hear_some(caller, (await ask(caller, state)).end)


def greeting(seen: Evidence) -> Outcome:
    waits = seen.metrics.samples["time_to_greeting_ms"]
    first, spoke_s = seen.speech[0], _first_sound_s(seen)
    if not waits or first.start >= spoke_s:
        quiet = Span(0.0, min(first.start, spoke_s))
        return Outcome("fail", "no_greeting", ms(quiet.length), quiet)
    wait_ms, metrics = round(waits[0]), Metrics({"time_to_greeting_ms": waits})
    if wait_ms > ms(LIMITS.no_response_s):
        moment = Span(max(first.start - wait_ms / 1000, 0.0), first.start)
        return Outcome("fail", "late_greeting", wait_ms, moment, metrics=metrics)
    if clipped := _clipped_greeting(seen):
        return Outcome("fail", "clipped_greeting", None, first, (clipped,), metrics)
    return Outcome("pass", "greeted", wait_ms, first, metrics=metrics)


def _first_sound_s(seen: Evidence) -> float:
    """When the caller first spoke or pressed a key."""
    return min((span.start for span, _ in seen.recording.played), default=seen.call.duration_s)


def _clipped_greeting(seen: Evidence) -> Event | None:
    before_s = min(seen.speech[0].end, _first_sound_s(seen))
    return next((e for e in seen.faults if e.edge == "start" and e.start_s < before_s), None)


async def hear_replies(caller: Caller, state: TrialState) -> None:
    questions = state.lines("question")
    for number in range(_QUESTIONS):
        state.said.append(await caller.say(questions[(state.turn + number) % len(questions)]))
        turn = await caller.hear_turn(state.said[-1].end)
        if turn is None:
            return
        if number in (0, _QUESTIONS - 1):
            # Twice at most, since an agent may go on prompting for ever.
            for _ in range(2):
                turn = turn and await caller.hear_turn(turn.end, _LINGER_S)


def speech(seen: Evidence) -> Outcome:
    if not (seen.state.said and seen.first_speech(seen.state.said[0].end)):
        return Outcome("not_measured", "no_reply")
    faults = tuple(_faults(seen))
    metrics = seen.counted(faults, _METRICS)
    if not faults:
        return Outcome("pass", "spoke_well", metrics=metrics)
    # A break in the sound also cuts a word short, so that name is given last.
    counts = Counter(fault.kind for fault in faults)
    worst = max(faults, key=lambda fault: (fault.kind != "cut_short", counts[fault.kind]))
    moment = Span(worst.start_s, worst.end_s)
    return Outcome("fail", worst.kind, ms(moment.length), moment, faults, metrics)


def _faults(seen: Evidence) -> Iterator[Event]:
    """All but what `greeting` answers for, and one answer given to several questions.

    The questions are not the agent's own trade's, so it may well turn each down in the same words.
    """
    repeats = [fault for fault in seen.faults if fault.kind == "agent_repeat"]
    excused = [_clipped_greeting(seen)]
    starts = [asked.start for asked in seen.state.said[1:]]
    for asked, until_s in zip(seen.state.said, [*starts, seen.call.duration_s], strict=True):
        within = [
            repeat for repeat in repeats if repeat.end_s > asked.start and repeat.start_s < until_s
        ]
        reply = seen.first_speech(asked.start)
        if within and reply and within[0].start_s < reply.start + _OPENING_S:
            excused += within
    return (fault for fault in seen.faults if fault not in excused)
