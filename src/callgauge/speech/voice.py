"""How the agent's speech sounds, gathered window by window."""

from collections.abc import Sequence

from callgauge.call import Span
from callgauge.call.voice import Voice
from callgauge.speech.channel import Channel


class VoiceReader:
    """Keeps what is needed of each window, until the side's speech is settled."""

    def add(self, channel: Channel, start_s: float, own: Span) -> None:
        """Take in a window that begins at `start_s`, keeping what lies in its `own` part."""

    def voice(self, speech: Sequence[Span]) -> Voice:
        """What the sound shows of `speech`."""
        return Voice()
