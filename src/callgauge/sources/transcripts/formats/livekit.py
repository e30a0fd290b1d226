"""LiveKit Agents' session report, or its chat history alone. Its times count from 1970."""

from pathlib import PureWindowsPath

from callgauge.call import Word
from callgauge.messages import msg
from callgauge.sources.fields import Field
from callgauge.sources.transcripts import turns
from callgauge.sources.transcripts.model import ROUGH_S, JsonFormat, Transcript

_EDGES = ("started_speaking_at", "stopped_speaking_at")
# With a smaller share of its messages timed, the missing ones would pass for long waits.
_LEAST_TIMED = 0.8


def matches(document: Field) -> bool:
    kinds = ("message", "agent_handoff", "agent_config_update")
    history = document.has("items", 0, "type") and document.value["items"][0]["type"] in kinds
    return document.has("chat_history", "items") or (
        history and document.has("items", 0, "created_at")
    )


def read(document: Field) -> Transcript:
    items = (document["chat_history"] or document)["items"]
    said = [
        (item, role, text)
        for item in items
        if (role := item["role"].keyword()) in ("user", "assistant")
        and (text := turns.said(item["content"].value))
    ]
    timed = [
        (item, role, text, start, end)
        for item, role, text in said
        if (start := item["metrics"][_EDGES[0]].moment())
        and (end := item["metrics"][_EDGES[1]].moment())
    ]
    if len(timed) < _LEAST_TIMED * len(said) or not timed:
        transcript = turns.untimed(document.path, (turn[1:] for turn in said))
    else:
        transcript = Transcript(document.path, ROUGH_S, own_clock=True)
        first = min(turn[3] for turn in timed)
        zero = min(first, document["audio_recording_started_at"].moment() or first)
        for item, role, text, *edges in timed:
            start, end = (item["metrics"].within_call(edge - zero) for edge in edges)
            transcript.add(role, Word(start, max(start, end), text))
        if lost := len(said) - len(timed):
            transcript.notes = (
                msg(
                    "Turns of {name} left out for having no times: {lost}.",
                    document.path.name,
                    lost,
                ),
            )
    transcript.is_log = any(item["metrics"][_EDGES[0]] for item in items) or bool(
        document["audio_recording_started_at"]
    )
    return transcript


def ids(document: Field) -> tuple[str, ...]:
    recording = PureWindowsPath(document["audio_recording_path"].label()).stem
    return document["room"].label(), recording


FORMAT = JsonFormat(matches, read, ids)
