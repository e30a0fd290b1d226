"""The Markdown answer guide: a `##` heading for each question, and how to answer it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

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


@dataclass
class _Section:
    heading: str
    line: int
    is_title: bool
    blocks: list[SyntaxTreeNode] = field(default_factory=list)


def with_guide(scenario: Scenario, path: Path) -> Scenario:
    """The scenario with the guide's text, hints and example answer on each question.

    Raises:
        ScenarioError: A heading matches no question, or one that another heading has matched.
        InputError: The file cannot be read.
    """
    text = _LOOSE_BULLET.sub(r"\1- ", read_source(path))
    sections: dict[str, _Section] = {}
    faults = []
    try:
        found = _sections(text, scenario)
    except RecursionError as error:
        raise InputError(path, msg("its Markdown nests too deeply to be read")) from error
    for section in found:
        question = _question_of(section.heading, scenario)
        place = (path, section.line, scenario.language)
        if question is None:
            if not section.is_title:
                ids = ", ".join(known.id for known in scenario.questions)
                faults.append(fault(*place, "stray_heading", heading=section.heading, ids=ids))
        elif (first := sections.setdefault(question.id, section)) is not section:
            faults.append(fault(*place, "repeated_heading", id=question.id, first=first.line))
    if faults:
        raise ScenarioError(faults)
    lines = text.split("\n")
    questions = tuple(
        _guided(question, sections[question.id].blocks, lines)
        if question.id in sections
        else question
        for question in scenario.questions
    )
    return scenario.model_copy(update={"questions": questions})


def _sections(text: str, scenario: Scenario) -> list[_Section]:
    """In a guide with no `##`, a smaller heading starts a section if it names a question."""
    sections: list[_Section] = []
    blocks = SyntaxTreeNode(MarkdownIt().parse(text)).children
    has_h2 = any(block.tag == "h2" for block in blocks)
    for block in blocks:
        heading = " ".join(_paragraphs(block)) if block.type == "heading" else ""
        is_own = heading and not has_h2 and _question_of(heading, scenario)
        if (block.tag in ("h1", "h2") or is_own) and block.map:
            is_title = block.tag == "h1" and not sections
            sections.append(_Section(heading, block.map[0] + 1, is_title))
        elif sections:
            sections[-1].blocks.append(block)
    return sections


def _question_of(heading: str, scenario: Scenario) -> Question | None:
    """The question whose id or wording is the heading, or comes before a colon in it."""
    unnumbered = _NUMBERING.sub("", compose(heading))
    for name in (heading, unnumbered, heading.partition(":")[0], unnumbered.partition(":")[0]):
        for question in scenario.questions:
            if canonical(name) in map(canonical, (question.id, *question.wordings)):
                return question
    # A sheet's question that has no id of its own also goes by its number, as "q2".
    for number, question in enumerate(scenario.questions, 1):
        is_named = canonical(heading.partition(":")[0]) == f"q{number}"
        if is_named and question.id == made_id(question.ask):
            return question
    return None


def _guided(question: Question, blocks: list[SyntaxTreeNode], lines: list[str]) -> Question:
    def paragraphs(*kinds: str) -> list[str]:
        return [text for block in blocks if block.type in kinds for text in _paragraphs(block)]

    spans = [block.map for block in blocks if block.map]
    markdown = "\n".join(lines[spans[0][0] : spans[-1][1]]).strip() if spans else ""
    hints = paragraphs("bullet_list", "ordered_list") or paragraphs("paragraph")
    return Question.model_validate(
        {
            **dict(question),
            "hints": (*question.hints, *hints),
            "guide": "\n\n".join(filter(None, (question.guide, markdown))),
            "example": question.example or " ".join(paragraphs("blockquote")),
        }
    )


def _paragraphs(block: SyntaxTreeNode) -> Iterator[str]:
    """The words of each paragraph in a block, without Markdown's marks."""
    for node in block.walk():
        if node.type == "inline":
            leaves = (leaf for leaf in node.walk() if not leaf.children)
            yield "".join(" " if leaf.tag == "br" else leaf.content for leaf in leaves).strip()
