"""What no single turn shows: strengths, weaknesses and habits over a conversation."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from callgauge.call import Language
from callgauge.grading import cues
from callgauge.grading.passages import overlap, sentences, text_length
from callgauge.grading.results import Remark, TurnGrade
from callgauge.grading.wording import say, without_full_stop
from callgauge.language.text import compose, normalize

# A habit must show in at least this many turns.
_HABIT_TURNS = 2
# An opening sentence that repeats this share of the question restates it.
_ECHO = 0.4
# In English letters: about a minute of speech.
_LONG_ANSWER = 900

Turns = Mapping[int, TurnGrade]


def strengths(turns: Turns, language: Language) -> Iterator[Remark]:
    """The turns that made every required point, and those that added optional ones."""
    complete = {n: turn for n, turn in turns.items() if turn.score and not turn.missed}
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
    """Each required point that was missed, the most often missed first."""
    missed = defaultdict(list)
    for number, turn in turns.items():
        for point in turn.missed:
            missed[point.label, point.content].append(number)
    for (label, content), numbers in sorted(missed.items(), key=lambda item: -len(item[1])):
        comment = say("gap", language, name=label, point=without_full_stop(content))
        yield Remark(kind="missed", comment=comment, turns=tuple(numbers))


def habits(turns: Turns, language: Language) -> Iterator[Remark]:
    """What every answer lacks, and what half of them overdo."""
    answered = {number: turn for number, turn in turns.items() if normalize(turn.answer)}
    for kind, (shows, share) in _HABITS.items():
        numbers = tuple(
            number
            for number, turn in answered.items()
            if shows(compose(turn.asked), compose(turn.answer))
        )
        if len(numbers) >= max(_HABIT_TURNS, share * len(answered)):
            yield Remark(kind=kind, comment=say(kind, language), turns=numbers)


def _restates(asked: str, answer: str) -> bool:
    acknowledges = cues.has(answer, "restating", "empathy")
    return acknowledges or overlap(asked, sentences(answer)[0].text) >= _ECHO


# Each habit's test of a question and its answer, and the share of answers that must show it.
_HABITS: dict[str, tuple[Callable[[str, str], bool], float]] = {
    "no_restating": (lambda asked, answer: not _restates(asked, answer), 1),
    "no_figures": (lambda _, answer: not cues.has_numeral(answer), 1),
    "no_next_step": (lambda _, answer: not cues.has(answer, "next_step"), 1),
    "hedging": (lambda _, answer: cues.has(answer, "hedge"), 0.5),
    "long_answers": (lambda _, answer: text_length(answer) > _LONG_ANSWER, 0.5),
}
