"""When one side's voice comes back on the other's channel, and how late.

An echo's bands rise and fall with its source's. Unlike the waveform, that survives codecs.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from callgauge.speech.channel import Channel
from callgauge.speech.frames import TINY, Mask, runs, smooth
from callgauge.speech.spectrum import BANDS, Floats, frames

# Speakerphones return the voice within 300 ms. A bot's recorder hears it after a round trip
# through every buffer on the way, which can take over a second.
MAX_DELAY_S = 2.0
# Delays are tried in steps of two frames. Those below zero cannot be real, and so help to show
# what chance looks like.
_EARLY, _LATE = frames(0.4) // 2, frames(MAX_DELAY_S) // 2
_SHORTEST = frames(3.2)
# How far the best delay must stand out from all others, in their standard deviations.
_STANDS_OUT = 5.5
# So late an echo may be one side saying the other's words back. It must stand out without its
# best eight sections, too.
_PROMPT, _PHRASE = frames(0.7) // 2, 8
# A path may change, as when the speakerphone is switched on, at any section (512 ms). It has
# changed if two paths explain this much more than one, each with 3 s of the far side's speech.
_SECTION = 64
_BETTER = 1.35
_LEAST_TALK = frames(3.0)
# A section is silent if the squares of its changes sum to less than this. Speech gives hundreds.
_STILL = 0.05
# An echo is there at some moment if, over 13 steps (0.2 s), the two sounds' changes agree this
# well (cosine). By chance they agree by about 0.15.
_MOMENT, _AGREES = 13, 0.6


class EchoPath(NamedTuple):
    """An echo that comes `delay` frames late, between two frames."""

    first: int
    stop: int
    delay: int


def find_paths(near: Channel, far: Channel) -> list[EchoPath]:
    """The stretches in which `near` follows `far`."""
    peak, count = far.peak, near.bands.shape[1]
    if peak < 100 * TINY or count < _SHORTEST:
        return []
    heard, source = _changes(near.bands, peak * 1e-7), _changes(far.bands, peak * 1e-4)
    # Each section's agreement at each delay, from -_EARLY to _LATE.
    padded = np.zeros((_EARLY + len(heard) + _LATE, BANDS), np.float32)
    padded[_EARLY:-_LATE] = heard
    sections = source.reshape(-1, _SECTION // 2 * BANDS)
    shifted = sliding_window_view(padded.ravel(), source.size)[::BANDS].reshape(-1, *sections.shape)
    scores = np.zeros((len(sections), len(shifted)), np.float32)
    # Where the far side is silent, nothing can agree with it.
    for first, stop in runs(np.vecdot(sections, sections) > _STILL).tolist():
        scores[first:stop] = np.vecdot(shifted[:, first:stop], sections[first:stop]).T
    talk = np.add.reduceat(far.talking, range(0, count, _SECTION), dtype=np.float32)
    paths = []
    for first, stop in _steady(scores, talk, 0, len(talk)):
        delay = _best_delay(scores[first:stop])
        if delay is not None:
            paths.append(EchoPath(first * _SECTION, min(stop * _SECTION, count), delay))
    return paths


def following(heard: Floats, source: Floats, peak: float) -> Mask:
    """The frames in which the bands `heard` rise and fall with those of their `source`."""
    near, far = _changes(heard, peak * 1e-7), _changes(source, peak * 1e-4)
    both, own, other = (
        smooth(np.vecdot(a, b), _MOMENT) for a, b in ((near, far), (near, near), (far, far))
    )
    return np.repeat(both > _AGREES * np.sqrt(own * other) + 0.1, 2)[: heard.shape[1]]


def _changes(bands: Floats, floor: float) -> Floats:
    """How each band's level changes, a row for each two frames, in whole sections."""
    level = np.ascontiguousarray(np.log(bands[:, 0::2] + bands[:, 1::2] + np.float32(floor)).T)
    changes = np.zeros((len(level) + -len(level) % (_SECTION // 2), BANDS), np.float32)
    np.clip(level[2:] - level[:-2], -1.5, 1.5, out=changes[2 : len(level)])
    return changes


def _best_delay(sections: Floats) -> int | None:
    scores = sections.sum(axis=0)
    best = int(np.argmax(scores[_EARLY:]))
    others = scores[np.abs(np.arange(len(scores)) - int(np.argmax(scores))) > 6]
    chance, score = others.std(), scores[_EARLY + best]
    if score <= max(_STANDS_OUT * chance, 0.8 * scores.max()):
        return None
    if best > _PROMPT:
        phrase = np.convolve(sections[:, _EARLY + best], np.ones(_PHRASE)).max()
        if score - phrase < _STANDS_OUT * chance:
            return None
    return 2 * best


def _steady(scores: Floats, talk: Floats, first: int, stop: int) -> list[tuple[int, int]]:
    """Split a run of sections wherever the path changes."""
    before = np.cumsum(scores[first:stop, _EARLY:], axis=0)
    talked = np.cumsum(talk[first:stop])
    cuts = np.flatnonzero(np.minimum(talked, talked[-1] - talked) >= _LEAST_TALK)
    if not len(cuts):
        return [(first, stop)]
    fits = before[cuts].max(axis=1) ** 2 / talked[cuts]
    fits += (before[-1] - before[cuts]).max(axis=1) ** 2 / (talked[-1] - talked[cuts])
    cut = first + 1 + int(cuts[np.argmax(fits)])
    halves = [_best_delay(scores[part]) for part in (slice(first, cut), slice(cut, stop))]
    if halves[0] == halves[1] or fits.max() < _BETTER * before[-1].max() ** 2 / talked[-1]:
        return [(first, stop)]
    return _steady(scores, talk, first, cut) + _steady(scores, talk, cut, stop)
