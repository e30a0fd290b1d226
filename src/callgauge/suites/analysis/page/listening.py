"""What the report plays: the worst moments and calls, a scorecard's evidence, and each side."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import quote

from callgauge.call import SIDES, Event, Side, Signal, Span, other, spans
from callgauge.call.scoring import Quote
from callgauge.errors import CallgaugeError
from callgauge.report import AudioChoice, screening
from callgauge.report.html.clips import AudioClip, ClipWriter
from callgauge.report.html.timeline import (
    Mark,
    Playback,
    Timeline,
    event_mark,
    signal_mark,
    timeline,
)
from callgauge.report.wording import Wording, clock
from callgauge.runs.run import Record, Run
from callgauge.suites.analysis import reopen_audio
from callgauge.suites.analysis.faults import fault_of
from callgauge.suites.analysis.page.stats import CallStats, Finding

# A moment is shown with this much before and after it, which holds the turn that led to it.
BEFORE_S, AFTER_S = 3.5, 3.0
# The most that is shown of one moment, and of one call: more cannot be read on one line.
MOMENT_S, CALL_S = 45.0, 300.0
# A side's sample is about this long, enough to know a voice, and runs on through pauses this short.
SAMPLE_S, SAMPLE_PAUSE_S = 6.0, 0.6
# A sample this long is enough to choose it over a later one.
PHRASE_S = 1.5
# A quoted turn is played with this much around it, as the times of words are loose.
QUOTE_MARGIN_S = 0.3


class Card(NamedTuple):
    """A timeline, with its heading and the id that links point to."""

    view: Timeline
    title: str
    subtitle: str
    anchor: str


class Sample(NamedTuple):
    """One side alone, by which a reader can check who is who."""

    side: Side
    text: str
    length_s: float
    playback: Playback | None


class Listening:
    """Chooses what is played, and writes its audio.

    Attributes:
        moments: The worst moment of each fault found, in the order of the findings.
        more_moments: The next worst.
        calls: The worst calls, by id.
        clips: The audio of each call that has some, by id.
        unreadable: The ids of calls whose recording could not be read again.
    """

    def __init__(
        self,
        run: Run,
        stats: CallStats,
        findings: Sequence[Finding],
        t: Wording,
        audio: AudioChoice,
        quoted: Iterable[tuple[Record, Quote]] = (),
    ) -> None:
        self._run, self._t, self._folder = run, t, ClipWriter(run.folder, audio)
        self.choice = audio
        self.clips: dict[str, AudioClip] = {}
        self.unreadable: set[str] = set()
        self._originals: dict[str, str] = {}

        ranked = [list(top) for one in findings if (top := stats.moments.get(one.fault))]
        worst = list(stats.worst)
        # Calls with no fault are not "the worst"; one of them still shows what a call is like.
        worst = [record for record in worst if any(map(fault_of, record["events"]))] or worst[:1]
        if audio == "all":
            for line, record in enumerate(run.calls(), 1):
                self._folder.number = line
                self._keep(record, [Span(0, record["duration_s"])])
        elif audio == "worst":
            shown = [(record, _call_window(record)) for record in worst]
            shown += [(m.record, _moment_window(*m)) for moments in ranked for m in moments]
            shown += [(one, span) for one, said in quoted if (span := _quote_window(one, said))]
            self._keep_windows(shown)

        self.moments = [self._moment(*moments[0], 1) for moments in ranked]
        self.more_moments = [
            self._moment(*moment, rank)
            for moments in ranked
            for rank, moment in enumerate(moments[1:], 2)
        ]
        self.calls = {one["id"]: self._call(one, rank) for rank, one in enumerate(worst, 1)}
        self.samples = [sample for record in stats.specimen for sample in self._samples(record)]

    def evidence(self, record: Record, said: Quote) -> tuple[Span, Playback] | None:
        """Where one of the `quoted` turns can be heard, if it can."""
        window = _quote_window(record, said)
        playback = window and self._playback(record, window, self._shown(record))
        return (window, playback) if window and playback else None

    def _keep_windows(self, shown: Sequence[tuple[Record, Span]]) -> None:
        windows = defaultdict(list)
        for record, window in shown:
            windows[record["id"]].append(window)
        for record in {record["id"]: record for record, _ in shown}.values():
            self._keep(record, windows[record["id"]])

    def _keep(self, record: Record, windows: Sequence[Span]) -> None:
        if clip := self._record(record, windows):
            self.clips[record["id"]] = clip

    def _shown(self, record: Record) -> screening.Shown:
        return screening.shown(record, self._run.settings.get("mask", True))

    def _record(
        self, record: Record, windows: Sequence[Span], side: Side | None = None
    ) -> AudioClip | None:
        if self.choice == "none" or not record["has_audio"] or not spans.total(windows):
            return None
        shown = self._shown(record)
        try:
            if audio := reopen_audio(self._run, record):
                clip = self._folder.record(audio, windows, shown.silenced, side, shown.clear)
                way = self._folder.link(audio) if shown.is_unscreened else None
                # The page must not tell a phone number by the name of a file.
                if way and self._run.shown(way) == way:
                    self._originals[record["id"]] = quote(os.fsencode(way))
                return clip
        except CallgaugeError:
            pass  # the metrics stand without it, and the page says that it is missing
        self.unreadable.add(record["id"])
        return None

    def _moment(self, record: Record, event: Mapping[str, Any], rank: int) -> Card:
        t, fault = self._t, fault_of(event)
        focus = Span(event["start_s"], event["end_s"])
        title = t(f"fault.{fault}.moment", length=t.seconds(focus.length))
        facts = [self._run.shown(record["id"]), clock(focus.start)]
        if dead_air_s := event.get("dead_air_s"):
            title = t("moments.dead_air", what=title, length=t.seconds(dead_air_s))
            focus = Span(focus.end, focus.end + dead_air_s)
        for logged in record["stages"]:
            if (logged["kind"], logged["start_s"]) == (event["kind"], event["start_s"]):
                stage, ms = max(logged["stages_ms"].items(), key=itemgetter(1))
                facts.append(t("moments.longest_stage", stage=t(f"stage.{stage}"), length=t.ms(ms)))
        view = self._view(record, _moment_window(record, event), focus)
        return Card(view, title, " · ".join(facts), f"{fault}-{rank}")

    def _call(self, record: Record, rank: int) -> Card:
        t, window = self._t, _call_window(record)
        faults = sum(1 for event in record["events"] if fault_of(event))
        facts = [t.duration(record["duration_s"]), t("calls.faults", n=faults)]
        if record["duration_s"] > CALL_S:
            facts.append(t("calls.part", start=clock(window.start), end=clock(window.end)))
        title = self._run.shown(record["id"])
        return Card(self._view(record, window), title, " · ".join(facts), f"call-{rank}")

    def _view(self, record: Record, window: Span, focus: Span | None = None) -> Timeline:
        shown = self._shown(record)
        return timeline(
            shown.call,
            _marks(record, self._t),
            window,
            focus=focus,
            silenced=shown.silenced,
            playback=self._playback(record, window, shown),
            events=record["events"],
        )

    def _playback(self, record: Record, window: Span, shown: screening.Shown) -> Playback | None:
        if not (clip := self.clips.get(record["id"])):
            return None
        playback = self._with_original(record, clip.playback(window))
        return playback._replace(blurred=shown.is_blurred(window))

    def _with_original(self, record: Record, clip: Playback, shift_s: float = 0.0) -> Playback:
        url = self._originals.get(record["id"])
        original = Playback(url, shift_s, length_s=record["duration_s"]) if url else None
        return clip._replace(original=original)

    def _samples(self, record: Record) -> Iterator[Sample]:
        shown = self._shown(record)
        for side in SIDES:
            if window := _phrase(shown, side):
                playback = None
                if clip := self._record(record, [window], side):
                    playback = self._with_original(record, Playback(clip.url), window.start)
                yield Sample(side, shown.call.track(side).text(*window), window.length, playback)


def _marks(record: Record, t: Wording) -> Iterator[Mark]:
    for event in record["events"]:
        yield event_mark(Event(**event), t, slow=fault_of(event) == "slow_response")
    for signal in record["signals"]:
        yield signal_mark(Signal(**signal), t)
    if (transfer_s := record["transfer_s"]) is not None:
        yield Mark(transfer_s, transfer_s, t("calls.transfer"), "good")


def _moment_window(record: Record, event: Mapping[str, Any]) -> Span:
    start = max(event["start_s"] - BEFORE_S, 0)
    end = event["end_s"] + event.get("dead_air_s", 0) + AFTER_S
    return Span(start, min(end, start + MOMENT_S, record["duration_s"]))


def _quote_window(record: Record, said: Quote) -> Span | None:
    if said["start_s"] is None or said["end_s"] is None:
        return None
    start = max(said["start_s"] - QUOTE_MARGIN_S, 0)
    end = min(said["end_s"] + QUOTE_MARGIN_S, start + CALL_S, record["duration_s"])
    return Span(start, end) if start < end else None


def _call_window(record: Record) -> Span:
    """The whole call or, of a long one, the part that begins with its first fault."""
    first_s = next((event["start_s"] for event in record["events"] if fault_of(event)), 0)
    start = max(min(first_s - BEFORE_S, record["duration_s"] - CALL_S), 0)
    return Span(start, min(start + CALL_S, record["duration_s"]))


def _phrase(shown: screening.Shown, side: Side) -> Span | None:
    """A side's first long phrase, with a breath after it: if it can be, clear and alone."""
    speech = spans.merge(shown.call.track(side).speech, SAMPLE_PAUSE_S)
    audible = spans.subtract(speech, shown.silenced)
    clear = spans.intersect(audible, shown.clear[side]) if shown.clear else ()
    alone = spans.subtract(clear or audible, shown.call.track(other(side)).speech)
    best = max(alone or speech, key=lambda span: min(span.length, PHRASE_S), default=None)
    return best and Span(best.start, min(best.end + SAMPLE_PAUSE_S / 2, best.start + SAMPLE_S))
