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
# This many steps at a time stay in the processor's cache.
_CHUNK = 512
# BLAS copies a matrix before it multiplies several rows by it. Up to this many go quicker singly.
_FEW = 8
# NumPy works with an array more quickly than with a number.
_ZEROS = np.zeros(4 * _WIDTH, np.float32)
_ONE, _TWO = np.array(1, np.float32), np.array(2, np.float32)


class _Block(NamedTuple):
    """The `matrix` that takes some `inputs` of a layer to some of its `outputs`."""

    inputs: slice
    outputs: slice
    matrix: Floats


class _Weights(NamedTuple):
    layers: tuple[tuple[tuple[_Block, ...], Floats], ...]
    gates: Floats
    gates_bias: Floats
    state: Floats
    output: Floats
    output_bias: Floats


def _blocks(
    kernel: Floats, bias: Floats, length: int, stride: int
) -> tuple[tuple[_Block, ...], Floats]:
    """A zero-padded convolution of width 3 over `length` frames: a block for each output frame."""
    outputs, inputs, _ = kernel.shape
    blocks = []
    for place, centre in enumerate(range(0, length, stride)):
        first, stop = max(centre - 1, 0), min(centre + 2, length)
        taps = kernel[:, :, first - centre + 1 : stop - centre + 1].T.reshape(-1, outputs)
        reads, writes = (
            slice(first * inputs, stop * inputs),
            slice(place * outputs, (place + 1) * outputs),
        )
        blocks.append(_Block(reads, writes, np.ascontiguousarray(taps)))
    return tuple(blocks), np.tile(bias, len(blocks))


@cache
def _weights() -> _Weights:
    with np.load(Path(__file__).parent / "silero" / "weights.npz") as stored:
        w = {name: stored[name].astype(np.float32) for name in stored.files}
    shapes = enumerate([(4, 1), (4, 2), (2, 2), (1, 1)])
    # sigmoid(x) is 1 / (1 + exp(-x)) and tanh(x) is 2 sigmoid(2x) - 1, so one exp serves all gates.
    scales = np.repeat(np.array([-1, -1, -2, -1], np.float32), _WIDTH)
    return _Weights(
        tuple(_blocks(w[f"conv{i}"], w[f"conv{i}_bias"], *shape) for i, shape in shapes),
        np.ascontiguousarray(w["input"].T * scales),
        (w["input_bias"] + w["state_bias"]) * scales,
        np.ascontiguousarray(w["state"].T * scales),
        w["output"].reshape(-1),
        w["output_bias"],
    )


def _encode(steps: Floats, gates: Floats) -> None:
    """Write what each step, a row of four spectra, adds to the memory's `gates`."""
    weights = _weights()
    for blocks, bias in weights.layers:
        values = np.empty((len(steps), len(bias)), np.float32)
        for block in blocks:
            np.matmul(steps[:, block.inputs], block.matrix, out=values[:, block.outputs])
        values += bias
        steps = np.maximum(values, _ZEROS[: len(bias)], out=values)
    np.matmul(steps, weights.gates, out=gates)
    gates += weights.gates_bias


@np.errstate(over="ignore")  # A gate that is infinitely shut is still right.
def _remember(gates: Floats, hidden: Floats, cell: Floats) -> Floats:
    """One LSTM step for a batch. Updates `cell`, overwrites `gates`, returns the hidden state."""
    rows = hidden if len(hidden) > _FEW else hidden[:, None]
    gates += (rows @ _weights().state).reshape(gates.shape)
    # `shut` is 1 / sigmoid. With each gate's rows together, NumPy is much quicker.
    shut = np.ascontiguousarray(gates.reshape(-1, 4, _WIDTH).swapaxes(0, 1))
    np.exp(shut, out=shut)
    shut += _ONE
    cell /= shut[1]
    cell += (_TWO / shut[2] - _ONE) / shut[0]
    return np.asarray(np.tanh(cell) / shut[3])


def _verdicts(hidden: Floats) -> Floats:
    weights = _weights()
    logits = np.maximum(hidden, _ZEROS[:_WIDTH]) @ weights.output + weights.output_bias
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def speech_probability(magnitudes: Floats, lengths: NDArray[np.intp]) -> Floats:
    """The chance of speech in each step of several clips, each heard from a fresh start.

    Args:
        magnitudes: The clips' spectra, end to end: a row of `BINS` magnitudes for each frame.
        lengths: How many steps each clip has.
    """
    # All first steps come first, then all second ones: the longest clips lead in each batch.
    order = np.argsort(-lengths, kind="stable")
    running = lengths[order] > np.arange(lengths.max(initial=0))[:, None]
    rows = ((np.cumsum(lengths) - lengths)[order] + np.arange(len(running))[:, None])[running]
    steps = magnitudes.reshape(-1, STEP * BINS)
    gates = np.empty((len(rows), 4 * _WIDTH), np.float32)
    for at in range(0, len(rows), _CHUNK):
        _encode(steps[rows[at : at + _CHUNK]], gates[at : at + _CHUNK])
    states, at = np.empty((len(rows), _WIDTH), np.float32), 0
    hidden, cell = np.zeros((2, len(lengths), _WIDTH), np.float32)
    for size in running.sum(axis=1).tolist():
        states[at : at + size] = hidden = _remember(
            gates[at : at + size], hidden[:size], cell[:size]
        )
        at += size
    chances = np.empty(len(rows), np.float32)
    chances[rows] = _verdicts(states)
    return chances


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
        encoded = np.empty((steps, 4 * _WIDTH), np.float32)
        _encode(np.sqrt(power).reshape(steps, -1), encoded)
        for gates in encoded:
            self._hidden = _remember(gates[None], self._hidden, self._cell)
            chances.append(float(_verdicts(self._hidden)[0]))
        return chances
