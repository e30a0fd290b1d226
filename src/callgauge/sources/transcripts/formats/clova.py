"""Naver CLOVA Speech."""

from callgauge.messages import msg
from callgauge.sources import names
from callgauge.sources.fields import MILLISECONDS, Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript


def matches(document: Field) -> bool:
    return document.has("result") and (document.has("segments") or document.has("token"))


def read(document: Field) -> Transcript:
    if document["result"].value != "SUCCEEDED":
        document["result"].check_finished()
    transcript = Transcript(document.path, ALIGNED_S, mixed=True)
    transcript.language = document["params"]["lang"].language()
    for segment in document["segments"]:
        name = segment["speaker"]["name"].label()
        label = segment.either("speaker", "diarization")["label"].label()
        speaker = name if names.role(name) else label
        transcript.aliases |= {name: speaker, label: speaker}
        if not segment["words"]:
            transcript.add_utterance(speaker, segment.word("start", "end", "text", MILLISECONDS))
        for item in segment["words"].each():
            if len(parts := list(item)) < 3:
                raise item.wrong(msg("[start, end, text]"))
            start, end = (part.seconds(MILLISECONDS) for part in parts[:2])
            transcript.add(speaker, item.spanning(start, end, parts[2].text()))
    return transcript


FORMAT = JsonFormat(matches, read)
