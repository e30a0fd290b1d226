"""The line's own sounds: key presses, ringing, beeps and hold music."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from callgauge.call import SoundKind
from callgauge.speech.channel import Channel
from callgauge.speech.frames import TINY, Mask, Runs, median, pool, runs, smooth
from callgauge.speech.spectrum import BAND_EDGES, HOP, RATE, WINDOW, Floats, frames

_ROWS_HZ = np.array([697, 770, 852, 941])
_COLUMNS_HZ = np.array([1209, 1336, 1477, 1633])
# Ring-back is one or two tones in this range in Korea, the Americas, Europe and Japan.
_RING_HZ = (380, 500)
_BAND_HZ = np.array(BAND_EDGES) * RATE / WINDOW
_BEEP_HZ, _BEEP_S = (520, 2100), (0.14, 1.6)
_BEEP_BANDS = slice(int(np.searchsorted(_BAND_HZ, 375)), int(np.searchsorted(_BAND_HZ, 2400)))
# A tone quieter than -50 dBFS is not the line's.
_AUDIBLE = 1e-5
# Notes are looked for every 64 ms, from 250 Hz to 1.75 kHz, in bins of 3.9 Hz.
_PIECE = 512
_NOTE_BINS = np.arange(64, 448)
# Bins a whole number of semitones apart have the same phase, whatever the tuning.
_SEMITONE_PHASES = np.exp(2j * np.pi * 12 * np.log2(_NOTE_BINS))
# Typing, traffic and a café score up to 0.4, and most music 0.7 or more.
_MUSICAL = 0.5
# Most sounds that are tried have one of a few lengths.
_taper = lru_cache(16)(np.hanning)


def _share(channel: Channel, total: Floats, low_hz: float, high_hz: float) -> Floats:
    inside = (_BAND_HZ[1:] > low_hz) & (_BAND_HZ[:-1] < high_hz)
    return np.asarray(inside.astype(np.float32) @ channel.bands / total)


def _purity(samples: Floats, groups: list[tuple[float, float]]) -> tuple[list[float], float]:
    """The strongest frequency in each group, and the share of the sound that they hold."""
    size = max(len(samples), 1024)
    power = np.abs(np.fft.rfft(samples * _taper(len(samples)), size)) ** 2
    power[: math.ceil(_BAND_HZ[0] * size / RATE)] = 0
    whole, peaks, width = power.sum() + TINY, [], 2 * size // len(samples)
    for low, high in groups:
        first = math.ceil(low * size / RATE)
        peak = first + int(power[first : int(high * size / RATE) + 1].argmax())
        peaks.append(peak * RATE / size)
        power[max(peak - width, 0) : peak + width + 1] = 0
    return peaks, float(1 - power.sum() / whole)


def _lasting(
    likely: Mask, holds: Callable[[int, int], object], shortest_s: float, bridge_s: float = 0
) -> Runs:
    """The long runs of `likely` frames of which `holds` is true, given their first and stop."""
    found = runs(likely, frames(bridge_s))
    long = found[found[:, 1] - found[:, 0] >= frames(shortest_s)].tolist()
    return np.array([run for run in long if holds(*run)], np.intp).reshape(-1, 2)


def signals(channel: Channel) -> dict[SoundKind, Runs]:
    """The runs that hold each kind of tone."""
    return {"dtmf": _key_presses(channel), "ring": _rings(channel), "beep": _beeps(channel)}


def _key_presses(channel: Channel) -> Runs:
    """The runs that hold a DTMF pair. Which key it was is not kept."""
    total = channel.total + TINY
    rows, columns = _share(channel, total, 630, 1000), _share(channel, total, 1150, 1700)
    likely = (rows + columns > 0.75) & (np.minimum(rows, columns) > 0.1) & (total > _AUDIBLE)

    def is_press(first: int, stop: int) -> bool:
        # Two overtones of a voice can pass for the pair, but they do not come out of nowhere.
        if first >= 3 and total[first - 3] > total[first:stop].mean() / 4:
            return False
        # Nor do they hold one level.
        held = total[first + 1 : min(stop - 1, first + frames(0.08))]
        if held.max() > 2 * np.partition(held, 1)[1]:
            return False
        middle = channel.samples[first * HOP : min(stop, first + frames(0.08)) * HOP]
        (row, column), purity = _purity(middle, [(650, 1000), (1150, 1700)])
        off = max(np.abs(row / _ROWS_HZ - 1).min(), np.abs(column / _COLUMNS_HZ - 1).min())
        return bool(purity > 0.85 and off < 0.018)

    return _lasting(likely, is_press, 0.04)


def _rings(channel: Channel) -> Runs:
    """The bursts of ring-back tone."""
    total = channel.total + TINY
    likely = (_share(channel, total, 300, 600) > 0.85) & (total > _AUDIBLE / 10)

    def is_ring(first: int, stop: int) -> bool:
        """A held vowel can lie in the same range, but it wavers and has overtones."""
        return _purity(channel.samples[first * HOP : stop * HOP], [_RING_HZ] * 3)[1] > 0.95

    return _lasting(likely, is_ring, 0.35, 0.016)


def _beeps(channel: Channel) -> Runs:
    """Single steady tones, such as a voicemail's."""
    total = channel.total + TINY
    pairs = channel.bands[_BEEP_BANDS][1:] + channel.bands[_BEEP_BANDS][:-1]
    likely = (pairs.max(axis=0) > 0.95 * total) & (total > _AUDIBLE)

    def is_beep(first: int, stop: int) -> bool:
        """A whistle is as pure, but does not hold one pitch."""
        middle = channel.samples[first * HOP : min(stop, first + frames(0.25)) * HOP]
        return stop - first <= frames(_BEEP_S[1]) and _purity(middle, [_BEEP_HZ])[1] > 0.95

    return _lasting(likely, is_beep, _BEEP_S[0])


