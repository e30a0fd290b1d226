"""What a scenario holds. The published JSON Schema is made from these classes."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from callgauge.call import Language
from callgauge.scenario.checks import MAX_CHECKS, Check, Reasons, check_faults
from callgauge.scenario.parts import (
    MAX_CHECKPOINTS,
    Checkpoint,
    Name,
    OneOrMany,
    Part,
    Text,
    Wording,
    as_list,
)
from callgauge.scenario.tasks import Detail, Order, Row, Task, Tool

Grade = Literal["A", "B", "C", "D"]
# A scenario needs questions, or one of these.
_OTHER_WORK = ("tasks", "checks", "reasons")


def _as_rule(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


class Question(Part):
    """Something that the customer asks, and the points that answer it."""

    id: Name
    """Unique within the scenario."""
    ask: Wording
    """The question, in the customer's words."""
    alternatives: OneOrMany[Wording] = ()
    """Other ways in which a customer asks the same."""
    checkpoints: Annotated[tuple[Checkpoint, ...], Field(min_length=1, max_length=MAX_CHECKPOINTS)]
    hints: OneOrMany[Text] = ()
    """Shown to a trainee while they answer. The guide's list items are added to these."""
    guide: Text = ""
    """How to answer, in Markdown. Usually filled from the scenario's guide file."""
    example: Text = ""
    """A good answer, to read afterwards; never graded against. The guide's quotation fills it."""

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.ask, *self.alternatives)

    @property
    def check_id(self) -> str:
        """Its id among a scorecard's checks."""
        return "question_" + re.sub(r"[^\w-]+", "_", self.id)

    @model_validator(mode="after")
    def _needs_something(self) -> Self:
        if all(checkpoint.required is False for checkpoint in self.checkpoints):
            raise PydanticCustomError("all_optional", "every checkpoint is optional")
        return self


class Customer(Part):
    """Who is calling."""

    persona: Text = ""
    """Who they are, and how they talk."""
    goal: Text = ""
    """What they want from the call."""
    opening: Text = ""
    """What they say before their first question."""
    closing: Text = ""
    """What they say after their last."""
    knows: dict[str, Name] = Field(default_factory=dict)
    """Their story: each thing that they tell when asked, under its name in plain words."""
    constraints: OneOrMany[Wording] = ()
    """What they will not accept, in their own words, such as "I can't do mornings"."""
    manner: Literal["calm", "anxious", "impatient", "angry"] = "calm"
    """How they take what they hear, and how soon they lose patience."""


class Rule(Part):
    """Words that are forbidden or prescribed."""

    text: Wording
    """The words. Spacing, case and punctuation do not matter."""
    why: Text = ""
    """The reason for the rule, shown with a breach."""


Rules = Annotated[
    tuple[Annotated[Rule, BeforeValidator(_as_rule, json_schema_input_type=str | Rule)], ...],
    BeforeValidator(as_list, json_schema_input_type=str | list[str | Rule]),
]


class Compliance(Part):
    """Rules for everything that the agent says in a conversation."""

    never_say: Rules = ()
    """What must never be claimed. Denying it is no breach."""
    must_say: Rules = ()
    """What must be said, word for word, at some point."""
    cap: Grade = "C"
    """The best grade that a conversation with a breach can get."""

    @property
    def rules(self) -> dict[str, tuple[Rule, ...]]:
        """The lists that hold any rule, by their keys."""
        named = {"never_say": self.never_say, "must_say": self.must_say}
        return {key: rules for key, rules in named.items() if rules}


class Cutoffs(Part):
    """The lowest score for each grade; under C is D."""

    A: float = Field(default=90, ge=0, le=100)
    B: float = Field(default=75, ge=0, le=100)
    C: float = Field(default=60, ge=0, le=100)

    @model_validator(mode="after")
    def _descend(self) -> Self:
        if not self.A > self.B > self.C:
            raise PydanticCustomError("cutoff_order", "cut-offs must fall from A to C")
        return self


class Scenario(Part):
    """A callgauge scenario: a customer, their questions, and the points that answers must make."""

    version: Literal[1] = 1
    """The version of this file format."""
    id: Name
    """The scenario's name; the file's name by default."""
    language: Language
    """The language of the conversation, of comments and of errors; detected by default."""
    title: Text = ""
    """What a trainee sees in the list of scenarios."""
    briefing: Text = ""
    """What the agent knows before the call: their role, the product, the customer's record."""
    customer: Customer = Customer()
    policy: Text = ""
    """The rules that a bot must follow in tasks. It is given them, after the briefing."""
    world: dict[str, tuple[Row, ...]] = Field(default_factory=dict)
    """Tables of records, by name. Each trial of a task gets a fresh copy."""
    tools: tuple[Tool, ...] = ()
    """What a bot can do to the world."""
    order: tuple[Order, ...] = ()
    """What must be done before what, in every task."""
    details: dict[str, Detail] = Field(default_factory=dict)
    """How each thing that a task's customer knows is asked for, and given."""
    tasks: tuple[Task, ...] = ()
    """Tasks for `callgauge run`."""
    checks: Annotated[tuple[Check, ...], Field(max_length=MAX_CHECKS)] = ()
    """Yes/no questions about a whole call, for `callgauge analyze --scorecard`."""
    reasons: Reasons = ()
    """Why customers call, such as "report a lost card". Each call is given one of them, or none."""
    questions: tuple[Question, ...] = Field(default=(), validate_default=True)
    """May be left out where there are tasks, checks or reasons."""
    compliance: Compliance = Compliance()
    grades: Cutoffs = Cutoffs()
    guide: Text = ""
    """The Markdown answer guide, relative to this file; by default the .md of the same name."""

    @field_validator("questions")
    @classmethod
    def _has_work(cls, questions: tuple[Question, ...], info: ValidationInfo) -> Any:
        if not questions and all(info.data.get(key) == () for key in _OTHER_WORK):
            raise PydanticCustomError("missing", "there is nothing to ask or do")
        return questions

    @model_validator(mode="after")
    def _checks_agree(self) -> Self:
        reserved = [*self.compliance.rules, *(question.check_id for question in self.questions)]
        reserved += ["conduct"] * bool(self.questions)
        if faults := list(check_faults(self.checks, self.reasons, reserved)):
            raise ValidationError.from_exception_data("Scenario", faults)
        return self

    def question(self, question_id: str) -> Question:
        """The question with this id.

        Raises:
            KeyError: There is none.
        """
        return {question.id: question for question in self.questions}[question_id]


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a scenario file, for editors and other programs."""
    schema = Scenario.model_json_schema()
    # Loading fills in the id and the language, from the file's name and text.
    del schema["required"]
    schema["anyOf"] = [{"required": [key]} for key in ("questions", *_OTHER_WORK)]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
