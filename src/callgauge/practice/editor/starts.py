"""Drafts from what a trainer already has: a file of theirs, or a real conversation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.language.text import detect_language
from callgauge.practice.editor.form import CheckpointForm, Form, QuestionForm
from callgauge.practice.editor.saving import file_name
from callgauge.scenario.draft import customer_questions
from callgauge.scenario.files import YAML_SUFFIXES
from callgauge.sources.table import SHEET_SUFFIXES
from callgauge.sources.transcripts import turns, typed
from callgauge.sources.transcripts.sides import sides_of
from callgauge.web.guard import RefusalError


@contextmanager
def as_file(name: str, content: bytes) -> Iterator[Path]:
    """An uploaded file on the disk, where the readers need it, for as long as they do."""
    stem, _, suffix = name.rpartition(".")
    if (suffix := f".{suffix.lower()}") not in (*SHEET_SUFFIXES, *YAML_SUFFIXES, ".txt"):
        raise RefusalError(422, "not_a_sheet", name)
    with TemporaryDirectory() as folder:
        path = Path(folder, file_name(stem) + suffix)
        path.write_bytes(content)
        yield path


def from_conversation(text: str, language: Language) -> Form:
    """The customer's questions, each with the agent's reply as its example. Both are masked."""
    rows = typed.rows(text.replace("\r\n", "\n"), Path())
    try:
        transcript = turns.read(rows, turns.PLAIN) if rows else None
        sides = sides_of(transcript, None)[0] if transcript else {}
    except InputError:
        transcript = None
    if not transcript:
        raise RefusalError(422, "no_speakers", "begin each turn with its speaker")
    said = sorted(
        (word.start, sides[speaker], word.text)
        for speaker, words in transcript.words.items()
        for word in words
        if speaker in sides
    )
    if not (asked := customer_questions([(side, words) for _, side, words in said])):
        raise RefusalError(422, "nothing_asked", "the customer asks nothing")
    return Form(
        language=detect_language(" ".join(asked)) or language,
        questions=[
            QuestionForm(ask=ask, example=reply, checkpoints=[CheckpointForm()])
            for ask, reply in asked.items()
        ],
    )
