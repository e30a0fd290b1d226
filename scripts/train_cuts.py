"""Train the networks of `speech/cuts.py`: `python -m scripts.train_cuts ASTERISK`.

ASTERISK holds the `sounds` of Debian's `asterisk-core-sounds-it-wav` and `-ru-wav`. Utterances are
trimmed or gated as stacks and lines do it, cut at random, and sent through a codec. The other
voices of `benchmarks/agent_speech.py` stay unheard.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import soxr
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.signal import butter, sosfilt

from benchmarks import agent_voices
from benchmarks.agent_calls import coded, extent, silence
from benchmarks.agent_voices import RATE
from callgauge.speech import cuts
from callgauge.speech.channel import Channel
from callgauge.speech.steps import find_steps

SCENES, ROUNDS, BATCH, WIDTHS = 4000, 9000, 256, (96, 48)
CODECS = {"PCM": 0.45, "G711": 0.27, "MP3": 0.25, "OPUS": 0.03}
# A step this close to a cut is that cut.
NEAR_S = 0.012


def voices(asterisk):
    """Each voice's utterances."""
    said = [
        *(agent_voices.piper(name, to_train=True) for name in ("ljspeech", "john")),
        *map(agent_voices.lines, ("bank agents", "learners", "learners", "eSpeak, Korean")),
        *(agent_voices.prompts(asterisk, name) for name in ("it_IT_m_Carlo", "ru_RU_f_IvrvoiceRU")),
    ]
    return [[line.samples for line in lines] for lines in said]


def faded(sound, samples):
    ramp = np.minimum(np.arange(1, len(sound) + 1, dtype=np.float32) / samples, 1)
    return sound * ramp * ramp[::-1]


def gated(sound, under_db, hold, fade):
    power = uniform_filter1d(sound**2, 80)
    is_open = maximum_filter1d(
        power > power.max() / 10 ** (under_db / 10), hold, origin=hold // 2 - 40
    )
    return sound * uniform_filter1d(is_open.astype(np.float32), fade)


