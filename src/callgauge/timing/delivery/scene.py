"""What each fault of the agent's speech is judged from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from callgauge.call import Call, Event, Span, spans
from callgauge.call.events import DeliveryKind
from callgauge.call.voice import Voice
from callgauge.language.phrases import Phrases
from callgauge.timing.stretches import Stretch, said_in, units
from callgauge.timing.thresholds import Thresholds

# Times that may be further off than this do not show a silence.
_ROUGH_S = 0.5
# Speech this early was under way when the recording began.
_UNDER_WAY_S = 0.25


def measurable(call: Call) -> set[DeliveryKind]:
    """The faults that could be seen in a call."""
    sound, words = call.agent.voice is not None, bool(call.agent.words) and call.timed
    silences = call.separate_sides and (call.precision_s or 0) <= _ROUGH_S
    seen: dict[DeliveryKind, bool] = {
        "stall": silences and (sound or words),
        "choppy": silences and sound,
        "agent_repeat": words or (silences and sound),
        "double_reply": silences and words,
        "cut_short": silences and (sound or words),
        "markup": words,
        "language_change": words,
    }
    return {kind for kind, can_be in seen.items() if can_be}


def begins_in_speech(call: Call) -> bool:
    """Whether the recording was started after the agent had begun, as an excerpt is."""
    if call.agent.voice and call.agent.voice.from_pickup:
        return False
    return any(first.start < _UNDER_WAY_S for first in call.agent.speech[:1])


@dataclass(frozen=True)
class Scene:
    """A call with its turn-taking worked out.

    Attributes:
        turns: What the agent said in each of its turns.
        end_s: Where the call, or the bot's part in it, ends.
    """

    call: Call
    turns: Sequence[Sequence[Stretch]]
    events: Sequence[Event]
    end_s: float
    limits: Thresholds
    phrases: Phrases

    @cached_property
    def said(self) -> list[Stretch]:
        return [part for turn in self.turns for part in turn]

    @cached_property
    def voice(self) -> Voice:
        return self.call.agent.voice or Voice()

    @cached_property
    def stopped_turns(self) -> int:
        """How many of the agent's turns the transcript ends with a full stop."""
        return sum(turn[-1].text.rstrip().endswith((".", "?", "!")) for turn in self.turns)

    @cached_property
    def heard(self) -> tuple[Span, ...]:
        return units(self.call.customer, self.limits, self.call.duration_s)

    @cached_property
    def _disturbances(self) -> tuple[Span, ...]:
        """When the agent might stop for something that it heard."""
        limits = self.limits
        noises = [sound for sound in self.call.customer.sounds if sound.kind == "noise"]
        return spans.merge(
            [
                *((said.start, said.end) for said in self.heard),
                *((noise.start, noise.end + limits.false_barge_in_s) for noise in noises),
                *((e.start_s, e.end_s + limits.silence_s) for e in self.events if e.cause),
                *((s.start - 0.1, s.end) for s in self.call.agent.sounds if s.kind == "redacted"),
            ]
        )

    @cached_property
    def _runs(self) -> tuple[Span, ...]:
        return spans.merge((part[:2] for part in self.said), self.limits.breath_s)

    def is_disturbed(self, stopped_s: float) -> bool:
        """Whether something on the customer's side may have made the agent stop then."""
        limits = self.limits
        began_s = next(
            (run.start for run in self.utterances(stopped_s - 0.1, stopped_s)), stopped_s
        )
        since_s = max(stopped_s - limits.yield_s, began_s - limits.reaction_s)
        return bool(
            # The customer's channel may lag a little behind what the agent heard.
            spans.touching(self.heard, since_s, stopped_s + limits.reaction_s)
            or spans.touching(self._disturbances, stopped_s - limits.silence_s, stopped_s)
        )

    def utterances(self, start: float, end: float) -> Sequence[Span]:
        """The agent's speech at that time, out to the pauses on either side."""
        return spans.touching(self._runs, start, end)

    def customer_between(self, start: float, end: float) -> Sequence[Span]:
        return spans.touching(self.heard, start, end)

    def customer_text(self, start: float, end: float) -> str:
        """What the customer said in the speech that touches that time."""
        said = self.customer_between(start, end)
        if not said:
            return ""
        return said_in(self.call.customer, Span(said[0].start, said[-1].end))

    def agent_text(self, span: Span) -> str:
        return said_in(self.call.agent, span)
