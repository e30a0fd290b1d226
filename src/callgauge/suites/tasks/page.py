"""The report of `run`."""

from math import inf
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from callgauge.call import Event
from callgauge.call.events import DELIVERY_KINDS
from callgauge.degrade import PRESETS
from callgauge.report import AudioChoice, agent_speech, unsure
from callgauge.report.html.clips import ClipWriter
from callgauge.report.html.cuts import Cut
from callgauge.report.html.frame import write_page
from callgauge.report.html.live_call import live_timeline
from callgauge.report.html.timeline import Mark, Timeline, drawn, event_mark
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.tasks import terminal as words
from callgauge.suites.tasks.quality import PARTS, cause
from callgauge.suites.tasks.record import CONDITIONS
from callgauge.suites.tasks.tracing import SKILLS
from callgauge.suites.tasks.voice_call import LIMITS

# With `--audio worst`: the calls shown for each finding, and in all. The others that a red cell of
# the grid leads to are folded away, and so are the unsure ones.
_PER_FINDING, _MOST_CALLS = 2, 16


class Card(NamedTuple):
    anchor: str
    record: Record
    cause: str | None
    view: Timeline | None


def write(folder: str | PathLike[str], *, audio: AudioChoice = "worst") -> Path:
    """Write the report of a finished run of tasks, and return its path."""
    run = Run.read(folder)
    t, records = Wording("tasks", run.language), list(run.calls())
    findings = words.findings(run, records)
    telling = [call for finding in findings for call in finding.calls[:_PER_FINDING]]
    kinds = {(r["task"], r["faults"][0]["kind"]): r for r in reversed(records) if r["faults"]}
    spoken = {e["kind"]: r for r in reversed(records) for e in r.get("events", ())}
    failed = [*reversed(kinds.values()), *(spoken[k] for k in DELIVERY_KINDS if k in spoken)]
    shown = list({r["id"]: r for r in (*telling, *failed) or records[-1:]}.values())[:_MOST_CALLS]
    leading = len(shown)
    red_cells: dict[tuple[str, str], Record] = {}
    for record in (*shown, *records):
        if record["faults"]:
            red_cells.setdefault((record["task"], record["condition"]), record)
    close = unsure.among(records)
    rest = records if audio == "all" else [*red_cells.values(), *close[:_MOST_CALLS]]
    shown = list({record["id"]: record for record in (*shown, *rest)}.values())
    clips = ClipWriter(run.folder, audio)
    cards = {
        record["id"]: Card(
            f"call-{n}",
            record,
            cause(record, records),
            _view(run, record, t, clips),
        )
        for n, record in enumerate(shown, 1)
    }
    rows = run.details["tasks"]
    return write_page(
        run.folder,
        "tasks",
        t,
        run=run,
        unsure=unsure,
        unsure_notice=unsure.notice(close, run, t),
        first_unsure=cards[close[0]["id"]].anchor if close else None,
        words=words,
        agent_speech=agent_speech,
        findings=findings,
        cards=cards,
        leading=leading,
        red_cells=red_cells,
        cuts=_cuts,
        factors=PARTS,
        presets=PRESETS,
        skills=SKILLS,
        conditions=[name for name in CONDITIONS if any(name in row for row in rows)],
        titles={row["id"]: row["title"] or row["id"] for row in rows},
    )


def _cuts(card: Card, place: int) -> list[Cut]:
    """Where the agent was cut off in one turn."""
    starts = [turn.get("start_s", inf) for turn in card.record["turns"][place : place + 2]]
    start_s, end_s = (*starts, inf)[:2]
    lines = card.view.lines if card.view else ()
    return [line.cut for line in lines if line.cut and start_s <= line.start < end_s]


def _view(run: Run, record: Record, t: Wording, clips: ClipWriter) -> Timeline | None:
    if "speech" not in record:
        return None
    call, events = drawn(record), [Event(**event) for event in record["events"]]
    marks = [event_mark(event, t, slow=event.length_s >= LIMITS.no_response_s) for event in events]
    for fault in record["faults"][:1]:
        start_s = record["turns"][fault["turn"]].get("start_s", call.duration_s)
        marks.append(Mark(start_s, start_s, t(f"fault.{fault['kind']}"), "bad"))
    return live_timeline(run, record, marks, clips)
