"""What can be wrong with a scenario, told in the scenario's language."""

from collections.abc import Sequence
from os import PathLike

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.language.catalogue import worded
from callgauge.messages import N_, joined

_CAUSES = {
    "syntax": N_(
        "not valid YAML or JSON ({problem}). Check the indentation, and put text that holds a "
        "colon or starts with a sign in quotes"
    ),
    "number_sign": N_(
        "'#' starts a comment, so the rest of this line would be lost. Put the text in quotes"
    ),
    "dash": N_("put a space after the '-' that starts an item, and indent all items alike"),
    "cell_error": N_(
        "the cell under '{key}' holds Excel's error {text}. Excel takes text that starts with '-' "
        "for a formula: type it without the dash"
    ),
    "too_large": N_("too large or too deeply nested for a scenario"),
    "not_scenario": N_("not a scenario: it should hold 'questions:' and a list of questions"),
    "repeated_key": N_("'{key}' is given twice. Is the '-' that starts a new item missing?"),
    "missing": N_("'{key}' is missing or empty"),
    "no_checkpoints": N_(
        "this question has no checkpoints: write the points that an answer must make"
    ),
    "unknown_key": N_("'{key}' is not a known key here"),
    "misspelt_key": N_("'{key}' is not a known key here. Did you mean '{close}'?"),
    "string_type": N_("'{key}' must be text. If it holds a colon or brackets, put it in quotes"),
    "tuple_type": N_("'{key}' must be a list, each item starting with '-'"),
    "model_type": N_("'{key}' must hold lines of the form 'key: value'"),
    "bool_parsing": N_("'{key}' must be yes or no, not '{value}'"),
    "literal_error": N_("'{key}' must be {expected}, not '{value}'"),
    "string_too_long": N_("'{key}' is over {max_length} characters: make it several checkpoints"),
    "too_long": N_("'{key}' has over {max_length} items"),
    "all_optional": N_("every checkpoint of this question is optional, so no answer could miss"),
    "cutoff_order": N_("the cut-offs must fall from A to B to C"),
    "invalid": N_("'{key}' cannot be '{value}' ({problem})"),
    "duplicate_id": N_("duplicate id '{id}': it is already used on line {first}"),
    "no_question": N_("this row has a checkpoint, but no question stands in it or above it"),
    "conflict": N_("'{key}' differs from what line {first} gives"),
    "tool_kind": N_("a tool needs exactly one of find, update, add and python"),
    "tool_where": N_(
        "'where' names the parameters that pick a record: an update needs it, and no other tool"
    ),
    "no_such": N_("there is no '{name}'. There are: {known}"),
    "not_a_cell": N_("'{key}' must be one piece of text, a number, true or false"),
    "no_value": N_("'say' must hold {{value}}, where the detail goes"),
    "bad_code": N_("{name} cannot be used: {problem}"),
    "action_fails": N_("this expected action fails: {problem}"),
    "action_forbidden": N_("this expected action breaks the scenario's own rules: {problem}"),
    "action_unknowable": N_(
        "no agent could learn '{value}': the customer does not know it, and no earlier action "
        "returns it"
    ),
    "unmet": N_("the task's own expected actions do not satisfy this: {value}"),
    "idle_task": N_(
        "doing nothing would pass this task. Expect a change, a fact that is not in the "
        "customer's own request, a refusal, a checkpoint or a hook"
    ),
    "no_guide": N_("the guide '{name}' does not exist"),
    "stray_heading": N_(
        "the heading '{heading}' matches no question. Use a question's wording or its id: {ids}"
    ),
    "repeated_heading": N_("the question '{id}' already has a heading on line {first}"),
}


class ScenarioError(InputError):
    """A scenario or its guide is faulty.

    Attributes:
        faults: Everything that was found, in order; `source`, `line` and `cause` are the first's.
    """

    def __init__(self, faults: Sequence[InputError]) -> None:
        super().__init__(faults[0].source, faults[0].cause, faults[0].line)
        self.faults = tuple(faults)
        self.args = (self.faults,)

    def __str__(self) -> str:
        return joined("\n", self.faults)


def is_worded(kind: str) -> bool:
    """Whether there is a cause of this name."""
    return kind in _CAUSES


def fault(
    path: str | PathLike[str], line: int | None, language: Language, kind: str, **facts: object
) -> InputError:
    """The error for one fault."""
    return InputError(path, worded(_CAUSES[kind], language, **facts), line)
