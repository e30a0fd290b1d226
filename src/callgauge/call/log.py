"""What a bot's own records say about a call. They explain its timing and never replace it."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Literal, NamedTuple

Stage = Literal["asr", "endpointing", "llm", "tool", "tts", "playout"]
MarkKind = Literal[
    "recording_start",
    "speech_end",
    "asr_final",
    "turn_end",
    "llm_start",
    "llm_first_token",
    "tool_start",
    "tool_end",
    "tts_start",
    "tts_first_audio",
    "reply_start",
    "barge_in_detected",
    "tts_stop",
    "node",
    "transfer",
]

# A bot's voice detector and ours disagree on an edge by up to about this much, in seconds.
EDGE_SLACK_S = 0.2
# A stage that runs between a logged time and a heard one is measured only where the two clocks
# agree to within this, in seconds: about twice the error of a heard edge.
CLOCK_TRUSTED_S = 0.1


class Mark(NamedTuple):
    """A moment that the bot logged. `name` is that of a dialogue node or a tool."""

    time: float
    kind: MarkKind
    name: str = ""


class TimedReply(NamedTuple):
    """The bot's work on one reply, from its first mark to its first audio.

    Attributes:
        stages: The seconds that each stage added to the wait.
        first: The kind of the mark at `start`.
    """

    start: float
    end: float
    stages: Mapping[Stage, float]
    first: MarkKind


class UntimedReply(NamedTuple):
    """The durations of one reply, in seconds, from a list that does not say when it was."""

    total_s: float
    stages: Mapping[Stage, float]


@dataclass(frozen=True)
class BotLog:
    """A bot's records of one call, on the call's clock.

    Attributes:
        nodes: Each dialogue node that the bot entered, with the time at which it did.
        marks: Every logged moment, sorted: stages, tool calls, barge-ins and transfer.
        timed: The replies that `marks` describe, in order.
        untimed: Replies logged as durations alone, in order.
        loose: Durations in seconds that the log ties to no reply.
        clock_error_s: How far the log's times may be off on the call's clock.
        started: The log's own time at the start of the call.
    """

    nodes: tuple[tuple[float, str], ...] = ()
    marks: tuple[Mark, ...] = ()
    timed: tuple[TimedReply, ...] = ()
    untimed: tuple[UntimedReply, ...] = ()
    loose: Mapping[Stage, tuple[float, ...]] = field(default_factory=dict)
    clock_error_s: float = 0.0
    started: float | None = None

    def node_at(self, time: float) -> str | None:
        """The dialogue node that the bot was in; for an event, pass its `start_s`."""
        entered = bisect_right(self.nodes, time, key=itemgetter(0))
        return self.nodes[entered - 1][1] if entered else None
