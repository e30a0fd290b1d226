"""Deepgram's pre-recorded output."""

from callgauge.sources.fields import Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript, channel_label


def matches(document: Field) -> bool:
    return document.has("results", "channels") or document.has("metadata", "transaction_key")


def read(document: Field) -> Transcript:
    channels = list(document["results"]["channels"])
    transcript = Transcript(document.path, ALIGNED_S, mixed=len(channels) == 1)
    if duration := document["metadata"]["duration"]:
        transcript.duration_s = duration.seconds()
    for index, channel in enumerate(channels):
        transcript.language = channel["detected_language"].language()
        for item in channel["alternatives"].first()["words"]:
            speaker = item["speaker"].label() if transcript.mixed else channel_label(index)
            text = "punctuated_word" if item.has("punctuated_word") else "word"
            transcript.add(speaker, item.word("start", "end", text))
    return transcript


FORMAT = JsonFormat(matches, read)
