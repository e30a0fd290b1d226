"""Speechmatics' JSON: words, punctuation and entities in one list."""

import re

from callgauge.sources.fields import Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript, channel_label

_UNKNOWN_SPEAKER = "UU"


def matches(document: Field) -> bool:
    return document.has("results", 0, "alternatives", 0, "content") or (
        document.has("format") and document.has("job") and document.has("results")
    )


def read(document: Field) -> Transcript:
    results = list(document["results"])
    channels = {item["channel"].label() for item in results} - {""}
    transcript = Transcript(document.path, ALIGNED_S, mixed=len(channels) < 2)
    config = document["metadata"]["transcription_config"]
    transcript.language = config["language"].language()
    for item in results:
        if not item["alternatives"] and item["type"].value == "speaker_change":
            continue
        best = item["alternatives"].first()
        speaker = (best["speaker"] if transcript.mixed else item["channel"]).label()
        if numbered := re.fullmatch(r"channel_(\d{1,3})", speaker):
            speaker = channel_label(int(numbered[1]) - 1)
        elif speaker == _UNKNOWN_SPEAKER:
            speaker = ""
        text = best["content"].text()
        if item["type"].value == "punctuation":
            transcript.append_text(speaker, text)
        else:
            start, end = item["start_time"].seconds(), item["end_time"].seconds()
            transcript.add(speaker, item.spanning(start, end, text))
    return transcript


FORMAT = JsonFormat(matches, read)
