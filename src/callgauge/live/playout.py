"""The playout buffer: the agent's audio, laid on the call's clock where the caller hears it."""

from collections import deque

from callgauge.audio import resample
from callgauge.audio.pcm import decode, encode
from callgauge.call import Samples
from callgauge.live.transport import SAMPLE_BYTES, LineFault
from callgauge.messages import msg

# A packet up to this late is jitter, which any phone smooths over; a later one leaves a gap.
JITTER_S = 0.06
# A stream has fallen behind for good once this many packets in a row were late.
_LATE_PACKETS = 4
# No reply is this long, so more audio than this waiting to play is a flood.
MAX_QUEUED_S = 120.0
RATES = range(8000, 48001)


def check_queue(queued_s: float) -> None:
    """End a call that has more of the agent's audio waiting to play than any reply holds."""
    if queued_s > MAX_QUEUED_S:
        raise LineFault(
            msg("the agent flooded the line with over {most:g} s of audio", MAX_QUEUED_S)
        )


class Playout:
    """Audio plays from the sample at which it arrived, or when the audio before it ends.

    Attributes:
        rate: That of the first audio to arrive, so that nothing is resampled during a call.
        pcm: The agent's side from the start of the call, including what has yet to play.
    """

    def __init__(self) -> None:
        self.rate = RATES.start
        self.pcm = bytearray()
        self._late: deque[int] = deque(maxlen=_LATE_PACKETS)

    @property
    def end_s(self) -> float:
        """When the last of the audio plays out."""
        return len(self.pcm) / SAMPLE_BYTES / self.rate

    def add(self, pcm: bytes, rate: int, now: float) -> None:
        """Queue audio that arrived at `now`."""
        if rate not in RATES:
            raise LineFault(
                msg("the agent sent audio at {rate} Hz; expected 8,000 to 48,000 Hz", rate)
            )
        if len(pcm) % SAMPLE_BYTES:
            raise LineFault(
                msg(
                    "the agent sent a {count}-byte piece of audio, which is not 16-bit PCM",
                    len(pcm),
                )
            )
        if not pcm:
            return
        if not self.pcm:
            self.rate = rate
        check_queue(max(self.end_s - now, 0) + len(pcm) / SAMPLE_BYTES / rate)
        if rate != self.rate:
            pcm = encode(resample(decode(pcm), rate, self.rate))
        self.pcm += bytes(self._gap(now) * SAMPLE_BYTES)
        self.pcm += pcm

    def place(self, pcm: bytes, rate: int, now: float, offset_s: float) -> None:
        """Leave room for packets that are missing, or put a late one in the room left for it."""
        size = round(offset_s * self.rate) * SAMPLE_BYTES
        if offset_s >= 0:
            self.pcm += bytes(size if self.pcm else 0)
            self.add(pcm, rate, now)
        elif len(pcm) <= -size <= len(self.pcm) and self.end_s + offset_s >= now - JITTER_S:
            first = len(self.pcm) + size
            self.pcm[first : first + len(pcm)] = pcm

    def _gap(self, now: float) -> int:
        """The samples of silence that go before a packet.

        Were each late packet to leave a gap, the worst jitter of a call would be added to all
        that follows it. So a slightly late one joins on, and the stream slips only by as much
        as it stays behind.
        """
        late = max(0, round(now * self.rate) - len(self.pcm) // SAMPLE_BYTES)
        if not self._late or late > JITTER_S * self.rate:
            self._late.append(0)
            return late
        self._late.append(late)
        slip = min(self._late)
        if slip:
            self._late = deque((each - slip for each in self._late), _LATE_PACKETS)
        return slip

    def clear(self, now: float) -> float:
        """Drop what has not played by `now`, and return its length in seconds."""
        dropped_s = max(0.0, self.end_s - now)
        del self.pcm[round(now * self.rate) * SAMPLE_BYTES :]
        self._late.clear()
        return dropped_s

    def read(self, first: int, count: int) -> Samples:
        """`count` samples from the one numbered `first`, silence included."""
        played = self.pcm[first * SAMPLE_BYTES : (first + count) * SAMPLE_BYTES]
        return decode(bytes(played).ljust(count * SAMPLE_BYTES, b"\0"))
