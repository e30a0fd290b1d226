"""Amazon Connect Contact Lens, and Transcribe Call Analytics, which adds word times."""

from callgauge.call import Span
from callgauge.sources.fields import MILLISECONDS, Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript

_TIMED = ("BeginOffsetMillis", "EndOffsetMillis", "Content", MILLISECONDS)


def matches(document: Field) -> bool:
    turns = document.has("Transcript") and isinstance(document["Transcript"].value, list)
    # A chat of Connect's has the same key, and is a plain list of messages.
    is_chat = document.has("Transcript", 0, "Type") and not document.has("Transcript", 0, _TIMED[0])
    return (turns and not is_chat) or document.has("JobStatus")


def read(document: Field) -> Transcript:
    document["JobStatus"].check_finished()
    transcript = Transcript(document.path, ALIGNED_S)
    transcript.language = document["LanguageCode"].language()
    roles = {
        person["ParticipantId"].label(): person["ParticipantRole"].text()
        for person in document["Participants"].each()
    }
    for turn in document["Transcript"]:
        name = turn.either("ParticipantId", "ParticipantRole").text()
        role = roles.get(name, name)
        speaker = "AGENT" if role in ("SYSTEM", "CUSTOM_BOT") else role
        if not turn["Items"]:
            transcript.add_utterance(speaker, turn.word(*_TIMED))
        for item in turn["Items"].each():
            if item["Type"].value == "punctuation":
                transcript.append_text(speaker, item["Content"].text())
            else:
                transcript.add(speaker, item.word(*_TIMED))
        for stretch in turn["Redaction"]["RedactedTimestamps"].each():
            edges = (stretch[key].seconds(MILLISECONDS) for key in _TIMED[:2])
            transcript.redacted.setdefault(speaker, []).append(Span(*edges))
    return transcript


FORMAT = JsonFormat(matches, read)
