"""Who holds the floor: the agent's turns, and what the customer said before and over each."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from callgauge.call import Sound
from callgauge.call.spans import EPSILON_S
from callgauge.language.phrases import Phrases
from callgauge.timing.stretches import Stretch
from callgauge.timing.thresholds import Thresholds

Timed = TypeVar("Timed", Stretch, Sound)

_start = attrgetter("start")
# No "mhm" is shorter. A shorter sound is the start of something that was cut off.
_SHORTEST_WORD_S = 0.14
# An agent that stops for any sound needs only a frame of it. Its breaking off shows that it did.
_FRAME_S = 0.02


@dataclass(frozen=True)
class Turn:
    """The agent's hold on the floor, through its own pauses.

    Attributes:
        parts: What the agent said.
        before: The customer's stretches that began since the agent's last turn ended.
        over: Those that began during this one.
    """

    parts: Sequence[Stretch]
    before: Sequence[Stretch]
    over: Sequence[Stretch]

    @property
    def start(self) -> float:
        return self.parts[0].start

    @property
    def end(self) -> float:
        return self.parts[-1].end

    @property
    def broken(self) -> bool | None:
        """Whether it breaks off in mid-sentence; None where that is not known."""
        return self.parts[-1].broken


def split_backchannels(
    agent: Sequence[Stretch], customer: Sequence[Stretch], limits: Thresholds, phrases: Phrases
) -> tuple[list[Stretch], list[Stretch]]:
    """Part the agent's stretches into its turns' speech and the backchannels it gave."""
    speech: list[Stretch] = []
    backchannels: list[Stretch] = []
    for index, stretch in enumerate(agent):
        at = bisect_left(customer, stretch.start, key=_start)
        talked_through = False
        own_turn = bool(speech) and stretch.start - speech[-1].end <= limits.hold_s
        if (
            stretch.ack
            and at
            and (not own_turn or _answered(stretch, speech[-1], customer[at - 1]))
        ):
            holder = customer[at - 1]
            resumes = customer[at].start if at < len(customer) else float("inf")
            goes_on = agent[index + 1].start if index + 1 < len(agent) else float("inf")
            carries_on = resumes < goes_on and resumes - stretch.end <= limits.hold_s
            if stretch.start < holder.end:
                talked_through = (
                    not holder.ack
                    and (stretch.end <= holder.end or carries_on)
                    and not _is_aborted_reply(stretch, holder, limits)
                )
            else:
                talked_through = (
                    stretch.sure
                    and carries_on
                    and stretch.start - holder.end <= limits.hold_s
                    and not phrases.is_question(holder.text)
                )
        (backchannels if talked_through else speech).append(stretch)
    return speech, backchannels


def _is_aborted_reply(stretch: Stretch, holder: Stretch, limits: Thresholds) -> bool:
    """Whether a short sound over the customer is a turn that the agent began and gave up.

    A listener acknowledges what it has heard. A sound that comes just after the customer began
    was meant for the silence before.
    """
    if stretch.sure:
        return False
    too_soon = stretch.start - holder.start < limits.backchannel_s - EPSILON_S
    return too_soon or bool(stretch.broken) or stretch.end - stretch.start < _SHORTEST_WORD_S


def _answered(stretch: Stretch, said: Stretch, holder: Stretch) -> bool:
    """Whether words show that a short stretch is aimed at the customer, not more of the last."""
    return stretch.sure and said.end < holder.end


def agent_turns(
    agent: Sequence[Stretch],
    customer: Sequence[Stretch],
    noises: Sequence[Sound],
    limits: Thresholds,
    phrases: Phrases,
) -> tuple[list[Turn], Sequence[Stretch]]:
    """Group the agent's stretches into turns. Also returns what the customer said after all."""
    pauses = [(a, b, _near(customer, a, b, limits)) for a, b in pairwise(agent)]
    own_pauses = (b.start - a.end for a, b, heard in pauses if heard is None)
    habits = (pause + limits.silence_s for pause in own_pauses if pause <= limits.hold_s)
    habit_s = max([limits.breath_s, *habits])
    groups = [[stretch] for stretch in agent[:1]]
    for said, following, heard in pauses:
        stopped = _was_stopped(said, following, customer, noises, limits)
        if not stopped and _keeps_floor(said, following, heard, habit_s, limits, phrases):
            groups[-1].append(following)
        else:
            groups.append([following])
    turns, taken = [], 0
    for parts in groups:
        entry = bisect_left(customer, parts[0].start, lo=taken, key=_start)
        stop = bisect_left(customer, last_cause_s(parts[-1], limits), lo=entry, key=_start)
        turns.append(Turn(parts, customer[taken:entry], customer[entry:stop]))
        taken = stop
    return turns, customer[taken:]


def last_cause_s(said: Stretch, limits: Thresholds) -> float:
    """The latest that a sound can have begun, and yet have stopped the agent."""
    return said.end - (_FRAME_S if said.broken else limits.stop_reaction_s)


def _near(
    customer: Sequence[Stretch], said: Stretch, following: Stretch, limits: Thresholds
) -> Stretch | None:
    """The customer's last stretch that could have caused the pause between two of the agent's."""
    at = bisect_left(customer, following.start, key=_start)
    if at and customer[at - 1].end > said.end - limits.false_barge_in_s:
        heard = customer[at - 1]
        return heard if heard.end > said.start else None
    return None


def _was_stopped(
    said: Stretch,
    following: Stretch,
    customer: Sequence[Stretch],
    noises: Sequence[Sound],
    limits: Thresholds,
) -> bool:
    """Whether the agent broke off for a bid or a sound, and for longer than a breath."""
    if not said.broken or following.start - said.end <= limits.breath_s:
        return False
    latest = last_cause_s(said, limits)
    just_before = max(said.start, said.end - limits.false_barge_in_s)
    return any(
        s.start >= just_before or not s.ack for s in begun(customer, said.start, latest)
    ) or bool(begun(noises, just_before, latest))


def begun(heard: Sequence[Timed], start: float, end: float) -> Sequence[Timed]:
    """Those of the sorted stretches or sounds that begin between two times."""
    first = bisect_left(heard, start, key=_start)
    return heard[first : bisect_right(heard, end, lo=first, key=_start)]


def _keeps_floor(
    said: Stretch,
    following: Stretch,
    heard: Stretch | None,
    habit_s: float,
    limits: Thresholds,
    phrases: Phrases,
) -> bool:
    """Whether a pause of the agent's is its own, and not the end of its turn."""
    pause_s = following.start - said.end
    if pause_s > limits.hold_s:
        return False
    if heard is None:
        return True
    if heard.end > said.end and phrases.is_question(said.text):
        return False
    if following.start - heard.end < limits.reaction_s:
        return True
    if said.ack and heard.end > said.end > heard.start:
        return False  # The agent had hardly begun, and fell silent for the customer.
    if not heard.ack:
        talked_on = said.end - heard.start > limits.false_barge_in_s
        return pause_s <= (habit_s if talked_on else limits.phrase_gap_s)
    if heard.sure or heard.start < said.end:
        return True
    # A wordless short sound in a short silence is "mhm" between two sentences, or "yes" and a
    # quick reply. It is the first only if this agent pauses so long by itself.
    return pause_s <= habit_s
