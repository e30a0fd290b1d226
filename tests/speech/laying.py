"""Calls laid out from the sample call's voices."""

from functools import cache

import numpy as np
from scipy.signal import butter, fftconvolve, sosfilt

from callgauge import audio, sample
from callgauge.call import spans
from callgauge.speech.activity import detect

RATE = 8000
CUTS = {
    "ask": (0, 25.534, 26.654),
    "bid": (0, 35.085, 36.663),
    "okay": (0, 22.894, 23.367),
    "reply": (1, 8.665, 11.639),
    "pitch": (1, 27.594, 34.485),
}
SCRIPT = [("reply", 0.5), ("ask", 4.0), ("pitch", 6.0), ("okay", 8.0), ("bid", 10.0)]
SCRIPT += [("ask", 14.5), ("reply", 16.5), ("ask", 20.5), ("reply", 22.5)]


@cache
def clip(name):
    side, start, end = CUTS[name]
    return audio.read(sample.RECORDING, RATE)[0][side, round(start * RATE) : round(end * RATE)]


def laps(count):
    return [(name, at + 28 * lap) for lap in range(count) for name, at in SCRIPT]


def lay(script=SCRIPT, seconds=28):
    tracks = np.random.default_rng(0).normal(0, 1e-4, (2, seconds * RATE))
    for name, start in script:
        add(tracks[CUTS[name][0]], clip(name), start)
    return tracks


def add(row, sound, start):
    row[round(start * RATE) :][: len(sound)] += sound


def hear(tracks):
    return detect(audio.ArrayAudio(*tracks.astype(np.float32), RATE))


def assert_speech(track, side, within, script=SCRIPT):
    known = [(at, at + len(clip(name)) / RATE) for name, at in script if CUTS[name][0] == side]
    np.testing.assert_allclose(spans.merge(track.speech, 0.6), sorted(known), atol=within)


def kinds(track, kind):
    return [sound[:2] for sound in track.sounds if sound.kind == kind]


def noise(db, seconds=28):
    pinkish = sosfilt(
        butter(1, 500, fs=RATE, output="sos"), np.random.default_rng(1).normal(size=seconds * RATE)
    )
    return pinkish / pinkish.std() * clip("ask").std() * 10 ** (db / 20)


def tone(hertz, seconds, level=0.1):
    time = np.arange(round(seconds * RATE)) / RATE
    return level * sum(np.sin(2 * np.pi * each * time) for each in hertz)


def echo(far, delay_s, db):
    room = np.random.default_rng(2).normal(size=800) * np.exp(-np.arange(800) / 120) * 0.08
    heard = fftconvolve(np.tanh(4 * far), np.r_[np.zeros(round(delay_s * RATE)), 1, room])
    return heard[: len(far)] * far.std() / heard.std() * 10 ** (db / 20)
