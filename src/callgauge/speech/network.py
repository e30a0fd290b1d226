"""Silero VAD's telephone-band model: is this speech?

It runs as a few matrix products on the spectrum that we have anyway. That lets it hear the
channel with echo removed and level evened out, and takes a fraction of the time of the ONNX graph,
whose convolutions over four frames are too small to run well.
"""

from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.speech.spectrum import BINS, HOP, Floats, bin_power

MODEL = "silero-vad 6.3 (8 kHz)"
# The network gives one verdict for each step of four frames: 32 ms.
STEP = 4
_WIDTH, _GATES = 128, 4
# This many steps at a time stay in the processor's cache.
_CHUNK = 512
# BLAS copies a matrix before it multiplies several rows by it. Up to this many go quicker singly.
_FEW = 7
# NumPy works with an array more quickly than with a number.
_ZEROS = np.zeros(4 * _WIDTH, np.float32)
_ONE, _TWO = np.array(1, np.float32), np.array(2, np.float32)


class _Block(NamedTuple):
    """The `matrix` that takes some `inputs` of a layer to some of its `outputs`."""

    inputs: slice
    outputs: slice
    matrix: Floats


class _Weights(NamedTuple):
    """`gates`, `gates_bias` and `state` have a matrix for each gate, so that each lies apart."""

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
    scales = np.array([-1, -1, -2, -1], np.float32)[:, None, None]
    gates, bias, state = (
        np.multiply(matrix.reshape(_GATES, _WIDTH, -1).mT, scales, order="C")
        for matrix in (w["input"], w["input_bias"] + w["state_bias"], w["state"])
    )
    return _Weights(
        tuple(_blocks(w[f"conv{i}"], w[f"conv{i}_bias"], *shape) for i, shape in shapes),
        gates,
        bias,
        state,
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
def _remember(gates: Floats, sizes: list[int], hidden: Floats, cell: Floats) -> Floats:
    """Run the LSTM over batches of falling `sizes`. Updates `cell`; returns each hidden state."""
    weights, at = _weights().state, 0
    states = np.empty(gates.shape[1:], np.float32)
    for size, batches in groupby(sizes):
        hidden, cell = hidden[:size], cell[:size]
        # These are 1 / sigmoid: how far each gate is shut.
        enter, keep, new, leave = shut = np.empty((_GATES, size, _WIDTH), np.float32)
        each_row, shut_rows = weights[:, None], shut[:, :, None]
        for _ in batches:
            if size > _FEW:
                np.matmul(hidden, weights, out=shut)
            else:
                np.matmul(hidden[:, None], each_row, out=shut_rows)
            shut += gates[:, at : at + size]
            np.exp(shut, out=shut)
            shut += _ONE
            cell /= keep
            cell += (_TWO / new - _ONE) / enter
            hidden = np.divide(np.tanh(cell), leave, out=states[at : at + size])
            at += size
    return states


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
    gates = np.empty((_GATES, len(rows), _WIDTH), np.float32)
    for at in range(0, len(rows), _CHUNK):
        _encode(steps.take(rows[at : at + _CHUNK], axis=0), gates[:, at : at + _CHUNK])
    hidden, cell = np.zeros((2, len(lengths), _WIDTH), np.float32)
    states = _remember(gates, running.sum(axis=1).tolist(), hidden, cell)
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
        power = bin_power(self._pending)[1 : 1 + steps * STEP]
        self._pending = self._pending[steps * STEP * HOP :]
        gates = np.empty((_GATES, steps, _WIDTH), np.float32)
        _encode(np.sqrt(power).reshape(steps, -1), gates)
        states = _remember(gates, [1] * steps, self._hidden, self._cell)
        self._hidden = states[-1:]
        return list(_verdicts(states).tolist())
