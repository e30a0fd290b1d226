"""Running the audio axes: over a whole clip, or over a live call a frame at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from callgauge.audio import resample
from callgauge.call import Samples
from callgauge.degrade.axis import Effect, Level, LineAxis, Scene, SpeakerAxis, Stage
from callgauge.degrade.degradation import Degradation, all_axes
from callgauge.errors import UsageError
from callgauge.messages import msg

# What a change of rate may hold back in a live call, in seconds: twice its filter's reach.
RESAMPLING_DELAY_S = 0.004


def respeak(samples: Samples, rate: int, degradation: Degradation) -> Samples:
    """One mono utterance under the speaker's axes alone. Only `speed` changes its length."""
    samples = np.ascontiguousarray(samples, np.float32)
    if samples.ndim != 1:
        raise UsageError(
            msg("degrade one channel at a time: these samples have shape {shape}", samples.shape)
        )
    for name, level in degradation.levels.items():
        if isinstance(axis := all_axes()[name], SpeakerAxis) and len(samples):
            samples = axis.respeak(samples, rate, float(level))
    return samples


def degrade_clip(
    samples: Samples, rate: int, degradation: Degradation, far: Samples | None = None
) -> Samples:
    """A mono clip under every audio axis, at the same rate and not shifted in time.

    Args:
        samples: Speech, with any silence around it. The result may pass full scale.
        rate: Its rate in Hz.
        degradation: The axes and the seed. Those on wording are passed over.
        far: The other side over the same time, for `echo`; without it, the clip echoes itself.

    Raises:
        NoSpeechError: A level was to be set against the speech, and the clip is silent.
    """
    samples = respeak(samples, rate, degradation)
    if not len(samples):
        return samples
    speech = samples
    heard = None if far is None else lambda count: np.pad(far, (0, count))[:count]
    for axis, level in _on_the_line(degradation):
        scene = Scene(rate, degradation.rng(axis), speech, True, heard, degradation.noise_file)
        samples = _run_whole(axis, level, scene, samples)
        # Each noise is set against the speech, not against the noises before it.
        speech = speech if axis.stage is Stage.NOISE else samples
    return samples


class LiveLine:
    """The room and the line for one whole call. Noise and reverberation run on between turns.

    Pass each utterance through `respeak`, and every frame that the caller sends, silent ones
    included, through this. Frames are mono, and a multiple of 20 ms long.

    Args:
        degradation: The axes and the seed. Those on wording and the speaker are passed over.
        rate: The line's rate in Hz, a multiple of 1,000.
        speech: Some of the caller's speech as it will be sent, by which levels are set.
        far: For `echo`: given a count, the next so many samples that the caller hears, at `rate`.

    Attributes:
        delay_s: How much later the sound leaves than it came: under 20 ms for a codec. Take it
            off a latency that was measured from the sound as it came.
    """

    def __init__(
        self,
        degradation: Degradation,
        rate: int,
        speech: Samples,
        far: Callable[[int], Samples] | None = None,
    ) -> None:
        self.delay_s = 0.0
        self._effects: list[Effect] = []
        sample, noise_file = speech, degradation.noise_file
        for axis, level in _on_the_line(degradation):
            own_rate, delay = _format(axis, level, rate)
            scene = Scene(own_rate, degradation.rng(axis), speech, False, far, noise_file)
            effect = axis.build(level, scene)
            self.delay_s += delay / own_rate
            if own_rate == rate:
                self._effects.append(effect)
            else:
                self._effects += [_converter(rate, own_rate), effect, _converter(own_rate, rate)]
                self.delay_s += 2 * RESAMPLING_DELAY_S
            if axis.stage < Stage.CODEC:
                scene = Scene(rate, degradation.rng(axis), speech, True, None, noise_file)
                sample = _run_whole(axis, level, scene, sample)
                speech = speech if axis.stage is Stage.NOISE else sample

    def __call__(self, frame: Samples) -> Samples:
        for effect in self._effects:
            frame = effect(frame)
        return frame


def _on_the_line(degradation: Degradation) -> Iterator[tuple[LineAxis[Any], Level]]:
    for name, level in degradation.levels.items():
        if isinstance(axis := all_axes()[name], LineAxis):
            yield axis, level


def _format(axis: LineAxis[Any], level: Level, rate: int) -> tuple[int, int]:
    """The rate at which an effect works on a line of `rate`, and its delay in samples."""
    return axis.rate(level) if axis.rate else rate, axis.delay(level) if axis.delay else 0


def _run_whole(axis: LineAxis[Any], level: Level, scene: Scene, samples: Samples) -> Samples:
    rate, delay = _format(axis, level, scene.rate)
    if rate == scene.rate and not delay:
        return axis.build(level, scene)(samples)
    effect = axis.build(level, replace(scene, rate=rate))
    # One sample more than the delay, as changing the rate may round the length down.
    done = effect(np.pad(resample(samples, scene.rate, rate), (0, delay + 1)))[delay:]
    return resample(done, rate, scene.rate)[: len(samples)]


def _converter(rate: int, new_rate: int) -> Effect:
    """A change of rate that gives a whole frame for each frame, `RESAMPLING_DELAY_S` late."""
    import av

    resampler = av.AudioResampler("flt", "mono", new_rate)
    ready = np.zeros(round(RESAMPLING_DELAY_S * new_rate), np.float32)

    def convert(samples: Samples) -> Samples:
        nonlocal ready
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples)[None], "flt", "mono")
        frame.rate = rate
        ready = np.concatenate([ready, *(f.to_ndarray()[0] for f in resampler.resample(frame))])
        due, ready = np.split(ready, [len(samples) * new_rate // rate])
        return due

    return convert
