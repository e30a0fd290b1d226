"""Faults of the agent's own speech. `docs/agent-speech.md` defines each.

Doubtful cases are skipped, so that false alarms are few. Nothing is a fault that the customer or a
noise may have caused. Nor is a pause between digits, a lost packet or two, a voice that always ends
sharply, a number read twice, a promised second part, stars that hide digits, or a loanword.
"""

from collections.abc import Sequence
from operator import attrgetter

from callgauge.call import Call, Event
from callgauge.language.phrases import Phrases
from callgauge.timing.delivery.breaks import broken_speech, choppy_stretches
from callgauge.timing.delivery.repeats import repeats
from callgauge.timing.delivery.scene import Scene, measurable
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
        turns: The agent's turns.
        events: The turn-taking events, which tell what made the agent stop.
        end_s: Where the call, or the bot's part in it, ends.
    """
    kinds = measurable(call)
    if not (kinds and turns):
        return []
    scene = Scene(call, [turn.parts for turn in turns], events, end_s, limits, phrases)
    choppy = list(choppy_stretches(scene))
    found = [*choppy, *broken_speech(scene, choppy), *repeats(scene)]
    if call.agent.words:
        from callgauge.timing.delivery import wording

        found += wording.double_replies(scene, found)
        found += [*wording.markup(scene), *wording.language_changes(scene)]
    return sorted((event for event in found if event.kind in kinds), key=attrgetter("start_s"))
