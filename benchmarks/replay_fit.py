"""Whether `replay` knows when a recorded line no longer fits what the agent asks.

    python -m benchmarks.replay_fit [PAIRS [SEED]]

In the Schema-Guided Dialogues, each request of the agent's is labelled with the slots that it asks
for. The customer's answer is set after a request from another dialogue of the same service.
"""

import json
import sys
from collections import Counter
from random import Random
from typing import NamedTuple

from benchmarks import DATA
from callgauge.suites.replay.fitting import Fitter


class Request(NamedTuple):
    dialogue: str
    service: str
    slots: frozenset[str]
    before: str
    asked: str
    answer: str


def requests():
    for line in (DATA / "conversations/sgd/dev.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        texts = [turn["text"] for turn in row["turns"]]
        for each in row["requests"]:
            if 0 < (at := each["turn"]) < len(texts) - 1:
                slots = frozenset(each["slots"])
                yield Request(row["id"], row["reason"], slots, *texts[at - 1 : at + 2])


def pairs(count, seed):
    """An original request, the new agent's in its place, and whether the answer still fits."""
    chance, found = Random(seed), list(requests())
    for old in chance.sample(found, count):
        others = [r for r in found if r.service == old.service and r.dialogue != old.dialogue]
        for fits in (True, False):
            alike = [
                r for r in others if (r.slots == old.slots if fits else not r.slots & old.slots)
            ]
            if alike:
                yield old, chance.choice(alike), fits


def main(count=100, seed=0):
    fitter, tally = Fitter(), Counter()
    for old, new, fits in pairs(count, seed):
        tally[fits, fitter.why(old.asked, new.asked, old.before, old.answer, "en") is None] += 1
    for fits, name in ((True, "the same thing in other words"), (False, "something else")):
        print(f"{name}: right in {tally[fits, fits]} of {tally[fits, True] + tally[fits, False]}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
