"""Events never contradict their timeline, however it is drawn."""

import random

import pytest

from callgauge.sources import ReadOptions, discover, load
from callgauge.timing.measure import measure
from tests.data import dataset
from tests.timing.invariants import check
from tests.timing.timelines import draw

SAYS = ["", "", "uh-huh", "네", "no, wait", "hello?", "thanks, bye", "I lost my card", "잠깐만요"]
REPLIES = ["", "", "okay", "one moment", "What is your name?", "It will be there on", "Goodbye."]


def line(rng, marks):
    """Short and long sounds, parted by short and long silences."""
    runs = (
        "." * rng.randint(1, rng.choice([8, 20, 70]))
        + rng.choice(marks) * rng.randint(1, rng.choice([4, 12, 50]))
        for _ in range(rng.randint(0, 12))
    )
    return "".join(runs) + "." * rng.randint(1, 60)


@pytest.mark.parametrize("worded", [False, True])
def test_random_timelines(worded):
    for seed in range(1500):
        rng = random.Random(seed)
        words = [rng.choices(texts, k=12) for texts in (SAYS, REPLIES)] if worded else []
        call = draw(line(rng, "########*ek"), line(rng, "#" * 20 + "rm"), *words)
        check(call, measure(call))


@pytest.mark.parametrize("customer", ["left", "right"])
@pytest.mark.parametrize("name", ["clinic-bot-calls", "vapi-bot-clips", "ami-overlap-clips"])
def test_real_calls(name, customer):
    recordings = [path for kind in ("*.mp3", "*.wav") for path in dataset(name).rglob(kind)]
    sources, _ = discover(recordings, ReadOptions(customer))
    assert sources
    for call in map(load, sources):
        check(call, measure(call))
