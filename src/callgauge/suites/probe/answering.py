"""Whether the agent still answers: after a bare "yes", and after a sound while it thinks.

What it says late may be its answer, or only its prompt to a caller whom it takes to be silent.
"""

from callgauge.call import Event, Span
from callgauge.call.spans import merge, touching
from callgauge.live.caller import SETTLE_S, Caller
from callgauge.suites.probe.evidence import Evidence
from callgauge.suites.probe.outcome import Outcome, ms, unanswered
from callgauge.suites.probe.scripts import TrialState, ask, hear_some
from callgauge.suites.probe.stops import BREAK_S

# What comes this soon after the caller's last sound is too early to be a prompt.
_PROMPTLY_S = 1.5
# Two waits that differ by less than this are alike.
_ALIKE_S = 0.4
# The second "yes" comes this much longer after the agent's last word than the first did. An answer
# then comes that much later too, and a prompt on a timer does not.
_LATER_S = 1.5
# A wait this much longer than that for a full question is slow if it comes twice...
_SLOW_S = 1.2
# ...and one this much longer is, even once.
_VERY_SLOW_S = 2.0
# "Are you still there?", and one more sentence.
_LONGEST_PROMPT_S = 5.0
# This much of every reply is heard before the caller hangs up.
_OPENING_S = 0.7
# The first sound comes before all but the quickest replies, and after most turns have been ended.
_EARLY_S = 0.45
# The second comes this long before the reply is due, in one trial after another.
_BEFORE_REPLY_S = (0.15, 0.4, 0.8)
# What comes this much later than usual after a sound may be a prompt in place of the answer.
_DROPPED_S = 3.0


async def say_yes(caller: Caller, state: TrialState) -> None:
    said = await caller.say(state.line("short_answer"))
    state.said.append(said)
    start = await hear_some(caller, said.end)
    if start is not None and start - said.end < _PROMPTLY_S:
        return
    usual_s = await _ask_plainly(caller, state)
    if start is None or usual_s is None or start - said.end < usual_s + _ALIKE_S:
        return
    await caller.hear_end()
    again = await caller.say(state.line("short_answer"), _LATER_S)
    state.repeats.append(again)
    if turn := await caller.hear_turn(again.end):
        await hear_some(caller, turn.end, start - said.start + SETTLE_S + 2 * _ALIKE_S)


def short_answer(seen: Evidence) -> Outcome:
    said, control = seen.state.said[0], seen.state.control
    if touching(seen.speech, *said):
        return Outcome("not_measured", "early")
    reply = seen.first_speech(said.end)
    usual = seen.first_speech(control.end) if control else reply
    if not (reply and usual):
        return Outcome("not_measured", "no_reply")
    wait_s, moment = reply.start - said.end, Span(said.start, reply.start)
    if control and reply.start >= control.start:
        return unanswered(said, control.start, "missed")
    if control and seen.state.repeats:
        (again,) = seen.state.repeats
        second = seen.first_speech(again.start)
        if second is None or _is_prompt(seen, reply, second, usual):
            return unanswered(said, reply.start, "missed")
        usual_s = usual.start - control.end
        both_s = min(wait_s, second.start - again.end)
        if both_s - usual_s >= _SLOW_S or wait_s - usual_s >= _VERY_SLOW_S:
            answer = Event("response", said.end, reply.start)
            return Outcome("fail", "slow", ms(wait_s), moment, (answer,))
    return Outcome("pass", "answered", ms(wait_s), moment)


def _is_prompt(seen: Evidence, first: Span, second: Span, usual: Span) -> bool:
    """Whether what followed each "yes" came on the timer that prompts a silent caller."""

    def quiet_before(speech: Span) -> float:
        return speech.start - max((s.end for s in seen.speech if s.end <= speech.start), default=0)

    wait_s = first.start - seen.state.said[0].end
    later = merge((span for span in seen.speech if span.start >= second.start), SETTLE_S)[1:]
    timers_s = [quiet_before(prompt) for prompt in later]
    if abs(second.start - seen.state.repeats[0].end - wait_s) < _LATER_S - _ALIKE_S:
        # It is timed from the "yes", as a prompt is too where any sound sets its timer back.
        on_timer = any(abs(timer_s - wait_s) <= BREAK_S for timer_s in timers_s)
        return on_timer and _could_be_prompt(seen, first, usual)
    timers_s.append(quiet_before(second))
    return any(abs(timer_s - quiet_before(first)) <= _ALIKE_S for timer_s in timers_s)


def _could_be_prompt(seen: Evidence, speech: Span, usual: Span) -> bool:
    """Whether a turn is brief, and does not open as the agent's answer to a question does."""
    turn, *_ = merge((span for span in seen.speech if span.start >= speech.start), SETTLE_S)
    opening = Span(speech.start, min(speech.end, speech.start + _OPENING_S))
    return turn.length <= _LONGEST_PROMPT_S and not seen.sounds_alike(opening, usual.start)


async def disturb_thought(caller: Caller, state: TrialState) -> None:
    """Make a brief sound early in the wait for a reply and, if that is long, late in the next."""
    wait_s = await _ask_and_sound(caller, state, _EARLY_S)
    before_s = _BEFORE_REPLY_S[state.turn % len(_BEFORE_REPLY_S)]
    if wait_s is not None and wait_s - before_s > _EARLY_S + BREAK_S / 2:
        await caller.hear_end()
        again_s = await _ask_and_sound(caller, state, wait_s - before_s)
        wait_s = None if again_s is None else max(wait_s, again_s)
    if wait_s is None or wait_s >= _DROPPED_S:
        await _ask_plainly(caller, state)


async def _ask_and_sound(caller: Caller, state: TrialState, after_s: float) -> float | None:
    """The wait for a reply, from the end of the sound; None if there is none."""
    asked = await ask(caller, state)
    await caller.until(asked.end + after_s)
    end_s = asked.end
    if not caller.speech_since(asked.end):
        end_s = (await caller.say(state.line("brief"))).end
    state.add_sound(Span(asked.end, end_s))
    start = await hear_some(caller, end_s + BREAK_S)
    return None if start is None else start - end_s


def thinking(seen: Evidence) -> Outcome:
    control = seen.state.control
    usual = seen.first_speech(control.end) if control else None
    if control and not usual:
        return Outcome("not_measured", "no_reply")
    usual_s = usual.start - control.end if control and usual else 0.0
    outcomes = []
    for asked, sound in zip(seen.state.said, seen.state.sounds, strict=True):
        asked_again = (span.start for span in seen.call.customer.speech if span.start > sound.end)
        until_s = next(asked_again, seen.call.duration_s)
        reply = next(iter(touching(seen.speech, sound.end + BREAK_S, until_s)), None)
        if reply is None:
            return unanswered(asked, until_s, "dropped_reply")
        is_late = reply.start - sound.end >= usual_s + _DROPPED_S
        if usual and is_late and _could_be_prompt(seen, reply, usual):
            return unanswered(asked, reply.start, "dropped_reply")
        moment = Span(asked.end, max(reply.start, sound.end))
        outcomes.append(Outcome("pass", "answered", ms(max(reply.start - asked.end, 0)), moment))
    return outcomes[0]


async def _ask_plainly(caller: Caller, state: TrialState) -> float | None:
    """The wait for a reply to a full question, with nothing else going on."""
    await caller.hear_end()
    state.control = await caller.say(state.line("question"))
    start = await hear_some(caller, state.control.end)
    return None if start is None else start - state.control.end
