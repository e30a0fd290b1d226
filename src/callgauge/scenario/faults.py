"""What can be wrong with a scenario, told in the scenario's language."""

from collections.abc import Sequence
from os import PathLike

from callgauge.call import Language
from callgauge.errors import InputError

# Each cause in English, then in Korean.
_CAUSES = {
    "syntax": (
        "not valid YAML or JSON ({problem}). Check the indentation, and put text that holds a "
        "colon or starts with a sign in quotes",
        "YAML 또는 JSON 문법에 맞지 않습니다({problem}). 들여쓰기를 확인하고, 콜론이 들어 있거나 "
        "기호로 시작하는 문장은 따옴표로 감싸 주세요",
    ),
    "number_sign": (
        "'#' starts a comment, so the rest of this line would be lost. Put the text in quotes",
        "'#' 뒤는 주석이 되어 읽히지 않습니다. 문장을 따옴표로 감싸 주세요",
    ),
    "dash": (
        "put a space after the '-' that starts an item, and indent all items alike",
        "항목을 시작하는 '-' 뒤에는 한 칸을 띄우고, 모든 항목의 들여쓰기를 맞춰 주세요",
    ),
    "cell_error": (
        "the cell under '{key}' holds Excel's error {text}. Excel takes text that starts with '-' "
        "for a formula: type it without the dash",
        "'{key}' 열의 칸에 Excel 오류 {text}이(가) 들어 있습니다. Excel은 '-'로 시작하는 글을 "
        "수식으로 읽으니 '-' 없이 적어 주세요",
    ),
    "too_large": (
        "too large or too deeply nested for a scenario",
        "시나리오로 읽기에는 너무 크거나 너무 깊이 중첩되어 있습니다",
    ),
    "not_scenario": (
        "not a scenario: it should hold 'questions:' and a list of questions",
        "시나리오가 아닙니다. 'questions:' 아래에 질문 목록이 있어야 합니다",
    ),
    "repeated_key": (
        "'{key}' is given twice. Is the '-' that starts a new item missing?",
        "'{key}' 항목이 두 번 나옵니다. 새 항목을 시작하는 '-'가 빠지지 않았는지 확인해 주세요",
    ),
    "missing": ("'{key}' is missing or empty", "'{key}' 항목이 없거나 비어 있습니다"),
    "no_checkpoints": (
        "this question has no checkpoints: write the points that an answer must make",
        "이 질문에는 체크포인트가 없습니다. 답변에 들어가야 할 내용을 적어 주세요",
    ),
    "unknown_key": ("'{key}' is not a known key here", "'{key}' 항목은 이 자리에 쓸 수 없습니다"),
    "misspelt_key": (
        "'{key}' is not a known key here. Did you mean '{close}'?",
        "'{key}' 항목은 이 자리에 쓸 수 없습니다. '{close}'의 오타인가요?",
    ),
    "string_type": (
        "'{key}' must be text. If it holds a colon or brackets, put it in quotes",
        "'{key}'에는 문장을 적어야 합니다. 콜론이나 괄호가 들어 있다면 따옴표로 감싸 주세요",
    ),
    "tuple_type": (
        "'{key}' must be a list, each item starting with '-'",
        "'{key}'에는 줄마다 '-'로 시작하는 목록을 적어야 합니다",
    ),
    "model_type": (
        "'{key}' must hold lines of the form 'key: value'",
        "'{key}' 아래에는 '항목: 값' 형식으로 적어야 합니다",
    ),
    "bool_parsing": (
        "'{key}' must be yes or no, not '{value}'",
        "'{key}'에는 '{value}' 대신 yes 또는 no를 적어 주세요",
    ),
    "literal_error": (
        "'{key}' must be {expected}, not '{value}'",
        "'{key}'에는 '{value}' 대신 다음 중 하나를 적어 주세요: {expected}",
    ),
    "string_too_long": (
        "'{key}' is over {max_length} characters: make it several checkpoints",
        "'{key}' 항목이 {max_length}자를 넘습니다. 체크포인트 여러 개로 나눠 주세요",
    ),
    "too_long": (
        "'{key}' has over {max_length} items",
        "'{key}' 항목은 {max_length}개까지만 적을 수 있습니다",
    ),
    "all_optional": (
        "every checkpoint of this question is optional, so no answer could miss",
        "이 질문의 체크포인트가 모두 선택입니다. 하나 이상은 필수가 될 수 있어야 합니다",
    ),
    "cutoff_order": (
        "the cut-offs must fall from A to B to C",
        "등급 기준 점수는 A, B, C 순으로 낮아져야 합니다",
    ),
    "invalid": (
        "'{key}' cannot be '{value}' ({problem})",
        "'{key}'에 '{value}' 값은 쓸 수 없습니다({problem})",
    ),
    "duplicate_id": (
        "duplicate id '{id}': it is already used on line {first}",
        "id '{id}' 중복: {first}번째 줄에서 이미 썼습니다",
    ),
    "no_question": (
        "this row has a checkpoint, but no question stands in it or above it",
        "이 행에는 체크포인트만 있고, 같은 행이나 위쪽 행에 질문이 없습니다",
    ),
    "conflict": (
        "'{key}' differs from what line {first} gives",
        "'{key}' 값이 {first}번째 줄에 적은 값과 다릅니다",
    ),
    "tool_kind": (
        "a tool needs exactly one of find, update, add and python",
        "도구에는 find, update, add, python 중 하나만 적어야 합니다",
    ),
    "tool_where": (
        "'where' names the parameters that pick a record: an update needs it, and no other tool",
        "'where'는 고칠 레코드를 고르는 매개변수입니다. update 도구에만, 반드시 적어야 합니다",
    ),
    "no_such": (
        "there is no '{name}'. There are: {known}",
        "'{name}'은(는) 없습니다. 쓸 수 있는 이름: {known}",
    ),
    "not_a_cell": (
        "'{key}' must be one piece of text, a number, true or false",
        "'{key}'에는 문장, 숫자, true, false 중 하나만 적을 수 있습니다",
    ),
    "no_value": (
        "'say' must hold {{value}}, where the detail goes",
        "'say'에는 값이 들어갈 자리인 {{value}}가 있어야 합니다",
    ),
    "bad_code": ("{name} cannot be used: {problem}", "{name}을(를) 쓸 수 없습니다: {problem}"),
    "action_fails": (
        "this expected action fails: {problem}",
        "이 기대 동작은 실행되지 않습니다: {problem}",
    ),
    "action_forbidden": (
        "this expected action breaks the scenario's own rules: {problem}",
        "이 기대 동작은 시나리오의 규칙을 어깁니다: {problem}",
    ),
    "action_unknowable": (
        "no agent could learn '{value}': the customer does not know it, and no earlier action "
        "returns it",
        "상담원이 '{value}' 값을 알 길이 없습니다. 고객도 모르고, 앞선 동작의 결과에도 없습니다",
    ),
    "unmet": (
        "the task's own expected actions do not satisfy this: {value}",
        "과제의 기대 동작을 그대로 실행해도 이 조건을 채우지 못합니다: {value}",
    ),
    "idle_task": (
        "doing nothing would pass this task. Expect a change, a fact that is not in the "
        "customer's own request, a refusal, a checkpoint or a hook",
        "아무것도 하지 않아도 통과하는 과제입니다. 변경, 고객이 말하지 않은 사실의 안내, 거절, "
        "체크포인트, 훅 중 하나를 적어 주세요",
    ),
    "no_guide": ("the guide '{name}' does not exist", "답변 가이드 파일 '{name}'이(가) 없습니다"),
    "stray_heading": (
        "the heading '{heading}' matches no question. Use a question's wording or its id: {ids}",
        "제목 '{heading}'에 맞는 질문이 없습니다. 질문 문장이나 id를 그대로 적어 주세요: {ids}",
    ),
    "repeated_heading": (
        "the question '{id}' already has a heading on line {first}",
        "질문 '{id}'의 제목이 {first}번째 줄에 이미 있습니다",
    ),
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
        return "\n".join(map(str, self.faults))


def is_worded(kind: str) -> bool:
    """Whether there is a cause of this name."""
    return kind in _CAUSES


def fault(
    path: str | PathLike[str], line: int | None, language: Language, kind: str, **facts: object
) -> InputError:
    """The error for one fault."""
    english, korean = _CAUSES[kind]
    return InputError(path, (korean if language == "ko" else english).format(**facts), line)
