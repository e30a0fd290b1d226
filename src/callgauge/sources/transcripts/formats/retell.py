"""Retell's call object."""

import re

from callgauge.call import Span, Word
from callgauge.sources.fields import Field
from callgauge.sources.transcripts import platforms
from callgauge.sources.transcripts.model import ROUGH_S, JsonFormat, Transcript

# The fullest first. An agent that stores no personal data has only the last.
TURNS = ("transcript_with_tool_calls", "transcript_object", "scrubbed_transcript_with_tool_calls")
_SPEAKERS = {"user": "user", "agent": "agent", "transfer_target": "agent"}
_TRANSFERRED = ("call_transfer", "transfer_bridged")
_MACHINES = ("voicemail_reached", "ivr_reached")
_WAITING = ("not_connected", "registered")
_UNCONNECTED = re.compile(
    r"dial_|invalid_destination|telephony_provider_|sip_routing|marked_as_spam|network_blocked"
    r"|user_declined|concurrency|no_valid_payment|error_user_not_joined|registered_call_timeout"
)
_INAUDIBLE = re.compile(r"\((inaudible|unintelligible)[ a-z]*\)")
# A sound is reported no later than this many seconds after the agent has stopped for it.
_REPORTED_S = 1.0


def matches(document: Field) -> bool:
    if document.has(0, "content") and document.has(0, "words", 0, "word"):  # only its turns
        return document.has(0, "role")
    ended = ("call_status", "disconnection_reason")
    return any(map(document.has, TURNS)) or (
        document.has("call_id")
        and (document.has("agent_id") or document.has("call_type"))
        and any(map(document.has, ended))
    )


def read(call: Field) -> Transcript:
    if bare := call.has(0):
        call = Field({"transcript_object": call.value}, call.path)
    transcript = Transcript(call.path, ROUGH_S, is_log=not bare)
    # Only here is an utterance never split by a tool call.
    turns = (call["transcript_object"] or call.either(*TURNS)).each()
    for turn in turns:
        if speaker := _SPEAKERS.get(turn["role"].keyword()):
            for item in turn["words"].each():
                if item["start"] or item["end"]:
                    _add(transcript, speaker, item.word("start", "end", "word"))
                else:
                    transcript.append_text(speaker, " " + item["word"].text())
    if transcript.words:
        transcript.transfer_s = transfer_s(call)
    else:
        lines = (
            f"{speaker}: {turn['content'].label()}"
            for turn in turns
            if (speaker := _SPEAKERS.get(turn["role"].keyword()))
        )
        texts = (Field("\n".join(lines), call.path), call["transcript"])
        transcript = platforms.from_text(transcript, texts)
        transcript.is_log = any(map(call.has, TURNS)) or call.has("latency", "e2e")
    transcript.notes += platforms.unknown_roles(turns, _SPEAKERS)
    reason, status = call["disconnection_reason"].label(), call["call_status"].label()
    # `call_analysis.in_voicemail` is Retell's own reading of the call, once it is over.
    voicemail = call["call_analysis"]["in_voicemail"].value is True and reason not in _MACHINES
    transcript.excluded = platforms.exclusion(
        transcript,
        "in_voicemail" if voicemail else reason or (status if status in _WAITING else ""),
        machine=voicemail or reason in _MACHINES,
        unconnected=status in _WAITING or bool(_UNCONNECTED.search(reason)),
        kept=any(map(call.has, (*TURNS, "transcript"))) or call["duration_ms"].value == 0,
    )
    return transcript


def _add(transcript: Transcript, speaker: str, word: Word) -> None:
    """A sound with no words in it is noted with no length, at the moment that it was given up."""
    if speaker != "user" or not _INAUDIBLE.fullmatch(word.text):
        transcript.add(speaker, word)
    elif word.end > word.start:
        transcript.add(speaker, word._replace(text=""))
    else:
        stopped = next((said.end for said in transcript.words.get("agent", ())[-1:]), 0.0)
        heard = stopped if 0 <= word.end - stopped <= _REPORTED_S else word.end
        sound = Span(round(max(0.0, heard - ROUGH_S), 3), word.end)
        transcript.noises.setdefault(speaker, []).append(sound)


def transfer_s(call: Field) -> float | None:
    """When the bot's part of a transferred call ends: with its last word before a person speaks."""
    turns = [turn for turn in call.either(*TURNS).each() if turn["role"].keyword() in _SPEAKERS]
    roles = "".join(turn["role"].keyword()[0] for turn in turns)
    # Where the bot answers the customer again after a person has spoken, that attempt failed.
    joined = re.search("t(?!.*ua)", roles)
    if not (joined or call["disconnection_reason"].label() in _TRANSFERRED):
        return None
    before = turns[: joined.start()] if joined else turns
    words = (
        w for turn in before if turn["role"].keyword() == "agent" for w in turn["words"].each()
    )
    return max((word["end"].seconds() for word in words if word["end"]), default=0) or None


def ids(call: Field) -> tuple[str, ...]:
    return (call["call_id"].label(),) if call.has("call_id") else ()


FORMAT = JsonFormat(matches, read, ids)