def broken(rng, sound):
    """The pieces of an utterance with some fault, and the samples lost and waited after each."""
    first, last = np.add(extent(sound, 22), (800, -1000))
    if last - first < 2000:
        return [(sound, None)]
    count = rng.choice([1, 1, 1, 2, 5])
    at = np.unique(rng.integers(first, last, count) // 1200) * 1200 + rng.integers(-300, 300)
    pieces = np.split(sound, np.clip(at, 400, len(sound) - 400))
    if count < 5:
        return [(piece, rng.uniform(0.6, 0.8)) for piece in pieces]
    if rng.random() < 0.5:
        return [(piece, rng.uniform(0.04, 0.4)) for piece in pieces]
    lost = 160 * rng.integers(1, 5)
    return [(piece[: max(len(piece) - lost, 80)], lost / RATE) for piece in pieces[:-1]] + [
        (pieces[-1], None)
    ]


def scene(rng, said):
    """A few utterances by one voice, and when each cut's silence starts and ends."""
    speed, faulty = rng.uniform(0.8, 1.2), rng.choice([0.15, 0.3, 0.6])
    trim_db = rng.uniform(17, 50) if rng.random() < 0.65 else None
    gate = (rng.uniform(15, 35), 80 * rng.integers(4, 30), rng.choice([1, 40, 160]))
    has_gate, fade = rng.random() < 0.12, rng.choice([1, 1, 1, 1, 1, 16, 40, 80])
    parts, holes = [silence(0.5)], []
    for _ in range(rng.integers(3, 9)):
        sound = said[rng.integers(len(said))]
        sound = soxr.resample(sound, RATE, RATE * speed * rng.uniform(0.96, 1.04), "LQ")
        sound = sound / np.abs(sound).max() * rng.uniform(0.7, 1)
        sound = gated(sound, *gate) if has_gate else sound
        sound = sound[slice(*extent(sound, trim_db))] if trim_db else sound
        *pieces, (last, _) = broken(rng, sound) if rng.random() < faulty else [(sound, None)]
        for piece, wait_s in pieces:
            parts.append(faded(piece, fade))
            stop_s = sum(map(len, parts)) / RATE
            holes.append((stop_s, stop_s + wait_s))
            parts.append(silence(wait_s))
        parts += [faded(last, fade), silence(0.65)]
    return on_a_line(rng, np.concatenate(parts)), np.reshape(holes, (-1, 2))


def on_a_line(rng, sound):
    sound[1:] -= rng.uniform(-0.6, 0.8) * sound[:-1]
    if rng.random() < 0.25:
        band = (rng.uniform(80, 300), rng.uniform(3300, 3800))
        sound = sosfilt(butter(rng.integers(1, 5), band, "band", fs=RATE, output="sos"), sound)
    sound = sound / np.abs(sound).max()
    if rng.random() < 0.6:
        sound += rng.standard_normal(len(sound), np.float32) * 10 ** (rng.uniform(-75, -42) / 20)
    sound = (sound * 10 ** (rng.uniform(-18, -1) / 20)).astype(np.float32)
    return coded(sound, rng.choice(list(CODECS), p=list(CODECS.values())))


def example(rng, said):
    """A scene's starts and ends, each with the number of the cut that it is, or -1."""
    sound, holes = scene(rng, said)
    found = []
    for steps, cuts_s in zip(find_steps(Channel.of(sound)), holes.T[::-1], strict=True):
        near = np.abs(steps.at_s[:, None] - np.append(-1, cuts_s)) < NEAR_S
        found.append((steps, near.argmax(axis=1) - 1))
    return found


def fit(rng, rows, right, widths, rounds):
    """AdamW on the cross-entropy, with noise on the input."""
    sizes = (rows.shape[1], *widths, 1)
    weights = [rng.normal(0, 1 / a**0.5, (a + 1, b)).astype(np.float32) for a, b in pairwise(sizes)]
    means, squares = ([np.zeros_like(matrix) for matrix in weights] for _ in range(2))
    noise = 0.06 * rng.standard_normal((20 * BATCH, sizes[0]), np.float32)
    centre = rows.mean(axis=0)
    for done in range(rounds):
        at, rate = rng.integers(len(rows), size=BATCH), 3e-3 * min(done / 200, 1 - done / rounds)
        batch = rows[at] - centre + noise[rng.integers(19 * BATCH) :][:BATCH]
        *inputs, odds = cuts.layers(batch, weights)
        error = (0.5 + 0.5 * np.tanh(odds / 2) - right[at, None]) / BATCH
        for n in reversed(range(len(weights))):
            slope = np.vstack([inputs[n].T @ error, error.sum(axis=0)])
            error = error @ weights[n][:-1].T * (inputs[n] > 0) if n else error
            means[n] += 0.1 * (slope - means[n])
            squares[n] += 0.01 * (slope**2 - squares[n])
            weights[n] -= rate * (means[n] / (np.sqrt(squares[n]) + 1e-8) + 0.3 * weights[n])
    weights[0][-1] -= centre @ weights[0][:-1]
    return weights


def silences(rng, example, weights):
    """Rows and verdicts for the third network: pauses, and edges that were never neighbours."""
    (starts, opened), (ends, closed) = (
        (cuts.Edges(*steps[:3], cuts.layers(steps.rows, weights[name])[-1][:, 0]), which)
        for (steps, which), name in zip(example, ("start", "end"), strict=True)
    )
    first = np.flatnonzero(ends.paused | (ends.odds > -5))
    then = np.searchsorted(starts.at_s, ends.at_s[first])
    first, then = first[then < len(opened)], then[then < len(opened)]
    others = rng.permutation(then)
    whole = (opened[others] < 0) & ends.paused[first]
    first, then = np.append(first, first[whole]), np.append(then, others[whole])
    rows = cuts.splice_rows(ends.where(first), starts.where(then))
    return rows, (closed[first] >= 0) & (closed[first] == opened[then])


def train(rng, examples):
    """The third network learns from scenes that the other two have not heard."""
    weights, heard, unheard = {}, examples[len(examples) // 4 :], examples[: len(examples) // 4]
    for side, name in enumerate(("start", "end")):
        rows = np.concatenate([found[side][0].rows for found in heard])
        right = np.concatenate([found[side][1] >= 0 for found in heard])
        weights[name] = fit(rng, rows, right, WIDTHS, ROUNDS)
    pairs = zip(*(silences(rng, found, weights) for found in unheard), strict=True)
    weights["splice"] = fit(rng, *map(np.concatenate, pairs), (24, 12), ROUNDS // 4)
    named = {f"{name}{n}": m for name, layers in weights.items() for n, m in enumerate(layers)}
    np.savez(cuts.WEIGHTS, **{name: matrix.astype(np.float16) for name, matrix in named.items()})


def main():
    rng, said = np.random.default_rng(0), voices(Path(sys.argv[1]))
    train(rng, [example(rng, said[n % len(said)]) for n in range(SCENES)])


if __name__ == "__main__":
    main()
