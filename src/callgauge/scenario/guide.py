"""The Markdown answer guide: a `##` heading for each question, and how to answer it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.language.text import compose
from callgauge.language.values import canonical
from callgauge.locales import any_of
from callgauge.messages import msg
from callgauge.scenario.document import read_source
from callgauge.scenario.faults import ScenarioError, fault
from callgauge.scenario.ids import made_id
from callgauge.scenario.model import Question, Scenario

_QUESTION = any_of("scenario", "numbering")
_NUMBERING = re.compile(rf"^\s*(?:(?:{_QUESTION})\s*)?\d+\s*[.):]\s*", re.IGNORECASE)
# Markdown sees no list in "-item" or "• item".
_LOOSE_BULLET = re.compile(r"^( *)(?:-(?![-\s\d>]|$)|[–•·ㆍ] *)", re.MULTILINE)
# What Markdown would not take for plain text: a sign anywhere, or what starts a block.
_MARKUP = re.compile(r"[\\`*_\[<&#~]|^[-+>]|(?:(?<=^\d)|(?<=^\d\d))[.)]")


class Named(Protocol):
    """A question, as far as a heading can name it. Its first wording is its `ask`."""

    @property
    def id(self) -> str: ...
    @property
    def wordings(self) -> tuple[str, ...]: ...


class Advice(NamedTuple):
    """What a guide says of one question. `notes` is Markdown, and the rest is plain text."""

    hints: tuple[str, ...] = ()
    example: str = ""
    notes: str = ""


@dataclass
class _Section:
    """A heading and what stands under it. Lines are counted from 0, and `end` is not one of it."""

    heading: str
    level: int
    start: int
    body: int
    end: int
    is_title: bool
    blocks: list[SyntaxTreeNode] = field(default_factory=list)

    def of_kind(self, *kinds: str) -> list[SyntaxTreeNode]:
        return [block for block in self.blocks if block.type in kinds]


class Guide:
    """The guide `text`, which is or will be the content of `path`.

    Raises:
        ScenarioError: A heading matches no question, or one that another heading has matched.
        InputError: The text cannot be read.
    """

    def __init__(
        self, text: str, path: Path, questions: Sequence[Named], language: Language
    ) -> None:
        self._typed = text.split("\n")
        self._lines = _LOOSE_BULLET.sub(r"\1- ", text).split("\n")
        self._sections: dict[str, _Section] = {}
        try:
            found = _sections(self._lines, questions)
        except RecursionError as error:
            raise InputError(path, msg("its Markdown nests too deeply to be read")) from error
        faults = []
        for section in found:
            question = _question_of(section.heading, questions)
            place = (path, section.start + 1, language)
            if question is None:
                if not section.is_title:
                    ids = ", ".join(known.id for known in questions)
                    faults.append(fault(*place, "stray_heading", heading=section.heading, ids=ids))
            elif (first := self._sections.setdefault(question.id, section)) is not section:
                line = first.start + 1
                faults.append(fault(*place, "repeated_heading", id=question.id, first=line))
        if faults:
            raise ScenarioError(faults)

    def markdown(self, question_id: str) -> str:
        """All that stands under a question's heading."""
        section = self._sections.get(question_id)
        return "\n".join(self._lines[section.body : section.end]).strip() if section else ""

    def advice(self, question_id: str) -> Advice:
        if not (section := self._sections.get(question_id)):
            return Advice()
        hints = section.of_kind("bullet_list", "ordered_list") or section.of_kind("paragraph")
        quoted = section.of_kind("blockquote")
        rest = (block.map for block in section.blocks if block not in (*hints, *quoted))
        notes = ("\n".join(self._lines[slice(*span)]).strip() for span in rest if span)
        return Advice(
            tuple(text for block in hints for text in _paragraphs(block)),
            " ".join(text for block in quoted for text in _paragraphs(block)),
            "\n\n".join(notes),
        )

    def rewritten(self, questions: Sequence[Named], changed: Mapping[str, Advice]) -> str:
        """The guide for `questions`, with new advice for some. The rest stays as it was typed."""
        lines, now = [*self._typed], {question.id: question for question in questions}
        level = next((section.level for section in self._sections.values()), 2)
        for name, section in reversed(self._sections.items()):
            if name not in now:
                del lines[section.start : section.end]
                continue
            if name in changed:
                lines[section.body : section.end] = _body(changed[name])
            if _question_of(section.heading, questions) is not now[name]:
                lines[section.start : section.body] = [_heading(now[name], section.level)]
        for name, advice in changed.items():
            if name not in self._sections and any(advice):
                gap = [""] * bool(lines and lines[-1])
                lines += [*gap, _heading(now[name], level), *_body(advice)]
        return "\n".join(lines)


