"""The scenarios as the page is given them."""

from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from callgauge.practice.library import Shelf
from callgauge.scenario import Question, Scenario

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# Any other element, such as a link or a picture, is reduced to its words.
_ELEMENTS = frozenset(
    ("p", "ul", "ol", "li", "blockquote", "em", "strong", "code", "br",
     "table", "thead", "tbody", "tr", "th", "td")
)  # fmt: skip


def catalogue(shelf: Shelf) -> dict[str, Any]:
    """The shelf as JSON. A fault names its file, but not where on the server that lies."""
    return {
        "scenarios": [_scenario(one, one.id in shelf.own) for one in shelf.scenarios.values()],
        "faults": [
            {"file": Path(fault.source).name, "line": fault.line, "cause": fault.cause}
            for fault in shelf.faults
        ],
    }


def _scenario(scenario: Scenario, own: bool) -> dict[str, Any]:
    return {
        **scenario.model_dump(include={"id", "language", "briefing"}),
        "title": scenario.title or scenario.id,
        "persona": scenario.customer.persona,
        "own": own,
        "questions": [_question(question) for question in scenario.questions],
    }


def _question(question: Question) -> dict[str, Any]:
    guide = SyntaxTreeNode(_MARKDOWN.parse(question.guide))
    return {
        **question.model_dump(include={"id", "ask", "hints", "example"}),
        "wordings": question.wordings,
        "checkpoints": [
            {**point.model_dump(include={"id", "content", "required"}), "label": point.name}
            for point in question.checkpoints
        ],
        "guide": _tree(guide),
    }


def _tree(node: SyntaxTreeNode) -> list[Any]:
    """A node's children, each a string or `[tag, *children]`, so that no HTML is ever parsed."""
    parts: list[Any] = []
    for child in node.children:
        inner = _tree(child) if child.children else [child.content]
        if child.type == "heading":
            parts.append(["p", ["strong", *inner]])
        else:
            parts += [[child.tag, *inner]] if child.tag in _ELEMENTS else inner
    return parts
