"""What the decoder asks of Whisper's network, whichever library runs it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from callgauge.call import Samples
from callgauge.speech.recognition.base import RATE

CONTEXT_S = 30  # What Whisper was trained on.
HOP = 160  # Samples to a column of the spectrogram.
FRAME_S = 2 * HOP / RATE  # Of the encoder.
HEAD_WIDTH = 64  # In every size of Whisper.
# Models up to this width (`small`) were measured with our short cuts. Larger ones take none.
MEASURED_WIDTH = 768


class Written(NamedTuple):
    """One window's tokens.

    Attributes:
        ends: The frame at which each token ends.
        logprob: The mean over the tokens.
        no_speech: Whisper's own estimate that nobody speaks.
    """

    tokens: list[int]
    ends: list[int]
    logprob: float
    no_speech: float


class Network(Protocol):
    """One loaded model, safe to share between threads.

    Attributes:
        window_s: How much sound it is best given at once.
    """

    multilingual: bool
    window_s: float

    def encode(self, windows: Sequence[Samples], thorough: bool) -> Any:
        """What the other methods need of the windows. If `thorough`, no short cut is taken."""

    def languages(self, encoded: Any) -> list[dict[str, float]]:
        """Each window's chance of each language's token, such as `<|ko|>`."""

    def write(
        self, encoded: Any, tokenizers: Sequence[Any], limits: Sequence[int]
    ) -> list[Written]:
        """Decode the windows side by side, each in its language and to its limit of tokens."""
