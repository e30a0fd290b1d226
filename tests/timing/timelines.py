"""Calls drawn as text. Each column is 0.1 s: `#` is speech, and other marks are `SOUNDS`."""

import re

from callgauge.call import Call, Sound, Span, Track, Word
from callgauge.timing.measure import measure

SOUNDS = {
    "*": "noise",
    "e": "echo",
    "k": "dtmf",
    "r": "ring",
    "m": "music",
    "b": "beep",
    "x": "redacted",
}


def track(line, texts):
    def found(mark):
        return [Span(m.start() / 10, m.end() / 10) for m in re.finditer(f"[{mark}]+", line)]

    speech = tuple(found("#"))
    words = [Word(*span, text) for span, text in zip(speech, texts, strict=False) if text]
    sounds = sorted(Sound(*span, kind) for mark, kind in SOUNDS.items() for span in found(mark))
    return Track(speech, tuple(words), tuple(sounds))


def draw(customer, agent, says=(), replies=(), **known):
    duration = max(len(customer), len(agent)) / 10
    return Call("a", duration, track(customer, says), track(agent, replies), **known)


def events(call):
    return [(e.kind, e.start_s, e.end_s) for e in measure(call).events]
