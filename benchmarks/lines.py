"""Events through bad lines: `python -m benchmarks.lines [--asterisk DIR] [CONDITION ...]`.

DIR is as in `benchmarks/accuracy.py`. Half of the calls have Korean voices behind them, and
half English. The kinds of `awkward.py` are conditions too: good calls that must be kept.
"""

import argparse
import json
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import DATA, awkward, bad_lines, building
from benchmarks.accuracy import events_heard, hear
from benchmarks.bad_lines import RATE
from benchmarks.scoring import KINDS, Score
from callgauge import audio
from callgauge.speech.activity import SameChannelsError

KEPT = "tv_15 neighbour_18 leak_20 leak_12 late_1000 agc_30 loss_15 dtx_40 mixleft_0 mixright_0"
DOUBTFUL = "tv_10 neighbour_0 din_0 slip_2000"
CORPORA = ("pansori-tedxkr", "speechocean762")
REAL = ("harper-valley/calls/*.flac", "clinic-bot-calls/*.mp3")


@cache
def voices(corpus):
    return [bad_lines.load(path) for path in building.recordings(corpus)]


def built_calls():
    """Each call's tracks, each side's spans of speech, and its events."""
    for line in (DATA / "built-calls/truth.jsonl").read_text(encoding="utf-8").splitlines():
        truth = json.loads(line)
        if truth["condition"] == "clean":
            tracks = audio.read(DATA / f"built-calls/{truth['id']}.wav", RATE)[0]
            yield tracks, (truth["speech"]["customer"], truth["speech"]["agent"]), truth["events"]


def fresh_calls(corpora, rng):
    for index in range(8):
        script = building.scripted(corpora[index % len(corpora)], rng)
        hiss = rng.normal(0, bad_lines.gain(-75), script.tracks.shape)
        yield script.tracks + hiss, script.spans, script.events


def real_calls(pattern):
    """These have no labels, so what is found on the good line stands for the truth."""
    for path in sorted(DATA.glob(pattern)):
        tracks = audio.read(path, RATE)[0][:: -1 if "clinic" in pattern else 1].copy()
        heard = hear(tracks)
        events = [event for event in events_heard(heard) if event["kind"] in KINDS]
        yield tracks, (heard.customer.speech, heard.agent.speech), events


def through(condition, calls, rng):
    """The score of the calls kept, and how many were excluded."""
    score, excluded = Score(), 0
    for index, (tracks, spans, known) in enumerate(calls):
        try:
            heard = hear(bad_lines.apply(condition, tracks, spans, rng, voices(CORPORA[index % 2])))
        except SameChannelsError:
            heard = None
        if heard is None or heard.untrusted:
            excluded += 1
        else:
            score.add(events_heard(heard), known)
    return score, excluded


def wrongly_excluded(kind, calls, rng):
    """How many awkward calls in the voices of some real `calls` are excluded."""
    count = 0
    for tracks, spans, _ in calls:
        clips = [
            [row[int(start * RATE) : int(end * RATE)] for start, end in said if end - start > 0.6]
            for row, said in zip(tracks, spans, strict=True)
        ]
        count += hear(awkward.build(kind, clips, rng)).untrusted is not None
    return count


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--asterisk", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("conditions", nargs="*")
    given = parser.parse_args()
    rng = np.random.default_rng(given.seed)
    sets = {"built-calls": [*built_calls()] * 2}
    sets |= {corpus: [*fresh_calls([corpus], rng)] for corpus in CORPORA}
    if given.asterisk:
        sets["Asterisk"] = [*fresh_calls(sorted((given.asterisk / "sounds").iterdir()), rng)]
    real = {pattern.split("/")[0]: [*real_calls(pattern)] for pattern in REAL}
    print("Event F1, median error in a wait (ms), calls excluded:", *sets, *real, sep=" | ")
    conditions = given.conditions or [*KEPT.split(), *DOUBTFUL.split(), *awkward.KINDS]
    for condition in (c for c in conditions if c not in awkward.KINDS):
        cells, rng = [], np.random.default_rng([given.seed, *condition.encode()])
        for calls in (sets | real).values():
            score, excluded = through(condition, calls, rng)
            figures = f"{score.f1:.2f} {score.bias_ms:+4.0f}" if score.matched else " " * 9
            cells.append(f"{figures} {excluded:2}/{len(calls)}")
        print(f"{condition:12}", *cells, sep=" | ", flush=True)
    calls = [call for some in real.values() for call in some]
    for kind in (k for k in awkward.KINDS if k in conditions):
        rng = np.random.default_rng([given.seed, *kind.encode()])
        print(f"{kind}: {wrongly_excluded(kind, calls, rng)} of {len(calls)} excluded", flush=True)


if __name__ == "__main__":
    main()
