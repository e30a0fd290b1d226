"""Retell's call object, alone or in a webhook. Its latencies are lists with no times or turns."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from callgauge.call.log import MarkKind, Stage, UntimedReply
from callgauge.messages import msg
from callgauge.sources.fields import Field
from callgauge.sources.logs.raw import RawLog, documents
from callgauge.sources.transcripts.entries import records
from callgauge.sources.transcripts.formats.retell import TURNS, transfer_s

NAME = msg("Retell's call object")

# A speech-to-speech model counts as the LLM.
_STAGES: dict[str, Stage] = {"asr": "asr", "llm": "llm", "s2s": "llm", "tts": "tts"}
_TOOL_MARKS: dict[str, MarkKind] = {
    "tool_call_invocation": "tool_start",
    "tool_call_result": "tool_end",
}
# A list with this many different values that only rises has been sorted, and lost its order.
_SORTED_VALUES = 5


def recognises(text: str) -> bool:
    return any(f'"{key}"' in text for key in TURNS) or ('"call_id"' in text and '"e2e"' in text)


def read(path: Path, text: str) -> Mapping[str, RawLog]:
    calls = [
        call for document in documents(path, text) for call in records(document["call"] or document)
    ]
    return {call["call_id"].label(): _log(call) for call in calls}


def _log(call: Field) -> RawLog:
    log = RawLog()
    totals = _values(call, "e2e")
    columns = {stage: values for key, stage in _STAGES.items() if (values := _values(call, key))}
    in_step = {stage: values for stage, values in columns.items() if _in_step(values, totals)}
    log.loose = {stage: tuple(values) for stage, values in columns.items() if stage not in in_step}
    if in_step:
        log.untimed = [
            UntimedReply(total, {stage: values[turn] for stage, values in in_step.items()})
            for turn, total in enumerate(totals)
        ]
    entries = call.either(*TURNS).each()
    _add_nodes(entries, log)
    for entry in entries:
        if kind := _TOOL_MARKS.get(entry["role"].label()):
            log.mark(entry["time_sec"].number_or_none(), kind, entry["name"].label())
    log.mark(transfer_s(call), "transfer")
    return log


def _values(call: Field, key: str) -> list[float]:
    return [value.number() / 1000 for value in call["latency"][key]["values"].each()]


def _in_step(values: Sequence[float], totals: Sequence[float]) -> bool:
    """Whether a stage's list has one value for each total, in the same order."""
    if len(values) != len(totals) or any(
        v > total for v, total in zip(values, totals, strict=True)
    ):
        return False
    return not any(
        len(set(column)) >= _SORTED_VALUES and list(column) == sorted(column)
        for column in (values, totals)
    )


def _add_nodes(entries: Sequence[Field], log: RawLog) -> None:
    """A transition with no time of its own counts from the next word that is spoken."""
    transitions = [entry for entry in entries if entry["role"].label() == "node_transition"]
    if transitions and (first := transitions[0]["former_node_name"]):
        log.mark(0.0, "node", first.label())
    entered = None
    for entry in entries:
        if entry["role"].label() == "node_transition":
            entered = entry["new_node_name"].label()
        if entered and (time := entry["time_sec"] or _first_start(entry)):
            log.mark(time.number(), "node", entered)
            entered = None


def _first_start(entry: Field) -> Field | None:
    return next((word["start"] for word in entry["words"].each()), None)
