"""The report of `bench voicebench`."""

from os import PathLike
from pathlib import Path

from callgauge.report import unsure
from callgauge.report.html.frame import write_page
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.voicebench import terminal as words

# How many rows that did not pass are quoted for each subset, and of the unsure ones.
_MOST_QUOTED = 10


def write(folder: str | PathLike[str]) -> Path:
    """Write the report of a finished run of VoiceBench, and return its path."""
    run = Run.read(folder)
    t = Wording("voicebench", run.language)
    misses: dict[str, list[Record]] = {}
    for record in run.calls():
        if record["passed"] is False:
            misses.setdefault(record["subset"], []).append(record)
    return write_page(
        run.folder,
        "voicebench",
        t,
        run=run,
        headline=f"{words.headline(run, t)} {words.weakest(run, t)}".strip(),
        sections=list(words.sections(run, t)),
        misses=misses,
        unsure=unsure,
        close=unsure.among(run.calls()),
        most_quoted=_MOST_QUOTED,
    )
