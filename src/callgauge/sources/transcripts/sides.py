"""Deciding which speaker of a transcript is on which side, where no channel can tell."""

from itertools import chain

from callgauge.call import SIDES, Side, other, spans
from callgauge.errors import InputError
from callgauge.language.text import strip_tags
from callgauge.messages import msg
from callgauge.sources import names
from callgauge.sources.transcripts.model import Transcript
from callgauge.sources.transcripts.roles import likely_agent

# A diarizer leaves stray words without a speaker; more than this share of speech is whole turns.
_MOST_UNOWNED = 0.1


def stated_sides(transcript: Transcript, customer: str | None) -> dict[str, Side]:
    """The side of each speaker whose label is a role, or a channel."""
    labels = [label for label in transcript.words if label]
    channels = zip(names.POSITIONS[:: -1 if customer == "right" else 1], SIDES, strict=True)
    return names.speaker_roles(labels) | {name: side for name, side in channels if name in labels}


def sides_of(transcript: Transcript, customer: str | None) -> tuple[dict[str, Side], list[str]]:
    """The side of each speaker, and a note on whatever had to be assumed."""
    labels = sorted(label for label in transcript.words if label)
    # A mono mix that was saved on two channels is transcribed twice.
    twice = len(labels) == 2 and transcript.words[labels[0]] == transcript.words[labels[1]]
    if twice or (transcript.words.get("") and not labels):
        raise _unseparated(transcript)
    stated = stated_sides(transcript, customer)
    unknown = [label for label in labels if label not in stated]
    if customer and customer not in names.POSITIONS:
        # A label that is given for a folder means nothing to a file in it that names the roles.
        by_role = names.speaker_roles(labels).keys() == set(labels)
        if not by_role or names.plain(customer) in map(names.plain, labels):
            return _around(transcript, labels, customer), []
    if not unknown:
        return stated, []
    if len(labels) == 1:
        raise _unseparated(transcript)
    if len(labels) > 2:
        raise InputError(
            transcript.path,
            msg(
                "it has {count} speakers ({names}). Name the customer with --customer, or in a "
                "manifest column 'customer'; the rest then count as the agent",
                len(labels),
                ", ".join(labels),
            ),
        )
    if stated:
        return stated | {unknown[0]: other(*stated.values())}, []
    if customer:
        return _around(transcript, labels, labels[names.POSITIONS.index(customer)]), []
    said = {label: transcript.words[label] for label in labels}
    if not (guess := likely_agent(said, transcript.timed)):
        raise InputError(
            transcript.path,
            msg(
                "neither its words nor its opening show which of its speakers ({names}) is the "
                "agent. Name the customer with --customer, or in a manifest column 'customer'",
                ", ".join(labels),
            ),
        )
    agent, reason = guess
    note = msg(
        "{name} does not say who is who. Speaker {agent}, who {reason}, was taken for the agent; "
        "if it is the customer, give --customer {agent}.",
        transcript.path.name,
        agent,
        reason,
    )
    return {label: "agent" if label == agent else "customer" for label in labels}, [note]


def unowned(transcript: Transcript) -> list[str]:
    """A note on the entries with no speaker, which are left out.

    Raises:
        InputError: They are so much of the speech that their absence would pass for waits.
    """
    if not (entries := transcript.words.get("")):
        return []
    spoken = [word for word in entries if strip_tags(word.text).strip()]
    lost_s, all_s = (
        spans.total(spans.merge(word[:2] for word in words))
        for words in (spoken, chain(*transcript.words.values()))
    )
    if lost_s > _MOST_UNOWNED * all_s:
        raise InputError(
            transcript.path,
            msg(
                "{lost_s:.0%} of its speech has no speaker, first at {start:g} s. Name the "
                "speakers, or put it beside a two-channel recording of the same name",
                lost_s / all_s,
                spoken[0].start,
            ),
        )
    return [
        msg(
            "Entries of {name} left out for having no speaker: {count}.",
            transcript.path.name,
            len(entries),
        )
    ]


def _around(transcript: Transcript, labels: list[str], customer: str) -> dict[str, Side]:
    wanted = names.plain(customer)
    if wanted not in map(names.plain, labels):
        aliases = {names.plain(alias): label for alias, label in transcript.aliases.items()}
        wanted = names.plain(aliases.get(wanted, wanted))
    if wanted not in map(names.plain, labels):
        cause = msg(
            "the customer is given as {customer!r}, but its speakers are {names}",
            customer,
            ", ".join(labels),
        )
        raise InputError(transcript.path, cause)
    return {label: "customer" if names.plain(label) == wanted else "agent" for label in labels}


def _unseparated(transcript: Transcript) -> InputError:
    return InputError(
        transcript.path,
        msg(
            "it does not tell two speakers apart. Put it beside a two-channel recording of the "
            "same name, or transcribe again with channel or speaker labels"
        ),
    )
