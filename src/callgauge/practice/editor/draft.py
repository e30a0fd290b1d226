"""A scenario in the editor: where it starts from, and the files that it becomes."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from callgauge.practice.editor.form import Form, merged
from callgauge.scenario import Scenario, ScenarioError
from callgauge.scenario.document import (
    MAX_CHARS,
    Document,
    parse_yaml,
    read_source,
    spoken,
    validate,
)
from callgauge.scenario.faults import is_unfinished
from callgauge.scenario.files import guide_path, read_document
from callgauge.scenario.guide import Advice, Guide
from callgauge.scenario.ids import give_ids
from callgauge.scenario.sheet import is_sheet
from callgauge.scenario.writing import to_yaml
from callgauge.sources.text import read_bytes
from callgauge.web.guard import RefusalError


class Draft(BaseModel):
    """What the page holds of a scenario.

    Attributes:
        source: The YAML that it started from, for the keys and comments that the form lacks.
        file: The `file_key` of the file that it is saved to; None for a new scenario.
        stamp: That file's `stamp` when it was opened.
    """

    form: Form
    source: Annotated[str, Field(max_length=MAX_CHARS)] = ""
    file: str | None = None
    stamp: str = ""


class Opened(NamedTuple):
    """A file and its guide, as they are now.

    Attributes:
        data: The file's content, with an id on each question and checkpoint.
        own: The form of the file alone. `form` has the guide's advice as well.
    """

    path: Path
    source: str
    data: dict[str, Any]
    own: Form
    form: Form
    guide_path: Path
    guide: Guide | None

    @property
    def stamp(self) -> str:
        """Changes when the file or its guide does."""
        contents = [read_bytes(path) for path in (self.path, self.guide_path) if path.is_file()]
        return hashlib.sha256(b"\0".join(contents)).hexdigest()


def open_file(path: Path, with_guide: bool = True) -> Opened:
    """Read a scenario for the editor. It may be unfinished.

    Raises:
        InputError: It has a fault that the editor cannot mend.
    """
    document = read_document(path)
    data, own = document.data, _form_of(document)
    has_comments = not is_sheet(path) and path.suffix.lower() != ".json"
    source = read_source(path) if has_comments else to_yaml(data)
    beside, guide, form = guide_path(path, str(data.get("guide", ""))), None, own
    if with_guide and (data.get("guide") or beside.is_file()):
        guide = Guide(read_source(beside), beside, own.questions, own.language)
        form = own.model_copy(deep=True)
        for question in form.questions:
            hints, example, notes = guide.advice(question.id)
            both = "\n\n".join(filter(None, (question.guide, notes)))
            question.advise(Advice((*question.hints, *hints), question.example or example, both))
    return Opened(path, source, data, own, form, beside, guide)


def new_text(draft: Draft, path: Path) -> str:
    """The draft as a file of its own, which takes its id from its name and holds its guide.

    Raises:
        ScenarioError: The draft is faulty.
    """
    data: dict[str, Any] = {"language": draft.form.language}
    before = Form(**data)
    if draft.source:
        document = parse_yaml(draft.source, path)
        data = {key: value for key, value in document.data.items() if key not in ("id", "guide")}
        before = _form_of(document)
        data["language"] = before.language
    text = to_yaml(merged(data, before, _with_ids(draft.form)), draft.source)
    scenario_in(text, path)
    return text


def changed_texts(opened: Opened, form: Form, path: Path) -> dict[Path, str]:
    """The text of the opened scenario, to be saved at `path`, and of its guide if that changes.

    Raises:
        ScenarioError: The form is faulty.
    """
    form, changed = _with_ids(form), {}
    if opened.guide:
        shown = {question.id: question.advice for question in opened.form.questions}
        own = {question.id: question.advice for question in opened.own.questions}
        for question in form.questions:
            if is_changed := question.advice != shown.get(question.id):
                changed[question.id] = question.advice
            question.advise(Advice() if is_changed else own[question.id])
    data = merged(opened.data, opened.own, form)
    # Without this, questions that have been reworded might be taken for another language's.
    data = data if "language" in data else {"language": form.language, **data}
    if path.stem != opened.path.stem:
        data = {"id": opened.path.stem, **data}
        data |= {"guide": opened.guide_path.name} if opened.guide else {}
    if path.suffix.lower() == ".json":
        texts = {path: json.dumps(data, ensure_ascii=False, indent=2) + "\n"}
    else:
        texts = {path: to_yaml(data, opened.source)}
    scenario = scenario_in(texts[path], path)
    if opened.guide:
        text = opened.guide.rewritten(scenario.questions, changed)
        Guide(text, opened.guide_path, scenario.questions, scenario.language)
        if text != read_source(opened.guide_path):
            texts[opened.guide_path] = text
    return texts


def scenario_in(text: str, path: Path) -> Scenario:
    """The scenario that `text` would be. No other file is read, and no code is looked for."""
    return validate(parse_yaml(text, path))


def _form_of(document: Document) -> Form:
    """The form of a document, whose questions and checkpoints are given any id that they lack."""
    try:
        validate(document)
    except ScenarioError as error:
        if not all(map(is_unfinished, error.faults)):
            raise
    give_ids(document.data.get("questions", []))
    return Form.model_validate({**document.data, "language": spoken(document)})


def _with_ids(form: Form) -> Form:
    """A copy of the form with all its ids. One that no file could hold is refused at once."""
    if len(form.model_dump_json()) > 2 * MAX_CHARS:
        raise RefusalError(413, "too_large", "too large for a scenario")
    questions = [question.model_dump(exclude_defaults=True) for question in form.questions]
    give_ids(questions)
    return Form.model_validate({**dict(form), "questions": questions})
