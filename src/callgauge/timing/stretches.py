"""A side's speech, grouped into stretches that each do one thing."""

from collections.abc import Sequence
from typing import NamedTuple

from callgauge.call import Span, Track, spans
from callgauge.language.phrases import Phrases
from callgauge.timing.endings import ending, is_near
from callgauge.timing.thresholds import Thresholds

# Recognisers' word times miss the sound's edges by about this much.
WORD_SLACK_S = 0.15


class Stretch(NamedTuple):
    """Speech by one side with no more than a short pause in it.

    Attributes:
        text: Its words; empty where they are not known.
        ack: Whether it could be a mere acknowledgement.
        sure: Whether words, and not just its length, settled `ack`.
        broken: Whether it breaks off in mid-sentence. None where neither its words nor its
            sound show that, or where nothing could have made it.
        faded: Whether it was heard to end as a word does, though perhaps not as a sentence.
    """

    start: float
    end: float
    text: str
    ack: bool
    sure: bool
    broken: bool | None = None
    faded: bool = False


def units(track: Track, limits: Thresholds, until_s: float) -> tuple[Span, ...]:
    """A side's inter-pausal units. Key presses and redacted stretches count as its speech."""
    stand_ins = [sound[:2] for sound in track.sounds if sound.kind in ("dtmf", "redacted")]
    merged = spans.merge([*track.speech, *stand_ins], limits.silence_s)
    return spans.intersect(merged, [Span(0.0, until_s)])


def said_in(track: Track, span: Span) -> str:
    """The words of a stretch of speech."""
    return track.text(span.start - WORD_SLACK_S, span.end + WORD_SLACK_S)


def stretches(
    track: Track, own: Sequence[Span], others: Sequence[Span], limits: Thresholds, phrases: Phrases
) -> list[Stretch]:
    """Group a side's `own` units, except across a pause in which the other side came in."""

    def continues(group: list[Span], unit: Span) -> bool:
        pause = Span(group[-1].end, unit.start)
        came_in = (other.start >= pause.start for other in spans.touching(others, *pause))
        return pause.length <= limits.phrase_gap_s and not any(came_in)

    keys = spans.merge(sound[:2] for sound in track.sounds if sound.kind == "dtmf")
    return [
        _stretch(group, track, keys, limits, phrases) for group in spans.grouped(own, continues)
    ]


def with_endings(
    said: Sequence[Stretch],
    track: Track,
    disturbances: Sequence[Span],
    limits: Thresholds,
    phrases: Phrases,
) -> list[Stretch]:
    """The agent's stretches, with how each ends that the customer or a noise may have stopped."""

    def stops_dead(stretch: Stretch) -> bool:
        """Whether it ends suddenly, and in the very moment that another sound begins."""
        last = spans.touching(disturbances, *stretch[:2])[-1]
        at_once = stretch.end - last.start <= limits.stop_reaction_s
        return bool(at_once and track.voice and is_near(track.voice.sudden_ends, stretch.end))

    def ended(stretch: Stretch, following: str) -> Stretch:
        how = ending(track, stretch.start, stretch.end, stretch.text, phrases)
        if (how is None and _runs_on(stretch.text, following)) or stops_dead(stretch):
            how = "broken"
        faded = track.voice is not None and how != "broken"
        return stretch._replace(broken=None if how is None else how == "broken", faded=faded)

    texts = [*(stretch.text for stretch in said[1:]), ""]
    return [
        ended(stretch, following) if spans.touching(disturbances, *stretch[:2]) else stretch
        for stretch, following in zip(said, texts, strict=False)
    ]


def _runs_on(text: str, following: str) -> bool:
    """Whether a transcript with capitals and full stops shows one sentence across a pause."""
    return text[-1:].isalnum() and following[:1].islower() and following.endswith((".", "?"))


def _stretch(
    group: list[Span], track: Track, keys: Sequence[Span], limits: Thresholds, phrases: Phrases
) -> Stretch:
    start, end = group[0].start, group[-1].end
    text = said_in(track, Span(start, end))
    voiced_s = spans.total(group)
    if spans.touching(keys, start, end):
        return Stretch(start, end, text, ack=False, sure=True)
    if text and voiced_s <= limits.worded_backchannel_s and phrases.is_backchannel(text):
        return Stretch(start, end, text, ack=True, sure=True)
    # A recogniser makes odd words of "mhm", so one unlisted word settles nothing.
    if text and (len(text.split()) > 1 or phrases.is_bid(text)):
        return Stretch(start, end, text, ack=False, sure=True)
    brief = max(voiced_s, end - start - limits.silence_s) <= limits.backchannel_s
    return Stretch(start, end, text, ack=brief, sure=False)
