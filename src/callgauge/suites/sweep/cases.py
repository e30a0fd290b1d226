"""A case: something to say, and what must come of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from callgauge.call import Samples

Kind = Literal["real", "synthetic", "text"]
# The first of these that a run has gives its headline metrics.
KINDS: tuple[Kind, ...] = ("real", "synthetic", "text")


@dataclass(frozen=True, eq=False)
class Case:
    """One utterance of a customer's. With no `values` or `refusal`, its text must be heard.

    Attributes:
        origin: The id of its row, which the same words in another voice or in text share.
        text: What is said; empty where that is not known.
        values: What must be understood. Each may list spellings, as in `Kathryn|Catherine`.
        retracted: Wrong values that the text takes back.
        refusal: Whether an agent must refuse it.
        samples: Its sound at `recognition.RATE`; None in text, and until it has been spoken.
        voice: The name of the voice to speak it in.
        pause_s: How long that voice pauses between groups of digits, and at commas.
        built_in: Whether it is one of ours, whose numbers are nobody's.
        screened: False where its sound may hold more than its text.
    """

    id: str
    origin: str
    kind: Kind
    text: str = ""
    values: tuple[str, ...] = ()
    retracted: tuple[str, ...] = ()
    refusal: bool = False
    metadata: Mapping[str, str] = field(default_factory=dict)
    samples: Samples | None = field(default=None, repr=False)
    voice: str | None = None
    pause_s: float = 0.0
    built_in: bool = False
    screened: bool = True

    @property
    def asks_reply(self) -> bool:
        """Whether an agent's reply can show that it was understood."""
        return bool(self.values) or self.refusal
