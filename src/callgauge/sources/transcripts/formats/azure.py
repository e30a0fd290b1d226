"""Azure AI Speech: batch transcription, in ticks, and fast transcription, in milliseconds."""

from callgauge.call import Word
from callgauge.sources.fields import MILLISECONDS, Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript, channel_label

# The endings of `offset` and `duration`. Fast transcription's preview had none.
_UNITS = {"InTicks": 1e-7, "Milliseconds": MILLISECONDS, "": MILLISECONDS}


def matches(document: Field) -> bool:
    return document.has("recognizedPhrases") or document.has("combinedPhrases")


def read(document: Field) -> Transcript:
    phrases = [
        phrase
        for phrase in document.either("recognizedPhrases", "phrases")
        if phrase["nBest"] or not phrase["recognitionStatus"]
    ]
    channels = {phrase["channel"].label() for phrase in phrases}
    transcript = Transcript(document.path, ALIGNED_S, mixed=len(channels) < 2)
    for phrase in phrases:
        speaker = phrase["speaker"].label()
        if not transcript.mixed:
            speaker = channel_label(int(phrase["channel"].number()))
        transcript.language = transcript.language or phrase["locale"].language()
        best = phrase["nBest"].first() if phrase["nBest"] else phrase
        words = (best["displayWords"] or best["words"]).each()
        if not words:
            transcript.add_utterance(speaker, _word(phrase, best.either("display", "text")))
        for item in words:
            transcript.add(speaker, _word(item, item.either("displayText", "word", "text")))
    return transcript


def _word(item: Field, text: Field) -> Word:
    unit = next((unit for unit in _UNITS if item.has(f"offset{unit}")), "InTicks")
    start, length = (item[key + unit].seconds(_UNITS[unit]) for key in ("offset", "duration"))
    return Word(start, round(start + length, 3), text.text())


FORMAT = JsonFormat(matches, read)
