"""Vapi's call object, alone or in an end-of-call report. Its turn latencies have no times."""

from collections.abc import Mapping
from pathlib import Path

from callgauge.call.log import Stage, UntimedReply
from callgauge.messages import msg
from callgauge.sources.fields import MILLISECONDS, Field
from callgauge.sources.logs.raw import RawLog, documents, duration
from callgauge.sources.transcripts.entries import records
from callgauge.sources.transcripts.formats.vapi import SPEAKERS, ids, messages

NAME = msg("Vapi's call object")

_SIGNS = ("secondsFromStart", "seconds_from_start", "turnLatencies", "turn_latencies")
_STAGES: dict[Stage, str] = {
    "asr": "transcriberLatency",
    "endpointing": "endpointingLatency",
    "llm": "modelLatency",
    "tts": "voiceLatency",
}


def recognises(text: str) -> bool:
    unanswered = '"artifact"' in text and '"messages"' in text
    return unanswered or any(f'"{key}"' in text for key in _SIGNS)


def read(path: Path, text: str) -> Mapping[str, RawLog]:
    calls = [call for document in documents(path, text) for call in records(document)]
    return {ids(call)[0]: _log(call) for call in calls}


def _log(call: Field) -> RawLog:
    log = RawLog()
    artifact = call["artifact"]
    for turn in artifact["performanceMetrics"]["turnLatencies"].each():
        stages = {
            stage: s for stage, key in _STAGES.items() if (s := duration(turn[key], MILLISECONDS))
        }
        total_s = duration(turn["turnLatency"], MILLISECONDS) or sum(stages.values())
        if total_s:
            log.untimed.append(UntimedReply(total_s, stages))
    for message in messages(call):
        time = message["secondsFromStart"].number_or_none()
        for tool in message["toolCalls"].each():
            log.mark(time, "tool_start", tool["function"]["name"].label())
        if message["role"].keyword() == "tool_call_result":
            log.mark(time, "tool_end", message["name"].label())
    if call["endedReason"].label() == "assistant-forwarded-call":
        log.mark(_transfer_s(call), "transfer")
    for node in artifact["nodes"].each():
        if node["nodeName"] and (said := node["messages"].each()):
            log.mark(said[0]["secondsFromStart"].number_or_none(), "node", node["nodeName"].label())
    return log


def _transfer_s(call: Field) -> float | None:
    """The last tool call, unless the bot went on to answer the customer: it was another tool's."""
    called, asked = None, False
    for message in messages(call):
        speaker = SPEAKERS.get(message["role"].keyword())
        if message["toolCalls"]:
            called, asked = message["secondsFromStart"].number_or_none(), False
        elif speaker == "bot" and asked:
            called = None
        asked |= speaker == "user"
    return called
