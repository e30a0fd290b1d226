"""A suite's random choices, which its seed repeats."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from callgauge.degrade import Degradation
from callgauge.errors import UsageError
from callgauge.messages import msg

T = TypeVar("T")


def drawn(items: Sequence[T], sample: int | None, seed: int) -> list[T]:
    """All of `items`, or `sample` of them at random, in their order."""
    if sample is not None and sample < 1:
        raise UsageError(msg("--sample must be 1 or more"))
    places = Random(seed).sample(range(len(items)), min(sample or len(items), len(items)))
    return [items[place] for place in sorted(places)]


def seeded_for(degradation: Degradation, case: str | int) -> Degradation:
    """Each case meets noise of its own, and the same noise at every level."""
    return replace(degradation, seed=Random(f"{degradation.seed} {case}").getrandbits(32))
