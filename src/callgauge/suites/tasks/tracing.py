"""What a call's timeline says of its turn-taking, and of why the call failed.

A line is misheard if the agent's own transcript has a wrong value, has over half of the words
wrong, or has an error in every repeat until the customer gave up.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from callgauge.call import Call, Count, Event
from callgauge.call.spans import touching
from callgauge.customer import Turn
from callgauge.grading.passages import sentences
from callgauge.language.error_rate import count_errors
from callgauge.language.numbers import find_values
from callgauge.language.phrases import load_phrases
from callgauge.language.values import canonical, tells
from callgauge.live.agent_speech import cleared
from callgauge.live.recording import Recording
from callgauge.suites.tasks.trial import Trial
from callgauge.suites.tasks.voice_call import LIMITS, PhoneCall
from callgauge.timing.judge.model import load_judge
from callgauge.timing.judge.review import review
from callgauge.timing.measure import Measurement, measure
from callgauge.timing.metrics import call_metrics

# The four things that a caller needs of turn-taking. No event counts under two of them.
SKILLS = ("waits", "answers", "yields", "holds")
# A line with more errors than this has lost its meaning.
_GARBLED = 0.5

Cause = Literal["mishearing", "turn_taking"]


class Trace(NamedTuple):
    """Why a call failed, and the turn that shows it."""

    cause: Cause
    turn: int


def measure_call(call: Call, phone: PhoneCall, recording: Recording) -> Measurement:
    """`measure` and the turn judge, corrected where a live call shows more than a recording does.

    The agent's own `clear` shows that it stopped, however quickly; a question that it had time
    to ask shows that its turn had ended by itself.
    """

    def stop_within(event: Event, seconds: float) -> float | None:
        return next((at for at in recording.clears if 0 <= at - event.start_s <= seconds), None)

    def had_finished(event: Event) -> bool:
        turn = _turn_at(phone, event.end_s)
        later = (start for start, _ in call.agent.speech if start > event.end_s)
        resumed = any(_turn_at(phone, start) == turn for start in later)
        said = sentences(phone.conversation.turns[turn].answer)
        return not resumed and any(load_phrases().is_question(one.text) for one in said)

    def explained(event: Event) -> bool:
        """A stop that the agent chose counts as a barge-in, true or false, and not twice."""
        return event.edge == "end" and cleared(recording.clears, event.end_s)

    def is_ours(event: Event) -> bool:
        """What the agent does while the customer is slow to think is no fault of its own."""
        return any(start < event.end_s and event.start_s < end for start, end in phone.kept_waiting)

    def known(event: Event) -> Event:
        # An agent that waits for the words of a backchannel stops only after it has ended.
        heard_s = event.length_s if event.speaker == "customer" else 0.0
        stop_s = stop_within(event, heard_s + LIMITS.false_barge_in_s)
        if event.speaker == "customer" and stop_s is not None:
            return Event("false_barge_in", event.start_s, stop_s, certain=True, cause="backchannel")
        if event.kind == "false_barge_in" and stop_s is None and had_finished(event):
            return Event("backchannel", event.start_s, event.end_s, speaker="customer")
        if event.kind == "barge_in" and (stop_s := stop_within(event, LIMITS.yield_s)):
            return replace(event, end_s=min(stop_s, event.end_s), yielded=True)
        return event

    found = measure(call, LIMITS)
    seen = [known(event) for event in found.events if not (explained(event) or is_ours(event))]
    events = tuple(sorted([*seen, *_unprompted(call, recording, seen)], key=lambda e: e.start_s))
    found = replace(found, events=events, metrics=call_metrics(call, events))
    return review(call, found, load_judge(None), LIMITS, load_phrases()).measurement


def _unprompted(call: Call, recording: Recording, seen: Sequence[Event]) -> Iterator[Event]:
    """The agent's stops with no word of the caller's behind them: for the line's noise or echo."""
    stops = [event.end_s for event in seen if event.kind == "false_barge_in"]
    for (at_s, end_s), _ in recording.cuts:
        spoken = touching(call.customer.speech, at_s - LIMITS.yield_s, at_s)
        counted = any(abs(stop_s - at_s) <= LIMITS.silence_s for stop_s in stops)
        if end_s - at_s > LIMITS.silence_s and not (spoken or counted):
            yield Event("false_barge_in", at_s, at_s, certain=False, cause="noise")


