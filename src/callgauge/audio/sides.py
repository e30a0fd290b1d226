"""The two sides of a call as sound: in memory, or in files that are read on demand."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import ClassVar

import numpy as np

from callgauge.audio.files import BLOCK_SAMPLES, AudioFile
from callgauge.audio.resampling import resample_blocks
from callgauge.call import SIDES, CallAudio, Samples, Side

# How each side begins is often read again. In most calls both have begun by then.
_OPENING_S = 30


@dataclass(frozen=True, eq=False)
class ArrayAudio:
    """Two sides in memory, each of shape (n,). The shorter one ends in silence."""

    customer: Samples
    agent: Samples
    rate: int

    def blocks(self, rate: int) -> Iterator[Samples]:
        paired = _pair(_Reader([self.customer]), _Reader([self.agent]))
        return resample_blocks(paired, self.rate, rate)


@dataclass(frozen=True)
class Channel:
    """One channel of a file, counted from 0, whose first sample is `offset_s` into the call."""

    file: AudioFile
    index: int = 0
    offset_s: float = 0.0

    def samples(self, rate: int) -> Iterator[Samples]:
        """Yield the channel from the start of the call, in blocks of shape (n,)."""
        lead = np.broadcast_to(np.float32(0), round(self.offset_s * rate))
        return chain([lead], (block[self.index] for block in self.file.blocks(rate)))

    def blocks(self, rate: int) -> Iterator[Samples]:
        """Yield the channel as a call of its own, whose second side is silent."""
        return _pair(_Reader(self.samples(rate)), _Reader([]))


@dataclass(frozen=True)
class FileAudio:
    """Two sides on disk: channels of one file, or a file each. It can be pickled.

    The compressed call that was read last keeps its opening, so that it is not decoded twice.
    No other call does, because a run may hold thousands.
    """

    customer: Channel
    agent: Channel
    _latest: ClassVar[tuple["FileAudio | None", int, tuple[Samples, ...]]] = (None, 0, ())

    def blocks(self, rate: int) -> Iterator[Samples]:
        is_plain = self.customer.file.codec and self.agent.file.codec
        return self._read(rate) if is_plain else self._rewound(rate)

    def _rewound(self, rate: int) -> Iterator[Samples]:
        owner, kept_rate, kept = FileAudio._latest
        if owner is not self or kept_rate != rate:
            kept = ()
        yield from map(np.copy, kept)
        length = sum(block.shape[1] for block in kept)
        for block in islice(self._read(rate), len(kept), None):
            if length < _OPENING_S * rate:
                kept = (*kept, block.copy())
                FileAudio._latest = (self, rate, kept)
            length += block.shape[1]
            yield block

    def _read(self, rate: int) -> Iterator[Samples]:
        customer, agent = self.customer, self.agent
        if customer.file != agent.file or customer.offset_s or agent.offset_s:
            return _pair(_Reader(customer.samples(rate)), _Reader(agent.samples(rate)))
        rows = [customer.index, agent.index]
        if rows == list(range(customer.file.channels)):
            return customer.file.blocks(rate)
        return (block[rows] for block in customer.file.blocks(rate))


def clips(
    audio: CallAudio, side: Side | None, spans: Iterable[tuple[float, float]], rate: int
) -> Iterator[Samples]:
    """Yield the samples of each span, reading the audio once and no further than is needed.

    Args:
        audio: The call's sound.
        side: Whose samples, of shape (n,); or None for both sides, of shape (2, n).
        spans: Sorted by start. They may overlap, and are cut to the length of the call.
        rate: The rate wanted, in Hz.
    """
    blocks = audio.blocks(rate)
    if side is None:
        reader = _Reader(blocks, (len(SIDES),))
    else:
        reader = _Reader(block[SIDES.index(side)] for block in blocks)
    for start, end in spans:
        yield reader.cut(max(0, round(start * rate)), max(0, round(end * rate)))


class _Reader:
    """Blocks as one run of samples, which is read from start to end."""

    def __init__(self, blocks: Iterable[Samples], rows: tuple[int, ...] = ()) -> None:
        self._blocks = iter(blocks)
        self._nothing = np.zeros((*rows, 0), np.float32)
        self._held: list[tuple[int, Samples]] = []
        self._end = 0

    def cut(self, start: int, end: int) -> Samples:
        """A copy of the samples from `start` to `end`. Those before `start` are forgotten."""
        self._held = [(at, block) for at, block in self._held if at + block.shape[-1] > start]
        while self._end < end and (block := next(self._blocks, None)) is not None:
            if self._end + block.shape[-1] > start:
                self._held.append((self._end, block))
            self._end += block.shape[-1]
        parts = (block[..., max(0, start - at) : max(0, end - at)] for at, block in self._held)
        return np.concatenate([self._nothing, *parts], axis=-1, dtype=np.float32)


def _pair(*readers: _Reader) -> Iterator[Samples]:
    """Blocks with a row for each reader, until the longest has ended."""
    start = 0
    while True:
        rows = [reader.cut(start, start + BLOCK_SAMPLES) for reader in readers]
        length = max(map(len, rows))
        if not length:
            return
        yield np.stack([np.pad(row, (0, length - len(row))) for row in rows])
        start += length
