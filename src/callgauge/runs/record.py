"""A measured call as a line of `calls.jsonl`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from callgauge.call import SIDES, Call, Event, Signal, Silence, Sound, Span, Track, Word
from callgauge.runs.run import Record
from callgauge.runs.summary import metrics_to_json
from callgauge.timing.measure import Measurement

if TYPE_CHECKING:
    from callgauge.runs.schema import BySide, CallRecord, T


def call_record(call: Call, measurement: Measurement) -> Record:
    """The record of a call, with times rounded to milliseconds. Mask its words first."""

    def by_side(part: Callable[[Track], T]) -> BySide[T]:
        return {"customer": part(call.customer), "agent": part(call.agent)}

    record: CallRecord = {
        "id": call.id,
        "duration_s": round(call.duration_s, 3),
        "language": call.language,
        "excluded": call.excluded.kind if call.excluded else None,
        "excluded_cause": call.excluded.cause if call.excluded else None,
        "timed": call.timed,
        "has_audio": call.audio is not None,
        "precision_s": call.precision_s,
        "separate_sides": call.separate_sides,
        "opening_end_s": _rounded(measurement.opening_end_s),
        "transfer_s": _rounded(measurement.transfer_s),
        "speech": by_side(lambda track: span_rows(track.speech)),
        "words": by_side(lambda track: span_rows(track.words)),
        "sounds": by_side(lambda track: span_rows(track.sounds)),
        "levels": by_side(
            lambda track: {
                "speech_db": _rounded(track.speech_db),
                "noise_db": _rounded(track.noise_db),
            }
        ),
        "events": [moment_fields(event) for event in measurement.events],
        "signals": [moment_fields(signal) for signal in measurement.signals],
        "silences": [_fields(silence) for silence in measurement.silences],
        "metadata": dict(call.metadata),
        "notes": list(call.notes),
        "metrics": metrics_to_json(measurement.metrics),
    }
    return dict(record)


def stored_call(record: Record) -> Call:
    """The timeline in a record: its speech, its sounds, and its words as they were masked."""
    customer, agent = (
        Track(
            tuple(map(Span._make, record["speech"][side])),
            tuple(map(Word._make, record["words"][side])),
            tuple(map(Sound._make, record["sounds"][side])),
        )
        for side in SIDES
    )
    return Call(
        record["id"],
        record["duration_s"],
        customer,
        agent,
        record["language"],
        separate_sides=record["separate_sides"],
        timed=record.get("timed", True),
    )


def pooled_notes(records: Iterable[Record]) -> list[dict[str, Any]]:
    """Each note once, with how many calls have it and the first that does."""
    notes: dict[str, dict[str, Any]] = {}
    for record in records:
        for note in record["notes"]:
            first = {"note": note, "calls": 0, "example": record["id"]}
            notes.setdefault(note, first)["calls"] += 1
    return list(notes.values())


def span_rows(spans: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Spans, words or sounds as arrays: start, end, and whatever follows."""
    return [(round(span[0], 3), round(span[1], 3), *span[2:]) for span in spans]


def moment_fields(moment: Event | Signal) -> dict[str, Any]:
    """An event or signal, without the fields that do not apply to it."""
    return {name: value for name, value in _fields(moment).items() if value is not None}


def _fields(moment: Event | Signal | Silence) -> dict[str, Any]:
    return {name: _rounded(value) for name, value in vars(moment).items()}


def _rounded(value: Any) -> Any:
    return round(value, 3) if isinstance(value, float) else value
