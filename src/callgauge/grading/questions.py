"""Which of a scenario's questions a customer's line asks, in whatever words."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from callgauge.grading.forms import form
from callgauge.grading.judge import Finding, Judge
from callgauge.grading.passages import letters_only, sentences
from callgauge.grading.required import followed_up
from callgauge.grading.statements import is_likely
from callgauge.language.phrases import load_phrases
from callgauge.language.text import compose
from callgauge.scenario import Question, Scenario

# How many of a scenario's wordings the local judge reads for one line.
_SHORTLIST = 6
# A likeness above the usual one adds to the judge's log-odds, by this weight.
_USUAL_LIKENESS, _LIKENESS_WEIGHT = 0.69, 20.0


class Asked(NamedTuple):
    """A question that a line asks and, in a follow-up, the ids of the points that it is about."""

    question: Question
    only: Sequence[str] = ()


def asked_in(
    scenario: Scenario, line: str, judge: Judge, *, after: str = "", before: Collection[str] = ()
) -> list[Asked]:
    """The questions that a line asks. The judge is not needed for the scenario's own words.

    Args:
        after: What the agent had just said.
        before: The ids of the questions that were asked earlier.

    Raises:
        JudgeError: The judge failed.
    """
    found, rest = _word_for_word(scenario, line)
    if not rest or load_phrases().is_backchannel(rest):
        return found
    taken = {asked.question.id for asked in found}
    wordings = {
        wording: question
        for question in scenario.questions
        if question.id not in taken
        for wording in (*question.wordings, *(point.follow_up for point in question.checkpoints))
        if wording
    }
    findings = _asking(rest, wordings, judge, after)
    clauses = _clauses(rest)
    new: list[Question] = []

    def is_also_asked(wording: str) -> bool:
        """One question weakens another, so each clause is also read alone."""
        if len(clauses) < 2:
            return not new and is_likely(findings[wording])
        asks = [f"Asks: {wording}"]
        alone = (judge.judge_turn(one, asks, after=after, speaker="customer")[0] for one in clauses)
        return is_likely(findings[wording]) or any(map(is_likely, alone))

    for wording, finding in sorted(findings.items(), key=lambda pair: -pair[1].probability):
        if not finding.hit or wordings[wording] in new:
            continue
        # A question that was not asked would score 0, so any but the first needs better odds.
        if not (found or new) or is_also_asked(wording):
            new.append(wordings[wording])
    new.sort(key=scenario.questions.index)
    return found + [
        Asked(question, _points_asked(question, rest, judge) if question.id in before else ())
        for question in new
    ]


def _word_for_word(scenario: Scenario, line: str) -> tuple[list[Asked], str]:
    """The questions that whole sentences of the line ask in the author's words, and the rest."""
    known: dict[str, Asked | None] = dict.fromkeys(
        map(letters_only, (scenario.customer.opening, scenario.customer.closing))
    )
    for question in scenario.questions:
        for text in filter(None, (point.follow_up for point in question.checkpoints)):
            known[letters_only(text)] = Asked(question, followed_up(question, text))
    known |= {letters_only(text): Asked(q) for q in scenario.questions for text in q.wordings}
    said = sentences(line)
    letters, longest = [letters_only(one.text) for one in said], max(map(len, known))
    found: dict[str, Asked] = {}
    rest, start = [], 0
    while start < len(said):
        run, end = "", None
        for place in range(start, len(said)):
            if len(run := run + letters[place]) > longest:
                break
            if run in known:
                end, asked = place + 1, known[run]
        if end is None:
            rest.append(said[start].text)
        elif asked:
            found.setdefault(asked.question.id, asked)
        start = end or start + 1
    return list(found.values()), " ".join(rest)


def _clauses(line: str) -> list[str]:
    """Each part that could ask a question of its own."""
    return [part for one in sentences(line) for part in form("and_asks").split(compose(one.text))]


def _asking(
    line: str, wordings: Mapping[str, Question], judge: Judge, after: str
) -> dict[str, Finding]:
    """Whether the line asks each wording. The local judge reads only those most like it."""
    from callgauge.grading.local.cascade import LocalJudge
    from callgauge.grading.local.networks import sentence_vectors

    def ask(chosen: Collection[str]) -> dict[str, Finding]:
        statements = [f"Asks: {wording}" for wording in chosen]
        findings = judge.judge_turn(line, statements, after=after, speaker="customer")
        return dict(zip(chosen, findings, strict=True))

    if not wordings:
        return {}
    if not isinstance(judge, LocalJudge):
        return ask(wordings)
    parts = list(dict.fromkeys([line, *_clauses(line)]))
    cosines = (sentence_vectors(list(wordings)) @ sentence_vectors(parts).T).max(axis=1)
    likeness = dict(zip(wordings, cosines.tolist(), strict=True))
    nearest = sorted(wordings, key=lambda wording: -likeness[wording])[:_SHORTLIST]
    # The nearest wording may be a narrow follow-up, so its question is read as well.
    found = ask(dict.fromkeys([*nearest, *(wordings[wording].ask for wording in nearest)]))
    return {wording: _with_likeness(one, likeness[wording]) for wording, one in found.items()}


def _with_likeness(finding: Finding, likeness: float) -> Finding:
    """The judge alone says no to a line that leaves out any detail of the wording."""
    weighed = finding.probability * math.exp(_LIKENESS_WEIGHT * (likeness - _USUAL_LIKENESS))
    probability = weighed / (weighed + 1 - finding.probability)
    return Finding(probability > 0.5, sure=False, probability=probability)


def _points_asked(question: Question, line: str, judge: Judge) -> list[str]:
    """The points that a line comes back to; none where it asks the whole question again."""
    points = question.checkpoints
    statements = [f"Asks: {p.follow_up}" if p.follow_up else f"Asks for: {p.name}" for p in points]
    findings = judge.judge_turn(line, statements, speaker="customer", quick=True)
    return [point.id for point, finding in zip(points, findings, strict=True) if finding.hit]
