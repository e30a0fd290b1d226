"""The report of `replay`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.call import Span
from callgauge.errors import CallgaugeError
from callgauge.report import AudioChoice, screening
from callgauge.report.html.clips import ClipWriter
from callgauge.report.html.frame import write_page
from callgauge.report.html.timeline import Mark, Playback, Timeline, timeline
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.analysis import reopen_audio
from callgauge.suites.replay import terminal as words

# So many pairs of calls are drawn, the worst first, unless all are asked for.
_MOST_DRAWN = 20
_WORST_FIRST = ("fail", "unscored", "pass")
_TONES = {
    **dict.fromkeys(("fail", "back"), "bad"),
    **dict.fromkeys(("pass", "gone"), "good"),
    **dict.fromkeys(("unscored", "untested"), "plain"),
    "new": "warn",
}


class Pair(NamedTuple):
    id: str
    result: Mapping[str, Any]
    original: Timeline
    replay: Timeline


def write(folder: str | PathLike[str], *, audio: AudioChoice = "worst") -> Path:
    """Write the report of a finished run of replays, and return its path."""
    run = Run.read(folder)
    t, clips = Wording("replay", run.language), ClipWriter(run.folder, audio)
    results = sorted(run.details["replays"], key=lambda each: _WORST_FIRST.index(each["verdict"]))
    drawn = {each["id"] for each in (results if audio == "all" else results[:_MOST_DRAWN])}
    pairs = {r["id"]: _pair(run, r, t, clips, audio) for r in run.calls() if r["id"] in drawn}
    return write_page(
        run.folder, "replay", t, run=run, results=results, pairs=pairs, words=words, tones=_TONES
    )


def _pair(run: Run, record: Record, t: Wording, clips: ClipWriter, audio: AudioChoice) -> Pair:
    result, mask = record["replay"], run.settings["mask"]

    def view(call: Record, side: str, playback: Playback | None) -> Timeline:
        shown, window = screening.shown(call, mask), Span(0, call["duration_s"])
        return timeline(
            shown.call,
            _marks(result["changes"], side, run, t),
            silenced=shown.silenced,
            playback=playback and playback._replace(blurred=shown.is_blurred(window)),
            events=call["events"],
            live=side == "replay",
        )

    heard = clips.of_files([run.folder / record["source"]], Span(0, record["duration_s"]))
    was = None if audio == "none" else _original(run, result["original"], clips)
    original = view(result["original"], "original", was)
    return Pair(record["id"], result, original, view(record, "replay", heard))


def _original(run: Run, record: Record, clips: ClipWriter) -> Playback | None:
    shown, window = screening.shown(record, run.settings["mask"]), Span(0, record["duration_s"])
    try:
        if audio := reopen_audio(run, record):
            return clips.record(audio, [window], shown.silenced, None, shown.clear).playback(window)
    except CallgaugeError:
        pass  # The comparison stands without it.
    return None


def _marks(changes: Sequence[Mapping[str, Any]], side: str, run: Run, t: Wording) -> list[Mark]:
    return [
        Mark(
            change[side][0],
            change[side][1],
            label=f"{words.name(change, run, t)} · {t('state.' + change['state'])}",
            tone="good" if change["state"] == "gone" else "bad",
        )
        for change in changes
        if change[side]
    ]
