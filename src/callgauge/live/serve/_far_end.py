"""The line as a served agent sees it: a socket, and an estimate of how much audio has played."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from callgauge.audio import resample
from callgauge.audio.pcm import decode, encode
from callgauge.live.agent import Phone
from callgauge.live.clip import KEYS
from callgauge.live.marks import Marks
from callgauge.live.playout import JITTER_S, MAX_QUEUED_S, RATES, check_queue
from callgauge.live.transport import FRAME_S, SAMPLE_BYTES, LineFault
from callgauge.live.transports._wire import PHONE_RATE
from callgauge.messages import msg

# The caller's audio is held back this long where its rate is changed, so that frames join cleanly.
_SEAM_S = 0.004
_FRAME_BYTES = round(FRAME_S * PHONE_RATE) * SAMPLE_BYTES


class FarEnd(ABC):
    """A `Receiver` over a wire whose other end buffers the audio, and can be told to drop it.

    Attributes:
        rate: That of the audio sent; None to send the agent's as it is.
        heard_at: When the caller's audio last came, on the phone's clock.
    """

    phone: Phone
    rate: int | None = PHONE_RATE

    def __init__(self) -> None:
        self.heard_at = 0.0
        self._loop = asyncio.get_running_loop()
        self._ends_at = self._heard_s = 0.0
        self._marks = Marks()
        self._unheard = b""
        self._last_frame = np.zeros(0, np.float32)

    @abstractmethod
    def send_audio(self, pcm: bytes, rate: int) -> None:
        """Send audio, to play after all that was sent before."""

    @abstractmethod
    def drop_audio(self) -> None:
        """Keep the caller from hearing any more of what was sent."""

    def hear(self, pcm: bytes, rate: int) -> None:
        """Pass any length of the caller's audio to the agent, in whole frames at its own rate."""
        _check(pcm, rate, msg("the caller"))
        self.heard_at = self.phone.now
        self._heard_s = max(self._heard_s, self.heard_at) + len(pcm) / SAMPLE_BYTES / rate
        if self._heard_s - self.heard_at > MAX_QUEUED_S:
            raise LineFault(
                msg("the caller flooded the line with over {most:g} s of audio", MAX_QUEUED_S)
            )
        pcm, size = self._unheard + pcm, round(FRAME_S * rate) * SAMPLE_BYTES
        whole = len(pcm) - len(pcm) % size
        for at in range(0, whole, size):
            frame = pcm[at : at + size]
            self.phone.deliver(frame if rate == self.phone.rate else self._converted(frame, rate))
        self._unheard = pcm[whole:]

    def hear_key(self, key: object) -> None:
        if key not in list(KEYS):
            raise LineFault(msg("the caller pressed a key that no keypad has"))
        self.phone.keys.put_nowait(str(key))

    def _converted(self, pcm: bytes, rate: int) -> bytes:
        frame = decode(pcm)
        before = self._last_frame if len(self._last_frame) == len(frame) else frame * 0
        self._last_frame = frame
        both = resample(np.concatenate([before, frame]), rate, self.phone.rate)
        size, seam = round(FRAME_S * self.phone.rate), round(_SEAM_S * self.phone.rate)
        return encode(both[-size - seam : -seam])

    def stop(self) -> None:
        """The call is over."""
        self._marks.forget()

    # The agent's side: see `Receiver`.

    def play(self, pcm: bytes, rate: int) -> None:
        _check(pcm, rate, msg("the agent"))
        if self.rate and rate != self.rate:
            pcm, rate = encode(resample(decode(pcm), rate, self.rate)), self.rate
        check_queue(queued_s := self.queued_s + len(pcm) / SAMPLE_BYTES / rate)
        if pcm:
            self._ends_at = self._loop.time() + queued_s
            self.send_audio(pcm, rate)

    def place(self, pcm: bytes, rate: int, offset_s: float) -> None:
        self.play(pcm, rate)

    def clear(self) -> float:
        dropped_s, self._ends_at = self.queued_s, 0.0
        self.drop_audio()
        self._marks.fire()
        return dropped_s

    def mark(self, played: Callable[[], None]) -> None:
        self._marks.add(played, self.queued_s)

    @property
    def queued_s(self) -> float:
        return max(0.0, self._ends_at - self._loop.time())

    def said(self, text: str) -> None:  # noqa: B027
        """Most wires carry no text."""

    def heard(self, text: str) -> None:  # noqa: B027
        """Most wires carry no text."""

    def tool_call(self, name: str, arguments: Mapping[str, Any]) -> None:  # noqa: B027
        """An agent's own tools are nothing to its caller."""


class PacedEnd(FarEnd):
    """The same over a wire that has no buffer, so that each frame is sent when it is due."""

    def __init__(self) -> None:
        super().__init__()
        self._unsent = bytearray()
        self._due = self._loop.time() - 2 * JITTER_S
        self._timer: asyncio.TimerHandle | None = None

    @abstractmethod
    def send_frame(self, pcm: bytes) -> None:
        """Send one frame now."""

    def skip(self, seconds: float) -> None:
        """Note a silence in which nothing was sent."""

    def send_audio(self, pcm: bytes, rate: int) -> None:
        self._unsent += pcm
        if not self._timer:
            # An agent that paces itself is let catch up, or its worst jitter would stay as delay.
            if (silent_s := self._loop.time() - self._due) > JITTER_S:
                self._due += silent_s
                self.skip(silent_s)
            self._tick()

    def drop_audio(self) -> None:
        self._unsent.clear()

    def stop(self) -> None:
        super().stop()
        self.drop_audio()

    def _tick(self) -> None:
        self._timer = None
        if self._unsent:
            self.send_frame(bytes(self._unsent[:_FRAME_BYTES]).ljust(_FRAME_BYTES, b"\0"))
            del self._unsent[:_FRAME_BYTES]
            self._due += FRAME_S
            self._timer = self._loop.call_at(self._due, self._tick)


def _check(pcm: bytes, rate: int, sender: str) -> None:
    if rate not in RATES or len(pcm) % SAMPLE_BYTES:
        raise LineFault(
            msg("{sender} sent audio that is not 16-bit PCM at 8,000 to 48,000 Hz", sender)
        )
