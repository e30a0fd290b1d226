"""The far side's voice on the near side's channel: cancel it, and bound what is left."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.speech.channel import BLOCK, Channel
from callgauge.speech.echo_paths import EchoPath, find_paths, following
from callgauge.speech.frames import TINY, quantile, runs, smooth, spread, to_mask
from callgauge.speech.spectrum import BANDS, HOP, Floats, frames

# An echo is weaker than its source. Anything louder is a mix, or the source seen from its echo.
_MAX_GAIN = 0.7
# Only a mix comes early, and then at much the level of its source.
_EARLY_GAINS = (0.1, 2.5)
# Under -40 dB, what seems to be a copy may be the channel's own background.
_FAINTEST = 1e-4
# Two channels that each hold the other's voice, less than 7 dB down, cannot be parted.
_BLENDED = 10**-1.4
# A leak is this many times what the steady echo explains, for 0.3 s in all. It is taken to reach
# a little before and after the frames in which it is seen.
_LEAK, _LEAST_LEAK, _ROUND_A_LEAK = 4, frames(0.3), (frames(0.2), frames(0.25))
# The canceller's blocks (512 ms) hold a room's early reflections.
_FILTER = 4096
# A block is trusted, or not, in groups of bins (125 Hz).
_GROUP = 64
_TAPER = np.sqrt(np.hanning(_FILTER + 1)[:-1]).astype(np.float32)
# Rooms to choose from, by the dB that an echo loses in a frame: RT60 0.16, 0.4 and 0.8 s.
_DECAYS_DB = (3.0, 1.2, 0.6)


@dataclass(frozen=True)
class Echo:
    """An echo, dealt with.

    Attributes:
        paths: When it was there, and how late.
        cleaned: The near channel with the predictable part taken out.
        residue: The most power that may remain of it, in each band and frame.
    """

    paths: list[EchoPath]
    cleaned: Channel
    residue: Floats


class _Copy(NamedTuple):
    """How one channel follows the other along a `path`.

    Attributes:
        gain: Its power over the other's, while that is loud.
        always: Whether it lasts for most of the window, and is hardly ever much under that gain.
    """

    path: EchoPath
    gain: float
    always: bool


class Echoes(NamedTuple):
    """Each channel's echo of the other. `blended` if each is mostly the same mix of both."""

    left: Echo | None
    right: Echo | None
    blended: bool


def remove_echoes(left: Channel, right: Channel) -> Echoes:
    """Take each channel's voice out of the other, where it is in it."""
    late_left = _copies(left, right, find_paths(left, right))
    late_right = _copies(right, left, find_paths(right, left))
    into_left = late_left + _early(left, right, late_right)
    into_right = late_right + _early(right, left, late_left)
    gains = [max((c.gain for c in way if c.always), default=0) for way in (into_left, into_right)]
    return Echoes(
        _remove(left, right, _real(into_left, into_right)),
        _remove(right, left, _real(into_right, into_left)),
        gains[0] * gains[1] > _BLENDED,
    )


def _early(near: Channel, far: Channel, reverse: list[_Copy]) -> list[_Copy]:
    """The copies that come before their source, as where a recorder writes one track late."""
    least, most = _EARLY_GAINS
    paths = [c.path._replace(delay=-c.path.delay) for c in reverse if c.path.delay and not c.always]
    return [c for c in _copies(near, far, paths) if c.always and least < c.gain < most]


def _copies(near: Channel, far: Channel, paths: list[EchoPath]) -> list[_Copy]:
    copies = []
    for path in paths:
        source = _delayed(far.total, path.delay)[path.first : path.stop]
        speaking = source > far.peak / 10
        if speaking.any():
            ratio = near.total[path.first : path.stop] / (source + TINY)
            gain = quantile(ratio[speaking], 0.3)
            always = quantile(ratio[source > far.peak / 100], 0.03) > gain / 8 > _FAINTEST
            copies.append(_Copy(path, gain, always and 2 * len(source) > len(near.total)))
    return copies


def _real(copies: list[_Copy], reverse: list[_Copy]) -> list[EchoPath]:
    """The paths that are not the `reverse` ones, seen from their far end.

    A channel that holds the mix may have the other's voice at any level, but has it always.
    """
    far_is_mix = any(copy.always and copy.gain >= _MAX_GAIN for copy in reverse)
    return [
        copy.path
        for copy in copies
        if (copy.always or not far_is_mix)
        and (copy.gain < _MAX_GAIN or (copy.always and not any(r.always for r in reverse)))
    ]


def _remove(near: Channel, far: Channel, paths: list[EchoPath]) -> Echo | None:
    if not paths:
        return None
    samples = near.samples.copy()
    for first, stop, delay in paths:
        part = slice(first * HOP, stop * HOP)
        samples[part] = _cancel(samples[part], _delayed(far.samples, delay * HOP)[part], far.peak)
    cleaned, residue = Channel.of(samples), np.zeros_like(near.bands)
    for first, stop, delay in paths:
        source = _delayed(far.bands, delay)[:, first:stop]
        residue[:, first:stop] = _residue(cleaned.between(first, stop), source, far.peak)
    return Echo(paths, cleaned, residue)


