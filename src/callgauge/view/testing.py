"""Saving a call of a run as a test for `replay`."""

import threading
from dataclasses import fields, replace
from pathlib import Path

from pydantic import BaseModel

from callgauge import call as calls
from callgauge.call import SIDES, Event
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.privacy.masking import MASK
from callgauge.runs.labels import read_labels
from callgauge.runs.record import stored_call
from callgauge.runs.run import Record
from callgauge.sources import CallSource, ReadOptions, discover
from callgauge.speech.recognition import RecognizerSpec, transcribe
from callgauge.speech.synthesis import VoiceSpec
from callgauge.view import marks
from callgauge.view.entries import shown_name
from callgauge.view.findings import findings
from callgauge.view.sound import NoSoundError, open_sound
from callgauge.view.workspace import Call


class Wanted(BaseModel):
    """The call that the page shows."""

    run: str
    call: str
    identity: str = ""


def is_testable(record: Record) -> bool:
    """Whether it is a recorded call, with times. A test's own call can be made again as it was."""
    is_recorded = bool(record.get("origin")) and "replay" not in record
    return is_recorded and bool(record["speech"]["customer"]) and not record.get("excluded")


class Tests:
    """The folder of tests. One is written at a time, since the models take every core."""

    def __init__(self, folder: Path, voice: VoiceSpec) -> None:
        self._folder, self._voice, self._lock = folder, voice, threading.Lock()

    def save(self, found: Call) -> Path:
        """Save a call with the faults that its page shows, less those that were marked wrong.

        Raises:
            CallgaugeError: Its words or a voice cannot be had, or nothing can be written.
        """
        from callgauge.suites.replay import originals, saving

        run, record = found.opened.run, found.record
        if not is_testable(record):
            raise InputError(record["id"], msg("it is no recorded call with times"))
        with self._lock:
            call, source = _unmasked(found), CallSource("", transcript=Path(record["source"]))
            call = replace(call, id=shown_name(run, record), transfer_s=record["transfer_s"])
            original = originals.of_call(call, _events(found), source)
            return saving.save(original, self._folder, saving.voices(self._voice))


def _events(found: Call) -> list[Event]:
    run, record = found.opened.run, found.record
    shown = findings(record)
    judged = marks.judge(shown, read_labels(run.folder).of(record)).marks
    wrong = {
        shown[n][2:4]
        for n, (is_right, _) in judged.items()
        if not is_right and shown[n].facet == "fault"
    }
    return [
        Event(**{field.name: event.get(field.name) for field in fields(Event)})
        for event in record["events"]
        if (event["start_s"], event["end_s"]) not in wrong
    ]


def _unmasked(found: Call) -> calls.Call:
    """The stored timeline, with the words as they were said: stand-ins need to know what is alike.

    They come from its transcript if that is still there, and else from its sound.
    """
    from callgauge.suites.analysis.scoring.words import unmasked

    run, record = found.opened.run, found.record
    call = stored_call(record)
    call = replace(call, customer=replace(call.customer, **record["levels"]["customer"]))
    words = [word.text for side in SIDES for word in call.track(side).words]
    is_whole = bool(words) and run.settings.get("transcribe") != "overlaps"
    if is_whole and not any(MASK in text for text in words):
        return call
    origin = record["origin"]
    sources, _ = discover(origin["audio"] or [record["source"]], ReadOptions(origin["customer"]))
    if plain := next(filter(None, (unmasked(call, s, origin["customer"]) for s in sources)), None):
        return plain
    try:
        audio = open_sound(run, record, raw=True).audio if call.separate_sides else None
    except NoSoundError:
        audio = None
    if audio is None:
        raise InputError(
            record["source"], msg("its transcript and its recording are gone or changed")
        )
    return transcribe(replace(call, audio=audio), RecognizerSpec().load())
