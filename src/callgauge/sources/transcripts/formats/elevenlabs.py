"""A conversation of ElevenLabs Agents. Its turns have a start in whole seconds, and no end."""

from callgauge.sources.fields import Field
from callgauge.sources.transcripts import platforms, turns
from callgauge.sources.transcripts.model import JsonFormat, Transcript


def matches(document: Field) -> bool:
    listed = any(map(document.has, ("message_count", "failure_reason", "has_audio")))
    of_agent = document.has("conversation_id") and document.has("agent_id")
    return document.has("transcript", 0, "time_in_call_secs") or (
        of_agent and (listed or document.has("metadata", "call_duration_secs"))
    )


def read(document: Field) -> Transcript:
    said = [turn for turn in document["transcript"].each() if turn["message"].label()]
    # "..." stands for a turn in which the customer said nothing.
    said = [turn for turn in said if turn["message"].text().strip(".")]
    transcript = turns.untimed(
        document.path,
        ((turn["role"].text(), turn["message"].text()) for turn in said),
        [turn["time_in_call_secs"].seconds() for turn in said],
    )
    about = document["metadata"]
    transcript.language = about["main_language"].language()
    if about["call_duration_secs"]:
        transcript.duration_s = about["call_duration_secs"].seconds()
    results = (r for turn in document["transcript"].each() for r in turn["tool_results"].each())
    machine = any(r["tool_name"].value == "voicemail_detection" for r in results)
    failure, status = document["failure_reason"].label(), document["status"].label()
    ended = about["termination_reason"].label() or status
    transcript.excluded = platforms.exclusion(
        transcript,
        "voicemail_detection" if machine else failure or ended,
        machine=machine,
        unconnected=bool(failure),
        kept=document.has("transcript") and status in ("done", "failed"),
    )
    return transcript


def ids(document: Field) -> tuple[str, ...]:
    return (document["conversation_id"].label(),)


FORMAT = JsonFormat(matches, read, ids)
