"""The reply that is one whole call, and the labels that are given to it."""

import os
import secrets
from datetime import UTC, datetime
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import BaseModel, Field

from callgauge.call import Span
from callgauge.privacy.masking import mask_text
from callgauge.runs import labels
from callgauge.runs.labels import Label, Mark
from callgauge.suites.analysis.faults import CHANCES
from callgauge.view import marks, times
from callgauge.view.entries import identity, masks, shown_details
from callgauge.view.findings import Finding, exclusion, findings
from callgauge.view.sound import PEAKS_PER_S, NoSoundError, Sound
from callgauge.view.testing import is_testable
from callgauge.view.transcript import lines
from callgauge.view.words import Words
from callgauge.view.workspace import Call
from callgauge.web.guard import RefusalError

Json = dict[str, Any]

MAX_NOTE_CHARS = 2000
# What a person can say was missed.
MISSABLE = ("slow_response", *CHANCES)


class NewLabel(BaseModel):
    """A label as the page sends it. `id` names the one to remove."""

    run: str
    call: str
    identity: str = ""
    mark: Mark
    id: str = ""
    facet: str = ""
    value: str = ""
    start_s: Annotated[float, Field(ge=-1e6, le=1e6)] | None = None
    turn: Annotated[int, Field(ge=0, le=10**6)] | None = None
    repeat: Annotated[int, Field(ge=0, le=10**6)] = 0
    text: Annotated[str, Field(max_length=MAX_NOTE_CHARS)] = ""


def whole(call: Call, words: Words, sound: Sound | NoSoundError) -> Json:
    (name, _, run, _), row, record = call
    notes = [record.get("excluded_cause"), record.get("unscored"), *record.get("notes", ())]
    notes += [each for each in record.get("faults", ()) if isinstance(each, str)]
    return {
        "run": name,
        "identity": identity(run, record),
        "name": row["name"],
        "language": record.get("language"),
        "time": times.written(row["time"]),
        "time_from": row["time_from"],
        "duration": sound.duration_s if isinstance(sound, Sound) else row["duration"],
        "score": row["score"],
        "timed": "speech" in record and record.get("timed", True),
        "excluded": (why := exclusion(record)) and words.value("excluded", why),
        "notes": [words.t.note(note) for note in notes if note],
        "details": [
            words.tag((f"meta.{column}", value))
            for column, value in shown_details(run, record).items()
        ],
        "unjudged": [
            {"label": words.facet(f"check.{check['id']}"), "applies": check.get("applies", True)}
            for check in record.get("checks", ())
            if check["passed"] is None
        ],
        "speech": record.get("speech"),
        "transfer_s": record.get("transfer_s"),
        "sound": _sound(sound),
        "lines": [line._asdict() for line in lines(record, masks(run))],
        "missable": [words.tag(("fault", kind)) for kind in MISSABLE],
        "testable": is_testable(record),
        "writable": os.access(run.folder, os.W_OK),
        **labelled(call, words),
    }


def _sound(sound: Sound | NoSoundError) -> Json:
    if isinstance(sound, NoSoundError):
        return {"why": sound.why}
    shown = sound.shown
    blurred = "all" if shown.is_unscreened else shown.is_blurred(Span(0, sound.duration_s))
    return {"silenced": shown.silenced, "blurred": blurred, "peaks_per_s": PEAKS_PER_S}


def labelled(call: Call, words: Words) -> Json:
    """A call's findings, each with its label, and the labels that are of none."""
    found = findings(call.record)
    judged = marks.judge(found, labels.read_labels(call.opened.run.folder).of(call.record))
    stages = {
        (each["start_s"], each["end_s"]): each["stages_ms"]
        for each in call.record.get("stages", ())
    }
    shown = [_finding(call, each, words, stages.get(each[2:4], {})) for each in found]
    for number, (is_right, label) in judged.marks.items():
        shown[number] |= {"mark": "right" if is_right else "wrong", "id": label.id}
    loose = [
        {name: getattr(label, name) for name in ("id", "mark", "start_s", "text")}
        | {"label": label.facet and words.tag((label.facet, label.value))["label"]}
        for label in judged.loose
    ]
    return {"findings": shown, "loose": loose}


def _finding(call: Call, finding: Finding, words: Words, stages: dict[str, Any]) -> Json:
    run, record = call.opened.run, call.record
    about = words.meaning(finding, run.settings)
    if finding.facet == "result" and "probe" in record:
        about = words.probe(record)
    elif run.command == "calibrate":
        about = f"{run.shown(str(record['name']))} · {record.get('check') or record['checkpoint']}"
    for check in record.get("checks", ()):
        if finding.facet == f"check.{check['id']}":
            answer = words.own("answer.yes" if check["answer"] else "answer.no")
            about = " · ".join([answer, *map(words.t.note, check.get("missed", ()))])
    return {
        **finding._asdict(),
        **words.tag(finding[:2]),
        "about": about,
        "stages": [[words.t.name("stage", name), ms] for name, ms in stages.items() if ms],
    }


def store(call: Call, new: NewLabel) -> None:
    """Add a label to the run folder.

    Raises:
        RefusalError: It is of nothing that the call has.
        InputError: The folder cannot be written.
    """
    run, record = call.opened.run, call.record
    found, stored = findings(record), labels.read_labels(run.folder).of(record)
    text = new.text.strip()
    label = Label(
        secrets.token_hex(8),
        record["id"],
        new.mark,
        datetime.now(UTC).isoformat(timespec="milliseconds"),
        record.get("duration_s"),
        *((new.facet, new.value) if new.mark not in ("note", "removed") else ("", "")),
        start_s=new.start_s,
        turn=new.turn,
        repeat=new.repeat,
        # A reviewer may type what they hear.
        text=mask_text(text) if text and masks(run) else text,
    )
    place = marks.place_of(found, label)
    is_valid = {
        "note": bool(text),
        "missed": new.facet == "fault" and new.value in MISSABLE,
        "removed": any(each.id == new.id for each in stored),
    }.get(new.mark, place is not None and found[place].value == new.value)
    if not is_valid:
        raise RefusalError(409, "changed", "the call has no such finding or label")
    # A finding has one label, so a second opinion takes the place of the first.
    earlier = marks.judge(found, stored).marks.get(-1 if place is None else place)
    name = new.id if new.mark == "removed" else earlier[1].id if earlier else label.id
    labels.append(run.folder, replace(label, id=name))
