"""What no single turn shows: strengths, weaknesses and habits over a conversation."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from callgauge.call import Language
from callgauge.grading.evidence import assess
from callgauge.grading.judge import Judge, JudgeError
from callgauge.grading.passages import text_length
from callgauge.grading.results import Breach, Remark, TurnGrade
from callgauge.grading.statements import statement
from callgauge.grading.wording import say, without_full_stop
from callgauge.language.text import compose, normalize
from callgauge.language.values import has_figure

_MANNER = ("acknowledges", "next_step", "hedges")
# A habit must show in at least this many turns.
_HABIT_TURNS = 2
# In English letters: about a minute of speech.
_LONG_ANSWER = 900

Turns = Mapping[int, TurnGrade]


def manner_of(
    turn: TurnGrade, breaches: Sequence[Breach], after: str, judge: Judge, language: Language
) -> dict[str, object]:
    """A turn's `manner` and `beyond`. They are not scored, so a judge's failure loses only them."""
    statements = [statement(name, language) for name in _MANNER]
    try:
        found = assess(judge, turn.answer, statements, language, after=after, quick=True)
    except JudgeError:
        return {}
    courtesy = found[0]
    taken = [each.evidence for each in turn.checkpoints if each.evidence]
    is_new = not any(courtesy.evidence in each or each in courtesy.evidence for each in taken)
    is_beyond = courtesy.hit and courtesy.sure and courtesy.evidence and is_new and not breaches
    return {
        "manner": tuple(name for name, each in zip(_MANNER, found, strict=True) if each.hit),
        "beyond": say("beyond", language, quote=courtesy.evidence) if is_beyond else "",
    }


def strengths(turns: Turns, language: Language) -> Iterator[Remark]:
    """The turns that made every required point, and those that added optional ones."""
    complete = {n: turn for n, turn in turns.items() if turn.score and not turn.faults}
    for kind, among, required in (("complete", complete, True), ("extra", turns, False)):
        made = [
            (number, point.label)
            for number, turn in among.items()
            for point in turn.checkpoints
            if point.hit and point.required is required and not point.earlier
        ]
        if made:
            numbers, labels = (tuple(dict.fromkeys(column)) for column in zip(*made, strict=True))
            comment = say(kind, language, names=", ".join(labels))
            yield Remark(kind=kind, comment=comment, turns=numbers)


def weaknesses(turns: Turns, language: Language) -> Iterator[Remark]:
    """Each point that was wrong, or required and missed; the most frequent first."""
    missed = defaultdict(list)
    for number, turn in turns.items():
        for point in turn.faults:
            missed[point.label, point.content, point.wrong].append(number)
    for (label, content, wrong), numbers in sorted(missed.items(), key=lambda item: -len(item[1])):
        comment = say(
            "error" if wrong else "gap", language, name=label, point=without_full_stop(content)
        )
        yield Remark(kind="wrong" if wrong else "missed", comment=comment, turns=tuple(numbers))


def habits(turns: Turns, language: Language) -> Iterator[Remark]:
    """What every answer lacks, and what half of them overdo."""
    answered = {number: turn for number, turn in turns.items() if normalize(turn.answer)}
    for kind, (shows, share) in _HABITS.items():
        numbers = tuple(number for number, turn in answered.items() if shows(turn))
        if len(numbers) >= max(_HABIT_TURNS, share * len(answered)):
            yield Remark(kind=kind, comment=say(kind, language), turns=numbers)


def _lacks(name: str) -> Callable[[TurnGrade], bool]:
    return lambda turn: turn.manner is not None and name not in turn.manner


# Each habit's test of a turn, and the share of answers that must show it.
_HABITS: dict[str, tuple[Callable[[TurnGrade], bool], float]] = {
    "no_restating": (_lacks("acknowledges"), 1),
    "no_figures": (lambda turn: not has_figure(turn.answer), 1),
    "no_next_step": (_lacks("next_step"), 1),
    "hedging": (lambda turn: "hedges" in (turn.manner or ()), 0.5),
    "long_answers": (lambda turn: text_length(compose(turn.answer)) > _LONG_ANSWER, 0.5),
}
