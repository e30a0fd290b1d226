"""Audio in packets, from a sender that keeps pace with the clock."""

import numpy as np

from callgauge.live.transport import SAMPLE_BYTES, Receiver

# A delay under this is not worth winning back.
_SLACK_S = 0.002
# Samples under this are silence: 48 dB under full scale.
_QUIET = 128


def play_paced(
    line: Receiver, pcm: bytes, rate: int, offset_s: float = 0.0, early_s: float = 0.0
) -> None:
    """As `line.place`, for a packet that was sent `early_s` ahead of its time.

    Any more audio than that waiting to play is the delay of a stall and the burst after it. It is
    won back in silence, as by a phone's jitter buffer.
    """
    if offset_s >= 0 and (behind_s := line.queued_s - early_s) > _SLACK_S:
        samples = np.frombuffer(pcm, "<i2")
        if samples.min(initial=0) > -_QUIET and samples.max(initial=0) < _QUIET:
            pcm = pcm[round(behind_s * rate) * SAMPLE_BYTES :]
    line.place(pcm, rate, offset_s)
