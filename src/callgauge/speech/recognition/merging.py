"""Letting one of the encoder's frames stand for several, which is where its time is saved.

Attention counts such a frame as often as the frames that it stands for. So Whisper still sees the
30 s that it was trained on, and silence costs little.
"""

from typing import Any

import numpy as np

# Whisper parks its spare attention on a few frames of silence. With fewer of them left than one
# in this many, none takes that part, and it starts to say things twice.
_MAX_SILENT = 7


def thin_silence(silent: Any) -> Any:
    """The sizes of the runs into which frames fall: one for sound, more the deeper in silence."""
    sounding = np.append(np.flatnonzero(~silent), len(silent))
    sizes, at, run = [], 0, 0
    while at < len(silent):
        ahead = int(sounding[sounding.searchsorted(at)]) - at
        run = run + 1 if ahead else 0
        sizes.append(max(1, min(2**run, _MAX_SILENT, ahead)))
        at += sizes[-1]
    return np.array(sizes)


def merge_alike(frames: Any, sizes: Any, count: int) -> tuple[Any, Any]:
    """Average the neighbours that differ least (by Ward's rule), until `count` frames are left."""
    while len(frames) > count:
        # Each feature counts alike. Otherwise a few large ones would decide what is merged.
        steps = np.diff(_standardized(_standardized(frames, axis=1), axis=0), axis=0)
        distance = np.einsum("ij,ij->i", steps, steps)
        cost = distance * sizes[:-1] * sizes[1:] / (sizes[:-1] + sizes[1:])
        # A frame joins one neighbour at most in a round, and only cheap pairs are looked at.
        joins = np.zeros(len(frames) + 1, bool)
        for pair in cost.argsort(kind="stable")[: len(frames) - count].tolist():
            joins[pair + 1] = not (joins[pair] or joins[pair + 2])
        first = np.flatnonzero(~joins[:-1])
        second = first + joins[first + 1]
        total = np.add.reduceat(sizes, first)
        share = (sizes[second] / total).astype(np.float32)[:, None]
        frames, sizes = frames[first] + share * (frames[second] - frames[first]), total
    return frames, sizes


def _standardized(values: Any, axis: int) -> Any:
    values = values - values.mean(axis=axis, keepdims=True)
    return values / np.sqrt(np.square(values).mean(axis=axis, keepdims=True) + 1e-9)
