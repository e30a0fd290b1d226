"""The caller's VAD: a quick, causal sense of when the agent is talking.

It only times the caller's moves. The metrics come from the recording, once the call is over.
"""

from collections import deque
from math import log10

import numpy as np

from callgauge.call import Samples, Span
from callgauge.live.playout import JITTER_S, Playout
from callgauge.live.transport import FRAME_S, LineFault
from callgauge.messages import msg
from callgauge.speech.network import Listener
from callgauge.speech.spectrum import RATE

# A frame is loud when it is this far over the quietest recent one (the line's background)...
_OVER_FLOOR_DB = 12.0
_FLOOR_FRAMES = 150
# ...and no further than this under the agent's loudest frame so far.
_UNDER_PEAK_DB = 27.0
# The threshold stays between these, in dBFS: no voice is under the one, no ambience over the other.
_THRESHOLD_DB = (-50.0, -30.0)
# A click is over sooner than this many frames.
_SHORTEST_FRAMES = 3
# A shorter silence is a stop consonant, or the gap between two words.
_BRIDGE_S = 0.2
# An agent whose line has lately gone dead between its words lays no ambience under them, so
# loudness alone will do, and a hundred calls are spared the network.
_DEAD_DB = -70.0
_DEAD_FRAMES = 10
_LATELY_S = 15.0
# The network's word for speech holds for this many of its steps, of 32 ms.
_HELD_STEPS = 4
# Audio decoded with the wrong codec is noise near full scale. No voice stays that loud that long.
_GARBLED_DB = -9.0
_GARBLED_FRAMES = 50
# The most that is judged at once, so that the threshold follows the sound.
_BLOCK_FRAMES = 6


class AgentVad:
    """Follows a playout buffer. Silence is judged from the sound, never from a lack of packets.

    Attributes:
        speech: What it has heard of the agent's speech.
        until: The time up to which it has listened.
    """

    def __init__(self, playout: Playout) -> None:
        self.speech: list[Span] = []
        self.until = 0.0
        self._playout = playout
        self._recent: deque[float] = deque(maxlen=_FLOOR_FRAMES)
        self._peak_db = self._dead_at = -np.inf
        self._loud_frames = self._dead_frames = self._garbled_frames = 0
        self._listener = Listener()
        self._chances: deque[float] = deque([0.0], _HELD_STEPS)

    def catch_up(self, now: float) -> None:
        """Listen to everything that can no longer change.

        Raises:
            LineFault: The audio is not in the format that its protocol calls for.
        """
        rate = self._playout.rate
        while (frames := min(int((now - JITTER_S - self.until) / FRAME_S), _BLOCK_FRAMES)) > 0:
            audio = self._playout.read(round(self.until * rate), frames * round(FRAME_S * rate))
            self._hear(audio.reshape(frames, -1))

    def _hear(self, frames: Samples) -> None:
        levels = _levels_db(frames)
        self._peak_db = max(self._peak_db, *levels)
        if self._peak_db <= _DEAD_DB:  # Nothing has come yet.
            self.until += len(levels) * FRAME_S
            return
        self._recent.extend(level for level in levels if level > _DEAD_DB or self.speech)
        floor_db, (low, high) = min(self._recent), _THRESHOLD_DB
        threshold = min(max(floor_db + _OVER_FLOOR_DB, self._peak_db - _UNDER_PEAK_DB, low), high)
        going_dead = bool(self.speech) and levels[-1] <= _DEAD_DB
        plain = going_dead or self.until - self._dead_at < _LATELY_S or floor_db > high
        is_voice = plain or (max(levels) > _DEAD_DB and self._is_voice(frames))
        for level in levels:
            self.until += FRAME_S
            self._count(level, threshold)
            if is_voice and self._loud_frames >= _SHORTEST_FRAMES:
                self._extend()

    def _is_voice(self, frames: Samples) -> bool:
        audio = frames.ravel()
        at = np.arange(round(len(frames) * FRAME_S * RATE)) * (self._playout.rate / RATE)
        thinned = np.interp(at, np.arange(len(audio)), audio).astype(np.float32)
        self._chances.extend(self._listener.feed(thinned))
        return max(self._chances) > 0.5

    def _count(self, level: float, threshold: float) -> None:
        self._loud_frames = self._loud_frames + 1 if level > threshold else 0
        self._dead_frames = self._dead_frames + 1 if level <= _DEAD_DB else 0
        self._garbled_frames = self._garbled_frames + 1 if level > _GARBLED_DB else 0
        if self._dead_frames >= _DEAD_FRAMES:
            self._dead_at = self.until
        if self._garbled_frames >= _GARBLED_FRAMES:
            raise LineFault(
                msg(
                    "the agent's audio is noise at full scale: check that its codec and sample "
                    "rate are those of the protocol"
                )
            )

    def _extend(self) -> None:
        start = self.until - self._loud_frames * FRAME_S
        if self.speech and start - self.speech[-1].end <= _BRIDGE_S:
            start = min(start, self.speech.pop().start)
        self.speech.append(Span(start, self.until))


def _levels_db(frames: Samples) -> list[float]:
    """Each frame's variance in dBFS. On so few samples, NumPy's `var` takes three times as long."""
    size = frames.shape[1]
    sums = zip(np.vecdot(frames, frames).tolist(), frames.sum(axis=1).tolist(), strict=True)
    return [10 * log10(max(power - total**2 / size, 0) / size + 1e-10) for power, total in sums]
