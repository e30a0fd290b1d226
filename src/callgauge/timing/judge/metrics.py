"""The names of the metrics that Talking Turns and the judge add, and people's values for them."""

from typing import Literal, NamedTuple

VerdictKind = Literal[
    "cut_unfinished",
    "answered_finished",
    "unclear_reply",
    "wise_wait",
    "needless_wait",
    "unclear_wait",
]
# What a reply, and a wait, is called after a turn that was unfinished, finished or unclear.
REPLIES: tuple[VerdictKind, ...] = ("cut_unfinished", "answered_finished", "unclear_reply")
WAITS: tuple[VerdictKind, ...] = ("wise_wait", "needless_wait", "unclear_wait")
VERDICT_RATES = tuple(f"{kind}_rate" for kinds in (REPLIES, WAITS) for kind in kinds[:2])


class SilenceVerdict(NamedTuple):
    """What the agent did with a silence that followed the customer's words.

    Attributes:
        p_by_words: The chance, by those words alone, that their turn was over.
    """

    kind: VerdictKind
    start_s: float
    end_s: float
    p_by_words: float


class People(NamedTuple):
    """How often people do a thing, and the shipped judge's agreement where they do and don't."""

    rate: float
    did: float
    did_not: float


# The paper's measures (a) to (e) on Switchboard, from `python -m benchmarks.turn_judge`.
PEOPLE = {
    "speak_up": People(0.1567, 0.744, 0.723),
    "backchannel": People(0.00258, 0.744, 0.722),
    "interrupt": People(0.00418, 0.738, 0.738),
    "hand_over": People(0.1567, 0.744, 0.723),
    "give_way": People(0.689, 0.575, 0.725),
}
MEASURES = tuple(PEOPLE)
# Each measure's metrics in a summary, in the order of `People`.
TURN_METRICS = {
    name: (
        f"turns_{name}_rate",
        f"turns_{name}_did_agreement_rate",
        f"turns_{name}_did_not_agreement_rate",
    )
    for name in MEASURES
}
