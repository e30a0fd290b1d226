"""The events of a call, read off the agent's turns. `docs/events.md` defines each.

Without words, doubtful cases are read by their timing:

- A short sound over the agent is a backchannel, unless longer speech follows hard on it.
- A stop after a noise is a false barge-in if the agent resumes by itself, or nobody speaks.
- So is one after a backchannel, unless the agent ends cleanly and the customer soon speaks.
- A last silence is a missing response only if it outlasts the call's slowest reply.

With words, a stop after a filler, a goodbye or a last whole sentence is normal, and so is silence
after a goodbye. A "yes" that answers a question is a turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from callgauge.call import Event, Sound, Span, spans
from callgauge.language.phrases import Phrases
from callgauge.timing.stretches import Stretch
from callgauge.timing.thresholds import Thresholds
from callgauge.timing.turns import Turn, begun, last_cause_s


@dataclass
class TurnEvents:
    """Finds the events at each turn's start and end, and of the customer's speech over it.

    Attributes:
        rest: What the customer said after the last turn.
        spoken: All of the agent's speech, its backchannels included.
        noises: Sudden sounds and echo on the customer's channel.
        end_s: Where the recording, or the bot's part of it, ends.
        waiting: The customer's stretches that the agent has yet to answer.
        unowed: Those of them that it may answer, but need not.
    """

    turns: Sequence[Turn]
    rest: Sequence[Stretch]
    spoken: Sequence[Span]
    noises: Sequence[Sound]
    end_s: float
    limits: Thresholds
    phrases: Phrases
    events: list[Event] = field(default_factory=list)
    waiting: list[Stretch] = field(default_factory=list)
    unowed: set[Stretch] = field(default_factory=set)

    def find(self, hung_up: bool) -> list[Event]:
        """`hung_up` is False where a transfer ends the call: a last silence is then no fault."""
        for index, turn in enumerate(self.turns):
            self.waiting += turn.before
            collided = self.enter(index)
            self.hold(index, collided)
        self.waiting += self.rest
        self.unanswered(self.waiting)
        if self.waiting and hung_up:
            self.hang_up(self.waiting[-1])
        return self.events

    def wait(self, asked: Stretch, until_s: float) -> Span:
        """The wait after a stretch. It begins only once the agent is silent too."""
        spoken = spans.touching(self.spoken, asked.end, until_s)
        return Span(min(spoken[-1].end if spoken else asked.end, until_s), until_s)

    def enter(self, index: int) -> Stretch | None:
        """Judge how a turn began. Returns the customer's stretch that its start ran into."""
        turn, limits = self.turns[index], self.limits
        waiting, self.waiting = self.waiting, []
        if not waiting:
            return None
        last = waiting[-1]
        speaking = last.end > turn.start + limits.stop_reaction_s
        resumed = next((s for s in turn.over[:1] if s.start - turn.start <= limits.resume_s), None)
        if resumed and resumed.ack and resumed.sure:
            resumed = None
        asked = self.first_asked(waiting, turn.start)
        self.unanswered(waiting[: asked + 1])
        wait = self.wait(waiting[asked], turn.start)
        if asked < len(waiting) - 1:
            self.events.append(Event("response", *wait, late=True))
            return last if speaking else resumed
        if speaking:
            self.events.append(Event("talk_over", turn.start, min(last.end, turn.end)))
            return last
        if resumed and wait.length < limits.late_s:
            self.events.append(Event("early_endpoint", *wait))
        elif resumed:
            self.events.append(Event("response", *wait, late=True))
        else:
            self.events.append(Event("response", *wait, answer_s=self.real_answer(index)))
        return resumed

    def first_asked(self, waiting: Sequence[Stretch], reply_s: float) -> int:
        """Which stretch a reply answers: the last, unless it only prodded a slow agent."""
        limits, asked = self.limits, len(waiting) - 1
        if reply_s - waiting[-1].end >= limits.reaction_s:
            return asked
        prod_end = min(reply_s, waiting[-1].end)
        for index in range(len(waiting) - 1, 0, -1):
            before, prod_s = waiting[index - 1], prod_end - waiting[index].start
            if prod_s > limits.goodbye_s or before in self.unowed:
                break
            # The longer the customer has waited, the more they may say to prod.
            waited_s = waiting[index].start - self.wait(before, reply_s).start
            if waited_s >= limits.late_s and prod_s <= max(limits.late_s, waited_s / 2):
                asked, prod_end = index - 1, before.end
        return asked

    def real_answer(self, index: int) -> float | None:
        """When the answer began, if the turn at `index` opens with a mere "one moment"."""
        opener = self.turns[index]
        if not any(part.text for part in opener.parts):
            brief = opener.end - opener.start <= self.limits.filler_s and not opener.over
            later = self.turns[index + 1 : index + 2]
            return later[0].start if brief and later and not later[0].before else None
        for at in range(index, len(self.turns)):
            turn = self.turns[at]
            if at > index and not all(self.is_patient(stretch) for stretch in turn.before):
                break
            for part in turn.parts:
                if not (self.phrases.is_filler(part.text) or (part.ack and part.sure)):
                    return part.start if part.start > opener.start else None
        return None

    def is_patient(self, stretch: Stretch) -> bool:
        return stretch.ack or self.phrases.is_hello(stretch.text)

    def unanswered(self, said: Sequence[Stretch]) -> None:
        for stretch, following in pairwise(said):
            wait = self.wait(stretch, following.start)
            if wait.length >= self.limits.no_response_s and self.is_owed(stretch):
                self.events.append(Event("no_response", *wait))

    def is_owed(self, stretch: Stretch) -> bool:
        return stretch not in self.unowed and not self.phrases.is_goodbye(stretch.text)

    def hang_up(self, last: Stretch) -> None:
        """Judge the silence in which the call ends."""
        limits, wait = self.limits, self.wait(last, self.end_s)
        needed_s = limits.no_response_s
        if not last.text:
            # These may be a goodbye. Nor is a reply missing while this agent might yet give it.
            brief = last.end - last.start <= limits.filler_s
            replies = (event.length_s for event in self.events if event.kind == "response")
            needed_s = max([limits.goodbye_s if brief else needed_s, *replies])
        closed = last.ack and self.turns and self.phrases.is_goodbye(self.turns[-1].parts[-1].text)
        if wait.length >= needed_s and self.is_owed(last) and not closed:
            self.events.append(Event("no_response", *wait, certain=bool(last.text)))

    def hold(self, index: int, collided: Stretch | None) -> None:
        """Judge each thing that the customer said over a turn, and why the turn ended."""
        turn, limits = self.turns[index], self.limits
        bid, bid_start = collided, turn.start
        over = self.with_false_starts([s for s in turn.over if s is not collided])
        for stretch in over:
            if bid and stretch.start - bid.end <= limits.hold_s:
                bid = stretch
            elif stretch is over[-1] and self.stopped_for(stretch.start, turn):
                bid, bid_start = self.last_word(stretch, index), stretch.start
            elif stretch.ack:
                self.events.append(Event("backchannel", *stretch[:2], speaker="customer"))
            else:
                bid, bid_start = stretch, stretch.start
                self.barge_in(stretch, turn)
        if bid and self.is_left_open(bid, bid_start, turn):
            self.waiting.append(bid)
            if not self.demands_reply(bid, turn):
                self.unowed.add(bid)
        elif not (turn.over and self.stopped_for(turn.over[-1].start, turn)):
            self.stopped_for_noise(index)

    def is_left_open(self, bid: Stretch, bid_start: float, turn: Turn) -> bool:
        """Whether the agent's next turn would be its reply to speech that overlapped this one."""
        if bid.end <= turn.parts[-1].start:
            return False
        if turn.broken or turn.end - bid.end <= self.limits.reaction_s:
            return True
        # A turn that the agent began over the customer, and went on with, is itself the reply.
        return bid.start >= turn.start and turn.end - bid_start <= self.limits.yield_s

    def demands_reply(self, bid: Stretch, turn: Turn) -> bool:
        """Whether silence after such speech would be a fault."""
        limits = self.limits
        if turn.broken or self.phrases.is_bid(bid.text):
            return True
        if bid.start < turn.start and turn.end - turn.start > limits.yield_s:
            return bid.end - turn.end > limits.backchannel_s  # The agent has said a whole turn.
        return turn.end - bid.end <= limits.reaction_s  # Or else the customer gave way.

    def with_false_starts(self, over: Sequence[Stretch]) -> list[Stretch]:
        """Join a wordless short sound to the bid that follows hard on it: "um… I meant"."""
        joined: list[Stretch] = []
        for stretch in over:
            last = joined[-1] if joined else None
            soon = last and stretch.start - last.end <= self.limits.false_barge_in_s
            if last and soon and last.ack and not last.sure and not stretch.ack:
                joined[-1] = stretch._replace(start=last.start)
            else:
                joined.append(stretch)
        return joined

    def stopped_for(self, start_s: float, turn: Turn) -> bool:
        """Whether the turn ended soon after a sound began, and not because the recording did."""
        earliest_s = turn.end - self.limits.false_barge_in_s
        soon = earliest_s <= start_s <= last_cause_s(turn.parts[-1], self.limits)
        return soon and self.end_s - turn.end > self.limits.hold_s

    def last_word(self, stretch: Stretch, index: int) -> Stretch | None:
        """Judge the stretch after which the agent fell silent. Returns it if it awaits a reply."""
        turn = self.turns[index]
        if stretch.ack and self.phrases.is_question(turn.parts[-1].text):
            return stretch
        customer_s, agent_s = self.next_speech(index)
        quiet_from = max(turn.end, stretch.end)
        goes_on = customer_s < agent_s and customer_s - quiet_from <= self.limits.hold_s
        if not stretch.ack or (goes_on and not stretch.sure):
            self.barge_in(stretch, turn)
            return stretch
        if goes_on or self.ended_by_itself(index, stretch):
            self.events.append(Event("backchannel", *stretch[:2], speaker="customer"))
        else:
            self.false_barge_in(stretch.start, index, "backchannel", certain=stretch.sure)
        return None

    def ended_by_itself(self, index: int, ack: Stretch) -> bool:
        """Whether a turn that ends just after an acknowledgement was over anyway."""
        turn, (customer_s, agent_s) = self.turns[index], self.next_speech(index)
        last = turn.parts[-1]
        if last.text and (self.phrases.is_goodbye(last.text) or self.phrases.is_filler(last.text)):
            return True
        if agent_s < customer_s or last.broken:
            return False
        if last.broken is False:
            return True
        # Without words, a clean end is not held against it if the customer soon takes the turn, or
        # if both had begun at once after a long wait.
        long_s = self.limits.no_response_s
        waited_s = turn.start - turn.before[-1].end if turn.before else 0.0
        collided = waited_s >= long_s and ack.start - turn.start < self.limits.backchannel_s
        return last.faded and not ack.sure and (collided or customer_s - turn.end < long_s)

    def stopped_for_noise(self, index: int) -> None:
        """Blame a noise or echo only for a stop that the customer did not take as their turn."""
        turn, text = self.turns[index], self.turns[index].parts[-1].text
        earliest = max(turn.start, turn.end - self.limits.false_barge_in_s)
        noise = next(iter(begun(self.noises, earliest, turn.end)), None)
        if not noise or not self.stopped_for(noise.start, turn) or turn.broken is False:
            return
        customer_s, agent_s = self.next_speech(index)
        finished = (self.phrases.is_question, self.phrases.is_filler, self.phrases.is_goodbye)
        if any(test(text) for test in finished):
            return
        if agent_s < customer_s or customer_s - turn.end >= self.limits.no_response_s:
            cause: Literal["echo", "noise"] = "echo" if noise.kind == "echo" else "noise"
            resumed = agent_s < customer_s and cause == "noise"
            self.false_barge_in(noise.start, index, cause, certain=resumed)

    def next_speech(self, index: int) -> tuple[float, float]:
        """When the customer, and the agent, next speak after a turn; the call's end if never."""
        if index + 1 == len(self.turns):
            return (self.rest[0].start if self.rest else self.end_s), self.end_s
        turn = self.turns[index + 1]
        return (turn.before[0].start if turn.before else self.end_s), turn.start

    def barge_in(self, stretch: Stretch, turn: Turn) -> None:
        in_time = turn.end - stretch.start <= self.limits.yield_s
        cut_short = self.end_s - turn.end <= self.limits.silence_s
        yielded = None if in_time and cut_short else in_time
        certain = False if cut_short else None
        self.events.append(
            Event("barge_in", stretch.start, turn.end, yielded=yielded, certain=certain)
        )

    def false_barge_in(
        self,
        start_s: float,
        index: int,
        cause: Literal["backchannel", "noise", "echo"],
        certain: bool,
    ) -> None:
        end = self.turns[index].end
        dead_air_s = round(max(min(self.next_speech(index)) - end, 0.0), 3)
        self.events.append(
            Event(
                "false_barge_in", start_s, end, certain=certain, cause=cause, dead_air_s=dead_air_s
            )
        )
