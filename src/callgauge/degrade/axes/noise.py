"""Noise at a signal-to-noise ratio, both measured over the active speech."""

import math
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from callgauge import audio
from callgauge.call import Samples
from callgauge.degrade.activity import active_speech, frame_powers, frames, power
from callgauge.degrade.axis import FRAME_S, Effect, LineAxis, Scene, Stage
from callgauge.errors import InputError
from callgauge.messages import msg

# Made by `scripts/make_babble.py`.
BABBLE = Path(__file__).parents[1] / "data" / "babble.opus"
# How much of the user's noise is used, in seconds; more would only fill memory.
MAX_NOISE_S = 600
# A stretch of noise under this share of its mean power is a lull, too quiet to scale up.
LULL = 0.05
# On a live line, the noise has the same power over any stretch as long as a short turn, in seconds.
TURN_S = 2

_LOOP_S = 16


@cache
def _gaussian() -> Samples:
    """A value for each 16 bits. Picking from these is several times as fast as drawing anew."""
    half = np.random.default_rng(0).standard_normal(1 << 15)
    return _unit(np.concatenate([half, -half]))


def _white(snr_db: float, scene: Scene) -> Effect:
    size = np.float32(math.sqrt(active_speech(scene.speech, scene.rate)[0] / power(snr_db)))

    def add(samples: Samples) -> Samples:
        picks = scene.rng.bit_generator.random_raw(-(-len(samples) // 4)).view(np.uint16)
        noisy = _gaussian().take(picks[: len(samples)], mode="wrap")
        noisy *= size
        noisy += samples
        return noisy

    return add


class _Loop:
    """Noise at a power of 1, in whole frames, to be played round and round."""

    def __init__(self, noise: NDArray[np.floating[Any]], rate: int) -> None:
        self.size = round(FRAME_S * rate)
        self.samples = _unit(np.resize(noise, max(len(noise) // self.size, 1) * self.size))
        self.powers = frame_powers(self.samples, rate)
        self._rate = rate

    def power_under(self, active: NDArray[np.intp], first: int) -> float:
        """The mean power in those frames of a clip, if the noise is played from frame `first`."""
        return float(self.powers.take(active + first, mode="wrap").sum()) / len(active)

    @cached_property
    def steady(self) -> "_Loop":
        """The same with its drift taken out, for a line on which speech may come at any time."""
        window = np.hanning(round(TURN_S / FRAME_S))
        around = np.pad(self.powers, (len(window) // 2, (len(window) - 1) // 2), "wrap")
        drift = np.maximum(np.convolve(around, window / window.sum(), "valid"), LULL)
        return _Loop(self.samples / np.sqrt(drift, dtype=np.float32).repeat(self.size), self._rate)


def _looped(source: Callable[[Scene], _Loop]) -> Callable[[float, Scene], Effect]:
    """Noise that is played from a random place."""

    def build(snr_db: float, scene: Scene) -> Effect:
        loop = source(scene) if scene.whole else source(scene).steady
        speech_power, active = active_speech(scene.speech, scene.rate)
        first = int(scene.rng.random() * len(loop.powers))
        noise_power = loop.power_under(active, first) if scene.whole else 1.0
        if noise_power < LULL:
            # Start so that the noise's loudest frame falls in the middle of the speech.
            first = int(loop.powers.argmax() - active[len(active) // 2])
            noise_power = loop.power_under(active, first)
        size = np.float32(math.sqrt(speech_power / power(snr_db) / noise_power))
        at = first * loop.size

        def add(samples: Samples) -> Samples:
            nonlocal at
            noisy = rest = np.empty_like(samples)
            while len(rest):
                stretch = loop.samples[at % len(loop.samples) :][: len(rest)]
                np.multiply(stretch, size, out=rest[: len(stretch)])
                rest, at = rest[len(stretch) :], at + len(stretch)
            noisy += samples
            return noisy

        return add

    return build


def _unit(noise: NDArray[np.floating[Any]]) -> Samples:
    return np.asarray(noise / noise.std(), np.float32)


def recording(path: Path, rate: int) -> _Loop:
    """A file's noise, mixed to mono.

    Raises:
        InputError: The file is not audio, or is silent.
    """
    return _read(path, rate, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=4)
def _read(path: Path, rate: int, _version: int) -> _Loop:
    blocks, count = [np.zeros(0, np.float32)], 0
    for block in audio.open_audio(path).blocks(rate):
        blocks.append(block.mean(axis=0))
        if (count := count + block.shape[1]) >= MAX_NOISE_S * rate:
            break
    noise = np.concatenate(blocks)
    if not (len(noise) and np.ptp(frames(noise, rate))):
        raise InputError(path, msg("it is silent, so it cannot serve as noise"))
    return _Loop(noise - noise.mean(), rate)


def _users(scene: Scene) -> _Loop:
    assert scene.noise_file, "a Degradation with the noise axis has a file"
    return recording(scene.noise_file, scene.rate)


def _shaped(rate: int, corner_hz: float, order: float, seed: int) -> Samples:
    """Noise that falls by 6 dB an octave for each `order` above the corner, and under 100 Hz."""
    hz = np.fft.rfftfreq(_LOOP_S * rate, 1 / rate)
    shape = hz**2 / (hz**2 + 100**2) / (1 + (hz / corner_hz) ** 2) ** (order / 2)
    phases = np.random.default_rng(seed).random(len(hz))
    return _unit(np.fft.irfft(shape * np.exp(2j * np.pi * phases)))


@lru_cache(maxsize=4)
def _car(rate: int) -> _Loop:
    """A cabin at speed: the road's rumble, some wind, and four cylinders at 2,400 rpm."""
    seconds = np.arange(_LOOP_S * rate) / rate
    phase = 2 * np.pi * 80 * seconds + 12 * np.sin(2 * np.pi * seconds / _LOOP_S)
    engine = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 6))
    return _Loop(_shaped(rate, 200, 1.5, 1) + 0.3 * _shaped(rate, 1200, 1, 2) + 0.4 * engine, rate)


@lru_cache(maxsize=4)
def _traffic(rate: int) -> _Loop:
    """Distant traffic, and the tyres of three cars that pass close by."""
    seconds = np.arange(_LOOP_S * rate) / rate
    apart = [(seconds - at + _LOOP_S / 2) % _LOOP_S - _LOOP_S / 2 for at in (2.0, 6.5, 12.5)]
    passing = np.sqrt(sum(1 / (1 + (away_s / 0.8) ** 2) for away_s in apart))
    return _Loop(0.6 * _shaped(rate, 300, 1, 3) + passing * _shaped(rate, 1200, 2, 4), rate)


def _axis(name: str, summary: str, build: Callable[[float, Scene], Effect]) -> LineAxis[float]:
    ladder = (40, 30, 25, 20, 15, 10, 7.5, 5, 2.5, 0, -2.5, -5, -10, -15, -20)
    return LineAxis(name, summary, "dB SNR", Stage.NOISE, ladder, (-30, 60), build)


AXES = (
    _axis("white", msg("white noise"), _white),
    _axis(
        "babble", msg("ten people talking"), _looped(lambda scene: recording(BABBLE, scene.rate))
    ),
    _axis("car", msg("inside a moving car"), _looped(lambda scene: _car(scene.rate))),
    _axis("traffic", msg("beside a road"), _looped(lambda scene: _traffic(scene.rate))),
    _axis("noise", msg("your own recording of noise"), _looped(_users)),
)
