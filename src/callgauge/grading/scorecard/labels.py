"""A team's labels for checks: the calls that they are about, and the judge's answers to them."""

from collections.abc import Sequence
from pathlib import Path

from callgauge.addresses import as_path
from callgauge.grading.judge import Finding, Judge, JudgeError, Line
from callgauge.grading.lines import read_conversation
from callgauge.grading.scorecard.reading import Reading, Turn, one_line
from callgauge.messages import msg
from callgauge.sources import ReadOptions, names
from callgauge.sources.table import Row


def conversation_of(row: Row, read: dict[Path, tuple[Line, ...]]) -> tuple[Line, ...]:
    """A row's call: a list of `{role, text}`, or a file beside the labels.

    Args:
        read: The files that have been read. A recording is transcribed only once.
    """
    cell = row.cells.get("conversation")
    if isinstance(cell, str):
        if (path := row.path.parent / as_path(cell.replace("\\", "/"))) not in read:
            read[path] = tuple(read_conversation(path, ReadOptions()).lines)
        return read[path]
    lines = []
    for turn in cell if isinstance(cell, list) else ():
        is_turn = isinstance(turn, dict) and isinstance(turn.get("text"), str)
        if is_turn and (side := names.role(str(turn.get("role")))):
            lines.append((side, turn["text"]))
    if not (cell and isinstance(cell, list)) or len(lines) < len(cell):
        raise row.error(
            msg("conversation must name a call's file, or list its turns, each a role and a text")
        )
    return tuple(lines)


def answer_checks(lines: Sequence[Line], questions: Sequence[str], judge: Judge) -> list[Finding]:
    """The judge's answers, as `analyze` would get them.

    Raises:
        JudgeError: The judge failed.
    """
    turns = [Turn(side, None, None, *[one_line(text)] * 2) for side, text in lines]
    reading = Reading(turns, judge, {"asked": {}, "graded": {}})
    reading.ask(questions)
    if reading.faults:
        raise JudgeError(reading.faults[0])
    return [
        Finding(one.hit, reading.quote(one)["evidence"], sure=one.sure, probability=one.probability)
        for one in filter(None, map(reading.answer, questions))
    ]
