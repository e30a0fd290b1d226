"""Check scenario files, and start new ones."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from callgauge.api.options import path_list
from callgauge.call import Language
from callgauge.errors import InputError, UsageError
from callgauge.grading.lines import read_conversation
from callgauge.language.text import detect_language
from callgauge.messages import msg
from callgauge.scenario import Scenario, find_scenarios, load_scenario
from callgauge.scenario.draft import customer_questions, draft_yaml
from callgauge.scenario.faults import faults_in
from callgauge.scenario.files import BUILTIN, STARTERS
from callgauge.scenario.sheet import is_sheet, unread_columns
from callgauge.sources import ReadOptions
from callgauge.sources.text import read_text
from callgauge.speech.recognition import RecognizerSpec
from callgauge.suites.choices import check_choice


class Checked(NamedTuple):
    """A scenario file: what it holds if it is sound, and otherwise its faults.

    Attributes:
        unread_columns: Those of a spreadsheet that were taken for its author's notes.
    """

    source: str
    scenario: Scenario | None
    faults: tuple[InputError, ...] = ()
    unread_columns: tuple[str, ...] = ()


def check_scenarios(
    sources: str | PathLike[str] | Iterable[str | PathLike[str]], language: Language | None = None
) -> Iterator[Checked]:
    """Load each scenario file, or each in a folder, with its guide."""
    for source in map(Path, path_list(sources)):
        paths = find_scenarios(source) if source.is_dir() else [source]
        if not paths:
            yield Checked(str(source), None, (InputError(source, msg("holds no scenario file")),))
        for path in paths:
            try:
                scenario = load_scenario(path, language, run_code=True)
                unread = unread_columns(path) if is_sheet(path) else ()
                yield Checked(str(path), scenario, unread_columns=tuple(unread))
            except InputError as error:
                yield Checked(str(path), None, tuple(faults_in(error)))


def write_starter(
    path: str | PathLike[str], language: Language = "en", like: str | None = None
) -> list[Path]:
    """Write a scenario to change, and return its files. Nothing is overwritten.

    Args:
        path: A `.yaml` file, which gets a guide beside it, or a `.csv` file.
        like: A built-in scenario to copy, in place of the short starter.
    """
    check_choice("language", language, Language)
    path = Path(path)
    suffix = {".yaml": ".yaml", ".yml": ".yaml", ".csv": ".csv"}.get(path.suffix.lower())
    if suffix is None or (like and suffix == ".csv"):
        raise UsageError(
            msg("{path}: name a .yaml file", path=path)
            if like
            else msg("{path}: name a .yaml file or, for a spreadsheet, .csv", path=path)
        )
    model = STARTERS / f"{language}{suffix}"
    if like:
        model = BUILTIN / f"{load_scenario(like, language).id}.yaml"
    # The copy takes its id from its own name. Excel needs the mark to read Korean.
    text = read_text(model).removeprefix(f"id: {model.stem}\n")
    if suffix == ".csv":
        if (guide := path.with_suffix(".md")).exists():
            raise UsageError(
                msg("{guide} would be taken for its guide; name a new file", guide=guide)
            )
        return _write_new({path: f"\ufeff{text}"})
    return _write_new({path: text, path.with_suffix(".md"): read_text(model.with_suffix(".md"))})


def draft_scenario(
    conversation: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    language: Language | None = None,
    customer: str | None = None,
    recognizer: RecognizerSpec | None = None,
) -> str:
    """A scenario, as YAML, of the customer's questions in a real conversation.

    Personal details are masked, and the checkpoints are left for a person to write.

    Args:
        conversation: A transcript or a recording.
        out: A new file to write it to.
        customer: The customer's channel, "left" or "right", or their speaker label.
        recognizer: For a recording with no transcript; local Whisper by default.
    """
    lines = read_conversation(conversation, ReadOptions(customer, language), recognizer).lines
    if not (questions := customer_questions(lines)):
        raise InputError(conversation, msg("the customer asks nothing in it"))
    text = draft_yaml(list(questions), language or detect_language(" ".join(questions)) or "en")
    if out is not None:
        _write_new({Path(out): text})
    return text


def _write_new(texts: dict[Path, str]) -> list[Path]:
    for path in texts:
        if path.exists():
            raise UsageError(msg("{path} exists already; name a new file", path=path))
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return list(texts)
