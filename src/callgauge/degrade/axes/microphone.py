"""An overdriven microphone."""

import numpy as np

from callgauge.degrade.activity import active_speech, frames
from callgauge.degrade.axis import Effect, LineAxis, Scene, Stage
from callgauge.messages import msg

# This many samples put the clipped share within about 1% of what was asked.
_ENOUGH_SAMPLES = 8000


def _clipping(share: float, scene: Scene) -> Effect:
    """Flatten that share of the active speech's samples. The level of the rest is kept."""
    if not share:
        return lambda samples: samples
    active = active_speech(scene.speech, scene.rate)[1]
    spoken = frames(scene.speech, scene.rate)
    # A prime step keeps the sampling from aliasing with a tone.
    step = 7 if len(active) * spoken.shape[1] > 7 * _ENOUGH_SAMPLES else 1
    sizes = np.abs(spoken[:, ::step][active]).ravel()
    rank = min(int((1 - share) * len(sizes)), len(sizes) - 1)
    limit = np.partition(sizes, rank)[rank]
    return lambda samples: np.clip(samples, -limit, limit)


AXES = (
    LineAxis(
        "clipping",
        msg("samples of speech that are clipped"),
        "share",
        Stage.MICROPHONE,
        (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95),
        (0, 0.99),
        _clipping,
    ),
)
