"""Train the network of `speech/foreground.py`: `python -m scripts.train_foreground`.

It learns from voices laid over one another at random. All are English, so the Korean voices and
Asterisk's stay unheard for `benchmarks/lines.py`.
"""

import csv
from collections import defaultdict

import numpy as np
import soxr
from scipy.signal import fftconvolve

from benchmarks import DATA, bad_lines
from benchmarks.bad_lines import RATE, gain, rms
from callgauge import audio
from callgauge.speech import foreground
from callgauge.speech.activity import detect
from callgauge.speech.frames import join, pool, runs, to_mask
from callgauge.speech.spectrum import BANDS, HOP, band_power, bin_power

SCENES, SCENE = 1500, 640 * foreground.STEP * HOP
WIDTH, ROUNDS, BATCH, PIECE = 48, 9000, 12, 160


def speakers():
    """Each speaker's utterances."""
    said = defaultdict(list)
    for corpus in ("speechocean762", "fsdd"):
        with (DATA / corpus / "clips.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                said[corpus, row["speaker"]].append(bad_lines.load(DATA / corpus / row["file"]))
    for path in sorted([*DATA.glob("harper-valley/calls/*.flac"), *DATA.glob("clinic*/*.mp3")]):
        tracks = audio.read(path, RATE)[0]
        for side, track in enumerate(detect(audio.ArrayAudio(*tracks, RATE))[:2]):
            cuts = (np.multiply(span, RATE).astype(int) for span in track.speech)
            said[path, side] += [tracks[side, a:b] for a, b in cuts if b - a > RATE // 4]
    return [clips for clips in said.values() if clips]


def trimmed(clip, under_db):
    """A clip from its first sound to its last, and the frames in which it speaks."""
    power = pool(clip**2, HOP)
    found = join(
        runs(np.convolve(power, np.ones(3) / 3, "same") > power.max() * gain(-2 * under_db)), 25
    )
    found = found[found[:, 1] - found[:, 0] > 5]
    if not len(found):
        found = np.array([[0, len(power)]])
    first, stop = found[0, 0], found[-1, 1]
    return clip[first * HOP : stop * HOP], to_mask(found, stop)[first:]


def talk(rng, people, pause, spread_db, short):
    """One scene's worth of speech, by one speaker or many, and the frames in which it speaks."""
    sound, speaking = np.zeros(SCENE + 15 * RATE, np.float32), np.zeros(2 * SCENE // HOP, bool)
    at, alone, under_db = (
        int(rng.uniform(0, pause[1] / 2) * RATE) // HOP,
        rng.random() < 0.5,
        rng.uniform(17, 32),
    )
    person = None
    while at * HOP < SCENE:
        if person is None or not alone:
            person, pitch = people[rng.integers(len(people))], rng.uniform(0.85, 1.2)
        clip = soxr.resample(
            person[rng.integers(len(person))][: 8 * RATE], RATE, RATE * pitch, "LQ"
        )
        clip, speaks = trimmed(clip, under_db)
        if rng.random() < short:
            clip, speaks = trimmed(clip[: int(rng.uniform(0.15, 0.7) * RATE)], under_db)
        sound[at * HOP :][: len(clip)] = clip / rms(clip) * gain(rng.normal(0, spread_db))
        speaking[at:][: len(speaks)] = speaks
        at += len(speaks) + int(rng.uniform(*pause) * RATE) // HOP
    return sound[:SCENE], speaking[: SCENE // HOP]


def in_a_room(rng, sound, direct_db):
    tail = rng.normal(size=3200) * np.exp(-np.arange(3200) / rng.uniform(150, 800))
    tail *= gain(-direct_db) / np.linalg.norm(tail)
    tail[0] = 1
    return fftconvolve(sound, tail.astype(np.float32))[:SCENE]


def coloured(rng, sound):
    """A sound's spectrum as some microphone or loudspeaker would bend it."""
    knots = np.cumsum(rng.normal(0, 3.5, 5)) + np.array([rng.uniform(-8, 4), 0, 0, 0, 0])
    curve = np.interp(np.arange(BANDS), (0, 2, 6, 11, BANDS), knots)
    return band_power(bin_power(sound)) * gain(2 * curve).astype(np.float32)[:, None]


def scene(rng, people):
    """The network's input for one scene, and the right verdicts."""
    own, speaking = talk(rng, people, (0.25, 5.0), rng.uniform(0, 3.5), short=0.3)
    other, talking = talk(rng, people, (0.05, rng.choice([0.4, 0.8, 2.5])), rng.uniform(0, 2), 0)
    if rng.random() < 0.25:
        own = in_a_room(rng, own, rng.uniform(5, 20))
    if rng.random() < 0.3:  # Broadcasts are compressed.
        other = np.tanh(other / 2)
    if rng.random() < 0.85:
        other = in_a_room(rng, other, rng.uniform(-5, 10))
    noise = bad_lines.ambient(rng.choice(["city", "coffee-shop", "train", "wind"]), SCENE, rng)
    near, far, rest = (coloured(rng, sound) for sound in (own, other, noise))
    under_db = rng.uniform(8, 20) if rng.random() < 0.85 else rng.uniform(20, 30)
    bands = near / near[:, speaking].mean() + far / far[:, talking].mean() * gain(-2 * under_db)
    bands += rest / rest.mean() * gain(-2 * (under_db + rng.uniform(6, 40)))
    others = ~to_mask(runs(speaking), len(speaking), 12, 12) & talking
    if others.sum() < 300:
        return scene(rng, people)
    rows = foreground.features(bands * np.float32(1e-3), speaking, others)
    # In use, the speaker's level is only an estimate.
    rows[:, : 2 * BANDS] += rng.normal(0, 0.08)
    rows[:, 2 * BANDS :] += np.repeat(rng.normal(0, 0.08, 3), BANDS).astype(np.float32)
    return rows, pool(speaking.astype(np.float32), foreground.STEP)


def gradients(rows, right, weights):
    """The cross-entropy's gradient for each matrix."""
    *outputs, odds = foreground.layers(rows, weights)

    def of(inputs, error):
        return np.vstack([inputs.T @ error, error.sum(axis=0)])

    error = (0.5 + 0.5 * np.tanh(odds / 2) - right[:, None]) / len(right)
    found, error = [of(outputs[-1], error)], error @ weights[-1][:-1].T
    for layer, reach in reversed(list(enumerate(foreground.REACHES))):
        inner = error * (outputs[layer + 1] > outputs[layer])
        found.append(of(foreground.beside(outputs[layer], reach), inner))
        before, same, after = np.split(inner @ weights[layer + 1][:-1].T, 3, axis=1)
        error += same
        error[:-reach] += before[reach:]
        error[reach:] += after[:-reach]
    return [of(rows, error * (outputs[0] > 0)), *found[::-1]]


def fit(rng, rows, right):
    """AdamW, on pieces of scenes laid end to end."""
    shapes = [(foreground.FEATURES, WIDTH), *[(3 * WIDTH, WIDTH)] * len(foreground.REACHES)]
    weights = [
        rng.normal(0, 0.4 / a**0.5, (a + 1, b)).astype(np.float32) for a, b in [*shapes, (WIDTH, 1)]
    ]
    means, sizes = ([np.zeros_like(matrix) for matrix in weights] for _ in range(2))
    for done in range(ROUNDS):
        at = (rng.integers(len(rows) - PIECE, size=(BATCH, 1)) + np.arange(PIECE)).ravel()
        rate = 3e-3 * min((done + 1) / 300, 1 - done / ROUNDS)
        found = gradients(rows[at], right[at], weights)
        for matrix, mean, size, slope in zip(weights, means, sizes, found, strict=True):
            mean += 0.1 * (slope - mean)
            size += 0.01 * (slope**2 - size)
            matrix -= rate * (mean / (np.sqrt(size) + 1e-8) + 0.05 * matrix)
    return weights


def main():
    rng, people = np.random.default_rng(0), speakers()
    rows, right = map(
        np.concatenate, zip(*(scene(rng, people) for _ in range(SCENES)), strict=True)
    )
    weights = fit(rng, rows, right)
    np.savez(foreground.WEIGHTS, *(matrix.astype(np.float16) for matrix in weights))
    odds = foreground.layers(rows[:100_000], weights)[-1][:, 0]
    print(f"{np.mean((odds > 0) == (right[:100_000] > 0.5)):.1%} of training steps right")


if __name__ == "__main__":
    main()
