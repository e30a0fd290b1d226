"""A stretch of a call on two tracks, which the macro `player` draws and plays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, NamedTuple

from callgauge.call import SIDES, Call, Event, Side, Signal, Span, Track, Word
from callgauge.call.spans import touching
from callgauge.report.html.charts import Scale
from callgauge.report.html.cuts import Cut, find_cuts
from callgauge.report.wording import Wording
from callgauge.runs.run import Record

Tone = Literal["bad", "good", "plain"]

# A longer silence between two words starts a new line of the transcript.
LINE_BREAK_S = 0.7
# Spacings of a time axis, in seconds, that read well on a clock.
CLOCK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)
# A drawing is about a thousand pixels wide, so a call of hours is not made clearer by more.
MOST_MARKS = 60
# On a phone, a mark's numbered pin takes up this share of a drawing's width.
PIN_WIDTH = 0.08


class Playback(NamedTuple):
    """Where a stretch can be heard: a time in the call plus `shift_s` is the time in the file.

    Attributes:
        blurred: Whether some of its speech was not screened, so that only its timing is heard.
        original: The user's own file, which is played instead wherever it can be reached.
        length_s: How long an original is, by which the page knows it.
    """

    url: str
    shift_s: float = 0.0
    blurred: bool = False
    original: "Playback | None" = None
    length_s: float = 0.0


class Mark(NamedTuple):
    """Something that happened. Plain marks are drawn; good and bad ones are listed too."""

    start: float
    end: float
    label: str
    tone: Tone = "plain"


class Line(NamedTuple):
    """What one side says in one go. Where that is `cut` off, `text` is what came before the cut."""

    start: float
    end: float
    side: Side
    text: str
    cut: Cut | None = None


@dataclass(frozen=True)
class Timeline:
    """What is drawn of one stretch.

    Attributes:
        focus: The part that the reader is to look at; its length is written on it.
        silenced: Where the audio has been silenced.
        playback: None where there is nothing to play.
    """

    window: Span
    speech: Mapping[Side, Sequence[Span]]
    lines: Sequence[Line]
    marks: Sequence[Mark]
    focus: Span | None
    silenced: Sequence[Span]
    playback: Playback | None

    @property
    def scale(self) -> Scale:
        return Scale(*self.window)

    @property
    def ticks(self) -> list[float]:
        """Times for the axis, but for those whose label would hang over its right end."""
        ticks = self.scale.ticks(7, CLOCK_STEPS_S)
        return [tick for tick in ticks if self.scale.fraction(tick) < 0.92]

    @property
    def listed(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.tone != "plain"]

    @property
    def rows(self) -> list[int]:
        """For each listed mark, the lowest row in which its pin hides no other."""
        rows, last_in_row = [], dict[int, float]()
        for mark in self.listed:
            place = self.scale.fraction(mark.start)
            row = next(row for row in count() if place - last_in_row.get(row, -1) >= PIN_WIDTH)
            last_in_row[row] = place
            rows.append(row)
        return rows


def drawn(record: Record) -> Call:
    """As much of a stored call as a timeline shows."""
    customer, agent = (
        Track(
            tuple(Span(*span) for span in record["speech"][side]),
            tuple(Word(*word) for word in record["words"][side]),
        )
        for side in SIDES
    )
    return Call(record["id"], record["duration_s"], customer, agent)


def timeline(
    call: Call,
    marks: Iterable[Mark],
    window: Span | None = None,
    *,
    focus: Span | None = None,
    silenced: Sequence[Span] = (),
    playback: Playback | None = None,
    events: Iterable[Mapping[str, Any]] = (),
    live: bool = False,
) -> Timeline:
    """The part of `call` that lies in `window`, which is all of it by default.

    Args:
        events: The call's stored events, which tell where the agent was stopped.
        live: Whether we made the call.
    """
    window = window or Span(0, call.duration_s)
    lines = [
        *_lines("customer", call.customer.words, window, {}),
        *_lines("agent", call.agent.words, window, find_cuts(call, events, live)),
    ]
    inside = [mark for mark in marks if mark.start < window.end and mark.end >= window.start]
    faults_first = sorted(inside, key=lambda mark: mark.tone != "bad")
    return Timeline(
        window=window,
        speech={side: touching(call.track(side).speech, *window) for side in SIDES},
        lines=sorted(lines, key=lambda line: line[:3]),
        marks=sorted(faults_first[:MOST_MARKS]),
        focus=focus,
        silenced=touching(silenced, *window),
        playback=playback,
    )


def _lines(side: Side, words: Sequence[Word], window: Span, cuts: Mapping[Word, Cut]) -> list[Line]:
    lines: list[Line] = []
    for word in words:
        if word.end <= window.start or word.start >= window.end:
            continue
        cut = cuts.get(word)
        line = Line(word.start, word.end, side, cut.spoken if cut else word.text, cut)
        if lines and not lines[-1].cut and word.start - lines[-1].end < LINE_BREAK_S:
            before = lines.pop()
            line = line._replace(start=before.start, text=f"{before.text} {line.text}")
        lines.append(line)
    return lines


def event_mark(event: Event, t: Wording, *, slow: bool = False) -> Mark:
    """An event under its plain name. `slow` says that a response took too long."""
    name: str = event.kind
    tone: Tone = "bad"
    if event.kind == "response":
        name, tone = ("slow_response", "bad") if slow else (name, "plain")
    elif event.kind == "barge_in":
        name, tone = ("obeyed_barge_in", "good") if event.yielded else ("ignored_barge_in", "bad")
    elif event.kind in ("backchannel", "uninterruptible"):
        tone = "plain"
    label = t(f"event.{name}", length=t.seconds(event.length_s))
    return Mark(event.start_s, event.end_s, label, tone)


def signal_mark(signal: Signal, t: Wording) -> Mark:
    return Mark(signal.start_s, signal.start_s, t(f"signal.{signal.kind}"), "bad")
