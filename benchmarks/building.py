"""Build calls with known events from real speech, on other speakers, noises and echo paths.

The script is that of `built-calls`: seven exchanges in random order. The clips here are cut
23 dB under their peak, so they end more softly, and the agent pauses between its sentences.
"""

import csv
from functools import cache
from pathlib import Path

import numpy as np
from scipy.ndimage import binary_opening
from scipy.signal import butter, fftconvolve, resample_poly, sosfilt

from benchmarks import DATA
from callgauge import audio

RATE = 8000
SPEECH_DB = -23
NOISES = ("noise-ambient/*.flac", "esc10/rain/*", "esc10/helicopter/*", "esc10/fire_crackling/*")
SUDDEN = ("esc10/dog_bark/*", "esc10/person_sneeze/*", "esc10/clock_tick/*", "esc10/rooster/*")
# Customer's level, SNR and echo level in dB, and whether the echo path drifts in time.
CONDITIONS = {
    "clean": (0, None, None, False),
    "quiet": (-22, None, None, False),
    "noise20": (0, 20, None, False),
    "noise10": (0, 10, None, False),
    "echo": (0, None, -12, False),
    "echo_noise": (0, 15, -20, False),
    "echo_drift": (0, 30, -15, True),
    "sudden": (0, 35, None, False),
}


def at_level(samples, db):
    return samples * 10 ** (db / 20) / np.sqrt(np.mean(samples**2))


def recordings(corpus):
    """The files of a data set, by its name, or those in a folder."""
    if isinstance(corpus, Path):
        return sorted(path for path in corpus.glob("*.wav") if path.stat().st_size > RATE)
    with (DATA / corpus / "clips.csv").open(encoding="utf-8") as file:
        return [DATA / corpus / row["file"] for row in csv.DictReader(file)]


