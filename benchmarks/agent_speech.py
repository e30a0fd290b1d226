"""Faults planted in the agent's own speech: how many are found, and how many are not there.

    python -m benchmarks.agent_speech [sound] [words] [real] [--calls N] [--seed N]
                                      [--asterisk DIR]

`sound` builds calls in each voice, `words` lays written dialogues on a timeline, and `real` lists
every event in the recorded calls. Piper's voices are downloaded, and their speech is cached;
`espeak-ng` must be installed. DIR holds Asterisk's `sounds`, and adds two of its voices.
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks import DATA, agent_texts
from benchmarks.agent_calls import build
from benchmarks.agent_voices import RATE, TRAINED, VOICES, prompts
from callgauge.audio import ArrayAudio
from callgauge.call import Call, Word
from callgauge.call.events import DELIVERY_KINDS
from callgauge.sources import CallSource, load
from callgauge.speech.activity import detect
from callgauge.timing.measure import measure

PLANTS = (
    "stall",
    "prodded_stall",
    "lost_packets",
    "underruns",
    "repeat",
    "cut_end",
    "cut_start",
    "hang_up",
)


def faults(call):
    return [event for event in measure(call).events if event.kind in DELIVERY_KINDS]


def with_words(call, customer, agent):
    return replace(
        call,
        customer=replace(call.customer, words=tuple(customer)),
        agent=replace(call.agent, words=tuple(agent)),
    )


def score(call, fault):
    """Whether the planted fault was found, and how many events lie elsewhere."""
    kind, start, end = fault or (None, -9, -9)
    found = faults(call)
    there = [e for e in found if e.start_s < end + 0.3 and e.end_s > start - 0.3]
    return any(event.kind == kind for event in there), len(found) - len(there)


def sound(calls, seed):
    found, tried = defaultdict(Counter), defaultdict(Counter)
    for voice, plant, number in product(VOICES, (*PLANTS, "plain"), range(calls)):
        built = build(voice, plant, seed + number)
        heard = detect(ArrayAudio(*built.sides, RATE))
        call = Call("", heard.duration_s, heard.customer, heard.agent)
        line = "MP3 or Opus" if built.codec in ("MP3", "OPUS") else "PCM or G.711"
        heard_by = "all heard in training" if voice in TRAINED else "all held out"
        readings = [(call, (voice, heard_by, f"all, {line}", "all"))]
        if built.words[1]:
            readings.append((with_words(call, *built.words), ("all that have words, with them",)))
        for shown, rows in readings:
            hit, false = score(shown, built.fault)
            for row in rows:
                found[row].update({plant: int(hit), "false": false})
                tried[row].update([plant])
    print("| Voice |", " | ".join(PLANTS), "| False alarms |")
    for row in sorted(found, key=lambda row: row.startswith("all")):
        hits = " | ".join(f"{found[row][plant]}/{tried[row][plant]}" for plant in PLANTS)
        print(f"| {row} | {hits} | {found[row]['false']} in {tried[row].total()} calls |")


def words(calls, seed):
    print("| Dialogues | Punctuated |", " | ".join(agent_texts.PLANTS), "| Events in the plain |")
    for corpus, punctuated in product(agent_texts.CORPORA, (True, False)):
        made = partial(agent_texts.calls, corpus, punctuated=punctuated, seed=seed)
        scores = (
            [score(*c)[0] for c in made(plant, most=5 * calls)] for plant in agent_texts.PLANTS
        )
        hits = (f"{sum(found)}/{len(found)}" for found in scores)
        plain = [faults(call) for call, _ in made("plain")]
        kinds = dict(Counter(event.kind for events in plain for event in events))
        print(f"| {corpus} | {punctuated} | {' | '.join(hits)} | {kinds} in {len(plain)} calls |")


def real_calls():
    """Each recorded call by its name: the clinic's from both sides, the bank's also with words."""
    for path in sorted(DATA.glob("clinic-bot-calls/*.mp3")):
        for side in ("right", "left"):
            yield f"{path.name}, customer {side}", load(CallSource("", (path,), customer=side))
    for path in sorted(DATA.glob("vapi-bot-clips/audio/*.wav")):
        yield path.name, load(CallSource("", (path,)))
    for path in sorted(DATA.glob("harper-valley/calls/*.flac")):
        call = load(CallSource("", (path,)))
        yield path.name, call
        said = json.loads(path.with_suffix(".json").read_bytes())["segments"]
        sides = (
            [Word(s["start_s"], s["end_s"], s["text"]) for s in said if s["speaker"] == speaker]
            for speaker in ("caller", "agent")
        )
        yield f"{path.name}, with words", with_words(call, *sides)


def real(*_):
    found = {name: faults(call) for name, call in real_calls()}
    print(f"{sum(map(len, found.values()))} events in {len(found)} readings of real calls")
    for name, events in found.items():
        for event in events:
            print(f"{name}: {event.kind} from {event.start_s} to {event.end_s} s")


def main():
    parts = {"sound": sound, "words": words, "real": real}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--calls", type=int, default=10)
    parser.add_argument("--seed", type=int, default=2000)
    parser.add_argument("--asterisk", type=Path)
    options = parser.parse_args()
    for name in ("en_US_f_Allison", "fr_CA_f_June") if options.asterisk else ():
        VOICES[name] = partial(prompts, options.asterisk, name)
    for part in options.parts:
        parts[part](options.calls, options.seed)


if __name__ == "__main__":
    main()
