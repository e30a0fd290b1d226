"""A packet network: packets of 20 ms that are lost, or come too late to be played."""

from collections.abc import Iterator
from itertools import chain, islice, repeat

import numpy as np

from callgauge.call import Samples
from callgauge.degrade.axis import FRAME_S, Effect, LineAxis, Scene, Stage
from callgauge.messages import msg

# The mean length of a burst of lost packets, which is 60 ms.
BURST_PACKETS = 3
# The receiver waits this long for a packet, in ms: a common fixed jitter buffer.
BUFFER_MS = 60


def _packets(samples: Samples, rate: int) -> Samples:
    """A copy with a row for each packet, the last one padded."""
    size = round(FRAME_S * rate)
    return np.pad(samples, (0, -len(samples) % size)).reshape(-1, size)


def _bursts(share: float, rng: np.random.Generator) -> Iterator[Iterator[bool]]:
    """Runs of kept and lost packets. Each burst lies at random in a stretch of which it is
    `share`, so that even a short clip loses about what was asked."""
    owed = 0.0
    while True:
        lost = int(rng.geometric(1 / BURST_PACKETS))
        kept, owed = divmod(lost * (1 - share) / share + owed, 1)
        before = int(rng.random() * (kept + 1))
        yield from (repeat(False, before), repeat(True, lost), repeat(False, int(kept) - before))


def _packet_loss(share: float, scene: Scene) -> Effect:
    # Under one packet in a million, the share is nothing that any call could show.
    fates = chain.from_iterable(_bursts(share, scene.rng)) if share > 1e-6 else repeat(False)

    def lose(samples: Samples) -> Samples:
        packets = _packets(samples, scene.rate)
        packets[np.fromiter(islice(fates, len(packets)), bool)] = 0
        return packets.ravel()[: len(samples)]

    return lose


def _jitter(jitter_ms: float, scene: Scene) -> Effect:
    """In place of a packet that misses the buffer, the receiver plays the last one again.

    Delays are exponential, so that their mean is also the jitter of RFC 3550.
    """
    last = np.zeros(round(FRAME_S * scene.rate), np.float32)

    def receive(samples: Samples) -> Samples:
        nonlocal last
        packets = np.vstack([last, _packets(samples, scene.rate)])
        in_time = scene.rng.exponential(jitter_ms, len(packets) - 1) <= BUFFER_MS
        played = packets[np.maximum.accumulate(np.arange(1, len(packets)) * in_time)]
        last = played[-1].copy()
        return played.ravel()[: len(samples)]

    return receive


AXES = (
    LineAxis(
        "packet_loss",
        msg("packets lost, in bursts"),
        "share",
        Stage.NETWORK,
        (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75),
        (0, 1),
        _packet_loss,
    ),
    LineAxis(
        "jitter",
        msg("uneven delay, against a 60 ms buffer"),
        "ms",
        Stage.NETWORK,
        (10, 15, 20, 25, 30, 40, 50, 65, 80, 120, 180, 300),
        (0, 1000),
        _jitter,
    ),
)
