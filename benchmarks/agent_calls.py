"""Calls for `agent_speech`: a greeting and four exchanges, with one fault planted or none."""

import io
from typing import NamedTuple

import numpy as np
import soundfile
from scipy.ndimage import uniform_filter1d

from benchmarks.agent_voices import RATE, lines
from callgauge.audio import g711
from callgauge.call import Word

# How far under its peak a stack trims each utterance, if it does; the line's noise in dBFS.
TRIMS_DB = (None, None, 45, 35, 28)
NOISES_DB = (None, -75, -62)
CODECS = ("PCM", "G711", "MP3", "OPUS")
TICK = RATE // 100


class Built(NamedTuple):
    """Two channels, each side's words, and the kind, start and end of the fault."""

    sides: np.ndarray
    words: tuple[list[Word], list[Word]]
    fault: tuple[str, float, float] | None
    codec: str


def _levels_db(samples):
    power = np.mean(samples[: len(samples) // TICK * TICK].reshape(-1, TICK) ** 2, axis=1)
    return 10 * np.log10(power / power.max() + 1e-12)


def extent(samples, under_db):
    """The first and last samples of sound that is within `under_db` of the peak."""
    loud = np.flatnonzero(_levels_db(samples) > -under_db)
    return loud[0] * TICK, (loud[-1] + 1) * TICK


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


class Script:
    """Lays utterances on the two tracks. Each fault is a method that speaks one reply."""

    def __init__(self, voice, rng):
        self.rng, self.now, self.fault = rng, 0.0, None
        self.sides, self.words = np.zeros((2, 200 * RATE), np.float32), ([], [])
        self.trim_db = TRIMS_DB[rng.integers(len(TRIMS_DB))]
        self.gain = 10 ** (rng.uniform(-22, -10) / 20)
        self.lines = [lines(voice)[n] for n in rng.permutation(len(lines(voice)))]

    def prepared(self, samples):
        samples = samples * self.gain / np.sqrt(uniform_filter1d(samples**2, RATE // 10).max())
        return samples[slice(*extent(samples, self.trim_db))] if self.trim_db else samples

    def line(self):
        line = self.lines.pop()
        return self.prepared(line.samples), line.text

    def say(self, samples, text, pause_s=0.0, row=1):
        """Speak `pause_s` after the last sound, and return when this one starts and ends."""
        first, last = extent(samples, 35)
        at = max(round((self.now + pause_s) * RATE) - first, 0)
        self.sides[row, at : at + len(samples)] += samples
        start, self.now = (at + first) / RATE, (at + last) / RATE
        if text:
            self.words[row].append(Word(start, self.now, text))
        return start, self.now

    def ask(self):
        line = lines("learners")[self.rng.integers(len(lines("learners")))]
        self.say(self.prepared(line.samples), line.text, self.rng.uniform(0.7, 1.5), row=0)
        self.now += self.rng.uniform(0.6, 2.0)

    def split(self):
        """A line, parted at a random moment of its sound, with the words on either side."""
        samples, text = self.line()
        loud = np.flatnonzero(_levels_db(samples) > -25)
        inner = loud[len(loud) // 4 : -len(loud) // 4]
        tick = self.rng.choice(inner)
        at, words = tick * TICK + self.rng.integers(TICK), text.split()
        count = max(round(len(words) * np.mean(loud < tick)), 1)
        return (samples[:at], " ".join(words[:count])), (samples[at:], " ".join(words[count:]))

    def plain(self):
        self.say(*self.line())

    def stall(self):
        head, tail = self.split()
        stopped = self.say(*head)[1]
        self.fault = "stall", stopped, self.say(*tail, self.rng.uniform(1.7, 6))[0]

    def prodded_stall(self):
        """The agent goes on only once the customer has spoken."""
        head, tail = self.split()
        stopped = self.say(*head)[1]
        prod = self.prepared(lines("learners")[self.rng.integers(100)].samples)
        self.fault = "stall", stopped, self.say(prod, "Hello?", self.rng.uniform(4, 15), row=0)[0]
        self.say(*tail, 0.4)

    def cut_end(self):
        self.fault = "cut_short", *self.say(*self.split()[0])

    def cut_start(self):
        self.fault = "cut_short", *self.say(*self.split()[1])

    def hang_up(self):
        self.cut_end()

    def lost_packets(self):
        """Some 15% of 20 ms packets are lost, in bursts."""
        samples, text = self.line()
        samples, at = samples.copy(), extent(samples, 25)[0]
        while (at := at + 160 * self.rng.integers(8, 25)) < len(samples):
            lost = 160 * self.rng.integers(1, 5)
            samples[at : at + lost] = 0
            at += lost
        self.fault = "choppy", *self.say(samples, text)

    def underruns(self):
        """The audio comes too slowly, so playout waits again and again."""
        samples, text = self.line()
        first, last = extent(samples, 25)
        step = min(round(self.rng.uniform(0.25, 1.0) * RATE), (last - first) // 5)
        hole = silence(self.rng.uniform(0.06, 0.6))
        chunks = np.split(samples, range(first + step, last, step))
        holed = np.concatenate([part for chunk in chunks for part in (chunk, hole)][:-1])
        self.fault = "choppy", *self.say(holed, text)

    def repeat(self):
        """A second rendering where the voice has one, and otherwise the same sound."""
        line = next((n for n in self.lines[::-1] if n.again is not None), self.lines[-1])
        self.lines = [other for other in self.lines if other is not line]
        self.say(self.prepared(line.samples), line.text)
        again = self.prepared(line.samples if line.again is None else line.again)
        self.fault = "agent_repeat", *self.say(again, line.text, self.rng.uniform(0.3, 2.0))


def coded(sound, codec):
    if codec == "G711":
        return g711.decode(g711.encode(sound))
    if codec == "PCM":
        return sound
    file = io.BytesIO()
    form = {"format": "OGG", "subtype": "OPUS"} if codec == "OPUS" else {"format": "MP3"}
    soundfile.write(file, sound, RATE, **form)
    file.seek(0)
    return soundfile.read(file, dtype="float32")[0][: len(sound)]


def build(voice, plant, seed):
    """A call in which one reply is spoken by the method `plant` of `Script`."""
    rng = np.random.default_rng([seed, *f"{voice} {plant}".encode()])
    script = Script(voice, rng)
    script.say(*script.line(), rng.uniform(1.0, 2.0))
    planted = 3 if plant == "hang_up" else rng.integers(4)
    for exchange in range(4):
        script.ask()
        getattr(script, plant if exchange == planted else "plain")()
    sides = script.sides[:, : round((script.now + (0 if plant == "hang_up" else 2)) * RATE)]
    if noise_db := NOISES_DB[rng.integers(len(NOISES_DB))]:
        sides += rng.normal(0, 10 ** (noise_db / 20), sides.shape)
    codec = CODECS[rng.integers(len(CODECS))]
    sides[1] = coded(sides[1], codec)
    return Built(sides, script.words, script.fault, codec)
