"""Whisper's JSON and those like it: OpenAI's, WhisperX, and faster-whisper's list of segments."""

from callgauge.call import Word
from callgauge.sources.fields import Field
from callgauge.sources.transcripts.model import ALIGNED_S, ROUGH_S, JsonFormat, Transcript


def matches(document: Field) -> bool:
    if document.has(0, "avg_logprob"):
        return True
    if document.has("segments", 0):
        timed = any(document.has("segments", 0, key) for key in ("start", "end"))
        # Other lists of turns name a `role`, or give their times as on a clock.
        start = document.has("segments", 0, "start") and document.value["segments"][0]["start"]
        turns = document.has("segments", 0, "role") or ":" in str(start)
        return timed and not (turns or document.has("result"))
    return document.has("words", 0, "word") or (document.has("segments") and document.has("text"))


def read(document: Field) -> Transcript:
    if document.has(0):
        document = Field({"segments": document.value}, document.path)
    aligned = document.has("word_segments")
    transcript = Transcript(document.path, ALIGNED_S if aligned else ROUGH_S, mixed=True)
    transcript.language = document["language"].language()
    if document["duration"]:
        transcript.duration_s = document["duration"].seconds()
    for segment in [document] if document["words"] else document["segments"]:
        speaker = segment["speaker"].label()
        if any(word["start"] for word in segment["words"].each()):
            _read_words(transcript, segment, speaker)
        else:
            transcript.add_utterance(speaker, segment.word("start", "end", "text"))
    return transcript


def _read_words(transcript: Transcript, segment: Field, speaker: str) -> None:
    """WhisperX gives no times to what it cannot align, such as digits: they fill their gap."""
    waiting: list[str] = []
    reached = segment["start"].seconds() if segment["start"] else 0.0
    for item in segment["words"]:
        key = "text" if item.has("text") else "word"
        if not (item["start"] or item["end"]):
            waiting.append(item[key].text())
            continue
        word = item.word("start", "end", key)
        speaker = item["speaker"].label() or speaker
        if waiting:
            transcript.add(speaker, Word(min(reached, word.start), word.start, " ".join(waiting)))
        transcript.add(speaker, word)
        waiting, reached = [], word.end
    if waiting:
        end = segment["end"].seconds() if segment["end"] else reached
        transcript.add(speaker, Word(reached, max(reached, end), " ".join(waiting)))


FORMAT = JsonFormat(matches, read)