def with_guide(scenario: Scenario, path: Path) -> Scenario:
    """The scenario with the guide's text, hints and example answer on each question.

    Raises:
        ScenarioError: The guide is faulty.
        InputError: The file cannot be read.
    """
    guide = Guide(read_source(path), path, scenario.questions, scenario.language)

    def guided(question: Question) -> Question:
        advice, markdown = guide.advice(question.id), guide.markdown(question.id)
        return Question.model_validate(
            {
                **dict(question),
                "hints": (*question.hints, *advice.hints),
                "guide": "\n\n".join(filter(None, (question.guide, markdown))),
                "example": question.example or advice.example,
            }
        )

    return scenario.model_copy(update={"questions": tuple(map(guided, scenario.questions))})


def _sections(lines: list[str], questions: Sequence[Named]) -> list[_Section]:
    """In a guide with no `##`, a smaller heading starts a section if it names a question."""
    sections: list[_Section] = []
    blocks = SyntaxTreeNode(MarkdownIt().parse("\n".join(lines))).children
    has_h2 = any(block.tag == "h2" for block in blocks)
    for block in blocks:
        heading = " ".join(_paragraphs(block)) if block.type == "heading" else ""
        is_own = heading and not has_h2 and _question_of(heading, questions)
        if (block.tag in ("h1", "h2") or is_own) and block.map:
            is_title = block.tag == "h1" and not sections
            if sections:
                sections[-1].end = block.map[0]
            sections.append(_Section(heading, int(block.tag[1]), *block.map, len(lines), is_title))
        elif sections:
            sections[-1].blocks.append(block)
    return sections


def _question_of(heading: str, questions: Sequence[Named]) -> Named | None:
    """The question whose id or wording is the heading, or comes before a colon in it."""
    unnumbered = _NUMBERING.sub("", compose(heading))
    for name in (heading, unnumbered, heading.partition(":")[0], unnumbered.partition(":")[0]):
        for question in questions:
            if canonical(name) in map(canonical, (question.id, *question.wordings)):
                return question
    # A sheet's question that has no id of its own also goes by its number, as "q2".
    for number, question in enumerate(questions, 1):
        is_named = canonical(heading.partition(":")[0]) == f"q{number}"
        if is_named and question.id == made_id(question.wordings[0]):
            return question
    return None


def _paragraphs(block: SyntaxTreeNode) -> Iterator[str]:
    """The words of each paragraph in a block, without Markdown's marks."""
    for node in block.walk():
        if node.type == "inline":
            leaves = (leaf for leaf in node.walk() if not leaf.children)
            yield "".join(" " if leaf.tag == "br" else leaf.content for leaf in leaves).strip()


def _plain(text: str) -> str:
    """`text` as one line of Markdown that means nothing but its words."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _heading(question: Named, level: int) -> str:
    return f"{'#' * level} {_plain(f'{question.id}: {question.wordings[0]}')}"


def _body(advice: Advice) -> list[str]:
    # A large heading in the notes would start another question's section.
    notes = re.sub(r"(?m)^ {0,3}#{1,2} ", "#### ", advice.notes)
    hints = "\n".join(f"- {_plain(hint)}" for hint in advice.hints)
    blocks = filter(None, (notes, hints, advice.example and f"> {_plain(advice.example)}"))
    return [line for block in blocks for line in ("", block)] + [""]
