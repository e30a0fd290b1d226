"""The labelled examples that the local judge learns from, split by whole topics.

`rows/` is model-written and model-labelled; `rows/README.md` gives its format. The public sets,
labelled by people, are read from the folder named by `CALLGAUGE_DATA`.
"""

import json
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import DATA

ROWS = Path(__file__).parent / "rows"
PUBLIC = ("argkp", "klue_nli", "realsumm", "scientsbank")
SIDES = {"C": "customer", "A": "agent"}
TRUE, ABSENT, DENIED, FALSE = "+", "-", "x", "0"


class Example(NamedTuple):
    """Some speech, and statements about its last line or, in a `calls` set, about all of it.

    Attributes:
        labels: For each statement TRUE, ABSENT, DENIED, or FALSE where either may hold.
        proofs: For each statement, the index of the line that proves it, if that is known.
    """

    source: str
    topic: str
    lines: tuple[tuple[str, str], ...]
    statements: tuple[str, ...]
    labels: str
    proofs: tuple[int | None, ...] = ()

    @property
    def is_call(self) -> bool:
        return self.source.endswith("calls")

    @property
    def part(self) -> str:
        """`train` for the adapter, `tune` for weighing the two models, or `test` for neither."""
        share = zlib.crc32(self.topic.encode()) % 100
        if self.source in PUBLIC:
            return "test" if share < 35 else "tune" if share < 50 else "train"
        return "tune" if share < 14 else "train"

    def turn(self) -> dict[str, str]:
        """The arguments of `judge_turn`."""
        speaker, text = self.lines[-1]
        after = " ".join(said for side, said in self.lines[-2:-1] if side != speaker)
        return {"text": text, "after": after, "speaker": speaker}


def written() -> Iterator[Example]:
    for path in sorted(ROWS.glob("*.txt")):
        topic = ""
        for block in re.split(r"\n\s*\n", path.read_text("utf-8")):
            topic = next(iter(re.findall(r"(?m)^@ *(.+)", block)), topic)
            lines = [(SIDES[side], text) for side, text in re.findall(r"(?m)^([CA]): *(.+)", block)]
            rows = re.findall(r"(?m)^([-+x0]) (.+?)(?: #(\d+))?$", block)
            if lines and rows:
                labels, statements, proofs = zip(*rows, strict=True)
                places = tuple(int(proof) - 1 if proof else None for proof in proofs)
                yield Example(path.stem, topic, tuple(lines), statements, "".join(labels), places)


def public(name: str) -> list[Example]:
    """A public set's answers, in a seeded order."""
    path = DATA / "grading" / name / "dev.jsonl"
    answers = defaultdict(list)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        answers[row["question"], row["answer"]].append(row)
    examples = []
    for (question, answer), rows in answers.items():
        statements = tuple(row["checkpoint"] for row in rows)
        labels = "".join(TRUE if row["hit"] else FALSE for row in rows)
        # Without a question, answers on one topic are known by having the same checkpoints.
        topic = question or min(statements)
        lines = (("customer", question), ("agent", answer))
        examples.append(Example(name, topic, lines, statements, labels))
    random.Random(0).shuffle(examples)
    return examples


def first(examples: list[Example], rows: int) -> list[Example]:
    """The first examples, up to this many statements."""
    taken = []
    for example in examples:
        if rows > 0:
            taken.append(example)
            rows -= len(example.statements)
    return taken
