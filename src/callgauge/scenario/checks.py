"""A scorecard's checks: yes/no questions about a whole call."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import InitErrorDetails, PydanticCustomError

from callgauge.call.scoring import OUTCOMES
from callgauge.locales import lists
from callgauge.scenario.lists import read_list
from callgauge.scenario.parts import Name, OneOrMany, Part, Wording

# The local judge takes half a second for each check, and longer for a long one.
MAX_CHECKS = 100
MAX_REASONS = 200
MAX_QUESTION_CHARS = 300
# `scorecard_pass_rate` is the rate of whole calls.
WHOLE_CARD = "scorecard"

_OPEN_QUESTION = re.compile("|".join(lists("call_questions", "en")["open"]), re.IGNORECASE)


def _as_id(text: str) -> str:
    """An id is part of a metric's name, so a gate must be able to spell it."""
    name = re.sub(r"\s+", "_", text)
    if not re.fullmatch(r"[\w-]+", name):
        raise PydanticCustomError("check_id", "use only letters, digits, - and _")
    return name


def _short(text: str) -> str:
    if len(text) > MAX_QUESTION_CHARS:
        limit = {"max_length": MAX_QUESTION_CHARS}
        raise PydanticCustomError("question_too_long", "over {max_length} characters", limit)
    return " ".join(text.split())


def _closed(question: str) -> str:
    if _OPEN_QUESTION.match(question):
        raise PydanticCustomError("open_question", "it must be answered by yes or no")
    return question


def _as_reasons(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return read_list("reasons", value if "\n" in value else re.sub("[,;，、]", "\n", value))


_Short = Annotated[Wording, AfterValidator(_short)]
_Question = Annotated[_Short, AfterValidator(_closed)]
Reasons = Annotated[
    tuple[_Short, ...],
    Field(max_length=MAX_REASONS),
    AfterValidator(lambda reasons: tuple(dict.fromkeys(reasons))),
    BeforeValidator(_as_reasons, json_schema_input_type=str | list[str]),
]


class Check(Part):
    """A yes/no question about a whole call."""

    id: Annotated[Name, AfterValidator(_as_id)]
    """Its name in results, and in the gate ID_pass_rate."""
    ask: _Question
    """The question, best in 6 to 14 words: "Did the agent ask for the date of birth?"."""
    expect: bool = True
    """The answer that passes."""
    weight: float = Field(default=1, ge=0, le=1000)
    """How much it counts in the call's score. With 0 it is only reported."""
    critical: bool = False
    """Whether failing it fails the call."""
    only_if: OneOrMany[_Short] = ()
    """It applies only if one of these holds: a question, a check's id, a reason or an outcome."""
    before: _Question | None = None
    """A second question. The check applies if its answer is yes, and `ask` must come first."""
    threshold: float | None = Field(default=None, ge=0, le=1)
    """The probability from which the answer is yes. `callgauge calibrate` fits it."""


def check_faults(
    checks: Sequence[Check], reasons: Collection[str], reserved: Collection[str]
) -> Iterator[InitErrorDetails]:
    """What is wrong between checks: an id that is taken, or a condition that names nothing."""
    ids = [check.id for check in checks]
    known = [*ids, *OUTCOMES, *reasons]
    for n, check in enumerate(checks):
        if check.id in (*ids[:n], *reserved, WHOLE_CARD):
            error = PydanticCustomError("check_id_taken", "that id is already in use")
            yield {"type": error, "loc": ("checks", n, "id"), "input": check.id}
        for condition in check.only_if:
            if condition not in known and len(condition.split()) < 2:
                facts = {"name": condition, "known": ", ".join(known)}
                error = PydanticCustomError("no_such", "there is no {name}", facts)
                yield {"type": error, "loc": ("checks", n, "only_if"), "input": condition}