@cache
def clips(name, shortest_s, longest_s):
    """A corpus's clips, trimmed, without those that have a long pause in them."""
    kept = []
    for path in recordings(name):
        samples = audio.read(path, RATE)[0][0]
        samples = sosfilt(butter(4, 150, "high", fs=RATE, output="sos"), samples)
        power = np.mean(samples[: len(samples) // 80 * 80].reshape(-1, 80) ** 2, axis=1)
        # Edges are those of sounds that last 50 ms, and not of clicks or the clip's own noise.
        loud = np.flatnonzero(binary_opening(power > power.max() / 200, np.ones(5)))
        quiet = name == "fsdd" or np.quantile(power, 0.1) < power.max() / 3000
        if quiet and len(loud) > 1 and np.diff(loud).max() < 30:
            samples = samples[loud[0] * 80 : (loud[-1] + 1) * 80]
            if shortest_s <= len(samples) / RATE <= longest_s:
                kept.append(at_level(samples, SPEECH_DB))
    return kept


class Script:
    """Lays clips on two tracks and notes the events that they make."""

    def __init__(self, rng, speech):
        self.rng, self.speech = rng, speech
        self.tracks = np.zeros((2, 150 * RATE))
        self.events = []
        self.spans = ([], [])
        self.now = self.say(1, 0.6)

    def say(self, side, start, until=None, pool=None):
        pool = pool or self.speech
        clip = pool[self.rng.integers(len(pool))]
        if until is not None:
            clip = clip[: round((until - start) * RATE)]
            power = np.convolve(clip**2, np.ones(80) / 80, "same")
            clip = clip[: np.flatnonzero(power > power.max() / 300)[-1] + 1]
        self.tracks[side, round(start * RATE) :][: len(clip)] += clip
        self.spans[side].append((start, start + len(clip) / RATE))
        return start + len(clip) / RATE

    def note(self, kind, start, end, **more):
        self.events.append({"kind": kind, "start_s": start, "end_s": end, **more})

    def reply_at(self, asked):
        start = asked + self.rng.uniform(0.35, 2.2)
        self.note("response", asked, start)
        return start

    def ask(self):
        return self.reply_at(self.say(0, self.now + self.rng.uniform(0.5, 1.2)))

    def monologue(self, start):
        end = self.say(1, start)
        while end < start + 6.5:
            end = self.say(1, end + self.rng.uniform(0.1, 0.7))
        return end

    def acknowledge(self, start):
        return self.say(0, start, pool=clips("fsdd", 0.2, 0.5))

    def plain(self):
        self.now = self.say(1, self.ask())

    def obeyed(self):
        start = self.ask()
        bid = start + self.rng.uniform(0.8, 1.0)
        stop = self.say(1, start, until=bid + self.rng.uniform(0.3, 0.9))
        self.note("barge_in", bid, stop, yielded=True)
        self.now = self.say(1, self.reply_at(self.say(0, bid)))

    def ignored(self):
        start = self.ask()
        self.now = self.monologue(start)
        bid = start + self.rng.uniform(1.0, 1.8)
        self.say(0, bid)
        self.note("barge_in", bid, self.now, yielded=False)

    def backchannel(self):
        start = self.ask()
        self.now = self.monologue(start)
        sound = start + self.rng.uniform(1.5, 3.0)
        self.note("backchannel", sound, self.acknowledge(sound))

    def false_barge_in(self):
        start = self.ask()
        sound = start + self.rng.uniform(0.9, 1.3)
        self.acknowledge(sound)
        stop = self.say(1, start, until=sound + self.rng.uniform(0.3, 0.6))
        self.note("false_barge_in", sound, stop)
        self.now = self.say(1, stop + self.rng.uniform(2.0, 2.5))

    def early_endpoint(self):
        paused = self.say(0, self.now + self.rng.uniform(0.5, 1.2))
        start = paused + self.rng.uniform(0.5, 0.8)
        self.say(1, start, until=start + 0.65)
        self.note("early_endpoint", paused, start)
        self.now = self.say(1, self.reply_at(self.say(0, start + self.rng.uniform(0.15, 0.3))))


def echo_of(agent, rng, db, drifts):
    """The agent through a small distorting loudspeaker and a real room."""
    room = audio.read(DATA / "rir/rir_clap.wav", RATE)[0][0]
    room = room[np.argmax(np.abs(room)) :][:3000] * np.exp(-np.arange(3000) / rng.uniform(200, 900))
    played = sosfilt(butter(2, 350, "high", fs=RATE, output="sos"), np.tanh(agent * 5))
    heard = np.concatenate([np.zeros(round(rng.uniform(0.06, 0.45) * RATE)), played])
    heard = fftconvolve(heard, room)
    if drifts:
        heard = resample_poly(heard, 5001, 5000)
    gain = 10 ** (db / 20) * np.sqrt(np.sum(agent**2) / np.sum(heard**2))
    return heard[: len(agent)] * gain


def scripted(corpus, rng):
    """A finished script, on a silent line."""
    script = Script(rng, clips(corpus, 1.8, 4.0))
    exchanges = [script.plain, script.plain, script.obeyed, script.ignored, script.backchannel]
    for exchange in rng.permutation([*exchanges, script.false_barge_in, script.early_endpoint]):
        exchange()
    script.tracks = script.tracks[:, : round((script.now + 1.5) * RATE)].copy()
    return script


def build(corpus, condition, seed):
    """A call's two channels at 8 kHz, and its events."""
    rng = np.random.default_rng([seed, list(CONDITIONS).index(condition)])
    script = scripted(corpus, rng)
    tracks = script.tracks
    level, snr, echo, drifts = CONDITIONS[condition]
    tracks[0] *= 10 ** (level / 20)
    if echo is not None:
        tracks[0] += echo_of(tracks[1], rng, echo, drifts)
    if snr is not None:
        paths = sorted(DATA.glob(NOISES[max(0, seed % 8 - 4)]))
        noise = audio.read(paths[seed % 8 % len(paths)], RATE)[0][0]
        tracks[0] += at_level(np.resize(noise, tracks.shape[1]), SPEECH_DB - snr)
    if condition == "sudden":
        for path in rng.choice([p for kind in SUDDEN for p in sorted(DATA.glob(kind))], 4):
            sound = audio.read(path, RATE)[0][0]
            sound = sound[max(np.argmax(np.abs(sound)) - RATE // 4, 0) :][:RATE]
            at = rng.integers(tracks.shape[1] - RATE)
            tracks[0, at : at + len(sound)] += at_level(sound, SPEECH_DB - 6)
    tracks += rng.normal(0, 10 ** (-75 / 20), tracks.shape)
    return tracks.astype(np.float32), script.events
