"""How well a transfer's new voice is told from the old: `python -m benchmarks.voices`."""

import csv
from collections import Counter, defaultdict
from itertools import permutations

import numpy as np

from benchmarks import DATA
from callgauge import audio
from callgauge.speech.activity import detect
from callgauge.speech.speakers import same_voice

RATE = 8000
BEFORE_S, AFTER_S = 10, 5
# The clinic's calls open with a notice in another voice.
NOTICE_S = 5


def sides_of(paths, from_s=0):
    """The speech of each side of each call, end to end."""
    for path in sorted(paths):
        rows = audio.read(path, RATE)[0]
        for row, track in zip(rows, detect(audio.ArrayAudio(*rows, RATE)), strict=False):
            spans = [span for span in track.speech if span.start >= from_s]
            yield np.concatenate([row[round(a * RATE) : round(b * RATE)] for a, b in spans])


def speakers_of(corpus):
    clips = defaultdict(list)
    with (DATA / corpus / "clips.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            clips[row["speaker"]].append(audio.read(DATA / corpus / row["file"], RATE)[0][0])
    return [np.concatenate(each) for each in clips.values()]


def tally(name, pairs):
    told = Counter(same_voice(a[: BEFORE_S * RATE], b[-AFTER_S * RATE :]) for a, b in pairs)
    print(f"{name}: {told[True]} same, {told[False]} new, {told[None]} unclear")


def main():
    bots = list(sides_of((DATA / "clinic-bot-calls").glob("*.mp3"), NOTICE_S))
    agents = list(sides_of((DATA / "harper-valley/calls").glob("*.flac")))[1::2]
    talks = speakers_of("pansori-tedxkr")
    for name, voices in (("a bot", bots), ("an agent", agents), ("a Korean speaker", talks)):
        long = [voice for voice in voices if len(voice) >= (BEFORE_S + AFTER_S) * RATE]
        tally(f"{name}, then the same", zip(long, long, strict=True))
    tally("a bot, then a person", ((bot, agent) for bot in bots for agent in agents))
    tally("a Korean speaker, then another", list(permutations(talks, 2))[::8])


if __name__ == "__main__":
    main()
