"""Reading one call: its recording, then its transcript, then its log."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from callgauge.audio import FileAudio
from callgauge.call import SIDES, Call, Exclusion
from callgauge.errors import InputError
from callgauge.messages import N_, msg
from callgauge.sources import merging, names, transcripts
from callgauge.sources.kinds import is_log, stem
from callgauge.sources.recording import check_alignment, open_sides
from callgauge.sources.source import CallSource
from callgauge.sources.transcripts import Transcript
from callgauge.sources.transcripts.combining import combine
from callgauge.sources.transcripts.fitting import CrossedSidesError, MisfitError

# A file this much shorter than its header says has lost more than a codec's padding.
_CUT_SHORT_S = 1.0
_NOTHING = msg("it holds no speech: there is nothing to measure")
_NOTHING_IN_RECORD = msg(
    "its record has no transcript. A platform's list may leave that out: export each call in full"
)
_ONE_CHANNEL = N_(
    "{cause}, so the two voices cannot be told apart. Record the customer and the agent on "
    "separate channels (stereo, or one mono file a side), or put a transcript that names its "
    "speakers beside the recording"
)


def load(source: CallSource) -> Call:
    """Read a call and find the speech on each of its sides.

    Raises:
        InputError: One of its files cannot be used, or they do not fit each other.
    """
    try:
        return _load(source)
    except InputError as error:
        if not (source.entry and error.source == str(source.entry.path)):
            raise
        cause = msg("the call {id}: {cause}", source.id, error.cause)
        raise type(error)(error.source, cause, error.line) from error


def _load(source: CallSource) -> Call:
    found, log, notes = _companions(source)
    transcript, unused = _chosen(found, source)
    if transcript and not transcript.timed and source.audio:
        notes.append(
            msg(
                "{name} was not used: it is mono, and its words have no times.",
                source.audio[0].name,
            )
        )
        source = replace(source, audio=())
    call = Call(
        source.id,
        0.0,
        language=source.language or (transcript.language if transcript else None),
        metadata=source.metadata,
        uninterruptible=source.uninterruptible,
        notes=(*notes, *unused, *(transcript.notes if transcript else ())),
    )
    excluded = next((each.excluded for each in found if each.excluded), None)
    if source.audio:
        call = _hear_with_any_words(call, source, transcript)
        # The recording may hold speech that the platform did not write down.
        if excluded and excluded.kind != "machine" and call.customer.speech and call.agent.speech:
            excluded = None
    elif transcript:
        has_channels = transcript.timed and not transcript.words.keys().isdisjoint(names.POSITIONS)
        customer = None if source.guessed and not has_channels else source.customer
        call = merging.alone(call, transcript, customer)
    elif not excluded:
        raise InputError(found[0].path, _NOTHING_IN_RECORD if found[0].of_platform else _NOTHING)
    call = replace(call, excluded=excluded or call.excluded)
    if transcript:
        call = replace(call, transfer_s=transcript.transfer_s)
    if log and (source.audio or (transcript and transcript.timed)):
        from callgauge.sources import logs

        entry = source.entry
        text = entry.to_json() if entry and entry.path == log else ""
        call = logs.attach(call, log, source.known_as, text)
    return replace(call, transfer_s=source.transfer_s or call.transfer_s)


def _chosen(found: list[Transcript], source: CallSource) -> tuple[Transcript | None, list[str]]:
    """One transcript made of those that hold something, and a note on any that is of no use."""
    spoken = [transcript for transcript in found if any(transcript.words.values())]
    if timed := [transcript for transcript in spoken if transcript.timed]:
        return combine(timed, _has_two_channels(source)) if timed[1:] else timed[0], []
    if not source.audio or (spoken and not _has_two_channels(source)):
        return next(iter(spoken), None), []
    files = (transcript.path.name for transcript in found if not transcript.is_log)
    return None, [
        msg("{name} was not used: it has no words with a start and an end.", name) for name in files
    ]


def _hear_with_any_words(call: Call, source: CallSource, transcript: Transcript | None) -> Call:
    """Words on a clock of their own need not fit the recording, which is then measured alone."""
    try:
        return _hear(call, source, transcript)
    except MisfitError as error:
        loose = transcript and transcript.own_clock and _has_two_channels(source)
        if isinstance(error, CrossedSidesError) or not loose:
            raise
        name = Path(error.source).name
        note = msg("The words of {name} were not used: its times are not the recording's.", name)
        return _hear(call.noting(note), source, None)


def _hear(call: Call, source: CallSource, transcript: Transcript | None) -> Call:
    from callgauge.speech.activity import SameChannelsError, detect

    audio = open_sides(source)
    files = dict.fromkeys((audio.customer.file, audio.agent.file))
    call = replace(call, audio=audio, notes=(*(n for f in files for n in f.notes), *call.notes))
    if audio.customer == audio.agent:
        return _hear_mix(call, audio, source, transcript, msg("it is a mono mix"))
    if source.customer not in (None, *names.POSITIONS):
        raise InputError(
            source.name,
            msg(
                "the customer is given as {customer!r}, but with a channel for each side it must "
                "be left or right",
                source.customer,
            ),
        )
    heard = None
    with suppress(SameChannelsError):
        heard = detect(audio, max(file.smear_s for file in files))
    # Only now are the lengths of compressed files known, without decoding them twice.
    check_alignment(source, audio)
    if heard is None:
        cause = msg("its two channels are identical, as in a mono mix")
        return _hear_mix(call, audio, source, transcript, cause)
    call = replace(call, duration_s=heard.duration_s, customer=heard.customer, agent=heard.agent)
    if heard.untrusted:
        call = replace(call, excluded=Exclusion("unreliable_audio", heard.untrusted))
    for file in files:
        if (file.duration_s or 0) > heard.duration_s + _CUT_SHORT_S:
            note = msg(
                "{name} is cut short: it ends at {duration_s:.1f} s.",
                file.path.name,
                heard.duration_s,
            )
            call = call.noting(note)
    # Role labels, a manifest's channel numbers and the names of two files each say who is who.
    roles = transcript and names.speaker_roles([label for label in transcript.words if label])
    half = names.half(source.audio[0]) if source.audio[1:] else None
    placed = not source.audio[1:] or (half is not None and not half.by_role)
    call = replace(call, by_channel=placed and not (roles or source.channels))
    return merging.with_sides(call, transcript, source) if transcript else call


def _hear_mix(
    call: Call, audio: FileAudio, source: CallSource, transcript: Transcript | None, cause: str
) -> Call:
    from callgauge.speech.activity import detect

    if not transcript:
        raise InputError(source.name, msg(_ONE_CHANNEL, cause=cause))
    heard = detect(audio.customer)
    mix = replace(call, duration_s=heard.duration_s, customer=heard.customer)
    return merging.with_mix(mix, transcript, None if source.guessed else source.customer)


def _companions(source: CallSource) -> tuple[list[Transcript], Path | None, list[str]]:
    """The call's transcripts and log, and a note for each file beside it that is neither."""
    found = [transcripts.read(source.transcript)] if source.transcript else []
    logs, notes = [source.log] if source.log else [], []
    for file in source.beside:
        # The lines of a framework's log can pass for typed turns, by `INFO` and `DEBUG`.
        if file.suffix.lower() in (".log", ".txt") and is_log(file):
            logs.append(file)
        elif not source.transcript and (transcript := transcripts.read_if_known(file)):
            found.append(_of_one_side(transcript, source))
        elif is_log(file):
            logs.append(file)
        elif not source.transcript:
            notes.append(
                msg("{name} was not used: it is no known kind of transcript or log.", file.name)
            )
    if source.entry:
        listed = source.entry.read()
        # A transcript that is the call's own comes before the words in a list.
        found.append(replace(listed, words={}) if any(t.words for t in found) else listed)
    if not (found or source.audio):
        found = [transcripts.read(source.files[0])]
    logs += [transcript.path for transcript in found if transcript.is_log]
    return found, next(iter(logs), None), notes


def _has_two_channels(source: CallSource) -> bool:
    return bool(source.audio) and (sides := open_sides(source)).customer != sides.agent


def _of_one_side(transcript: Transcript, source: CallSource) -> Transcript:
    """Give every word to one side, where the transcript's name says that it is that side's."""
    for row, file in enumerate(source.audio):
        if names.plain(file.stem) == names.plain(stem(transcript.path)) and (
            file.parent == transcript.path.parent
        ):
            side = SIDES[row ^ (source.customer == "right")]
            return transcript.spoken_by(side) if len(source.audio) > 1 else transcript
    half = names.half(transcript.path)
    if half and half.by_role and len(transcript.words) < 2:
        return transcript.spoken_by(SIDES[half.row])
    return transcript
