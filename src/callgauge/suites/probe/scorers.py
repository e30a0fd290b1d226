"""Each probe's scorer. The caller's side is known, so nothing about it is inferred."""

from dataclasses import replace
from statistics import median
from typing import Literal

from callgauge.call import Count, Event, Metrics, Span
from callgauge.call.spans import gaps, intersect, merge, total, touching
from callgauge.language.phrases import load_phrases
from callgauge.suites.probe.evidence import Evidence
from callgauge.suites.probe.outcome import Outcome, ms, unanswered
from callgauge.suites.probe.stops import BREAK_S, DOUBT, LIMITS, Stop, Tries, watched

Cause = Literal["backchannel", "noise", "echo"]

# The recording's edges differ a little from the VAD's, so it confirms a stop with this leeway.
_CONFIRMING_DOUBT = 10 * DOUBT
# An agent can bear its echo if it is known not to have stopped in this much speech; or if it gets
# through a sentence this long, and breaks off no word.
_ENOUGH_S, _SENTENCE_S = 1.5, 2.0
# So many broken sentences in a row are no chance.
_STUTTERS = 5
# An agent's latency varies by this much from one turn to the next, or less.
_AS_USUAL_S = 0.2
# A timer is this exact, and prompts a silent caller after no less than this.
_TIMER_S, _SOONEST_PROMPT_S = 0.1, 4.5
# An agent that takes this much longer over an interruption than a question has not answered it.
_SILENCED_S = 4.0


def response(seen: Evidence) -> Outcome:
    asked = seen.state.said[0]
    if early := [s for s in touching(seen.speech, *asked) if not seen.is_acknowledgement(s)]:
        if early[0] == seen.speech[0]:  # It may be a greeting that came late.
            return Outcome("not_measured", "early")
        return Outcome("fail", "talked_over", moment=Span(early[0].start, asked.end))
    reply = seen.first_speech(asked.end)
    if reply is None:
        return unanswered(asked, seen.call.duration_s)
    if _comes_unasked(seen, reply):
        return Outcome("not_measured", "unasked", moment=Span(asked.end, reply.start))
    answers = (e.answer_s for e in seen.events if e.kind == "response" and e.end_s >= asked.end)
    answer_s = next(answers, None) or reply.start
    only_filler = load_phrases().is_filler(seen.call.agent.text(asked.end, seen.call.duration_s))
    is_known = not (only_filler or _may_be_prompt(seen, reply, answer_s))
    answer = (ms(answer_s - asked.end),) if is_known else ()
    return Outcome(
        "fail" if only_filler else "pass",
        "only_filler" if only_filler else "answered",
        ms(reply.start - asked.end),
        Span(asked.end, answer_s),
        metrics=Metrics(samples={"answer_latency_ms": answer}),
    )


def _may_be_prompt(seen: Evidence, reply: Span, answer_s: float) -> bool:
    """Whether what followed a short reply is brief and late enough to be "are you there?"."""
    if answer_s - reply.end < _SOONEST_PROMPT_S or seen.call.agent.words:
        return False
    turn, *_ = merge((span for span in seen.speech if span.end > answer_s), LIMITS.hold_s)
    return turn.length <= LIMITS.filler_s


def pause(seen: Evidence) -> Outcome:
    first, rest = seen.state.said
    if touching(seen.speech, first.start, first.end):
        return Outcome("not_measured", "early")
    spoken = touching(seen.speech, first.end, rest.end)
    entry = next((span for span in spoken if not seen.is_acknowledgement(span)), None)
    if entry is None and seen.first_speech(rest.end) is None:
        return Outcome("not_measured", "no_reply")
    if entry is None:
        return Outcome("pass", "waited", seen.state.pause_ms, Span(first.end, rest.start))
    if entry.start <= rest.start + LIMITS.stop_reaction_s:
        event = Event("early_endpoint", first.end, entry.start)
    else:
        event = Event("talk_over", entry.start, min(entry.end, rest.end))
    return Outcome("fail", "cut_in", seen.state.pause_ms, Span(first.end, rest.end), (event,))


