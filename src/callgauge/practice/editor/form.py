"""The part of a scenario that the editor shows, and putting its changes back into the whole."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from callgauge.call import Language
from callgauge.scenario.guide import Advice
from callgauge.scenario.parts import as_list


def _as_rules(value: Any) -> Any:
    items = as_list(value)
    if not isinstance(items, list):
        return items
    return [item if isinstance(item, dict) else {"text": item} for item in items]


def _as_rows(value: Any) -> Any:
    return list(value.items()) if isinstance(value, dict) else value


class _Part(BaseModel):
    """Anything may still be empty. Keys that the editor does not show are left in the file."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class CheckpointForm(_Part):
    id: str = ""
    label: str = ""
    content: str = ""
    required: bool | None = None
    why: str = ""
    follow_up: str = ""


_Lines = Annotated[list[str], BeforeValidator(as_list)]


class QuestionForm(_Part):
    id: str = ""
    ask: str = ""
    alternatives: _Lines = []
    checkpoints: list[CheckpointForm] = []
    hints: _Lines = []
    example: str = ""
    guide: str = ""

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.ask, *self.alternatives)

    @property
    def advice(self) -> Advice:
        return Advice(tuple(self.hints), self.example, self.guide)

    def advise(self, advice: Advice) -> None:
        self.hints, self.example, self.guide = list(advice.hints), advice.example, advice.notes


class CustomerForm(_Part):
    persona: str = ""
    goal: str = ""
    manner: str = "calm"
    opening: str = ""
    closing: str = ""
    # The page has rows, since a JavaScript object would put names such as "2" first.
    knows: Annotated[
        list[tuple[str, str]],
        BeforeValidator(_as_rows),
        PlainSerializer(lambda rows, info: rows if info.mode_is_json() else dict(rows)),
    ] = []
    constraints: _Lines = []


class RuleForm(_Part):
    text: str = ""
    why: str = ""


class ComplianceForm(_Part):
    never_say: Annotated[list[RuleForm], BeforeValidator(_as_rules)] = []
    must_say: Annotated[list[RuleForm], BeforeValidator(_as_rules)] = []


class Form(_Part):
    language: Language
    title: str = ""
    briefing: str = ""
    customer: CustomerForm = Field(default_factory=CustomerForm)
    compliance: ComplianceForm = Field(default_factory=ComplianceForm)
    questions: list[QuestionForm] = []


def merged(data: dict[str, Any], before: BaseModel, after: BaseModel) -> dict[str, Any]:
    """`data`, which the editor showed as `before`, with only the changes that lead to `after`."""
    data = {**data}
    for key, plain in after.model_dump().items():
        old, new = getattr(before, key), getattr(after, key)
        if new == old:
            continue
        if isinstance(new, BaseModel):
            plain = merged(data.get(key, {}), old, new)
        elif key in ("questions", "checkpoints"):
            held = {item.id: (raw, item) for raw, item in zip(data.get(key, ()), old, strict=True)}
            bases = (held.get(item.id, ({}, type(item)())) for item in new)
            plain = [merged(raw, was, item) for (raw, was), item in zip(bases, new, strict=True)]
        elif isinstance(after, ComplianceForm):
            plain = [rule if rule["why"] else rule["text"] for rule in plain]
        data[key] = plain
        if plain in ("", None, [], {}):
            del data[key]
    return data
