"""What is found on a call's timeline. `docs/events.md` defines each kind."""

from dataclasses import dataclass
from typing import Literal, get_args

from callgauge.call.model import Side

# Faults of the agent's own speech. `docs/agent-speech.md` defines each.
DeliveryKind = Literal[
    "stall",
    "choppy",
    "agent_repeat",
    "double_reply",
    "cut_short",
    "markup",
    "language_change",
]
DELIVERY_KINDS: tuple[DeliveryKind, ...] = get_args(DeliveryKind)
EventKind = Literal[
    "response",
    "early_endpoint",
    "talk_over",
    "barge_in",
    "backchannel",
    "false_barge_in",
    "no_response",
    "uninterruptible",
    DeliveryKind,
]
SignalKind = Literal["hello", "repeat", "human_request", "correction"]


@dataclass(frozen=True)
class Event:
    """One moment of a call. A field that does not apply to its kind is None.

    Attributes:
        yielded: Whether the agent stopped in time for a `barge_in`.
        speaker: Who gave a `backchannel`.
        certain: False where no words tell a `false_barge_in` from a one-word "stop", or a
            `double_reply` from one answer with a long pause in it.
        cause: What set off a `false_barge_in`.
        dead_air_s: The silence that followed a `false_barge_in`.
        late: True for a `response` that came only once the customer had spoken again.
        answer_s: When the real answer began, in a `response` that opens with "one moment".
        edge: Which end of a `cut_short` utterance is missing.
    """

    kind: EventKind
    start_s: float
    end_s: float
    yielded: bool | None = None
    speaker: Side | None = None
    certain: bool | None = None
    cause: Literal["backchannel", "noise", "echo"] | None = None
    dead_air_s: float | None = None
    late: bool | None = None
    answer_s: float | None = None
    edge: Literal["start", "end"] | None = None

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True)
class Signal:
    """A sign in the customer's words that the call is going wrong.

    Attributes:
        after: What came just before it and may have caused it, if anything did.
    """

    kind: SignalKind
    start_s: float
    after: str | None = None


@dataclass(frozen=True)
class Silence:
    """A stretch in which neither side speaks.

    Attributes:
        after: Who spoke last; None before anyone has.
        p_turn_ended: The chance that their turn was over; None where it was not judged.
    """

    start_s: float
    end_s: float
    after: Side | None
    p_turn_ended: float | None = None
