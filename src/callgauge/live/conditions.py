"""A bad room or line between the caller and the agent."""

import numpy as np

from callgauge.call import Samples
from callgauge.degrade import Degradation, LiveLine
from callgauge.errors import UsageError
from callgauge.live.line import Line
from callgauge.live.transport import FRAME_S
from callgauge.messages import msg


class Conditions:
    """The room and line axes of `degrade`, for one call.

    Making one is slow, so do it through `Dialer.in_thread`, and `apply` it once connected.

    Args:
        rate: The line's rate.
        speech: Some of the caller's speech, by which the levels of noises are set.
    """

    _line: Line

    def __init__(self, degradation: Degradation, rate: int, speech: Samples) -> None:
        if rate % 1000:
            raise UsageError(
                msg("--with needs an agent whose rate is in whole kHz, not {rate} Hz", rate)
            )
        self._effect = LiveLine(degradation, rate, speech, lambda _: self._line.heard_frame())
        # A codec's delay is made up to whole frames, so that clips still end where frames do.
        frame, delay = round(FRAME_S * rate), round(self._effect.delay_s * rate)
        self._held = np.zeros(-delay % frame, np.float32)
        self._delay_s = (delay + len(self._held)) / rate

    def apply(self, line: Line) -> None:
        self._line = line
        line.effects.append(self._degrade)
        line.effect_delay_s = self._delay_s

    def _degrade(self, frame: Samples) -> Samples:
        sound = np.concatenate([self._held, self._effect(frame)])
        self._held = sound[len(frame) :]
        return sound[: len(frame)]
