"""The input and outputs of a LiveKit `AgentSession`, which act as those of a room do."""

import asyncio
import time

from livekit import rtc
from livekit.agents.voice import io

from callgauge.live.transport import SAMPLE_BYTES, Receiver
from callgauge.live.transports._events import Events

# The rate at which a room gives and takes a session's audio.
RATE = 24000
# A room holds this much audio ahead of its playing, and loses that at a pause.
_AHEAD_S = 0.2
_LABEL = "callgauge"


class Microphone(io.AudioInput):
    def __init__(self) -> None:
        super().__init__(label=_LABEL)
        self._frames: asyncio.Queue[rtc.AudioFrame] = asyncio.Queue()
        self._attached = True

    async def __anext__(self) -> rtc.AudioFrame:
        return await self._frames.get()

    def push(self, pcm: bytes) -> None:
        if self._attached:
            self._frames.put_nowait(rtc.AudioFrame(pcm, RATE, 1, len(pcm) // SAMPLE_BYTES))

    def on_attached(self) -> None:
        self._attached = True

    def on_detached(self) -> None:
        self._attached = False


class Speaker(io.AudioOutput):
    """Plays one segment at a time. It can pause, as a session does at what may be a cough."""

    def __init__(self, line: Receiver, events: Events) -> None:
        can = io.AudioOutputCapabilities(pause=True)
        super().__init__(label=_LABEL, capabilities=can, sample_rate=RATE)
        self._line, self._call_events = line, events
        self._unsent = bytearray()
        self._played_s = 0.0
        self._open = self._started = self._flushed = self._cleared = False
        self._paused = self._hung_up = False

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        if self._flushed:
            await self.wait_for_playout()
        await super().capture_frame(frame)
        self._open = True
        self._unsent += frame.data[:: frame.num_channels].tobytes()
        self.wake()

    def flush(self) -> None:
        super().flush()
        self._flushed = self._open
        self.wake()

    def clear_buffer(self) -> None:
        self._cleared = self._open
        self.wake()

    def pause(self) -> None:
        self._paused = True
        self.wake()

    def resume(self) -> None:
        self._paused = False
        self.wake()

    def hang_up(self) -> None:
        """From now on nothing plays, and the session need not wait for it."""
        self._hung_up = True
        self.wake()

    def wake(self) -> None:
        """Bring the line up to date. This is due at every frame, too."""
        if not self._hung_up:
            self._call_events.put(self._play)
        else:
            self._cleared = self._open
            asyncio.get_running_loop().call_soon(self._finish)

    def _play(self) -> None:
        line = self._line
        if self._paused or self._cleared:
            if line.queued_s:
                self._played_s -= line.clear()
        elif pcm := self._unsent[: round(max(_AHEAD_S - line.queued_s, 0) * RATE) * SAMPLE_BYTES]:
            del self._unsent[: len(pcm)]
            line.play(bytes(pcm), RATE)
            self._played_s += len(pcm) / SAMPLE_BYTES / RATE
            if not self._started:
                self._started = True
                self.on_playback_started(created_at=time.time())
        if self._cleared or not (self._unsent or line.queued_s):
            self._finish()

    def _finish(self) -> None:
        if self._flushed:
            played_s, interrupted = max(self._played_s, 0), self._cleared
            self._unsent.clear()
            self._played_s = 0.0
            self._open = self._started = self._flushed = self._cleared = False
            self.on_playback_finished(playback_position=played_s, interrupted=interrupted)


class Captions(io.TextOutput):
    """Takes each of the agent's words as it is spoken."""

    def __init__(self, line: Receiver, events: Events) -> None:
        super().__init__(label=_LABEL, next_in_chain=None)
        self._line, self._call_events = line, events

    async def capture_text(self, text: str) -> None:
        if word := text.strip():
            self._call_events.put(self._line.said, word)

    def flush(self) -> None:
        """Nothing is held back."""
