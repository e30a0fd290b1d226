import numpy as np
import pytest

from callgauge.speech.channel import Channel, filled_out
from callgauge.speech.frames import median
from callgauge.speech.network import STEP, speech_probability
from callgauge.speech.spectrum import HOP, WINDOW, bin_power
from tests.speech.laying import RATE, lay


def by_fft(samples):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples, (HOP, HOP - 1)), WINDOW)
    return np.abs(np.fft.rfft(windows[::HOP] * np.hanning(WINDOW + 1)[:-1])) ** 2


def test_a_channel_has_the_spectrum_of_an_fft_across_silences_and_chunks():
    samples = np.random.default_rng(0).normal(0, 0.03, 20 * RATE + 77).astype(np.float32)
    samples[RATE : 3 * RATE] = samples[15 * RATE : 16 * RATE] = 0
    channel = Channel.of(samples)
    np.testing.assert_allclose(channel.bins, by_fft(channel.samples), atol=1e-5)


@pytest.mark.parametrize(("size", "whole"), [(1, 2048), (300, 2048), (4096, 4096), (5000, 5120)])
def test_pieces_are_filled_out_with_their_mirrored_end(size, whole):
    sound = np.random.default_rng(0).normal(size=(2, size)).astype(np.float32)
    expected = np.pad(sound, ((0, 0), (0, whole - size)), "symmetric")
    np.testing.assert_array_equal(filled_out([sound[:, :-3], sound[:, -3:]]), expected)


def test_an_offset_is_taken_out_of_a_copy_and_not_out_of_silence():
    samples = np.repeat(np.array([0.25, 0], np.float32), 4096)
    assert not Channel.of(samples).samples.any()
    assert samples[0] == 0.25


def test_clips_are_heard_alike_together_and_alone():
    sound = np.sqrt(bin_power(lay()[0, 4 * RATE :].astype(np.float32)))
    steps = np.array([5, 40, 1, 12, 12, 3, 25, 7, 9, 30, 2])
    clips = np.split(sound, np.cumsum(steps) * STEP)[:-1]
    alone = [speech_probability(clip, np.array([len(clip) // STEP])) for clip in clips]
    together = speech_probability(np.concatenate(clips), steps)
    np.testing.assert_allclose(together, np.concatenate(alone), atol=1e-4)
    assert together.min() < 0.1 < 0.9 < together.max()


@pytest.mark.parametrize("shape", [(1,), (6,), (7,), (4, 3), (5, 3)])
def test_the_median_is_numpys(shape):
    values = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    np.testing.assert_array_equal(median(values), np.median(values, axis=0))
