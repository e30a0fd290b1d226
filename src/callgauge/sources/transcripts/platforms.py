"""What the importers of hosted voice platforms share: calls with no times, or with no words."""

from collections.abc import Container, Iterable

from callgauge.call import Exclusion
from callgauge.messages import msg
from callgauge.sources.fields import Field
from callgauge.sources.transcripts import turns
from callgauge.sources.transcripts.model import Transcript


def from_text(transcript: Transcript, texts: Iterable[Field]) -> Transcript:
    """The transcript or, where it has no words, the first of `texts`, in lines of `Role: words`."""
    if not transcript.words:
        from callgauge.sources.transcripts import typed  # Its patterns are slow to compile.

        for text in texts:
            if isinstance(text.value, str) and (rows := typed.rows(text.value, text.path, 1)):
                return turns.read(rows, turns.PLAIN)
    return transcript


def unknown_roles(messages: Iterable[Field], known: Container[str]) -> tuple[str, ...]:
    """A note for each role that has words, but is neither a side nor known to be unheard."""
    worded = (m for m in messages if m.has("words", 0) or m["message"].value)
    roles = {message["role"].keyword(): message.path.name for message in worded}
    return tuple(
        msg(
            "The turns of {role!r} in {name} were left out: that is no known role of a speaker.",
            role,
            name,
        )
        for role, name in roles.items()
        if role not in known and role not in turns.UNHEARD
    )


def exclusion(
    transcript: Transcript, reason: str, *, machine: bool, unconnected: bool, kept: bool
) -> Exclusion | None:
    """Why a call is none to measure, by what its record says.

    Args:
        reason: The platform's own name for how the call ended.
        machine: Whether voicemail or a menu answered.
        unconnected: Whether `reason` says that nobody did.
        kept: Whether the record has a transcript, though perhaps an empty one.
    """
    if machine:
        return Exclusion(
            "machine", msg("its record says that a machine answered ({reason})", reason)
        )
    if unconnected and len(transcript.words) < 2:
        return Exclusion(
            "never_connected", msg("its record says that it did not connect ({reason})", reason)
        )
    if reason and kept and not transcript.words:
        return Exclusion("never_connected", msg("it ended before anybody spoke ({reason})", reason))
    return None
