"""Timing tokens by where Whisper looked as it wrote them, as its authors do."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_SMOOTHING = 7  # Frames, of a median filter.
_REACH = 25  # Frames. A text ends within so many of the furthest one that Whisper looked at.


def token_ends(attention: Any) -> list[int]:
    """The frame at which each token ends.

    Args:
        attention: (token, head, frame), with a last row for the end of the text.
    """
    # A text may stop long before the sound does. Its words must not be spread over the rest.
    furthest = int(np.median(attention.argmax(axis=2), axis=1).max())
    attention = attention[..., : furthest + _REACH]
    attention = attention / (attention.sum(axis=2, keepdims=True) + 1e-20)
    scores = (attention - attention.mean(axis=0)) / (attention.std(axis=0) + 1e-20)
    padded = np.pad(scores, [(0, 0), (0, 0), (_SMOOTHING // 2,) * 2], "edge")
    smooth = np.sort(sliding_window_view(padded, _SMOOTHING, axis=2))[..., _SMOOTHING // 2]
    return _warp(smooth.mean(axis=1, dtype=float))


def _warp(scores: Any) -> list[int]:
    """Where each row after the first starts, on the forward path with the highest total."""
    frames = np.arange(scores.shape[1])
    best, steps = scores[0].cumsum(), []
    for row in scores[1:]:
        before = np.append([-np.inf], best[:-1])
        total = row.cumsum()
        entering = np.maximum(best, before) - (total - row)
        peak = np.maximum.accumulate(entering)
        steps.append((np.maximum.accumulate(frames * (entering == peak)), before > best))
        best = peak + total
    starts, at = [], frames[-1]
    for entered, diagonal in reversed(steps):
        starts.append(int(entered[at]))
        at = starts[-1] - diagonal[starts[-1]]
    return starts[::-1]
