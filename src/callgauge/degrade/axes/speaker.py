"""The speaker: how fast, how high and how loud."""

import numpy as np

from callgauge.call import Samples
from callgauge.degrade.activity import gain
from callgauge.degrade.axis import SpeakerAxis, Stage
from callgauge.messages import msg

# Silence fed after the speech, in seconds, to flush the filter.
_FLUSH_S = 0.25


def _fit(samples: Samples, count: int) -> Samples:
    return np.pad(samples[:count], (0, max(0, count - len(samples))))


def at_speed(samples: Samples, rate: int, factor: float) -> Samples:
    """FFmpeg's `atempo`, which overlaps pieces where their waveforms agree, keeping the pitch."""
    if factor == 1:
        return samples
    import av.filter

    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=rate, format="flt", layout="mono"),
        graph.add("atempo", str(factor)),
        graph.add("abuffersink"),
    ).configure()
    padded = np.pad(samples, (0, round(_FLUSH_S * rate)))
    frame = av.AudioFrame.from_ndarray(padded[None], "flt", "mono")
    frame.rate = rate
    graph.push(frame)
    graph.push(None)
    pieces = []
    try:
        while True:
            pieces.append(graph.pull().to_ndarray()[0])
    except EOFError:
        return _fit(np.concatenate(pieces), max(1, round(len(samples) / factor)))


def _pitch(samples: Samples, rate: int, semitones: float) -> Samples:
    """Stretch, then play faster or slower. Formants move too, as with a smaller or larger head."""
    if not semitones:
        return samples
    import soxr

    ratio = 2 ** (semitones / 12)
    shifted = soxr.resample(at_speed(samples, rate, 1 / ratio), rate * ratio, rate)
    return _fit(shifted, len(samples))


def _volume(samples: Samples, _rate: int, db: float) -> Samples:
    louder = samples * gain(db)
    return np.clip(louder, -1, 1, out=louder) if db > 0 else louder


AXES = (
    SpeakerAxis(
        "speed",
        msg("speaking rate, with no change of pitch"),
        "x",
        Stage.SPEAKER,
        (1.1, 1.2, 1.35, 1.5, 1.65, 1.8, 2, 2.25, 2.5, 3, 3.5, 4),
        (0.5, 4),
        at_speed,
        neutral=1.0,
    ),
    SpeakerAxis(
        "pitch",
        msg("pitch, with no change of length"),
        "semitones",
        Stage.SPEAKER,
        (1, 2, 3, 4, 5, 6, 7, 8, 10, 12),
        (-12, 12),
        _pitch,
    ),
    SpeakerAxis(
        "volume",
        msg("level; what passes full scale is clipped"),
        "dB",
        Stage.SPEAKER,
        (-6, -12, -18, -24, -30, -36, -42, -48, -54, -60, -66),
        (-80, 40),
        _volume,
    ),
)
