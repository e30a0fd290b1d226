"""The scenarios as the page is given them."""

from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from callgauge.errors import InputError
from callgauge.practice.library import Shelf, file_key
from callgauge.scenario import Question, Scenario
from callgauge.scenario.faults import Fault, is_unfinished
from callgauge.scenario.sheet import is_sheet
from callgauge.sources.text import read_bytes, read_text
from callgauge.sources.workbook import is_workbook

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# Any other element, such as a link or a picture, is reduced to its words.
_ELEMENTS = frozenset(
    ("p", "ul", "ol", "li", "blockquote", "em", "strong", "code", "br",
     "table", "thead", "tbody", "tr", "th", "td")
)  # fmt: skip


def catalogue(shelf: Shelf) -> dict[str, Any]:
    """The shelf as JSON."""
    stuck = {fault.source for fault in shelf.faults if not is_unfinished(fault)}
    return {
        "scenarios": [_scenario(one, shelf.own.get(one.id)) for one in shelf.scenarios.values()],
        "faults": [
            described(fault) | {"editable": fault.source not in stuck and file_key(fault.source)}
            for fault in shelf.faults
        ],
    }


def described(fault: InputError) -> dict[str, Any]:
    """A fault as JSON. It names its file, but not where on the server that lies."""
    path = Path(fault.source)
    return {
        "file": path.name,
        "line": fault.line,
        "row": fault.line and _row(path, fault.line),
        "cause": fault.cause,
        **({"kind": fault.kind, "place": fault.place} if isinstance(fault, Fault) else {}),
    }


def _row(path: Path, line: int) -> int | None:
    """A sheet's row as Excel numbers it. In a text file, one quoted cell can take several lines."""
    with suppress(InputError):
        if is_sheet(path):
            above = [] if is_workbook(read_bytes(path)) else read_text(path).split("\n")[: line - 1]
            return line - sum(quotes % 2 for quotes in accumulate(one.count('"') for one in above))
    return None


def _scenario(scenario: Scenario, path: Path | None) -> dict[str, Any]:
    return {
        **scenario.model_dump(include={"id", "language", "briefing"}),
        "title": scenario.title or scenario.id,
        "persona": scenario.customer.persona,
        "own": path is not None,
        "file": path and file_key(path),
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
