"""Putting a transcript into a call: alone, on two heard sides, or on a mono mix."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from callgauge.call import SIDES, Call, Side, Sound, Span, Track, Word, other, spans
from callgauge.messages import msg
from callgauge.sources import names
from callgauge.sources.source import CallSource
from callgauge.sources.transcripts import fitting
from callgauge.sources.transcripts.fitting import MIN_AGREEMENT, Speech
from callgauge.sources.transcripts.model import ROUGH_S, Transcript, channel_label
from callgauge.sources.transcripts.sides import sides_of, stated_sides, unowned

# Words no further apart than this, in seconds, are one stretch of speech, as in an IPU.
_WORD_GAP_S = 0.2
# With fewer seconds of words than this, one stray word would decide whether a side fits.
_MIN_EVIDENCE_S = 3.0
_NOT_ON_SPEECH = msg(
    "its words do not lie where the audio has speech. Is it another call's, or shifted?"
)

Words = Mapping[Side, list[Word]]


def alone(call: Call, transcript: Transcript, customer: str | None) -> Call:
    """The call as the transcript alone has it."""
    sides, notes = sides_of(transcript, customer)
    call = call.noting(*notes, *unowned(transcript))
    words = _by_side(transcript, sides)
    if not transcript.timed:
        tracks = [_track(Track(), words[side], ()) for side in SIDES]
        length = transcript.duration_s or 0.0
        return replace(call, duration_s=length, customer=tracks[0], agent=tracks[1], timed=False)
    speech = {side: spans.merge((w[:2] for w in words[side]), _WORD_GAP_S) for side in SIDES}
    overlaps = bool(spans.intersect(speech["customer"], speech["agent"]))
    stated = sides.keys() <= stated_sides(transcript, None).keys()
    tracks = []
    for side in SIDES:
        heard = (held for label, held in transcript.noises.items() if names.role(label) == side)
        noises = tuple(Sound(*span, "noise") for span in chain(*heard))
        redacted = _redacted(transcript, sides, side)
        tracks.append(_track(Track(speech[side], sounds=noises), words[side], redacted))
    return replace(
        call,
        duration_s=max(transcript.end_s, transcript.duration_s or 0),
        customer=tracks[0],
        agent=tracks[1],
        precision_s=transcript.precision_s,
        separate_sides=not transcript.mixed and (stated or overlaps),
        by_channel=not sides.keys().isdisjoint(names.POSITIONS),
    )


def with_sides(call: Call, transcript: Transcript, source: CallSource) -> Call:
    """The call, whose speech was heard on two channels, with the transcript's words on it."""
    transcript = fitting.cut_to(_on_call_clock(transcript, source), call.duration_s)
    heard = {side: Speech(call.track(side).speech, call.duration_s) for side in SIDES}
    stated = _stated(transcript, source)
    _check_sides(call, transcript, stated, heard, source.customer)
    sides = stated | _matched(transcript, stated, heard)
    words = _by_side(transcript, sides)
    loose = sorted(
        w for label, said in transcript.words.items() if label not in sides for w in said
    )
    name = transcript.path.name
    if loose:
        _share_out(transcript, loose, heard, words, call.duration_s)
        call = call.noting(msg("Words of {name} went to the side that was speaking then.", name))

    tracks, lost = [], 0
    for side in SIDES:
        redacted = _redacted(transcript, sides, side)
        speech = Speech(spans.merge((*heard[side].spans, *redacted)), call.duration_s)
        placed = [speech.place(word) for word in words[side] if word.text]
        lost += placed.count(None)
        tracks.append(_track(call.track(side), filter(None, placed), redacted))
    if lost:
        note = msg("Words of {name} left out, as nobody spoke then: {lost}.", name, lost)
        call = call.noting(note)
    return replace(call, customer=tracks[0], agent=tracks[1])


def with_mix(call: Call, transcript: Transcript, customer: str | None) -> Call:
    """The call whose `customer` track holds both voices, split as the transcript says."""
    transcript = fitting.cut_to(transcript, call.duration_s)
    written = alone(call, transcript, customer)
    said = _by_side(transcript, sides_of(transcript, customer)[0])
    sounds = chain(*(written.track(side).sounds for side in SIDES))
    redacted = [sound[:2] for sound in sounds if sound.kind == "redacted"]
    mix = Speech(spans.merge((*call.customer.speech, *redacted)), call.duration_s)
    if mix.agreement(chain(*said.values())) < MIN_AGREEMENT:
        raise fitting.misfit(transcript, _NOT_ON_SPEECH)
    speech = _split(mix.spans, {side: written.track(side).speech for side in SIDES})
    tracks = []
    for side in SIDES:
        place = Speech(speech[side], call.duration_s).place
        words = tuple(sorted(place(word) or word for word in written.track(side).words))
        tracks.append(replace(written.track(side), speech=speech[side], words=words))
    return replace(
        written,
        duration_s=call.duration_s,
        customer=tracks[0],
        agent=tracks[1],
        separate_sides=False,
        by_channel=False,
    )


def _split(
    mix: Sequence[Span], written: Mapping[Side, Sequence[Span]]
) -> dict[Side, tuple[Span, ...]]:
    """Each heard stretch goes to whoever is written there, and is cut where that changes."""
    places = {side: Speech(written[side], 0) for side in SIDES}
    parts: dict[Side, list[tuple[float, float]]] = {side: [] for side in SIDES}
    for span in mix:
        whole = Word(*span, "")
        claims = sorted(
            (claim, side)
            for side in SIDES
            for claim in spans.touching(written[side], *span)
            if fitting.shared_s(claim, whole) >= min(ROUGH_S, claim.length / 2, span.length / 2)
        )
        claims = claims or [(span, max(SIDES, key=lambda side: places[side].shared_s(whole)))]
        start, (held, holder) = span.start, claims[0]
        for claim, side in claims[1:]:
            if claim.end > held.end:
                cut = min(span.end, max(start, round((held.end + claim.start) / 2, 3)))
                parts[holder].append((start, cut))
                start, held, holder = cut, claim, side
            else:
                parts[side] += spans.intersect([claim], [span])
        parts[holder].append((start, span.end))
    return {side: spans.merge(parts[side]) for side in SIDES}


