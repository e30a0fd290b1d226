"""Faults of the agent's own speech. `docs/agent-speech.md` gives the rules in words."""

from collections.abc import Sequence

from callgauge.call import Call, Event
from callgauge.language.phrases import Phrases
from callgauge.timing.thresholds import Thresholds
from callgauge.timing.turns import Turn


def delivery_events(
    call: Call,
    turns: Sequence[Turn],
    events: Sequence[Event],
    end_s: float,
    limits: Thresholds,
    phrases: Phrases,
) -> list[Event]:
    """The faults in how the agent spoke, in order of their start.

    Args:
        call: The call.
        turns: The agent's turns.
        events: The turn-taking events, which tell what made the agent stop.
        end_s: Where the call, or the bot's part in it, ends.
        limits: The thresholds.
        phrases: The phrase lists.
    """
    return []
