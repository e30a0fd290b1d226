"""Vapi's call object and its end-of-call report.

Vapi joins a speaker's utterances into one message. Its `duration` is then their sum, in
milliseconds, and its word list may be that of the first utterance alone.
"""

import re
from dataclasses import replace

from callgauge.call import Word
from callgauge.sources.fields import MILLISECONDS, Field, epoch_seconds
from callgauge.sources.transcripts import platforms, turns
from callgauge.sources.transcripts.model import ROUGH_S, JsonFormat, Transcript

SPEAKERS = {"bot": "bot", "assistant": "bot", "user": "user"}
_TYPES = ("inboundPhoneCall", "outboundPhoneCall", "webCall", "vapi.websocketCall")
_REPORT = "end-of-call-report"
_TEXTS = ("transcript", "rawTranscript")
_WAITING = ("scheduled", "queued", "ringing")
_UNCONNECTED = re.compile(
    r"^call[.-](start|ringing)|failed-to-connect|did-not-(answer|give|receive)|^customer-busy"
    r"|misdialed|rejected|unallocated|no-call-received|join-timed-out|^assistant-(not|request)-"
    r"|scheduled-call-deleted|sip-[3-6]\d\d"
)


def matches(document: Field) -> bool:
    if document.has("artifact") or document.has("messages", 0, "secondsFromStart"):
        return True
    if document.has(0, "secondsFromStart"):  # only its messages
        return True
    # A call that never began has neither.
    kind = document["type"].value if document.has("type") else None
    owned = document.has("orgId") or document.has("assistantId")
    return kind in _TYPES or (document.has("endedReason") and (owned or kind == _REPORT))


def read(call: Field) -> Transcript:
    if call.has(0):
        return replace(read(Field({"messages": call.value}, call.path)), is_log=False)
    transcript = Transcript(call.path, ROUGH_S)
    said = [message for message in messages(call) if message["role"].keyword() in SPEAKERS]
    if any(message["secondsFromStart"] for message in said):
        for message in said:
            utterance = _utterance(message)
            words = _words(message, utterance)
            for word in [*words, *_rest(message, utterance, words)] if words else [utterance]:
                transcript.add(SPEAKERS[message["role"].keyword()], word)
    elif said := said or call["artifact"]["messagesOpenAIFormatted"].each():
        texts = (
            (m["role"].keyword(), turns.said(m.either("message", "content", "text").value))
            for m in said
        )
        spoken = [(SPEAKERS[role], text) for role, text in texts if text and role in SPEAKERS]
        transcript = turns.untimed(call.path, spoken)
    texts_of = [holder[key] for holder in (call["artifact"], call) for key in _TEXTS]
    transcript = platforms.from_text(transcript, texts_of)
    transcript.is_log = call.has("artifact", "performanceMetrics") or any(
        message["secondsFromStart"] for message in messages(call)
    )
    transcript.notes += platforms.unknown_roles(messages(call), SPEAKERS)
    status = call["status"].label()
    reason = call["endedReason"].label() or (status if status in _WAITING else "")
    listed = call.has("artifact", "messages") or call.has("messages")
    never_began = call.has("createdAt") and not call.has("startedAt")
    transcript.excluded = platforms.exclusion(
        transcript,
        reason,
        machine=reason == "voicemail",
        unconnected=reason in _WAITING or bool(_UNCONNECTED.search(reason)),
        kept=listed or any(text.value == "" for text in texts_of) or never_began,
    )
    return transcript


def messages(call: Field) -> list[Field]:
    return call["artifact"]["messages"].each() or call["messages"].each()


def ids(call: Field) -> tuple[str, ...]:
    if call.has(0):
        return ("",)
    return ((call["call"]["id"] or call.either("id", "call_id")).label(),)


def _utterance(message: Field) -> Word:
    start = message["secondsFromStart"].seconds()
    if message["endTime"]:
        length_ms = message["endTime"].number() - message["time"].number()
        end = message["endTime"].within_call(start + length_ms * MILLISECONDS)
    else:
        end = round(start + message["duration"].seconds(MILLISECONDS), 3)
    return message.spanning(start, end, message["message"].label())


def _words(message: Field, utterance: Word) -> list[Word]:
    """The message's words, if their times lie within its own, on the call's clock or the epoch."""
    words = []
    for item in message["metadata"]["wordLevelConfidence"].each():
        start, end = item["start"].number(), item["end"].number()
        if epoch_seconds(start) != start:
            zero = message["time"].number() * MILLISECONDS - utterance.start
            start, end = start * MILLISECONDS - zero, end * MILLISECONDS - zero
        if not max(0, utterance.start - ROUGH_S) <= start <= end <= utterance.end + ROUGH_S:
            return []
        text = item.either("punctuated_word", "word").text()
        words.append(Word(round(start, 3), round(end, 3), text))
    return words


def _rest(message: Field, utterance: Word, words: list[Word]) -> list[Word]:
    """The text that the word list leaves out. It ends with the message."""
    text = " ".join(utterance.text.split()[sum(len(word.text.split()) for word in words) :])
    if not text:
        return []
    reached = words[-1].end
    spoken_s = (message["duration"].number_or_none() or 0) * MILLISECONDS
    left_s = spoken_s - (reached - words[0].start)
    start = max(reached, utterance.end - left_s) if left_s > 0 else reached
    return [Word(round(start, 3), max(reached, utterance.end), text)]


FORMAT = JsonFormat(matches, read, ids)
