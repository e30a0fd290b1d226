"""The probes by name, and the search for the pause at which an agent cuts in."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from callgauge.live.caller import Caller
from callgauge.suites.probe import answering, scorers, scripts, speaking
from callgauge.suites.probe.evidence import Evidence
from callgauge.suites.probe.outcome import Outcome


class Probe(NamedTuple):
    script: Callable[[Caller, scripts.TrialState], Awaitable[None]]
    score: Callable[[Evidence], Outcome]


PROBES = {
    "response": Probe(scripts.response, scorers.response),
    "pause": Probe(scripts.pause, scorers.pause),
    "barge_in": Probe(scripts.barge_in, scorers.barge_in),
    "backchannel": Probe(scripts.backchannel, partial(scorers.harmless, cause="backchannel")),
    "noise": Probe(scripts.noise, partial(scorers.harmless, cause="noise")),
    "short_answer": Probe(answering.say_yes, answering.short_answer),
    "monologue": Probe(scripts.monologue, scorers.monologue),
    "silence": Probe(scripts.silence, scorers.silence),
    "echo": Probe(scripts.echo, scorers.echo),
    "greeting": Probe(speaking.hear_greeting, speaking.greeting),
    "thinking": Probe(answering.disturb_thought, answering.thinking),
    "speech": Probe(speaking.hear_replies, speaking.speech),
}

# People leave about this long between the groups of a number, so an agent must wait it out.
STANDARD_PAUSE_MS = 700
PAUSES_MS = range(200, 2201, 100)


@dataclass(frozen=True)
class PauseSearch:
    """A bisection over `PAUSES_MS`, which begins at the standard pause.

    Attributes:
        waited_ms: The longest pause that the agent is known to wait out.
        cut_in_ms: The shortest in which it is known to cut in.
    """

    waited_ms: int = PAUSES_MS[0] - PAUSES_MS.step
    cut_in_ms: int = PAUSES_MS[-1] + PAUSES_MS.step

    @property
    def next_ms(self) -> int | None:
        """The pause to try; None once the search is over."""
        untried = [pause for pause in PAUSES_MS if self.waited_ms < pause < self.cut_in_ms]
        if STANDARD_PAUSE_MS in untried:
            return STANDARD_PAUSE_MS
        return untried[(len(untried) - 1) // 2] if untried else None

    @property
    def found_ms(self) -> int | None:
        """The answer of a finished search; None for an agent that waits out every pause."""
        return self.cut_in_ms if self.next_ms is None and self.cut_in_ms in PAUSES_MS else None

    def after(self, cut_in: bool) -> "PauseSearch":
        """The search, once `next_ms` has been tried."""
        tried = self.next_ms or 0
        return replace(self, cut_in_ms=tried) if cut_in else replace(self, waited_ms=tried)
