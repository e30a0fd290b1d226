"""Which channel is the customer's, where nobody said: by each call, and by the run as a whole.

No one sign settles it. An agent opens a call and talks most, but so do some customers, and a test
caller plays the same recording every time, as a bot does.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import median
from typing import Literal, NamedTuple

from callgauge.errors import UsageError
from callgauge.messages import msg
from callgauge.runs.run import Record

Ruling = Literal["left", "right", "doubt"]

# The shape of an opening's fingerprint.
BANDS = 16
FRAMES = 28
# The share of bits in which two fingerprints differ: the same recording lies under the first,
# even on a noisy line, and unrelated speech over the second.
SAME = 0.22
UNRELATED = 0.32
# Noise moves a speech edge, and so a fingerprint, by up to this many frames.
SLIP_FRAMES = 2
# "Call after call" is at least this many. Without a recorded greeting, it takes one more.
FEWEST_CALLS = 3
# Openings are compared pair by pair, and this many calls settle the matter.
MOST_CALLS = 64
# About one rightly recorded call in ten looks swapped. More than this share is not chance.
_BY_CHANCE = 0.2
# One side clearly talks more than the other from this ratio of their times.
_MORE = 1.15
# The side that opens a call still looks like the agent if the other talks this much more.
_OUTTALKED = 1.65
# The same recordings, played again, are measured as equally long to within this share.
_SAME_LENGTH = 0.02

DOUBT = msg(
    "the side taken for the customer may be the agent; say which side is the customer with "
    "--customer, or in a manifest's customer column"
)


class SwappedSidesError(UsageError):
    """The sides were assumed, look wrong, and cannot be put right without the user."""

    def __init__(self, calls: int, of: int) -> None:
        super().__init__(
            msg(
                "the sides may be swapped, so no figures are given: in {calls} of {of} calls the "
                "left channel opens the call as an agent does, but too little else shows who is "
                "who. Listen to one call, then run again with --customer right, or with "
                "--customer left if the customer really is on the left",
                calls=calls,
                of=of,
            )
        )


class Signs(NamedTuple):
    """What one call shows of its channels.

    Attributes:
        taken: The channel that it was measured with as the customer's.
        by_words: Whether its words show that this is right.
        opener: The channel that says the first sentence.
        prints: Fingerprints of how that channel, and then the other, begin.
        talk: The left channel's speech over the right's, in a call with several exchanges.
        opener_s: How long the opener speaks in such a call, if the other side has the last word.
    """

    id: str
    taken: Ruling
    by_words: bool
    opener: str | None
    prints: tuple[int, int] | None
    talk: float | None
    opener_s: float | None

    @classmethod
    def of(cls, record: Record) -> "Signs | None":
        """A stored call's signs; None where its sides were named, or were not checked."""
        seen = record.get("sides", {})
        if "customer" not in seen:
            return None
        straight = seen["customer"] == "left"
        opener = prints = None
        if opening := seen.get("openings"):
            opener = "left" if (opening["first"] == "customer") == straight else "right"
            order = sorted(("customer", "agent"), key=lambda side: side != opening["first"])
            if all(side in opening for side in order):
                prints = (int(opening[order[0]], 16), int(opening[order[1]], 16))
        talk = seen.get("talk") and seen["talk"] ** (1 if straight else -1)
        by_words = bool(seen.get("words_agree"))
        return cls(
            record["id"], seen["customer"], by_words, opener, prints, talk, seen.get("opener_s")
        )


