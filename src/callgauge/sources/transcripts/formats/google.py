"""Google Cloud Speech-to-Text, v1 and v2."""

from collections.abc import Iterator

from callgauge.call import Word
from callgauge.messages import msg
from callgauge.sources.fields import Field
from callgauge.sources.transcripts.model import ALIGNED_S, JsonFormat, Transcript, channel_label

_START = ("startTime", "startOffset")
_END = ("endTime", "endOffset")


def matches(document: Field) -> bool:
    batch = document.has("results") and "://" in str(next(iter(_keys(document["results"])), ""))
    # Speechmatics has `alternatives` too, each of which is one word's `content`.
    listed = document.has("results", 0, "alternatives") and not document.has(
        "results", 0, "alternatives", 0, "content"
    )
    return batch or listed or document.has("response", "results", 0, "alternatives")


def read(document: Field) -> Transcript:
    results = [result for result in _results(document) if result["alternatives"]]
    tags = [result["channelTag"] for result in results]
    # A mono recording may be tagged as channel 1 throughout.
    mixed = not any(tag.value and _channel(tag) for tag in tags)
    transcript = Transcript(document.path, ALIGNED_S, mixed=mixed)
    heard = [(tag, list(_words(result))) for tag, result in zip(tags, results, strict=True)]
    # With diarization, v1's last result repeats every word, and only there with its speaker.
    if transcript.mixed and len(heard) > 1 and heard[-1][1]:
        (speaker, first), earlier = heard[-1][1][0], [w for _, ws in heard[:-1] for _, w in ws]
        if speaker and earlier and first.start <= earlier[0].start:
            heard = heard[-1:]
    for tag, words in heard:
        for speaker, word in words:
            channel = "" if transcript.mixed else channel_label(_channel(tag))
            transcript.add(channel or speaker, word)
    if results:
        transcript.language = results[0]["languageCode"].language()
    return transcript


def _keys(field: Field) -> list[str]:
    return list(field.value) if isinstance(field.value, dict) else []


def _results(document: Field) -> Field:
    results = (document["response"] or document)["results"]
    if not (files := _keys(results)):
        return results
    if len(files) > 1:
        raise results.error(msg("covers several recordings. Give each call a file"))
    batch = results[files[0]]
    return (batch["inlineResult"] or batch)["transcript"]["results"]


def _channel(tag: Field) -> int:
    if not tag.label().isdecimal() or not tag.number():
        raise tag.wrong(msg("a channel's number, from 1"))
    return int(tag.label()) - 1


def _words(result: Field) -> Iterator[tuple[str, Word]]:
    best = result["alternatives"].first()
    for item in best["words"] if best["transcript"] else best["words"].each():
        if not (item.either(*_START) or item.either(*_END)):
            raise item[_END[0]].wrong(msg("a time"))
        start, end = _seconds(item.either(*_START)), _seconds(item.either(*_END))
        # The SDK writes a tag of 0 and an empty label for whichever of the two is not set.
        speaker = item["speakerTag" if item["speakerTag"].value else "speakerLabel"].label()
        yield speaker, item.spanning(start, end, item["word"].text())


def _seconds(time: Field) -> float:
    """Read "1.400s", or seconds and nanos; what is missing is zero."""
    if isinstance(time.value, str):
        time.value = time.value.removesuffix("s")
        return time.seconds()
    whole, nanos = (part.number() if part else 0.0 for part in (time["seconds"], time["nanos"]))
    return time.within_call(whole + nanos / 1e9)


FORMAT = JsonFormat(matches, read)