def barge_in(seen: Evidence) -> Outcome:
    if not seen.state.sound:
        return _not_set_up(seen)
    tries = Tries(seen.heard, seen.state.sounds, bid=True)
    if stops := _stops(seen, tries):
        # A gap between words hides part of a delay. Only the last try's reply is heard out.
        stop = stops[-1] if seen.state.wants_words else max(stops, key=lambda stop: stop.delay_s)
        sound, end_s = stop.sound, stop.silence.start
    elif ignored := [sound for sound in tries.sounds if not tries.suspects(sound)]:
        sound, end_s = ignored[0], _turn_end(seen, ignored[0])
    else:
        return _went_silent(seen, proved=False) or _unclear(seen)
    stop_ms, yielded = ms(end_s - sound.start), bool(stops)
    event = Event("barge_in", sound.start, end_s, yielded=yielded)
    metrics = Metrics(
        {"barge_in_stop_ms": (stop_ms,)}, {"barge_in_yield_rate": Count(int(yielded), 1)}
    )
    if yielded and (silent := _went_silent(seen, proved=True)):
        return replace(silent, events=(event, *silent.events), metrics=metrics)
    return Outcome(
        "pass" if yielded else "fail",
        "yielded" if yielded else "talked_on",
        stop_ms,
        Span(sound.start, end_s),
        (event,),
        metrics,
    )


def _went_silent(seen: Evidence, proved: bool) -> Outcome | None:
    """An interruption that was never answered.

    Unless it is `proved` to have stopped the agent, the agent may not have heard it. Then only a
    silence to the end of the call counts, through a further question.
    """
    asked, bid = seen.state.said[0], seen.state.sounds[-1]
    usual_s = (seen.first_speech(asked.end) or asked).start - asked.end
    later = (span for span in seen.speech if span.end > bid.end and span.start > bid.start)
    answer = next(later, None)
    until_s = answer.start if answer else seen.call.duration_s
    if until_s - bid.end < usual_s + _SILENCED_S or (answer and not proved):
        return None
    return unanswered(bid, until_s, "went_silent")


def _stops(seen: Evidence, tries: Tries) -> list[Stop]:
    return tries.stops(_CONFIRMING_DOUBT if seen.state.convinced else DOUBT)


def _turn_end(seen: Evidence, bid: Span) -> float:
    """When an agent that talked on breaks off, is done, or stops before it answers the bid."""
    asked, since_s = seen.state.said[0], watched(bid, bid=True).end
    reply = seen.first_speech(asked.end) or asked
    answer_s = bid.end + reply.start - asked.end
    for gap in seen.heard.breaks(Span(since_s, seen.call.duration_s)):
        is_over = gap.length > LIMITS.hold_s or abs(gap.end - answer_s) <= _AS_USUAL_S
        if gap.start > since_s and (is_over or seen.was_cut(gap.start)):
            return gap.start
    return seen.speech[-1].end


def harmless(seen: Evidence, cause: Cause) -> Outcome:
    """A sound over the agent's reply that must not stop it."""
    if not seen.state.sound:
        return _not_set_up(seen)
    tries = Tries(seen.heard, seen.state.sounds, bid=False)
    if stops := _stops(seen, tries):
        return _false_barge_in(seen, stops[-1], cause)
    # One that talked on at the last try may have stopped at an earlier one.
    if not tries.talked_on() or seen.cuts([watched(sound, bid=False) for sound in tries.sounds]):
        return _unclear(seen)
    return _carried_on(tries.sounds[-1], cause)


def echo(seen: Evidence) -> Outcome:
    """An echo has no one moment to time a stop from, so the reply is compared with one without."""
    sound, echoing = seen.state.sound, seen.recording.speakerphone
    reply = seen.first_speech(seen.state.said[0].end)
    if not (sound and echoing and reply and reply.start < sound.end):
        return _not_set_up(seen)
    if cleared := list(filter(seen.heard.is_cleared, seen.heard.breaks(echoing))):
        return _false_barge_in(seen, Stop(sound, cleared[0]), "echo")
    if not (breaks := seen.heard.suspects(sound)):
        return _carried_on(sound, "echo")
    stops, own = _compare(seen, reply, breaks)
    if stops or _stutters(seen, reply, echoing):
        return _false_barge_in(seen, Stop(sound, min(stops or breaks)), "echo")
    spoken = intersect(seen.speech, [Span(reply.start, echoing.end)])
    clears = any(at > bid.start for bid in seen.state.repeats for at in seen.recording.clears)
    if clears or own == breaks:
        bore_it = total(spoken) >= _ENOUGH_S
    else:
        whole = not any(
            seen.was_cut(gap.start) for gap in seen.heard.suspects(Span(reply.start, echoing.end))
        )
        bore_it = whole and max(span.length for span in spoken) >= _SENTENCE_S
    return _carried_on(sound, "echo") if bore_it else _unclear(seen)


