"""The report of `probe`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from callgauge.report import AudioChoice, agent_speech
from callgauge.report.html.clips import ClipWriter
from callgauge.report.html.frame import write_page
from callgauge.report.html.live_call import live_timeline
from callgauge.report.html.timeline import Mark, Timeline, Tone
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.probe import terminal as words
from callgauge.suites.probe.advice import changes
from callgauge.suites.probe.catalogue import PAUSES_MS, PROBES, STANDARD_PAUSE_MS

# A reply slower than this is felt as a wait; the same bound is the README's example of a gate.
QUICK_MS = 1500
_TONES: dict[str, Tone] = {"pass": "good", "fail": "bad", "not_measured": "plain"}
_WORST_FIRST = ("fail", "not_measured", "pass")


class Card(NamedTuple):
    id: str
    probe: str
    finding: str
    view: Timeline


def write(folder: str | PathLike[str], *, audio: AudioChoice = "worst") -> Path:
    """Write the report of a finished run of probes, and return its path."""
    run = Run.read(folder)
    t = Wording("probe", run.language)
    records = list(run.calls()) if audio == "all" else _one_of_each(run)
    clips = ClipWriter(run.folder, audio)
    cards = [_card(run, record, t, clips) for record in records]
    return write_page(
        run.folder,
        "probe",
        t,
        run=run,
        cards=cards,
        changes=changes(run.details["probes"]),
        skipped=[name for name in PROBES if name not in run.details["probes"]],
        audio=audio,
        words=words,
        speech_rates=agent_speech.rates(run, t),
        tones=_TONES,
        cut_in_ms=words.cut_in_ms(run),
        longest_pause_ms=PAUSES_MS[-1],
        standard_pause_ms=STANDARD_PAUSE_MS,
        quick_ms=QUICK_MS,
    )


def _one_of_each(run: Run) -> list[Record]:
    """A call of each way in which a probe failed, and then the worst of each other probe."""

    def rank(record: Record) -> int:
        return _WORST_FIRST.index(record["probe"]["verdict"])

    worst: dict[tuple[str, str], Record] = {}
    for record in sorted(run.calls(), key=rank):
        probe = record["probe"]
        is_new = all(name != probe["name"] for name, _ in worst)
        if not probe["search_step"] and (is_new or probe["verdict"] == "fail"):
            worst.setdefault((probe["name"], probe["finding"]), record)
    return list(worst.values())


def _card(run: Run, record: Record, t: Wording, clips: ClipWriter) -> Card:
    probe = record["probe"]
    finding = words.finding(probe, t)
    marks = [
        Mark(start, end, t(f"sound.{kind}"))
        for start, end, kind in record["sounds"]["customer"]
        if kind != "echo"
    ]
    if probe["moment"]:
        start, end = probe["moment"]
        marks.append(Mark(start, end, finding, _TONES[probe["verdict"]]))
    return Card(record["id"], probe["name"], finding, call_view(run, record, marks, clips))


def call_view(run: Run, record: Record, marks: Sequence[Mark], clips: ClipWriter) -> Timeline:
    """Without the agent's words, a masked run has stored its side blurred."""
    blurred = run.settings["mask"] and not record["words"]["agent"]
    return live_timeline(run, record, marks, clips, blurred=blurred)
