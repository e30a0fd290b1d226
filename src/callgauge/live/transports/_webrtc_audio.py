"""Audio into and out of aiortc, with as little held back as can be."""

import asyncio
from fractions import Fraction

import av
from aiortc import MediaStreamTrack, RTCRtpReceiver
from aiortc.jitterbuffer import JitterBuffer, JitterFrame
from aiortc.rtp import RtpPacket

from callgauge.live.transport import SAMPLE_BYTES

# Opus's own. At any other rate, aiortc's resampler keeps each frame until the next comes.
RATE = 48000
_WRAP = 1 << 32
# A jump in the timestamps up to this long is packets lost or overtaken. After a longer one the
# sender has kept silent or set its clock anew, and its sound plays from when it arrives.
_LOSS_S = 0.2


class Microphone(MediaStreamTrack):
    """Sends each frame the moment it is pushed."""

    kind = "audio"

    def __init__(self) -> None:
        super().__init__()
        self._frames: asyncio.Queue[av.AudioFrame] = asyncio.Queue()
        self._samples = 0

    def push(self, pcm: bytes) -> None:
        frame = av.AudioFrame("s16", "mono", len(pcm) // SAMPLE_BYTES)
        frame.planes[0].update(pcm)
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), self._samples
        self._samples += frame.samples
        self._frames.put_nowait(frame)

    async def recv(self) -> av.AudioFrame:
        return await self._frames.get()


class _NoBuffer(JitterBuffer):
    def add(self, packet: RtpPacket, retransmitted: bool = False) -> tuple[bool, list[JitterFrame]]:
        return False, [JitterFrame(packet.payload, packet.timestamp)] if packet.payload else []


def unbuffer(receiver: RTCRtpReceiver) -> None:
    """Leave jitter to the line. aiortc holds back 80 ms, and 320 ms once a packet is lost."""
    receiver._RTCRtpReceiver__jitter_buffer = _NoBuffer(1)  # type: ignore[attr-defined]


class Timeline:
    """Where each decoded frame belongs."""

    def __init__(self) -> None:
        self._expected: int | None = None

    def place(self, frame: av.AudioFrame) -> tuple[bytes, int, float]:
        """The arguments of `Receiver.place`, for the frame's first channel."""
        assert frame.pts is not None and frame.time_base
        pcm = frame.to_ndarray()[0, :: frame.layout.nb_channels].tobytes()
        expected = frame.pts if self._expected is None else self._expected
        ahead_s = float(
            ((frame.pts - expected + _WRAP // 2) % _WRAP - _WRAP // 2) * frame.time_base
        )
        if abs(ahead_s) > _LOSS_S:
            ahead_s = 0.0
        if ahead_s >= 0:
            self._expected = frame.pts + round(frame.samples / frame.sample_rate / frame.time_base)
        return pcm, frame.sample_rate, ahead_s
