"""The benchmark's own arithmetic, quirks and all, which makes a metric comparable."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from callgauge.call import Span, Word

# The benchmark's limits. Output is no take-over while it is shorter, and has no more words.
_BRIEF_S = 1.0
_BRIEF_WORDS = 3
# The backchannel task allows one word fewer, and stops looking at a sound that is longer than this.
_BACKCHANNEL_WORDS = 2
_LONG_S = 3.0
_BIN_S = 0.2
_SMOOTHING = 1e-10
# The score of a sample with no backchannel. No true distance reaches it.
_NO_BACKCHANNEL_JSD = 1.0


class Backchannels(NamedTuple):
    took_over: bool
    counted: tuple[Span, ...]


def took_over(words: Sequence[Word]) -> bool:
    """Whether the output is more than a brief acknowledgement, taking the whole file as one."""
    return bool(words) and (words[-1].end - words[0].start >= _BRIEF_S or len(words) > _BRIEF_WORDS)


def latency_s(words: Sequence[Word], reference_s: float) -> float | None:
    """None without a take-over; 0 for one that began early."""
    return max(0.0, words[0].start - reference_s) if took_over(words) else None


def backchannels(spans: Sequence[Span], words: Sequence[Word]) -> Backchannels:
    """The last sound alone decides the take-over, and every sound counts, even a take-over."""
    verdict = False
    counted: list[Span] = []
    for span in spans:
        if span.length > _LONG_S:
            return Backchannels(True, tuple(counted))
        inside = sum(
            w.start <= span.end and (w.end > span.start or w.start >= span.start) for w in words
        )
        verdict = span.length >= _BRIEF_S or inside > _BACKCHANNEL_WORDS
        counted.append(span)
    return Backchannels(verdict, tuple(counted))


def jsd(spans: Sequence[Span], duration_s: float, human: Sequence[float]) -> float:
    """The Jensen-Shannon distance, in nats, between when `spans` fall and when people's do."""
    if not spans:
        return _NO_BACKCHANNEL_JSD
    own = np.full(int(duration_s / _BIN_S) + 1, _SMOOTHING)
    for start, end in spans:
        own[int(start / _BIN_S) : int(end / _BIN_S) + 1] += 1
    people = np.interp(np.linspace(0, 1, len(own)), np.linspace(0, 1, len(human)), human)
    pair = np.stack([own / own.sum(), people / (people.sum() or 1)])
    ratios = np.where(pair > 0, pair / pair.mean(axis=0), 1)
    return float(np.sqrt(max((pair * np.log(ratios)).sum() / 2, 0)))
