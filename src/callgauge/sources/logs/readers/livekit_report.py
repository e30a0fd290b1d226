"""LiveKit Agents' session report, or its chat history alone.

The Node.js SDK gives the start of the recording in milliseconds, and all else in seconds.
"""

from collections.abc import Mapping
from pathlib import Path

from callgauge.messages import msg
from callgauge.sources.fields import Field
from callgauge.sources.logs.raw import RawLog, documents, duration
from callgauge.sources.transcripts.entries import records

NAME = msg("LiveKit's session report")


def recognises(text: str) -> bool:
    return '"started_speaking_at"' in text or '"audio_recording_started_at"' in text


def read(path: Path, text: str) -> Mapping[str, RawLog]:
    logs: dict[str, RawLog] = {}
    for report in (report for document in documents(path, text) for report in records(document)):
        log = logs.setdefault(report["room"].label(), RawLog())
        log.mark(report["audio_recording_started_at"].moment(), "recording_start")
        for item in (report["chat_history"] or report)["items"].each():
            _add(item, log)
    return logs


def _add(item: Field, log: RawLog) -> None:
    match item["type"].label(), item["role"].label():
        case "function_call", _:
            log.mark(item["created_at"].moment(), "tool_start", item["name"].label())
        case "function_call_output", _:
            log.mark(item["created_at"].moment(), "tool_end", item["name"].label())
        case "agent_handoff", _ if item["new_agent_id"]:
            log.mark(item["created_at"].moment(), "node", item["new_agent_id"].label())
        case _, "user":
            _add_customer(item["metrics"], log)
        case _, "assistant":
            _add_reply(item["metrics"], log)


def _add_customer(metrics: Field, log: RawLog) -> None:
    """Both delays count from the end of speech."""
    stopped = metrics["stopped_speaking_at"].moment()
    if stopped is None:
        return
    log.mark(stopped, "speech_end")
    if delay := duration(metrics["transcription_delay"]):
        log.mark(stopped + delay, "asr_final")
    if delay := duration(metrics["end_of_turn_delay"]):
        log.mark(stopped + delay, "turn_end")


def _add_reply(metrics: Field, log: RawLog) -> None:
    """The reply's stages end where playback begins, so their times count back from there."""
    started = metrics["started_speaking_at"].moment()
    if started is None:
        return
    first_audio = started - (duration(metrics["playback_latency"]) or 0.0)
    tts_start = first_audio - (duration(metrics["tts_node_ttfb"]) or 0.0)
    if ttft := duration(metrics["llm_node_ttft"]):
        # Synthesis begins with the first whole sentence, where the report says when that was.
        llm_start = tts_start - max(ttft, duration(metrics["llm_node_ttfs"]) or 0.0)
        log.mark(llm_start, "llm_start")
        log.mark(llm_start + ttft, "llm_first_token")
    if tts_start < first_audio:
        log.mark(tts_start, "tts_start")
        log.mark(first_audio, "tts_first_audio")
    else:
        log.mark(first_audio, "reply_start")
