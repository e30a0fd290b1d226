"""Checkpoints to verdicts, verdicts to a score, and scores to a grade. Nothing is stored.

`grade_conversation` grades a finished conversation. To grade one as it goes on, call `grade_turn`
for each answer and `review` at the end.
"""

from callgauge.grading.conversation import grade_conversation, review
from callgauge.grading.evidence import MAX_ANSWER_CHARS
from callgauge.grading.judge import Judge, JudgeError
from callgauge.grading.results import Breach, CheckpointVerdict, Remark, Review, TurnGrade
from callgauge.grading.spec import JudgeSpec
from callgauge.grading.turn import grade_turn

__all__ = [
    "MAX_ANSWER_CHARS",
    "Breach",
    "CheckpointVerdict",
    "Judge",
    "JudgeError",
    "JudgeSpec",
    "Remark",
    "Review",
    "TurnGrade",
    "grade_conversation",
    "grade_turn",
    "review",
]
