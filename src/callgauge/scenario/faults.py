"""What can be wrong with a scenario, told in the scenario's language."""

from collections.abc import Sequence
from os import PathLike

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.language.catalogue import worded
from callgauge.messages import N_, joined

_CAUSES = {
    "indentation": N_(
        "this line is not indented like the others of its list or group. Add or remove spaces at "
        "its start"
    ),
    "fence": N_("delete the lines that start with ```, which came along when this was copied"),
    "tab": N_("this line has a tab. Type spaces in its place"),
    "key_space": N_("type a plain colon and a space after the key, as in 'title: Late parcel'"),
    "no_key": N_(
        "this line has no key. Start it with 'key: ' or '- ' or, if it continues the line above, "
        "indent it further"
    ),
    "colon": N_("this text holds a colon, so put the whole of it in double quotes"),
    "leading_sign": N_("this text starts with a sign, so put the whole of it in double quotes"),
    "open_quote": N_("a quotation mark opens on this line and is never closed. Close it"),
    "after_quote": N_(
        "text goes on after the closing quotation mark. Put the whole of it in the other kind of "
        "quotes or, in JSON, add the missing comma"
    ),
    "open_bracket": N_(
        "a bracket that opens on this line is never closed, or a comma is missing inside it"
    ),
    "backslash": N_("inside double quotes, type each backslash twice"),
    "second_document": N_("a file holds one scenario. Remove this '---', or start another file"),
    "control_character": N_("this line holds an invisible character. Delete it and type it again"),
    "number_sign": N_(
        "'#' starts a comment, so the rest of this line would be lost. Put the text in quotes"
    ),
    "dash": N_("put a space after the '-' that starts an item, and indent all items alike"),
    "too_large": N_("too large or too deeply nested for a scenario"),
    "not_scenario": N_(
        "not a scenario: it should hold 'questions:' or 'checks:', and a list of them"
    ),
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
    "float_parsing": N_("'{key}' must be a plain number, not '{value}'"),
    "greater_than_equal": N_("'{key}' must be {ge} or more"),
    "less_than_equal": N_("'{key}' must be {le} or less"),
    "invalid": N_("'{key}' cannot be '{value}' ({problem})"),
    "duplicate_id": N_("duplicate id '{id}': it is already used on line {first}"),
    "check_id": N_("the id '{value}' may hold only letters, digits, '-' and '_'"),
    "check_id_taken": N_("the id '{value}' is already in use. Give this check another"),
    "open_question": N_(
        "'{key}' must be a question that yes or no answers, as in 'Did the agent...?'"
    ),
    "question_too_long": N_(
        "'{key}' is over {max_length} characters. Ask one short thing in each check"
    ),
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
    # A spreadsheet's faults. `sheet_NAME` is told in place of `NAME`, and names a column's heading.
    "sheet_no_header": N_(
        "no row holds the headings. Put '{ask}' above the customer's questions, and '{content}' "
        "above the points that answer them"
    ),
    "sheet_no_column": N_("there is no column '{key}'. Add it, or give a column this heading"),
    "sheet_empty": N_("nothing stands under the headings. Write a question and its points"),
    "sheet_misspelt_key": N_("the heading '{key}' is not known. Change it to '{close}'"),
    "sheet_cell_error": N_(
        "the cell under '{key}' holds Excel's error {text}. Excel takes text that starts with '-' "
        "for a formula: type it without the dash"
    ),
    "sheet_no_question": N_(
        "no question stands in this row or above it. Write the customer's question under '{ask}'"
    ),
    "sheet_conflict": N_(
        "the cell under '{key}' differs from '{first}' above it. Keep one, and empty the other"
    ),
    "sheet_missing": N_("the cell under '{key}' has no words. Fill it in"),
    "sheet_no_checkpoints": N_(
        "this question has no checkpoints. Under '{content}', write a point that an answer must "
        "make"
    ),
    "sheet_bool_parsing": N_("under '{key}', write yes, no or nothing in place of '{value}'"),
    "sheet_all_optional": N_(
        "every point of this question is optional, so no answer could miss. Under '{required}', "
        "write yes for one of them"
    ),
    "sheet_string_too_long": N_(
        "the cell under '{key}' is over {max_length} characters. Give each point a row of its own"
    ),
    "sheet_too_long": N_(
        "this question has over {max_length} points. Delete some rows, or make it two questions"
    ),
    "sheet_duplicate_id": N_("'{id}' stands twice under '{key}'. Change it, or empty the cell"),
}

_UNFINISHED = ("missing", "no_checkpoints", "all_optional", "string_too_long", "too_long")

# The keys and indices that lead to a value.
Place = tuple[str | int, ...]


class Fault(InputError):
    """One fault of a scenario.

    Attributes:
        kind: The name of its cause.
        place: The value at fault, where that is known.
    """

    kind: str
    place: Place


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


def faults_in(error: InputError) -> Sequence[InputError]:
    """Each fault that an error stands for."""
    return error.faults if isinstance(error, ScenarioError) else (error,)


def is_unfinished(found: InputError) -> bool:
    """Whether a fault is only a question still to fill in or shorten, as in a first draft."""
    return (
        isinstance(found, Fault)
        and found.kind.removeprefix("sheet_") in _UNFINISHED
        and found.place[:1] == ("questions",)
    )


def is_worded(kind: str) -> bool:
    """Whether there is a cause of this name."""
    return kind in _CAUSES


def fault(
    path: str | PathLike[str],
    line: int | None,
    language: Language,
    kind: str,
    place: Place = (),
    **facts: object,
) -> Fault:
    """The error for one fault."""
    found = Fault(path, worded(_CAUSES[kind], language, **facts), line)
    found.kind, found.place = kind, place
    return found
