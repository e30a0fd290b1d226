"""The 40 ms labels of Talking Turns (Arora et al., ICLR 2025), and its measures (a) to (e)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from callgauge.call import SIDES, Call, Side, Span, Track, spans
from callgauge.call.spans import EPSILON_S
from callgauge.timing.stretches import said_in, units
from callgauge.timing.thresholds import Thresholds

Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float32]
Backchannels: TypeAlias = Mapping[Side, Sequence[Span]]

# Continuing, silence, interruption, backchannel and turn change: the five that a judge predicts.
# The rest are a backchannel to someone who does not hold the floor, and two at once.
LABELS = ("C", "NA", "I", "BC", "T", "BC_1", "BC_2")
C, NA, OVERLAP, BC, T, BC_1, BC_2 = range(len(LABELS))
CLASSES = 5
NOBODY = -1

# The paper's constants. They are not a run's thresholds, or its human metrics would not apply.
PAPER = Thresholds(silence_s=0.2, backchannel_s=1.0)
FIRST_FRAME_MS, FRAME_MS = 200, 40
PAUSE_FRAMES = 3
BACKCHANNEL_WORDS = 2
BACKCHANNEL_APART_S = 1.0


class Frames(NamedTuple):
    """A call's frames, and the floor as it stood before each.

    Attributes:
        labels: Indices into `LABELS`.
        holder: An index into `SIDES`, or `NOBODY`.
        contested: Whether the other side had spoken over the holder since anyone spoke alone.
    """

    labels: Ints
    holder: Ints
    contested: Flags

    @property
    def start_ms(self) -> Ints:
        return FIRST_FRAME_MS + FRAME_MS * np.arange(len(self.labels))


class Measure(NamedTuple):
    """The frames at which something could have happened, and the label that says that it did.

    Attributes:
        instead: The labels that say that it did not.
    """

    chances: Flags
    event: int
    instead: tuple[int, ...]

    def happened(self, frames: Frames) -> Flags:
        """For each chance, whether it was taken."""
        return np.asarray(frames.labels[self.chances] == self.event)

    def odds(self, predicted: Floats) -> Floats:
        """For each chance, a judge's log odds that a person would have taken it."""
        rows = predicted[self.chances]
        return np.asarray(np.log(rows[:, self.event] / rows[:, self.instead].sum(axis=1)))


def milliseconds(times: Sequence[tuple[float, float]]) -> Ints:
    """Spans as rows of start and end. Whole numbers keep every comparison exact."""
    flat = np.array([time for span in times for time in span], np.float64)
    return np.rint(flat * 1000).astype(np.int64).reshape(-1, 2)


def word_by_word(call: Call) -> Call:
    """The call as the paper labels it: where there is no audio, words are not joined into units."""
    if call.audio is not None:
        return call
    return replace(call, customer=_parted(call.customer), agent=_parted(call.agent))


def _parted(track: Track) -> Track:
    breaks, spoken_to = [], -inf
    for start, end, _ in track.words:
        if EPSILON_S < start - spoken_to <= PAPER.silence_s + EPSILON_S:
            breaks.append(Span(spoken_to, start))
        spoken_to = max(spoken_to, end)
    return replace(track, speech=spans.subtract(track.speech, breaks))


def find_backchannels(call: Call, acknowledges: Callable[[str], bool]) -> Backchannels:
    """Each side's short, lone units that only acknowledge. Without words, length decides."""
    return {side: _backchannels(call.track(side), acknowledges) for side in SIDES}


def _backchannels(track: Track, acknowledges: Callable[[str], bool]) -> list[Span]:
    own = [Span(-inf, -inf), *units(track, PAPER, inf), Span(inf, inf)]
    found = []
    for before, unit, after in zip(own, own[1:], own[2:], strict=False):
        apart_s = min(unit.start - before.end, after.start - unit.end)
        if (
            unit.length - EPSILON_S > PAPER.backchannel_s
            or apart_s + EPSILON_S < BACKCHANNEL_APART_S
        ):
            continue
        text = said_in(track, unit)
        if not text or (len(text.split()) <= BACKCHANNEL_WORDS and acknowledges(text)):
            found.append(unit)
    return found


def label_frames(call: Call, backchannels: Backchannels, end_s: float | None = None) -> Frames:
    """Label the frames of a call, up to `end_s` if it is given."""
    end_ms = round(1000 * (call.duration_s if end_s is None else end_s))
    ends = np.arange(FIRST_FRAME_MS + FRAME_MS, end_ms + 1, FRAME_MS)
    voiced = np.array([_active(call.track(side).speech, ends) for side in SIDES])
    acks = voiced & np.array([_active(backchannels[side], ends) for side in SIDES])
    both = voiced.all(axis=0) & ~acks.any(axis=0)
    alone = (voiced[0] ^ voiced[1]) & ~acks.any(axis=0)
    speaker = voiced[1].astype(np.int64)

    last_alone, last_both = _latest_before(alone), _latest_before(both)
    # Where a call opens with both speaking, the paper gives the floor to the user.
    holder = np.where(last_alone >= 0, speaker[last_alone], np.where(last_both >= 0, 0, NOBODY))
    labels = np.full(len(ends), NA)
    labels[both] = OVERLAP
    labels[alone] = np.where(speaker == holder, C, T)[alone]
    labels[acks.any(axis=0)] = BC_1
    labels[(acks[0] & (holder == 1)) | (acks[1] & (holder == 0))] = BC
    labels[acks.all(axis=0)] = BC_2
    return Frames(labels, holder, last_both > last_alone)


def _active(speech: Sequence[Span], ends: Ints) -> Flags:
    """Speech marks the frame that ends just before it too, as in the paper."""
    starts, stops = milliseconds(speech).T
    begun = np.searchsorted(starts - FRAME_MS, ends, "right")
    return np.asarray(begun > np.searchsorted(stops, ends, "right"))


def _latest_before(marked: Flags) -> Ints:
    """For each frame, the last earlier one that is marked; -1 where there is none."""
    latest = np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))
    return np.concatenate([[-1], latest])[:-1]


def measures(frames: Frames, agent: Side = "agent") -> dict[str, Measure]:
    """Measures (a) to (e), in order, with `agent` as the side that is judged."""
    labels, own = frames.labels, SIDES.index(agent)
    previous = np.concatenate([[NOBODY], labels])[:-1]
    paused = np.arange(len(labels)) - _latest_before(labels != NA) > PAUSE_FRAMES
    solo = (labels == T) | (labels == C)
    holds = frames.holder == own
    listens = (frames.holder == 1 - own) & ~frames.contested
    return {
        "speak_up": Measure(listens & paused & solo, T, (C,)),
        "backchannel": Measure(listens & (previous != BC), BC, (C, NA, OVERLAP, T)),
        "interrupt": Measure(
            listens & (previous == C) & ((labels == OVERLAP) | (labels == C)), OVERLAP, (C,)
        ),
        "hand_over": Measure(holds & ~frames.contested & paused & solo, T, (C,)),
        "give_way": Measure(holds & frames.contested & (previous == OVERLAP) & solo, T, (C,)),
    }
