"""ElevenLabs' speech to text, with one transcript, or one for each channel."""

from callgauge.sources.fields import Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript, channel_label


def matches(document: Field) -> bool:
    scribe = document.has("words", 0, "type") and document.has("language_code")
    return scribe or document.has("transcripts", 0, "language_probability")


def read(document: Field) -> Transcript:
    parts = document["transcripts"].each() or [document]
    words = [(part, item) for part in parts for item in part["words"]]
    channels = [(item["channel_index"] or part["channel_index"]) for part, item in words]
    transcript = Transcript(document.path, ALIGNED_S, mixed=len({c.label() for c in channels}) < 2)
    transcript.language = parts[0]["language_code"].language()
    for (_, item), channel in zip(words, channels, strict=True):
        if item["type"].value == "word":
            speaker = item["speaker_id"].label()
            if not transcript.mixed:
                speaker = channel_label(int(channel.number()))
            transcript.add(speaker, item.word("start", "end", "text"))
    return transcript


FORMAT = JsonFormat(matches, read)
