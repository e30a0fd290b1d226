"""Silero VAD's telephone-band model: is this speech?

It runs as a few matrix products on the spectrum that we have anyway. That lets it hear the
channel with echo removed and level evened out, and takes a fraction of the time of the ONNX graph,
whose convolutions over four frames are too small to run well.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.speech.spectrum import BINS, HOP, Floats, bin_power, squares

MODEL = "silero-vad 6.3 (8 kHz)"
# The network gives one verdict for each step of four frames: 32 ms.
STEP = 4
_WIDTH = 128


class _Weights(NamedTuple):
    layers: tuple[tuple[Floats, Floats], ...]
    gates: Floats
    gates_bias: Floats
    state: Floats
    output: Floats
    output_bias: Floats


def _dense(kernel: Floats, bias: Floats, length: int, stride: int) -> tuple[Floats, Floats]:
    """A zero-padded convolution of width 3 over `length` frames, as one matrix."""
    outputs, inputs, _ = kernel.shape
    centres = range(0, length, stride)
    matrix = np.zeros((length, inputs, len(centres), outputs), np.float32)
    for place, centre in enumerate(centres):
        for frame in range(max(centre - 1, 0), min(centre + 2, length)):
            matrix[frame, :, place] = kernel[:, :, frame - centre + 1].T
    return matrix.reshape(length * inputs, -1), np.tile(bias, len(centres))


@cache
def _weights() -> _Weights:
    with np.load(Path(__file__).parent / "silero" / "weights.npz") as stored:
        w = {name: stored[name].astype(np.float32) for name in stored.files}
    shapes = enumerate([(4, 1), (4, 2), (2, 2), (1, 1)])
    # A sigmoid is a tanh of half its input, so halving three gates' weights lets one tanh serve.
    halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), _WIDTH)
    return _Weights(
        tuple(_dense(w[f"conv{i}"], w[f"conv{i}_bias"], *shape) for i, shape in shapes),
        np.ascontiguousarray(w["input"].T * halves),
        (w["input_bias"] + w["state_bias"]) * halves,
        np.ascontiguousarray(w["state"].T * halves),
        w["output"].reshape(-1),
        w["output_bias"],
    )


def _encode(magnitudes: Floats) -> Floats:
    """What each step adds to the memory's gates."""
    weights = _weights()
    values = magnitudes.reshape(-1, STEP * BINS)
    for matrix, bias in weights.layers:
        values = values @ matrix
        values += bias
        np.maximum(values, 0, out=values)
    values = values @ weights.gates
    values += weights.gates_bias
    return values


def _remember(gates: Floats, hidden: Floats, cell: Floats) -> Floats:
    """One LSTM step for a batch. Updates `cell`, overwrites `gates`, returns the hidden state."""
    gates += hidden @ _weights().state
    np.tanh(gates, out=gates)
    opened = gates * 0.5 + 0.5
    cell *= opened[:, _WIDTH : 2 * _WIDTH]
    cell += opened[:, :_WIDTH] * gates[:, 2 * _WIDTH : 3 * _WIDTH]
    return opened[:, 3 * _WIDTH :] * np.tanh(cell)


def _verdicts(hidden: Floats) -> Floats:
    weights = _weights()
    logits = np.maximum(hidden, 0) @ weights.output + weights.output_bias
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def speech_probability(magnitudes: Floats, lengths: NDArray[np.intp]) -> Floats:
    """The chance of speech in each step of several clips, each heard from a fresh start.

    Args:
        magnitudes: The clips' spectra, end to end: a row of `BINS` magnitudes for each frame.
        lengths: How many steps each clip has.
    """
    order = np.argsort(-lengths, kind="stable")
    firsts = (np.cumsum(lengths) - lengths)[order]
    gates = _encode(magnitudes)
    states = np.empty((len(gates), _WIDTH), np.float32)
    hidden, cell = np.zeros((2, len(lengths), _WIDTH), np.float32)
    for step, running in enumerate(
        np.sum(lengths > np.arange(lengths.max(initial=0))[:, None], axis=1)
    ):
        rows = firsts[:running] + step
        states[rows] = hidden = _remember(gates[rows], hidden[:running], cell[:running])
    return _verdicts(states)


class Listener:
    """The network on a live stream at 8 kHz."""

    def __init__(self) -> None:
        self._pending = np.zeros(HOP, np.float32)
        self._hidden, self._cell = np.zeros((2, 1, _WIDTH), np.float32)

    def feed(self, samples: Floats) -> list[float]:
        """Take more sound; return the chance of speech in each 32 ms step that it completes."""
        self._pending = np.concatenate([self._pending, samples])
        steps = (len(self._pending) - HOP) // (STEP * HOP)
        if not steps:
            return []
        power = bin_power(squares(self._pending)[1 : 1 + steps * STEP])
        self._pending = self._pending[steps * STEP * HOP :]
        chances = []
        for gates in _encode(np.sqrt(power)):
            self._hidden = _remember(gates[None], self._hidden, self._cell)
            chances.append(float(_verdicts(self._hidden)[0]))
        return chances