def skill_of(event: Event) -> Iterator[tuple[str, bool]]:
    """Each skill that an event tested, and whether the agent showed it."""
    match event.kind:
        case "response":
            yield "waits", True
            yield "answers", event.length_s < LIMITS.no_response_s
        case "early_endpoint" | "talk_over":
            yield "waits", False
        case "no_response":
            yield "answers", False
        case "barge_in" if event.yielded is not None:
            yield "yields", event.yielded
        case "backchannel" if event.speaker == "customer":
            yield "holds", True
        case "false_barge_in":
            yield "holds", False


def skills(events: Sequence[Event]) -> dict[str, Count]:
    shown = [pair for event in events for pair in skill_of(event)]
    return {
        name: Count(shown.count((name, True)), sum(skill == name for skill, _ in shown))
        for name in SKILLS
    }


def heard_by_turn(phone: PhoneCall, recording: Recording) -> list[str | None]:
    """What the agent made of each turn's line; None throughout where it does not tell."""
    heard: list[list[str]] = [[] for _ in phone.conversation.turns]
    for at_s, text in recording.heard:
        turn = _turn_at(phone, at_s)
        if not any(phone.began[turn] <= aside <= at_s for aside in phone.asides):
            heard[turn].append(text)
    return [" ".join(texts).strip() if recording.heard else None for texts in heard]


def trace(
    trial: Trial, phone: PhoneCall, events: Sequence[Event], heard: Sequence[str | None]
) -> Trace | None:
    """The first turn whose meaning was lost and never got through later, if there is one.

    It is lost to turn-taking where the agent cut into the line or cut off its own answer, and
    otherwise to mishearing.
    """
    turns = phone.conversation.turns
    cut_in, cut_off = (
        {_turn_at(phone, event.start_s) for event in events if event.kind in kinds}
        for kinds in (("early_endpoint", "talk_over"), ("false_barge_in",))
    )
    misheard = {
        place
        for place, (turn, text) in enumerate(zip(turns, heard, strict=True))
        if (place in cut_in if text is None else _misheard(trial, turn, text))
    }
    for place, turn in enumerate(turns):
        if turn.move.kind not in ("want", "detail", "pick", "decline", "yes", "insist"):
            continue
        tries = [n for n, other in enumerate(turns) if n >= place and _same(turn, other)]
        # A number that is heard rightly, but in two turns, is lost if it has to be given again.
        lost = misheard | cut_in if len(tries) > 1 else misheard
        gave_up = turns[-1].move.kind == "human" and tries[-1] == len(turns) - 2
        if place in lost and (tries[-1] in lost or gave_up):
            return Trace("turn_taking" if place in cut_in else "mishearing", place)
        if gave_up and all(_errors(trial, turns[n], heard[n]).hits for n in tries):
            return Trace("mishearing", place)  # One word was enough.
    return Trace("turn_taking", min(cut_off)) if cut_off else None


def _same(turn: Turn, other: Turn) -> bool:
    return turn.move.details == other.move.details if turn.move.details else turn.move == other.move


def _misheard(trial: Trial, turn: Turn, heard: str) -> bool:
    if turn.move.details:
        digits = "".join(value.value for value in find_values(heard))
        values = (trial.task.knows[name] for name in turn.move.details)
        return _lacks_year(turn.move.text, heard) or not all(
            tells(heard, value) or digits.endswith(canonical(value)) for value in values
        )
    errors, length = _errors(trial, turn, heard)
    return errors > _GARBLED * length


def _lacks_year(said: str, heard: str) -> bool:
    """To `tells`, a date without its year is the same date; but a year that was said counts."""
    years = {v.value[:4] for v in find_values(said) if v.kind == "date" and v.value[0] != "-"}
    got = {v.value[:4] if v.kind == "date" else v.value for v in find_values(heard)}
    return any(got.isdisjoint((year, year[2:])) for year in years)


def _errors(trial: Trial, turn: Turn, heard: str | None) -> Count:
    if heard is None or turn.move.details:
        return Count(0, 0)
    return count_errors(turn.move.text, heard, trial.scenario.language)


def _turn_at(phone: PhoneCall, at_s: float) -> int:
    return max(bisect_right(phone.began, at_s) - 1, 0)
