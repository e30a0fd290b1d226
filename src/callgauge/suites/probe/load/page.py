"""The report of `probe --load`."""

from os import PathLike
from pathlib import Path

from callgauge.report import AudioChoice
from callgauge.report.html.charts import Point
from callgauge.report.html.clips import ClipWriter
from callgauge.report.html.frame import write_page
from callgauge.report.html.timeline import Mark, Timeline
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.probe.load import terminal as words
from callgauge.suites.probe.load import verdicts
from callgauge.suites.probe.load.scorer import BREAKS, FAILURES, badness
from callgauge.suites.probe.page import call_view


def write(folder: str | PathLike[str], *, audio: AudioChoice = "worst") -> Path:
    """Write the report of a finished run of loads, and return its path."""
    run = Run.read(folder)
    t, clips = Wording("probe", run.language), ClipWriter(run.folder, audio)
    kept = [record for record in run.calls() if "source" in record and not record["unscored"]]
    kept.sort(key=lambda record: (record["load"]["level"], badness(record)))
    shown = kept if audio == "all" else {r["load"]["level"]: r for r in kept}.values()
    levels = [(t.number(result["calls"]), figures) for result, figures in words.levels(run)]
    latency = [(label, figures[verdicts.LATENCY]) for label, figures in levels]
    return write_page(
        run.folder,
        "load",
        t,
        run=run,
        words=words,
        limits=verdicts,
        latency=[
            Point(label, ms["p50"], (ms["p50"], ms["p95"]) if ms["n"] else None)
            for label, ms in latency
        ],
        failures=[Point(label, f[FAILURES]["rate"], f[FAILURES]["ci"]) for label, f in levels],
        cards=[(record, *_card(run, record, t, clips)) for record in shown],
    )


def _card(run: Run, record: Record, t: Wording, clips: ClipWriter) -> tuple[str, Timeline]:
    """What was worst in a call, and its timeline."""
    breaks = [event for event in record["events"] if event["kind"] in BREAKS]
    replies = [event for event in record["events"] if event["kind"] == "response"]
    worst = breaks or sorted(replies, key=lambda event: event["start_s"] - event["end_s"])[:1]
    marks = [
        Mark(
            event["start_s"],
            event["end_s"],
            t(
                f"finding.{event['kind']}" if breaks else "finding.answered",
                value=t.seconds(event["end_s"] - event["start_s"]),
            ),
            "bad" if breaks else "plain",
        )
        for event in worst
    ]
    failure = record["load"]["failure"]
    finding = t.note(run.shown(failure)) if failure else marks[0].label if marks else ""
    return finding, call_view(run, record, marks, clips)
