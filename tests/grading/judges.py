"""Judges for tests that need no model."""

import json

from callgauge.grading import JudgeError
from callgauge.grading.judge import Finding
from callgauge.grading.passages import overlap, sentences


class KeywordJudge:
    """Goes by spelling: a sentence with most of a statement's letters makes it true.

    It fails on speech that holds "JUDGE-DOWN".

    Args:
        script: By statement, a finding to give wherever the speech holds that finding's evidence.
    """

    def __init__(self, script=None):
        self.script = script or {}
        self.calls = []

    def judge_turn(self, text, statements, *, after="", speaker="agent", quick=False):
        self.calls.append((text, list(statements), after))
        if "JUDGE-DOWN" in text:
            raise JudgeError("the judge is down")
        return [self._find(text, statement) for statement in statements]

    def _find(self, text, statement):
        if statement in self.script and self.script[statement].evidence in text:
            return self.script[statement]
        words = statement.rpartition(": ")[2]
        said = (text[one.start : one.end] for one in sentences(text))
        quote = next((each for each in said if overlap(words, each) > 0.6), "")
        return Finding(bool(quote), quote, probability=float(bool(quote)))


def material(request):
    """What a mock endpoint was given to judge."""
    return json.loads(request.json["messages"][1]["content"])


def literal_judge(request, **changes):
    """A mock endpoint's judge: speech makes a statement true by holding it word for word."""
    given = material(request)
    verdicts = []
    for statement in given["statements"]:
        words = statement["text"].rpartition(": ")[2]
        hit = words.lower() in given["speech"].lower()
        verdicts.append({"id": statement["id"], "hit": hit, "evidence": words})
    verdicts[0] |= changes
    return {"verdicts": verdicts}