def music(channel: Channel, speechless: Mask, least_db: float) -> Runs:
    """The long runs of `speechless` sound over `least_db` that hold notes, as typing does not."""
    level = smooth(channel.total, frames(0.2))
    unexplained = speechless & (level > max(_AUDIBLE, 10 ** (least_db / 10)))

    def is_tune(first: int, stop: int) -> bool:
        sound = channel.samples[first * HOP : stop * HOP]
        return unexplained[first:stop].mean() > 0.6 and _holds_notes(sound)

    return _lasting(unexplained, is_tune, 3.0, 1.0)


def _holds_notes(samples: Floats) -> bool:
    """Whether the spectrum's fine peaks last a while and lie on a scale. Either may make up for
    the other: a pad is blurred but slow, and a plucked tune is quick but in tune.
    """
    pieces = samples[: len(samples) // _PIECE * _PIECE].reshape(-1, _PIECE)
    fine = np.abs(np.fft.rfft(pieces * np.hanning(_PIECE), 4 * _PIECE))[:, _NOTE_BINS]
    fine /= np.linalg.norm(fine, axis=1, keepdims=True) + TINY
    root = np.sqrt(fine, dtype=np.float32)
    peaks = root - np.repeat(pool(root, 64), 64, axis=1)
    peaks /= np.linalg.norm(peaks, axis=1, keepdims=True) + TINY
    # Taking out what is always there leaves nothing of a hum or a buzz.
    peaks -= median(peaks)
    power = np.sum(peaks**2, axis=1)
    if power.mean() < 0.15:
        return False
    lasting = np.sum(peaks[1:] * peaks[:-1]) / power.sum()
    notes = np.sum(np.maximum(fine - median(fine), 0) ** 2, axis=0)
    in_tune = np.abs(notes @ _SEMITONE_PHASES) / (notes.sum() + TINY)
    return bool(lasting + in_tune > _MUSICAL)
