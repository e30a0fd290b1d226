"""What the page may send, and how much of it."""

from typing import Annotated

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from callgauge.call import Language
from callgauge.customer import Exchange
from callgauge.grading import TurnGrade
from callgauge.practice.listening import Heard

# Some four minutes of speech. The judge is shared, and a longer answer would hold up the others.
MAX_ANSWER_CHARS = 4000
# No customer listens for longer without a word.
MAX_RECORDING_S = 120
# Each of a hundred questions and a return to each, with room for greetings and the like.
_MAX_TURNS = 600

_Spoken = Annotated[str, Field(max_length=MAX_ANSWER_CHARS)]


class _Message(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Talk(_Message):
    """Asks for the customer's next line."""

    scenario: str
    seed: int
    only: list[str] | None = None
    history: Annotated[list[Exchange], Field(max_length=_MAX_TURNS)]


class Attempt(_Message):
    """An answer to grade."""

    scenario: str
    question: str
    asked: _Spoken = ""
    answer: str
    earlier: Annotated[list[str], Field(max_length=_MAX_TURNS)] = []


class Ending(_Message):
    """A conversation to sum up.

    Attributes:
        said: All that the trainee said, their goodbye included.
        drill: It held only some of the questions, so nothing had to be said word for word.
    """

    scenario: str
    turns: Annotated[list[TurnGrade], Field(max_length=_MAX_TURNS)]
    said: Annotated[list[str], Field(max_length=_MAX_TURNS)]
    drill: bool = False


class Recording(_Message):
    """A spoken answer, as mono 16-bit PCM at the recogniser's rate."""

    language: Language
    sound: Base64Bytes
    line: Heard | None = None


class Line(_Message):
    """A line of the customer's to speak."""

    language: Language
    text: _Spoken
