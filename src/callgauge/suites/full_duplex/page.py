"""The report of `bench full-duplex`."""

from collections import Counter
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from callgauge.call import Span
from callgauge.report import AudioChoice
from callgauge.report.html.clips import ClipWriter
from callgauge.report.html.frame import write_page
from callgauge.report.html.timeline import Mark, Timeline, drawn, timeline
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.full_duplex import terminal as words
from callgauge.suites.full_duplex.layout import INPUT, OUTPUT

# How many samples of each outcome are shown for a subset.
_OF_EACH = 2
_OUT_OF_PLACE = ("cut_in", "talk_over")


class Card(NamedTuple):
    title: str
    figures: str
    view: Timeline


def write(folder: str | PathLike[str], *, audio: AudioChoice = "worst") -> Path:
    """Write the report of a finished run of Full-Duplex-Bench, and return its path."""
    run = Run.read(folder)
    t = Wording("full_duplex", run.language)
    clips = ClipWriter(run.folder, audio)
    cards: dict[str, list[Card]] = {subset: [] for subset in words.subsets(run)}
    for record in run.calls() if audio == "all" else _some_of_each(run):
        cards[record["subset"]].append(_card(record, t, clips))
    return write_page(
        run.folder,
        "full_duplex",
        t,
        run=run,
        headline=words.headline(run, t),
        sections=list(words.sections(run, t)),
        caveats=list(words.caveats(run, t)),
        cards=list(cards.values()),
    )


def _some_of_each(run: Run) -> Iterator[Record]:
    seen: Counter[tuple[str, str]] = Counter()
    for record in sorted(run.calls(), key=lambda record: record["outcome"] not in _OUT_OF_PLACE):
        seen[kind := (record["subset"], record["outcome"])] += 1
        if seen[kind] <= _OF_EACH:
            yield record


def _card(record: Record, t: Wording, clips: ClipWriter) -> Card:
    outcome, window = t(f"outcome.{record['outcome']}"), Span(0, record["duration_s"] or 1)
    marks = [Mark(start, end, t(f"cue.{record['task']}")) for start, end in record["cues"]]
    if record["moment"]:
        start, end = record["moment"]
        marks.append(
            Mark(start, end, outcome, "bad" if record["outcome"] in _OUT_OF_PLACE else "good")
        )
    figures = f"TOR {record['tor']}"
    if record.get("latency_s") is not None:
        figures += f", {t('latency', value=t.seconds(record['latency_s']))}"
    playback = clips.of_files([Path(record["source"], name) for name in (INPUT, OUTPUT)], window)
    view = timeline(drawn(record), marks, window, playback=playback)
    return Card(f"{record['id']}: {outcome}", t("scored_as", figures=figures), view)