def _delayed(values: Floats, steps: int) -> Floats:
    shifted = np.roll(values, steps, axis=-1)
    shifted[..., slice(steps) if steps >= 0 else slice(steps, None)] = 0
    return shifted


def _cancel(near: Floats, far: Floats, peak: float) -> Floats:
    """Subtract the best fixed filter of `far`, fitted mostly where the near side is silent."""
    half = _FILTER // 2
    both = np.zeros((2, (len(near) // half + 3) * half), np.float32)
    both[:, half : half + len(near)] = near, far
    windows = np.lib.stride_tricks.sliding_window_view(both, _FILTER, axis=1)[:, ::half]
    used = np.flatnonzero(np.vecdot(windows[1], windows[1]) > _FILTER * peak * 1e-4)
    if not len(used):
        return near
    # Gathering the windows first would take one more pass over them.
    tapered = np.empty((2, len(used), _FILTER), np.float32)
    for row, window in enumerate(used):
        np.multiply(windows[:, window], _TAPER, out=tapered[:, row])
    # Only with a `norm`, and a bin for every frequency, does NumPy take its quick way.
    spectra = np.fft.rfft(tapered, norm="ortho")
    groups = (len(used), -1, _GROUP)
    heard, source = (side[:, :-1].reshape(groups) for side in spectra)
    cross, power = heard * source.conj(), np.abs(source) ** 2

    def fit(left: NDArray[np.complex64]) -> NDArray[np.complex64]:
        """The filter, trusting each group of each block by how little is `left` in it."""
        rest = np.vecdot(left.view(np.float32), left.view(np.float32)) / _GROUP
        trust = (1 / (rest + rest.mean() * 1e-5 + TINY / _FILTER)).T[:, None]
        # The 3 shrinks the filter to nothing in bins where the far side is lost in the rest.
        weighed = (trust @ cross.view(np.float32).swapaxes(0, 1)).view(np.complex64)
        return np.asarray(weighed / (trust @ power.swapaxes(0, 1) + 3))[:, 0]

    spectra[1] *= np.append(fit(heard - source * fit(heard)), np.complex64(0))
    waves = np.fft.irfft(spectra[1], norm="ortho", out=tapered[0])
    waves *= _TAPER
    halves = both[0].reshape(-1, half)
    halves[used] -= waves[:, :half]
    halves[used + 1] -= waves[:, half:]
    return np.asarray(both[0, half : half + len(near)])


def _ringing(power: Floats, decay_db: float) -> Floats:
    """`power` along its last axis, as it would die away in a room."""
    ramp = np.arange(power.shape[-1], dtype=np.float32) * np.float32(decay_db * np.log(10) / 10)
    return np.asarray(np.exp(np.maximum.accumulate(np.log(power + TINY) + ramp, axis=-1) - ramp))


def _residue(near: Channel, source: Floats, peak: float) -> Floats:
    """Bound what cancelling left: distortion, late reflections, and a path that moved."""
    total, heard = spread(source.sum(axis=0), 2, 2), smooth(near.total, 3)
    tails = [_ringing(total, decay) for decay in _DECAYS_DB]
    during = tails[-1] > peak / 300
    misfits = []
    for tail in tails:
        ratio = np.log((heard[during] + TINY) / tail[during])
        misfits.append(quantile(ratio, 0.7) - quantile(ratio, 0.1))
    room = int(np.argmin(misfits))
    # A loudspeaker that distorts spills some of every band into all the others.
    shape = _ringing(spread(source, 2, 2) + total * np.float32(0.03 / BANDS), _DECAYS_DB[room])

    noise = np.repeat(near.background(near.quiet_blocks()), BLOCK, axis=1)
    sounding = tails[room] > peak / 100
    residue = _fitted(near.bands, noise, shape, np.flatnonzero(sounding)[::2])
    # An echo canceller lets a little through whenever it must adapt: an echo that comes and goes.
    beyond = sounding & (near.total > _LEAK * (residue.sum(axis=0) + noise.sum(axis=0)))
    leaking = following(near.bands, source, peak) & beyond
    at = np.flatnonzero(leaking)
    if len(at) < _LEAST_LEAK or quantile(near.total[at] / tails[room][at], 0.5) > _MAX_GAIN:
        return residue
    leak = _fitted(near.bands, noise, shape, at)
    return np.maximum(residue, leak * to_mask(runs(leaking), len(total), *_ROUND_A_LEAK))


def _fitted(bands: Floats, noise: Floats, shape: Floats, at: NDArray[np.intp]) -> Floats:
    """`shape`, scaled to cover each band in those of the frames `at` that hold only echo."""
    heard, expected = bands[:, at], shape[:, at]
    overall = smooth(heard.sum(axis=0), 9) / smooth(expected.sum(axis=0), 9)
    ratios = np.maximum(heard - 2 * noise[:, at], 0) / expected
    alone = np.sort(ratios[:, overall <= 5 * quantile(overall, 0.3)], axis=1)
    return np.asarray(shape * alone[:, int(0.95 * (alone.shape[1] - 1)), None])