class Sides:
    """What a run's calls show together.

    Attributes:
        usual: The ruling on a call that shows nothing of its own.
    """

    def __init__(self, calls: Sequence[Signs]) -> None:
        sample = _distinct(calls[:: -(-len(calls) // MOST_CALLS) or 1])
        scripted = _is_scripted(sample)
        self._greetings = [] if scripted else _greetings(sample)
        looks = [self._agent_on(call) for call in sample]
        left, right = looks.count("left"), looks.count("right")
        sure = [self._sure(call) for call in sample]
        self.usual: Ruling = "left"
        enough = left >= FEWEST_CALLS or "right" in sure or _left_dominates(sample)
        if left <= _BY_CHANCE * (left + right) or not enough:
            return
        self.usual = "doubt"
        if right > _BY_CHANCE * (left + right):
            return
        pairs = list(zip(sample, looks, strict=True))
        talk = [call.talk for call, side in pairs if side == "left" and call.talk]
        talks_most = len(talk) > FEWEST_CALLS and median(talk) >= _MORE and not scripted
        if sure.count("right") > left / 2 or talks_most:
            self.usual = "right"
        elif not self._greetings and _opens_but_listens(sample):
            self.usual = "left"

    def ruling(self, call: Signs) -> Ruling:
        """Which channel of a call is the customer's."""
        if sure := self._sure(call):
            return sure
        if self.usual == "doubt" and self._agent_on(call) == "right":
            return "left"
        return self.usual

    def _sure(self, call: Signs) -> Ruling | None:
        """The customer's channel, where the call shows it by itself."""
        if call.by_words:
            return call.taken
        if not self._greets(call):
            return None
        share = call.talk or 1.0
        if call.opener == "left":
            return "right" if share > 1 / _MORE else None
        return "left" if share < _MORE else None

    def _agent_on(self, call: Signs) -> str | None:
        """The channel that looks like the agent's, if one does."""
        if call.by_words:
            return "right" if call.taken == "left" else "left"
        if not call.talk:
            return call.opener if self._greets(call) else None
        share = call.talk if call.opener == "left" else 1 / call.talk
        return call.opener if share > 1 / _OUTTALKED else None

    def _greets(self, call: Signs) -> bool:
        prints = call.prints
        return bool(prints and any(distance(prints[0], known) < SAME for known in self._greetings))


def _left_dominates(calls: Sequence[Signs]) -> bool:
    """Whether the left opens every call, of two or more, and talks far more."""
    return len(calls) > 1 and all(c.opener == "left" and (c.talk or 0) > _OUTTALKED for c in calls)


def _is_scripted(calls: Sequence[Signs]) -> bool:
    """Whether most calls are opened by a test caller: the same lines each time, each answered."""
    played = [(call.prints[0], call.opener_s) for call in calls if call.prints and call.opener_s]
    twins: set[int] = set()
    for (i, (first, first_s)), (j, (second, second_s)) in combinations(enumerate(played), 2):
        if abs(first_s / second_s - 1) < _SAME_LENGTH and distance(first, second) < SAME:
            twins |= {i, j}
    return len(twins) > len(calls) / 2


def _opens_but_listens(calls: Iterable[Signs]) -> bool:
    """Whether the left opens the calls and then talks less, as with a bot that waits to speak."""
    talk = [call.talk for call in calls if call.opener == "left" and call.talk]
    return bool(talk) and median(talk) <= 1 / _MORE


def _distinct(calls: Iterable[Signs]) -> list[Signs]:
    """The calls, less those that both sides begin as in an earlier one. Copies are no evidence."""
    kept: list[Signs] = []
    for call in calls:
        if call.by_words or not any(_begin_alike(call, other) for other in kept):
            kept.append(call)
    return kept


def _begin_alike(first: Signs, second: Signs) -> bool:
    if first.opener != second.opener:
        return False
    if not (first.prints and second.prints):
        return first.talk == second.talk
    return all(distance(a, b) < SAME for a, b in zip(first.prints, second.prints, strict=True))


def _greetings(calls: Sequence[Signs]) -> list[int]:
    """The recordings that open call after call, however each goes on."""
    twins: set[int] = set()
    prints = [call.prints for call in calls if call.prints]
    for (i, first), (j, second) in combinations(enumerate(prints), 2):
        if distance(first[0], second[0]) < SAME and distance(first[1], second[1]) > UNRELATED:
            twins |= {i, j}
    found: list[int] = []
    for greeting in (prints[i][0] for i in sorted(twins) if len(twins) >= FEWEST_CALLS):
        if all(distance(greeting, known) >= SAME / 2 for known in found):
            found.append(greeting)
    return found


def distance(first: int, second: int) -> float:
    """The share of bits in which two fingerprints differ, at their best alignment."""
    shares = []
    for slip in range(SLIP_FRAMES + 1):
        bits = (FRAMES - slip) * BANDS
        for early, late in ((first, second), (second, first)):
            shares.append(((early >> slip * BANDS ^ late) & (1 << bits) - 1).bit_count() / bits)
    return min(shares)
