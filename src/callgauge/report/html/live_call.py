"""The timeline of a call that callgauge made, and whose recording lies in the run folder."""

from collections.abc import Sequence

from callgauge.call import Span
from callgauge.report.html.clips import ClipWriter, secrets
from callgauge.report.html.timeline import Mark, Timeline, drawn, timeline
from callgauge.runs.run import Record, Run


def live_timeline(
    run: Run, record: Record, marks: Sequence[Mark], clips: ClipWriter, *, blurred: bool = False
) -> Timeline:
    """The whole call, with its sound. `blurred` says that the recording was stored blurred."""
    call = drawn(record)
    window, silenced = Span(0, call.duration_s), secrets(record["masked"])
    playback = clips.of_files([run.folder / record["source"]], window, silenced)
    if playback and blurred:
        playback = playback._replace(blurred=True)
    return timeline(
        call,
        marks,
        window,
        silenced=silenced,
        playback=playback,
        events=record["events"],
        live=True,
    )
