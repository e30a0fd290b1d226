"""Beam search that keeps only the beams which still have a chance: mostly one or two."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

_BEAMS = 3
_MARGIN = 1.0  # A beam whose log-probability is this far under the best one's is dropped.


class Beam(NamedTuple):
    """A text so far, with the attention at each step and the row of the step that made it."""

    tokens: tuple[int, ...] = ()
    logprob: float = 0.0
    looks: tuple[Any, ...] = ()
    row: int = 0

    @property
    def mean_logprob(self) -> float:
        return self.logprob / max(len(self.tokens), 1)


class Search:
    """The search in one window. It is over when there are no `beams`."""

    def __init__(self, end: int, limit: int) -> None:
        self.beams = [Beam()]
        self._end, self._limit = end, limit
        self._ended: list[Beam] = []

    @property
    def best(self) -> Beam:
        return max(self._ended, key=lambda beam: beam.mean_logprob)

    def advance(self, rows: Sequence[int], logprobs: Any, looks: Any) -> None:
        """Grow each beam by its row of the network's next step."""
        offers = []
        for beam, row in zip(self.beams, rows, strict=True):
            chances = logprobs[row]
            likely = np.flatnonzero(chances >= chances.max() - _MARGIN)
            for token in likely[np.argsort(-chances[likely])[:_BEAMS]].tolist():
                logprob = beam.logprob + float(chances[token])
                offers.append(Beam((*beam.tokens, token), logprob, (*beam.looks, looks[row]), row))
        offers.sort(key=lambda beam: -beam.logprob)
        self.beams = []
        for beam in offers[:_BEAMS]:
            if beam.logprob < offers[0].logprob - _MARGIN:
                break
            if beam.tokens[-1] == self._end or len(beam.tokens) > self._limit:
                self._ended.append(beam._replace(tokens=beam.tokens[:-1]))
            else:
                self.beams.append(beam)
        # Ending early is Whisper's commonest fault, so a text may go on while it is as likely.
        if self._ended:
            floor = self.best.mean_logprob
            self.beams = [b for b in self.beams if b.logprob + _MARGIN > floor * len(b.tokens)]
