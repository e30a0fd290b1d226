"""ReturnZero (RTZR, VITO)."""

from callgauge.call import Word
from callgauge.sources.fields import MILLISECONDS, Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript


def matches(document: Field) -> bool:
    if document.has("results", "utterances"):
        return not document.has("results", "channels")
    unfinished = "failed" if document.has("error") else "transcribing"
    return document.has("id") and document["status"].value == unfinished


def read(document: Field) -> Transcript:
    document["status"].check_finished()
    transcript = Transcript(document.path, ALIGNED_S)
    for utterance in document["results"]["utterances"]:
        speaker = utterance["spk"].label()
        transcript.language = transcript.language or utterance["lang"].language()
        if not utterance["words"]:
            transcript.add_utterance(speaker, _word(utterance, "msg"))
        for item in utterance["words"].each():
            transcript.add(speaker, _word(item, "text"))
    return transcript


def _word(item: Field, text: str) -> Word:
    start = item["start_at"].seconds(MILLISECONDS)
    return Word(start, round(start + item["duration"].seconds(MILLISECONDS), 3), item[text].text())


FORMAT = JsonFormat(matches, read)
