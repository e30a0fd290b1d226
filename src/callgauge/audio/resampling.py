"""Changing the sample rate, without shifting the sound in time."""

from collections.abc import Iterable, Iterator

import numpy as np

from callgauge.call import Samples


def resample(samples: Samples, rate: int, new_rate: int) -> Samples:
    """Samples of shape (n,) or (channels, n) at another rate."""
    if rate == new_rate:
        return samples
    import soxr

    return np.ascontiguousarray(soxr.resample(samples.T, rate, new_rate).T, np.float32)


def resample_blocks(blocks: Iterable[Samples], rate: int, new_rate: int) -> Iterator[Samples]:
    """Blocks of shape (channels, n) at another rate, with no seam between them."""
    if rate == new_rate:
        yield from blocks
        return
    import soxr

    # A stream for each channel is twice as quick as one for all, which must interleave them.
    streams: list[soxr.ResampleStream] = []

    def resampled(block: Samples, last: bool = False) -> Iterator[Samples]:
        rows = zip(streams, np.ascontiguousarray(block), strict=True)
        if (out := np.stack([stream.resample_chunk(row, last) for stream, row in rows])).size:
            yield out

    for block in blocks:
        streams = streams or [soxr.ResampleStream(rate, new_rate, 1) for _ in block]
        yield from resampled(block)
    if streams:
        yield from resampled(np.zeros((len(streams), 0), np.float32), last=True)
