"""How a side's speech sounds: what is kept of its audio for judging its delivery."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from callgauge.call.spans import Span


class Hole(NamedTuple):
    """A silence that may lie within a word. `odds` are the log-odds that it does."""

    start: float
    end: float
    odds: float


class Likeness(NamedTuple):
    """The speech at `again` says the same as that at `first`."""

    first: Span
    again: Span


@dataclass(frozen=True)
class Voice:
    """What the sound shows of a side's speech. Every field is sorted by time.

    Attributes:
        broken_starts: When speech began in mid-word.
        broken_ends: When it stopped in mid-word.
        holes: Where its sound may have dropped out.
        repeats: What was said twice running.
        at_end: How the speech stands as the recording ends.
        from_pickup: Whether the recording is known to start with the call, as a live one does.
        sudden_ends: When it may have stopped in mid-word. By itself, that shows nothing.
    """

    broken_starts: tuple[float, ...] = ()
    broken_ends: tuple[float, ...] = ()
    holes: tuple[Hole, ...] = ()
    repeats: tuple[Likeness, ...] = ()
    at_end: Literal["over", "fading", "loud"] = "over"
    from_pickup: bool = False
    sudden_ends: tuple[float, ...] = ()
