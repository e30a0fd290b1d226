"""How a side's speech sounds: what is kept of its audio for judging its delivery."""

from dataclasses import dataclass
from typing import NamedTuple

from callgauge.call.spans import Span


class Likeness(NamedTuple):
    """Speech at `again` that sounds like the same words as that at `first`."""

    first: Span
    again: Span


@dataclass(frozen=True)
class Voice:
    """What the sound shows of a side's speech. Every field is sorted by time.

    Attributes:
        broken_starts: When speech began at full strength, as in mid-word.
        broken_ends: When speech stopped so.
        dropouts: The holes within its words.
        repeats: What was said again.
    """

    broken_starts: tuple[float, ...] = ()
    broken_ends: tuple[float, ...] = ()
    dropouts: tuple[Span, ...] = ()
    repeats: tuple[Likeness, ...] = ()
