"""What bad lines do to a call. A condition is NAME_LEVEL, such as `tv_15`; `apply` lists them."""

from functools import cache

import numpy as np
from scipy.signal import butter, fftconvolve, lfilter

from benchmarks import DATA
from callgauge import audio

RATE, PACKET = 8000, 160


def gain(db):
    return 10 ** (db / 20)


def rms(samples):
    return np.sqrt(np.mean(samples**2)) + 1e-12


@cache
def load(path):
    return audio.read(path, RATE)[0].mean(axis=0)


def during(spans, count, before_s=0.0, after_s=0.0):
    mask = np.zeros(count, bool)
    for start, end in spans:
        mask[max(0, int((start - before_s) * RATE)) : int((end + after_s) * RATE)] = True
    return mask


def ambient(name, count, rng):
    samples = load(DATA / "noise-ambient" / f"{name}.flac")
    samples = np.resize(np.roll(samples, rng.integers(len(samples))), count)
    return samples / rms(samples)


def across_the_room(clips, count, rng):
    """Clips of speech with hardly a pause, some way from the microphone."""
    parts = []
    while sum(map(len, parts)) < count:
        clip = clips[rng.integers(len(clips))]
        parts += [clip / rms(clip), np.zeros(int(RATE * rng.uniform(0.1, 0.6)))]
    room = rng.normal(size=1600) * np.exp(-np.arange(1600) / 300) * 0.08
    room[0] = 1
    heard = fftconvolve(np.concatenate(parts), room)[:count]
    return heard / rms(heard)


def echo(samples, delay_s):
    played = lfilter(*butter(2, [400, 3000], "band", fs=RATE), np.tanh(samples * 12) / 12)
    return np.r_[np.zeros(int(delay_s * RATE)), played][: len(samples)]


def automatic_gain(samples, most_db):
    """Gain control that aims at -20 dBFS, falls at once and rises by 20 dB a second."""
    out, now = samples.copy(), 0.0
    for at in range(0, len(out), PACKET):
        packet = out[at : at + PACKET]
        wanted = min(max(-20 - 20 * np.log10(rms(packet)), -10), most_db)
        new = now + (wanted - now) * 0.6 if wanted < now else min(wanted, now + 0.4)
        packet *= gain(np.linspace(now, new, len(packet)))
        now = new
    return out


def burst_loss(samples, share, rng, burst=4):
    out, lost = samples.copy(), False
    for at in range(0, len(out), PACKET):
        lost = rng.random() > 1 / burst if lost else rng.random() < share / burst / (1 - share)
        if lost:
            out[at : at + PACKET] = 0
    return out


def apply(condition, tracks, spans, rng, voices=(), noise=None):
    """A call's two tracks after a bad line.

    `spans` holds the customer's speech and the agent's, `voices` the clips that a television or
    a neighbour speaks, and `noise` stands in for the recorded noise.
    """
    name, level = condition.split("_")
    (customer, agent), level, count = tracks.astype(np.float64), float(level), tracks.shape[1]
    loud, agent_loud = (
        rms(row[during(said, count)]) for row, said in zip(tracks, spans, strict=True)
    )

    def background(recording, db):
        return (ambient(recording, count, rng) if noise is None else noise) * loud * gain(-db)

    match name:
        case "tv":  # A television, LEVEL dB under the customer.
            customer += across_the_room(voices, count, rng) * loud * gain(-level)
        case "neighbour":  # The next desk, LEVEL dB under the agent.
            agent += across_the_room(voices, count, rng) * agent_loud * gain(-level)
        case "leak":  # An echo canceller lets the first 400 ms of each utterance through.
            starts = during([(start, start + 0.4) for start, _ in spans[1]], count)
            customer += echo(agent * starts, 0.25) * gain(-level)
        case "late":  # Echo, LEVEL ms late.
            customer += echo(agent, level / 1000) * gain(-15)
        case "agc":  # Gain control lifts the noise by up to LEVEL dB.
            customer = automatic_gain(customer + background("city", 25), level)
        case "loss":  # LEVEL percent of packets are lost, in bursts.
            customer, agent = (burst_loss(row, level / 100, rng) for row in (customer, agent))
        case "dtx":  # Real noise only around speech, and comfort noise LEVEL dB down elsewhere.
            noisy = customer + background("train", 15)
            comfort = rng.normal(size=count) * loud * gain(-level)
            customer = np.where(during(spans[0], count, 0.02, 0.2), noisy, comfort)
        case "mixleft":  # The recorder writes both sides to one channel.
            customer += agent * gain(-level)
        case "mixright":
            agent += customer * gain(-level)
        case "din":  # Noise, LEVEL dB under the customer.
            customer += background(rng.choice(["city", "coffee-shop", "dishes", "train"]), level)
        case "slip":  # Halfway through, the agent's track slips LEVEL ms late, or early.
            agent[count // 2 :] = np.roll(agent, int(level / 1000 * RATE))[count // 2 :]
        case _:
            raise ValueError(f"unknown condition: {condition}")
    return np.clip([customer, agent], -1, 1).astype(np.float32)
