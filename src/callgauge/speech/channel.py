"""One side's sound in one window of a call, with its spectrum."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from callgauge.speech.frames import TINY, Mask, decibels, pool, quantile, runs, spread
from callgauge.speech.spectrum import BANDS, BINS, HOP, Floats, band_power, bin_power

# The background is judged on blocks of 8 frames (64 ms), and in sections of 32 blocks (2 s).
BLOCK = 8
SECTION = 32
# A section takes its background from this many sections on either side as well.
_REACH = 3
# This many frames at a time stay in the processor's cache.
_CHUNK = 512
# A constant offset under -74 dBFS does no harm.
_LEAST_OFFSET = 2e-4
_SHORTEST = 4 * BLOCK * HOP


def filled_out(pieces: Sequence[Floats]) -> Floats:
    """Pieces of sound end to end, then the end mirrored, up to a whole number of blocks."""
    size = sum(piece.shape[-1] for piece in pieces)
    whole = np.empty((*pieces[0].shape[:-1], size + _missing(size)), np.float32)
    np.concatenate(pieces, axis=-1, out=whole[..., :size])
    end = np.arange(max(size - _SHORTEST, 0), size)
    whole[..., size:] = whole[..., np.pad(end, (0, _missing(size)), "symmetric")[len(end) :]]
    return whole


def _missing(size: int) -> int:
    return max(-size % (BLOCK * HOP), _SHORTEST - size)


@dataclass(frozen=True)
class Channel:
    """One side's sound.

    Attributes:
        bins: Its power, a row for each frame and a column for each FFT bin.
        bands: Its power, a row for each band and a column for each frame.
        blocks: The same, a column for each block.
    """

    samples: Floats
    bins: Floats
    bands: Floats
    blocks: Floats

    @classmethod
    def of(cls, samples: Floats) -> "Channel":
        """Analyse `samples`, less any constant offset, filled out to a whole number of blocks."""
        if _missing(len(samples)):
            samples = filled_out([samples])
        blocks = samples.reshape(-1, BLOCK * HOP)
        sounding = np.vecdot(blocks, blocks) > 0
        offset = samples.sum() / max(np.count_nonzero(sounding) * BLOCK * HOP, 1)
        if abs(offset) > _LEAST_OFFSET:
            samples = samples - offset * (samples != 0)
        # Digital silence, which is half of many a bot's channel, needs no work.
        bins = np.zeros((len(samples) // HOP, BINS), np.float32)
        bands = np.zeros((BANDS, len(bins)), np.float32)
        for first, stop in (runs(spread(sounding, 0, 1), 2) * BLOCK).tolist():
            for at in range(first, stop, _CHUNK):
                part = slice(at, min(at + _CHUNK, stop))
                bands[:, part] = band_power(bin_power(samples, at, bins[part]))
        return cls(samples, bins, bands, pool(bands, BLOCK))

    @cached_property
    def total(self) -> Floats:
        """Its power in each frame."""
        return np.asarray(self.bands.sum(axis=0))

    @cached_property
    def peak(self) -> float:
        """The power of its loudest moments."""
        return quantile(self.blocks.sum(axis=0), 0.98)

    @cached_property
    def talking(self) -> Mask:
        """The frames in blocks that are within 20 dB of its loudest."""
        return np.repeat(self.blocks.sum(axis=0) > self.peak / 100, BLOCK)

    def between(self, first: int, stop: int) -> "Channel":
        """The part between two frames, which lie on the edges of blocks."""
        return Channel(
            self.samples[first * HOP : stop * HOP],
            self.bins[first:stop],
            self.bands[:, first:stop],
            self.blocks[:, first // BLOCK : stop // BLOCK],
        )

    def turned(self, gains: Floats) -> "Channel":
        """The same sound, with each frame's amplitude multiplied by its gain."""
        at = np.arange(len(self.samples)) / HOP
        return Channel.of(
            self.samples * np.interp(at, np.arange(len(gains)), gains).astype(np.float32)
        )

    def quiet_blocks(self, lost: Mask | None = None) -> Mask:
        """The blocks that are within 3 dB of the quietest tenth of their surroundings.

        Those with `lost` frames are passed over.
        """
        loudness = decibels(self.blocks).mean(axis=0)
        if lost is not None and lost.any():
            loudness[lost.reshape(-1, BLOCK).any(axis=1)] = np.inf
        padded = np.pad(loudness, (0, -len(loudness) % SECTION), constant_values=np.inf)
        around = np.pad(padded, _REACH * SECTION, constant_values=np.inf)
        width = (2 * _REACH + 1) * SECTION
        ranked = np.sort(np.lib.stride_tricks.sliding_window_view(around, width)[::SECTION])
        low = ranked[np.arange(len(ranked)), np.isfinite(ranked).sum(axis=1) // 10]
        return np.asarray(loudness <= np.repeat(low, SECTION)[: len(loudness)] + 3)

    def background(self, chosen: Mask, ceiling: Floats | None = None) -> Floats:
        """Each band's mean power in the `chosen` blocks near each block.

        Args:
            chosen: The blocks that hold no speech.
            ceiling: The most that a block may count for, so that a bang does not raise the mean.
        """
        count = len(chosen)
        power = self.blocks if ceiling is None else np.minimum(self.blocks, ceiling)
        sums = np.add.reduceat(
            np.vstack([power * chosen, chosen], dtype=np.float32), range(0, count, SECTION), axis=1
        )
        apart = np.abs(np.subtract.outer(*[np.arange(sums.shape[1])] * 2))
        # Far sections count only where the near ones are all speech.
        near = sums @ (np.maximum(_REACH + 1 - apart, 0) + 1e-6).astype(np.float32)
        mean = near[:BANDS] / np.maximum(near[BANDS], 1e-9)
        return np.asarray(np.repeat(mean, SECTION, axis=1)[:, :count] + TINY / BANDS, np.float32)
