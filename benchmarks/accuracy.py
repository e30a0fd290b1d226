"""How rightly `analyze` finds events: `python -m benchmarks.accuracy [ASTERISK]`.

ASTERISK is the folder that holds Asterisk's `sounds` and `moh`, as Debian's packages
`asterisk-core-sounds-*-wav` and `asterisk-moh-opsound-wav` install them.
"""

import json
import sys
from collections import defaultdict
from dataclasses import asdict
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from benchmarks import DATA, building
from benchmarks.scoring import Score
from callgauge import audio
from callgauge.call import Call
from callgauge.speech.activity import detect
from callgauge.timing.measure import measure


def hear(tracks):
    return detect(audio.ArrayAudio(*tracks, building.RATE))


def events_heard(heard):
    call = Call("", heard.duration_s, heard.customer, heard.agent)
    return [asdict(event) for event in measure(call).events]


def events_in(tracks):
    return events_heard(hear(tracks))


def events_of(path):
    return events_in(audio.read(path, building.RATE)[0])


def built_calls(folder):
    scores = defaultdict(Score)
    for line in (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines():
        truth = json.loads(line)
        scores[truth["condition"]].add(events_of(folder / f"{truth['id']}.wav"), truth["events"])
    return scores


def fresh_calls(*corpora):
    """Seeds 0 to 7, which played no part in choosing the detector's weights."""
    scores = defaultdict(Score)
    for condition in building.CONDITIONS:
        for seed in range(8):
            tracks, known = building.build(corpora[seed % len(corpora)], condition, seed)
            scores[condition].add(events_in(tracks), known)
    return scores


def harper_valley(folder):
    """A labelled response is a caller's segment and then, after a gap, an agent's."""
    score = Score()
    for path in sorted(folder.glob("calls/*.flac")):
        segments = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))["segments"]
        spoken = sorted((s for s in segments if not s["non_speech"]), key=lambda s: s["start_s"])
        known = [
            {"kind": "response", "start_s": a["end_s"], "end_s": b["start_s"]}
            for a, b in pairwise(spoken)
            if a["speaker"] != "agent" and b["speaker"] == "agent" and b["start_s"] > a["end_s"]
        ]
        score.add(events_of(path), known, kinds=("response",))
    return score


def hold_music(folder):
    """How many stretches of music, put after a call, are found within 1 s of their start."""
    rng, rate, found = np.random.default_rng(0), building.RATE, []
    for path in building.recordings(folder):
        music = audio.read(path, rate)[0][0]
        for seed, (seconds, db) in enumerate(product((8, 20, 25), (-23, -30))):
            call, _ = building.build("speechocean762", "clean", seed)
            held = rng.normal(0, 2e-4, (2, seconds * rate)).astype(np.float32)
            start = rng.integers(len(music) - seconds * rate)
            held[1] += building.at_level(music[start : start + seconds * rate], db)
            heard = hear(np.hstack([call, held, call[:, : 20 * rate]]))
            starts = [sound.start for sound in heard.agent.sounds if sound.kind == "music"]
            found.append(bool(starts) and abs(starts[0] - call.shape[1] / rate) < 1)
    return sum(found), len(found)


def main():
    sets = {"built-calls": built_calls(DATA / "built-calls")}
    sets |= {f"fresh, {name}": fresh_calls(name) for name in ("pansori-tedxkr", "speechocean762")}
    for asterisk in map(Path, sys.argv[1:]):
        sets["fresh, Asterisk's voices"] = fresh_calls(*sorted((asterisk / "sounds").iterdir()))
        print("hold music: {} of {} found".format(*hold_music(asterisk / "moh")))
    sets["harper-valley"] = {"responses": harper_valley(DATA / "harper-valley")}
    for name, scores in sets.items():
        print(name)
        for condition, score in scores.items():
            print(
                f"  {condition:11} F1 {score.f1:.3f} of {score.matched + len(score.missed)} events;"
                f" timing error p50 {score.error_ms(50):.0f} ms, p90 {score.error_ms(90):.0f} ms"
            )
    for name in ("vapi-bot-clips", "ami-overlap-clips"):
        for path in sorted((DATA / name / "audio").iterdir()):
            found = (f"{e['kind']} {e['start_s']:.2f}-{e['end_s']:.2f}" for e in events_of(path))
            print(f"{path.name.removesuffix('.example.wav')}: {', '.join(found) or 'no events'}")


if __name__ == "__main__":
    main()
