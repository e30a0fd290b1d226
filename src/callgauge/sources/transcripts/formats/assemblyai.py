"""AssemblyAI's transcript object. Its channels count from 1."""

from callgauge.sources import names
from callgauge.sources.fields import MILLISECONDS, Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript, channel_label

_TIMED = ("start", "end", "text", MILLISECONDS)


def matches(document: Field) -> bool:
    if not (document.has("id") and document.has("status")):
        return False
    spoken = (document.has(key, 0, "start") for key in ("utterances", "words"))
    is_job = document.has("punctuate") or document.has("error")
    return (document.has("audio_url") and is_job) or (
        document.has("text") and any(spoken) and not document.has("words", 0, "word")
    )


def read(document: Field) -> Transcript:
    document["status"].check_finished()
    utterances = document["utterances"].each() or document["words"].each()
    channels = {utterance["channel"].label() for utterance in utterances}
    transcript = Transcript(document.path, ALIGNED_S, mixed=len(channels) < 2)
    transcript.language = document["language_code"].language()
    for utterance in utterances:
        speaker = utterance["speaker"].label()
        if not (transcript.mixed or names.speaker_role(speaker)):
            speaker = channel_label(int(utterance["channel"].number()) - 1)
        if document["utterances"] and not utterance["words"]:
            transcript.add_utterance(speaker, utterance.word(*_TIMED))
        else:
            for item in utterance["words"].each() or [utterance]:
                transcript.add(speaker, item.word(*_TIMED))
    return transcript


FORMAT = JsonFormat(matches, read)
