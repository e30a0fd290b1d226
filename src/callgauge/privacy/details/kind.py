"""What each kind of personal detail provides."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from callgauge.language.words import Place, QuickPattern, Text


class Kind(NamedTuple):
    """A kind of personal detail.

    Attributes:
        cue: The words that ask for it.
        evident: Finds it where the turn itself shows what it is.
        answer: Finds it in a turn that was asked for it.
    """

    name: str
    cue: QuickPattern
    evident: Callable[[Text], Iterable[Place]]
    answer: Callable[[Text], Iterable[Place]]
