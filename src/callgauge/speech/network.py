"""Silero VAD's telephone-band model: is this speech?

It runs on the spectrum that we have anyway, so it can hear a channel with echo removed and level
evened out. `scripts/extract_detector.py` makes the graph.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from callgauge.models.onnx import session
from callgauge.speech.spectrum import BINS, HOP, Floats, bin_power

MODEL = "silero-vad 6.3 (8 kHz)"
GRAPH = Path(__file__).parent / "silero" / "telephone.onnx"
# The network gives one verdict for each step of four frames: 32 ms.
STEP = 4
# How many values each of its two memories holds.
WIDTH = 128
# Hearing about this many steps at a time bounds the memory.
_CHUNK = 512


@cache
def _session() -> Any:
    return session(GRAPH.read_bytes())


class _Hearing:
    """The network, and what it remembers of several clips."""

    def __init__(self, clips: int) -> None:
        self._session = _session()
        self._hidden, self._cell = np.zeros((2, 1, clips, WIDTH), np.float32)

    def hear(self, spectra: Floats, clips: int) -> Floats:
        """The chance of speech in the next steps of the first `clips`, which take turns."""
        inputs = {
            "spectra": spectra.reshape(-1, clips, STEP * BINS),
            "hidden": self._hidden[:, :clips],
            "cell": self._cell[:, :clips],
        }
        chances, self._hidden, self._cell = self._session.run(None, inputs)
        return np.asarray(chances)


def speech_probability(magnitudes: Floats, lengths: NDArray[np.intp]) -> Floats:
    """The chance of speech in each step of several clips, each heard from a fresh start.

    Args:
        magnitudes: The clips' spectra, end to end: a row of `BINS` magnitudes for each frame.
        lengths: How many steps each clip has.
    """
    # All first steps come first, then all second ones: the longest clips lead in each batch.
    order = np.argsort(-lengths, kind="stable")
    places = (np.cumsum(lengths) - lengths)[order]
    steps = magnitudes.reshape(-1, STEP * BINS)
    chances, hearing, done = np.empty(len(steps), np.float32), _Hearing(len(lengths)), 0
    for clips, length in reversed([*enumerate(lengths[order].tolist(), 1)]):
        while done < length:
            stop = min(length, done + 1 + _CHUNK // clips)
            rows = (places[:clips] + np.arange(done, stop)[:, None]).ravel()
            chances[rows], done = hearing.hear(steps.take(rows, axis=0), clips), stop
    return chances


class Listener:
    """The network on a live stream at 8 kHz."""

    def __init__(self) -> None:
        self._pending = np.zeros(HOP, np.float32)
        self._hearing = _Hearing(1)

    def feed(self, samples: Floats) -> list[float]:
        """Take more sound; return the chance of speech in each 32 ms step that it completes."""
        self._pending = np.concatenate([self._pending, samples])
        steps = (len(self._pending) - HOP) // (STEP * HOP)
        if not steps:
            return []
        power = bin_power(self._pending)[1 : 1 + steps * STEP]
        self._pending = self._pending[steps * STEP * HOP :]
        return list(self._hearing.hear(np.sqrt(power), 1).tolist())
