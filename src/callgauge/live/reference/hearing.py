"""The reference agent's VAD: what the caller has said so far, and how long they have paused."""

from collections import deque

import numpy as np

from callgauge.call import Samples
from callgauge.speech.network import Listener
from callgauge.speech.spectrum import RATE

# Silero's own thresholds: speech starts above the first and lasts while above the second.
_STARTS, _LASTS = 0.5, 0.35
_LEAD_FRAMES = 15  # Kept from before the detector fired, which it does up to 0.2 s late.
_SOUND_DB = -50.0  # dBFS: a frame above this is more than a line's hiss.
# An echo, or a voice across the room, stays this far under the caller's own loudest frames.
_NEAR_DB = 9.0
_USUAL_PEAK_DB = -16.0  # dBFS: those frames in an ordinary caller, until this one has spoken.
_NEAR_HOLD_S = 0.25  # The soft sounds of a word lie this close to its loud ones.


class Hearing:
    """Collects one utterance at a time.

    Attributes:
        speech_s: From the utterance's first speech to its latest; 0 before it has any.
        silence_s: Since its latest speech.
        sound_s: For how long there has been sound of any kind, without a break.
    """

    def __init__(self) -> None:
        self.speech_s = self.silence_s = self.sound_s = 0.0
        self._listener = Listener()
        self._voiced = False
        self._lead: deque[Samples] = deque(maxlen=_LEAD_FRAMES)
        self._frames: list[Samples] = []
        self._peak_db = -np.inf
        self._caller_peak_db = _USUAL_PEAK_DB
        self._far_s = np.inf

    def feed(self, frame: Samples, near_only: bool) -> None:
        """Take the next frame. With `near_only`, a voice far softer than the caller's is none."""
        length_s = len(frame) / RATE
        level_db = 10 * np.log10(float(frame @ frame) / max(len(frame), 1) + 1e-12)
        self.sound_s = self.sound_s + length_s if level_db > _SOUND_DB else 0.0
        self._far_s = 0.0 if level_db > self._caller_peak_db - _NEAR_DB else self._far_s + length_s
        for chance in self._listener.feed(frame):
            self._voiced = chance > (_LASTS if self._voiced else _STARTS)
        if self._voiced and not (near_only and self._far_s > _NEAR_HOLD_S):
            self._frames = self._frames or list(self._lead)
            self.speech_s += self.silence_s + length_s
            self.silence_s = 0.0
            self._peak_db = max(self._peak_db, level_db)
        elif self.speech_s:
            self.silence_s += length_s
        self._lead.append(frame)
        if self.speech_s:
            self._frames.append(frame)

    def utterance(self) -> Samples:
        """Its sound so far."""
        return np.concatenate(self._frames)

    def take(self) -> Samples:
        """Its sound, as a turn of the caller's. The next utterance starts afresh."""
        sound, self._caller_peak_db = self.utterance(), self._peak_db
        self.forget()
        return sound

    def forget(self) -> None:
        self.speech_s = self.silence_s = 0.0
        self._frames, self._peak_db = [], -np.inf
