"""whisper.cpp's JSON. With `--diarize`, a segment's speaker is the louder of two channels."""

from callgauge.sources.fields import MILLISECONDS, Field
from callgauge.sources.transcripts.model import ROUGH_S, JsonFormat, Transcript, channel_label

_CHANNELS = {"0": channel_label(0), "1": channel_label(1)}


def matches(document: Field) -> bool:
    return document.has("transcription", 0, "offsets") or document.has("systeminfo")


def read(document: Field) -> Transcript:
    transcript = Transcript(document.path, ROUGH_S, mixed=True)
    transcript.language = document["result"]["language"].language()
    for segment in document["transcription"]:
        start, end = (segment["offsets"][edge].seconds(MILLISECONDS) for edge in ("from", "to"))
        if text := segment["text"].text():
            speaker = _CHANNELS.get(segment["speaker"].label(), "")
            transcript.add(speaker, segment.spanning(start, end, text))
    return transcript


FORMAT = JsonFormat(matches, read)