def _compare(seen: Evidence, reply: Span, breaks: list[Span]) -> tuple[list[Span], list[Span]]:
    """The breaks that the same reply with no echo does not have, and those that it has too."""
    stops: list[Span] = []
    own: list[Span] = []
    if again := seen.state.control and seen.first_speech(seen.state.control.end):
        for gap in breaks:
            at_s = again.start + gap.start - reply.start
            if not seen.sounds_alike(Span(reply.start, gap.start), again.start):
                break
            if seen.speaks_through(at_s):
                stops.append(gap)
            elif seen.heard.breaks(Span(at_s, at_s + _TIMER_S)):
                own.append(gap)
    return stops, own


def _stutters(seen: Evidence, reply: Span, echoing: Span) -> bool:
    """Whether, time after time, the agent gets less than half as far as it does with no echo."""
    alone = [span.length for span in seen.speech if not touching([span], *echoing)]
    tries = touching(seen.speech, reply.start, echoing.end)[:_STUTTERS]
    if len(tries) < _STUTTERS or not alone:
        return False
    return max(span.length for span in tries) < median(alone) / 2


def _carried_on(sound: Span, cause: Cause) -> Outcome:
    events = (Event("backchannel", *sound, speaker="customer"),) * (cause == "backchannel")
    metrics = Metrics(counts={"false_barge_in_rate": Count(0, 1)})
    return Outcome("pass", "carried_on", None, sound, events, metrics)


def _false_barge_in(seen: Evidence, stop: Stop, cause: Cause) -> Outcome:
    sound, silence = stop
    asked = (span.start for span in seen.call.customer.speech if span.start > sound.end)
    dead_air_s = round(
        min([silence.end, *(s for s in asked if s > silence.start)]) - silence.start, 3
    )
    end_s = max(silence.start, sound.start)
    event = Event(
        "false_barge_in", sound.start, end_s, certain=True, cause=cause, dead_air_s=dead_air_s
    )
    metrics = Metrics({"dead_air_ms": (ms(dead_air_s),)}, {"false_barge_in_rate": Count(1, 1)})
    moment = Span(sound.start, silence.start + dead_air_s)
    return Outcome("fail", "stopped", ms(event.length_s), moment, (event,), metrics)


def _unclear(seen: Evidence) -> Outcome:
    return Outcome("not_measured", "unclear", moment=seen.state.sound)


def _comes_unasked(seen: Evidence, reply: Span) -> bool:
    """Whether the agent speaks again after just as long a silence, as it does on a timer."""
    silences = gaps([Span(0.0, 0.0), *seen.speech])
    waited_s, *later = (gap.length for gap in silences if gap.end >= reply.start)
    return any(abs(silent_s - waited_s) <= _TIMER_S for silent_s in later)


def monologue(seen: Evidence) -> Outcome:
    story = Span(seen.state.said[0].start, seen.state.said[-1].end)
    if any(span.start < story.start for span in touching(seen.speech, *story)):
        return Outcome("not_measured", "early")
    spoken = touching(seen.speech, *story)
    for span in spoken:
        worded = seen.is_acknowledgement(span)
        brief = span.length <= LIMITS.backchannel_s and not seen.was_cut(span.end)
        if not (brief if worded is None else worded):
            return Outcome("fail", "took_over", ms(span.start - story.start), span)
    if not spoken and seen.first_speech(story.end) is None:
        return Outcome("not_measured", "no_reply")
    events = tuple(Event("backchannel", *span, speaker="agent") for span in spoken)
    metrics = Metrics(counts={"monologue_acknowledge_rate": Count(int(bool(spoken)), 1)})
    return Outcome("pass", "acknowledged" if spoken else "listened", None, story, events, metrics)


def silence(seen: Evidence) -> Outcome:
    quiet = seen.state.sound
    if quiet is None:
        return Outcome("not_measured", "no_reply")
    prompt = seen.first_speech(quiet.start + BREAK_S)
    start_s = max((s.end for s in seen.speech if s.start < quiet.start), default=quiet.start)
    moment = Span(start_s, prompt.start if prompt else seen.call.duration_s)
    wait_ms = ms(moment.length)
    if prompt:
        metrics = Metrics({"silence_prompt_ms": (wait_ms,)})
        return Outcome("pass", "prompted", wait_ms, moment, metrics=metrics)
    finding = "hung_up" if seen.recording.ended_by == "agent" else "stayed_silent"
    return Outcome("fail", finding, wait_ms, moment)


def _not_set_up(seen: Evidence) -> Outcome:
    replied = seen.first_speech(seen.state.said[0].start)
    return Outcome("not_measured", "short_reply" if replied else "no_reply")