def _on_call_clock(transcript: Transcript, source: CallSource) -> Transcript:
    """Move a side's words as its audio was moved, where they were timed on that audio."""
    if not source.offset_s or (len(source.audio) > 1 and not transcript.of_one_file):
        return transcript
    late: Side = "agent" if source.offset_s > 0 else "customer"
    by = abs(source.offset_s)
    words, redacted = dict(transcript.words), dict(transcript.redacted)
    for label, side in _stated(transcript, source).items():
        if side == late:
            words[label] = [Word(round(a + by, 3), round(b + by, 3), t) for a, b, t in words[label]]
            redacted[label] = [Span(a + by, b + by) for a, b in redacted.get(label, ())]
    return replace(transcript, words=words, redacted=redacted, duration_s=None)


def _stated(transcript: Transcript, source: CallSource) -> dict[str, Side]:
    """The sides that the labels themselves give. Two files have no left and right channel."""
    sides = names.speaker_roles([label for label in transcript.words if label])
    if source.channels:
        channels = zip(map(channel_label, source.channels), SIDES, strict=True)
        return sides | {label: side for label, side in channels if label in transcript.words}
    return stated_sides(transcript, source.customer) if len(source.audio) == 1 else sides


def _check_sides(
    call: Call,
    transcript: Transcript,
    stated: dict[str, Side],
    heard: dict[Side, Speech],
    customer: str | None,
) -> None:
    """Refuse a transcript whose labelled speakers are not heard on their own channels."""
    words = _by_side(transcript, stated)
    written = {}
    for side in SIDES:
        # Words on a redacted stretch or on the other side's echo say nothing about the fit.
        echoes = (sound[:2] for sound in call.track(side).sounds if sound.kind == "echo")
        holes = spans.merge((*echoes, *_redacted(transcript, stated, side)))
        written[side] = spans.subtract(spans.merge(word[:2] for word in words[side]), holes)
    lengths = {side: spans.total(written[side]) for side in SIDES}
    here = {side: heard[side].agreement(written[side]) for side in SIDES}
    straight = sum(lengths[side] * here[side] for side in SIDES)
    crossed = sum(lengths[side] * heard[other(side)].agreement(written[side]) for side in SIDES)
    least = MIN_AGREEMENT * sum(lengths.values())
    if crossed > max(straight, least):
        if stated.keys() - names.speaker_roles(stated):
            raise fitting.misfit(transcript, msg("its channels are the other way round"))
        opposite = "left" if customer == "right" else "right"
        why = msg(
            "its sides are the other way round. If the customer is on the {opposite}, give "
            "--customer {opposite}",
            opposite,
        )
        raise fitting.misfit(transcript, why, fitting.CrossedSidesError)
    if straight < least or any(
        here[s] < MIN_AGREEMENT and lengths[s] >= _MIN_EVIDENCE_S for s in SIDES
    ):
        raise fitting.misfit(transcript, _NOT_ON_SPEECH)


def _matched(
    transcript: Transcript, stated: dict[str, Side], heard: dict[Side, Speech]
) -> dict[str, Side]:
    """The side of each other named speaker who is plainly heard on one channel only."""
    sides = {}
    for label, words in transcript.words.items():
        if label and label not in stated:
            (worse, _), (better, side) = sorted((heard[s].agreement(words), s) for s in SIDES)
            if better >= 2 * MIN_AGREEMENT and worse < MIN_AGREEMENT:
                sides[label] = side
    return sides


def _share_out(
    transcript: Transcript,
    loose: list[Word],
    heard: dict[Side, Speech],
    words: Words,
    duration_s: float,
) -> None:
    """Give each word to the side that speaks during it; in an overlap, to the last word's side."""
    anyone = Speech(spans.merge(chain(*(speech.spans for speech in heard.values()))), duration_s)
    # Subtitles and Whisper's segments run on through silence, so only their being near counts.
    if any(a.end == b.start and " " in a.text for a, b in pairwise(loose)):
        fits = sum(anyone.shared_s(word) > 0 for word in loose) > len(loose) / 2
    else:
        fits = anyone.agreement(loose) >= MIN_AGREEMENT
    if not fits:
        raise fitting.misfit(transcript, _NOT_ON_SPEECH)
    side: Side = "agent"
    for word in loose:
        if heard[other(side)].shared_s(word) > heard[side].shared_s(word) + spans.EPSILON_S:
            side = other(side)
        words[side].append(word)


def _by_side(transcript: Transcript, sides: Mapping[str, Side]) -> Words:
    return {
        side: [w for label, s in sides.items() if s == side for w in transcript.words[label]]
        for side in SIDES
    }


def _redacted(transcript: Transcript, sides: Mapping[str, Side], side: Side) -> tuple[Span, ...]:
    found = (held for label, held in transcript.redacted.items() if sides.get(label) == side)
    return spans.merge(chain(*found))


def _track(track: Track, words: Iterable[Word], redacted: Iterable[Span]) -> Track:
    sounds = (*track.sounds, *(Sound(*span, "redacted") for span in redacted))
    said = sorted((word for word in words if word.text), key=lambda word: word.start)
    return replace(track, words=tuple(said), sounds=tuple(sorted(sounds)))
