"""Amazon Transcribe's batch output: by channel, by speaker, or with neither."""

import re

from callgauge.call import Span
from callgauge.messages import msg
from callgauge.sources.fields import Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript, channel_label


def matches(document: Field) -> bool:
    parts = ("items", "transcripts", "channel_labels")
    return document.has("jobName") or any(document.has("results", part) for part in parts)


def read(document: Field) -> Transcript:
    document["status"].check_finished()
    results = document["results"]
    channels = results["channel_labels"]["channels"].each()
    transcript = Transcript(document.path, ALIGNED_S, mixed=len(channels) < 2)
    transcript.language = results["language_code"].language()
    if transcript.mixed:
        _read_items(transcript, results["items"], "", _speakers_by_start(results))
        return transcript
    for channel in channels:
        label = channel["channel_label"]
        if not (number := re.fullmatch(r"ch_(\d{1,3})", label.text())):
            raise label.wrong(msg("like ch_0"))
        _read_items(transcript, channel["items"], channel_label(int(number[1])), {})
    return transcript


def _speakers_by_start(results: Field) -> dict[float, str]:
    return {
        item["start_time"].seconds(): item["speaker_label"].text()
        for segment in results["speaker_labels"]["segments"].each()
        for item in segment["items"].each()
    }


def _read_items(
    transcript: Transcript, items: Field, channel: str, speakers: dict[float, str]
) -> None:
    speaker = channel
    for item in items:
        text = item["alternatives"].first()["content"].text()
        if item["type"].value == "punctuation":
            transcript.append_text(speaker, text)
            continue
        word = item.spanning(item["start_time"].seconds(), item["end_time"].seconds(), text)
        speaker = channel or item["speaker_label"].label() or speakers.get(word.start, speaker)
        transcript.add(speaker, word)
        if text == "[PII]":
            transcript.redacted.setdefault(speaker, []).append(Span(word.start, word.end))


FORMAT = JsonFormat(matches, read)
