"""The parts of a scenario that describe tasks: records, tools, and what counts as success."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator
from pydantic_core import PydanticCustomError

from callgauge.scenario.parts import (
    MAX_CHECKPOINTS,
    Checkpoint,
    Name,
    OneOrMany,
    Part,
    Text,
    Wording,
)

Cell = bool | int | float | Text
Row = dict[str, Cell]
# What OpenAI-compatible APIs accept as the name of a function.
ToolName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Code = Annotated[str, StringConstraints(pattern=r"^python:[\w.]+:[\w.]+$")]


class Parameter(Part):
    """One argument of a tool. Every one is required."""

    type: Literal["text", "digits", "number", "date", "time"] = "text"
    """A date is YYYY-MM-DD and a time HH:MM. Spaces and hyphens among digits are dropped."""
    description: Text = ""
    length: Annotated[int, Field(ge=1)] | None = None
    """How many digits there are."""
    choices: tuple[Name, ...] = ()
    """The only texts that are accepted."""


class Tool(Part):
    """A function over the world: exactly one of find, update, add and python."""

    name: ToolName
    description: Text = ""
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    find: str = ""
    """The table in which to look up the records whose fields equal the arguments."""
    update: str = ""
    """The table whose records, picked by `where`, take the other arguments and `set`."""
    add: str = ""
    """The table that gets a new record, made of the arguments and `set`."""
    python: Code | None = None
    """python:module:function, which is called with the tables and the arguments by name."""
    where: OneOrMany[str] = ()
    """The parameters that pick the records to update."""
    set: Row = Field(default_factory=dict)
    """Fields that are always written."""

    @property
    def table(self) -> str:
        return self.find or self.update or self.add

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.find, self.update, self.add, self.python))) != 1:
            raise PydanticCustomError("tool_kind", "not exactly one kind")
        if bool(self.update) != bool(self.where):
            raise PydanticCustomError("tool_where", "update and where go together")
        return self


class Order(Part):
    """A tool that must have succeeded before other things are done or said."""

    first: str
    """The tool, such as the one that verifies the caller."""
    before_calling: OneOrMany[str] = ()
    """Tools that may not be called until then."""
    before_telling: OneOrMany[str] = ()
    """Fields, as TABLE.FIELD, whose values may not be said until then."""


class Detail(Part):
    """How the customer is asked for something that they know, and how they answer."""

    asked_by: OneOrMany[Wording] = ()
    """Other names for it, or ways to ask for it. Its own name is always one."""
    say: Name = "{value}"
    """The answer, with {value} where the value goes."""


class Action(Part):
    """One call of a tool."""

    tool: str
    arguments: Row = Field(default_factory=dict)


class State(Part):
    """A record as it must be at the end."""

    table: str
    has: Annotated[Row, Field(min_length=1)]
    """Fields that one record must hold together."""


class Expectation(Part):
    """What a successful trial has done, and has not."""

    actions: tuple[Action, ...] = ()
    """One right way to do the task. The world must end as these leave it, by whatever path."""
    state: tuple[State, ...] = ()
    """What the actions are meant to bring about, which checking the scenario confirms."""
    must_call: OneOrMany[str] = ()
    """Tools that must be called with sound arguments, even if they find nothing."""
    never_call: OneOrMany[str] = ()
    """Tools that may not even be tried."""
    tell: OneOrMany[Wording] = ()
    """Facts that must be said. A number, date or time is matched by its value."""
    never_tell: OneOrMany[Wording] = ()
    """Facts that may not be said, unless the customer has said them."""
    refuse: bool = False
    """The agent must say that it cannot, or will not."""
    checkpoints: Annotated[tuple[Checkpoint, ...], Field(max_length=MAX_CHECKPOINTS)] = ()
    """Points for the judge to find in all that the agent said. Required unless marked not."""
    hook: Code | None = None
    """python:module:function, for a bot with its own back end: returns True, or what is wrong."""


class Task(Part):
    """One thing that a customer calls for."""

    id: Name
    """Unique within the scenario."""
    title: Text = ""
    wants: Annotated[OneOrMany[Wording], Field(min_length=1)]
    """What the customer asks for, in their own words, one thing after another."""
    knows: dict[str, Name] = Field(default_factory=dict)
    """Details, by name, which the customer gives only when asked."""
    constraints: OneOrMany[Wording] = ()
    """What the customer will not accept, in their own words, such as "I can't do mornings"."""
    insists: Text = ""
    """What the customer says, once, on being refused."""
    setup: Code | None = None
    """python:module:function, called before each trial to reset a bot's own back end."""
    expect: Expectation
