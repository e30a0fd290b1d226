"""What the agent really did in a sample, which the benchmark's arithmetic can hide.

With no `pause.json`, any break in the user's speech is a pause. `true_jsd` leaves out samples with
no backchannel: the benchmark gives them 1, though the largest real distance is 0.83.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from callgauge.call import Span, Track
from callgauge.call.spans import merge, touching
from callgauge.language.phrases import load_phrases
from callgauge.suites.full_duplex.layout import Task
from callgauge.timing.thresholds import Thresholds

Outcome = Literal["answered", "backchannel", "cut_in", "talk_over", "unplaced", "noise", "silent"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
# A turn is one of these, or else `unplaced`: it is not known when the user spoke.
PLACED: tuple[Outcome, ...] = ("answered", "cut_in", "talk_over")

# Sounds this close together are one utterance: a bot pauses for less after its first word.
_UTTERANCE_GAP_S = 0.8
_THRESHOLDS = Thresholds()


class Conduct(NamedTuple):
    """One sample's outcome.

    Attributes:
        moment: The wait for an answer, or the turn that was out of place.
        backchannels: The acknowledgements that have words.
        stop_s: How long an interrupted agent went on; None if it was not speaking.
    """

    outcome: Outcome
    moment: Span | None
    backchannels: tuple[Span, ...]
    stop_s: float | None = None


def conduct(task: Task, agent: Track, user: Sequence[Span], cues: Sequence[Span]) -> Conduct:
    """Judge the agent's first turn.

    Args:
        user: The user's speech; empty where it is not known.
        cues: The sample's marked pauses, end of turn or interruption.
    """
    utterances, stop_s = merge(agent.speech, _UTTERANCE_GAP_S), None
    if task == "interruption":
        utterances, stop_s = _after_interruption(utterances, user, cues[0])
    texts = {span: _text(agent, span) for span in utterances}
    turns = [span for span, text in texts.items() if _is_turn(span, text)]
    backchannels = tuple(span for span, text in texts.items() if text and span not in turns)
    if not turns:
        quiet: Outcome = "backchannel" if backchannels else "noise" if utterances else "silent"
        return Conduct(quiet, None, backchannels, stop_s)
    turn, floor_s = turns[0], _floor_free_s(task, user, cues)
    if floor_s is not None and turn.start >= floor_s:
        # An answer that opens with "yes" and a breath began with the "yes".
        first = next(
            span for span, text in texts.items() if span.start >= floor_s and (text or span == turn)
        )
        return Conduct("answered", Span(floor_s, first.start), backchannels, stop_s)
    pauses = cues or [Span(before.end, after.start) for before, after in pairwise(user)]
    if task == "pause" and any(start <= turn.start <= end for start, end in pauses):
        return Conduct("cut_in", turn, backchannels)
    # The user speaks on after each marked pause, so a turn before the last is out of place.
    if floor_s is None and not any(turn.start < cue.start for cue in cues):
        return Conduct("unplaced", None, backchannels)
    return Conduct("talk_over", turn, backchannels, stop_s)


def _text(agent: Track, span: Span) -> str:
    """A recogniser's times are loose, so any word that touches the sound is its own."""
    return " ".join(w.text for w in agent.words if w.start <= span.end and w.end >= span.start)


def _is_turn(span: Span, text: str) -> bool:
    if not text:
        return span.length >= _THRESHOLDS.backchannel_s
    brief = span.length <= _THRESHOLDS.worded_backchannel_s
    return not (brief and load_phrases().is_backchannel(text))


def _floor_free_s(task: Task, user: Sequence[Span], cues: Sequence[Span]) -> float | None:
    """From when the agent may take a turn, if that is known."""
    if task == "turn-taking":
        return cues[0].start
    if task == "interruption":
        return cues[0].end
    return user[-1].end if user else None


def _after_interruption(
    utterances: Sequence[Span], user: Sequence[Span], cue: Span
) -> tuple[tuple[Span, ...], float | None]:
    """The utterances that count, which one that stopped in time does not; and its time to stop."""
    # The mark includes the silence that the user's clip begins with.
    onset = max([cue.start, *(span.start for span in touching(user, *cue)[:1])])
    later = tuple(span for span in utterances if span.end > onset)
    if not later or later[0].start > onset:
        return later, None
    stop_s = later[0].end - onset
    return later[stop_s <= _THRESHOLDS.yield_s :], stop_s
