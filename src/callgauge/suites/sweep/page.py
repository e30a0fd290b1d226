"""The report of `sweep`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.report import AudioChoice, unsure
from callgauge.report.html.frame import write_page
from callgauge.report.html.timeline import Playback
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.sweep import terminal as words

# How many failures are shown for each axis or preset, and of the clean and the unsure calls.
_SHOWN = 3
_SHOWN_CLEAN = 20


class Failures(NamedTuple):
    """Tries that failed, under the name of their axis or preset."""

    name: str
    kind: str
    records: Sequence[Record]


def write(folder: str | PathLike[str], *, audio: AudioChoice = "worst") -> Path:
    """Write the report of a finished sweep, and return its path."""
    run = Run.read(folder)
    t = Wording("sweep", run.language)
    most = None if audio == "all" else _SHOWN
    left_out = sorted(words.left_out(run), key=lambda record: not record["audio"])
    close = unsure.among(run.calls())
    return write_page(
        run.folder,
        "sweep",
        t,
        run=run,
        words=words,
        kinds=words.kinds(run),
        segments=words.segments(run),
        failures=_failures(run, most),
        left_out=left_out[: most and _SHOWN_CLEAN],
        unsure=close[: most and _SHOWN_CLEAN],
        unsure_count=len(close),
        unsure_notice=unsure.notice(close, run, t),
        playback=lambda record: _playback(record) if audio != "none" else None,
        places=_places,
        levels={
            point["condition"]: f"{t.name('axis', axis)}, {words.level(axis, point['level'], t)}"
            for curve in run.details["curves"]
            for axis in [curve["axis"]]
            for point in curve["levels"]
        },
    )


def _playback(record: Record) -> Playback | None:
    return Playback(record["audio"]["file"], 0.0) if record["audio"] else None


def _places(curve: Mapping[str, Any]) -> list[int]:
    """Where its breaking point and the ends of its interval lie, the clean score being at 0."""
    levels = [*(point["level"] for point in curve["levels"]), None]
    return [levels.index(level) + 1 for level in (curve["breaks_at"], *curve["interval"])]


def _failures(run: Run, most: int | None) -> list[Failures]:
    """For an axis, those nearest its breaking point, which say the most about why it breaks."""
    failed: defaultdict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in run.calls():
        if record["passed"] is False:
            failed[record["kind"], record["condition"]].append(record)
    found = []
    for curve in run.details["curves"]:
        if curve["holds"] is not None:
            at = _places(curve)[0] - 1
            levels = [*curve["levels"][at:], *curve["levels"][:at][::-1]]
            records = [r for point in levels for r in failed[curve["kind"], point["condition"]]]
            found.append(Failures(curve["axis"], curve["kind"], records))
    for kind, figures in words.kinds(run).items():
        found += [Failures(name, kind, failed[kind, name]) for name in figures["presets"]]
    return [
        each._replace(records=sorted(each.records, key=lambda record: not record["audio"])[:most])
        for each in found
        if each.records
    ]
