"""A call before the judge, which reads it once for many questions and is asked none twice."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from callgauge.call import Call, Language, Side
from callgauge.call.scoring import NO_QUOTE, Answers, Quote
from callgauge.grading.guards import flaw_of
from callgauge.grading.judge import Finding, Judge, JudgeError, Line
from callgauge.grading.lines import utterances
from callgauge.grading.passages import blanked, locate, sentences, without_surrogates
from callgauge.language.text import compose, detect_language

# So many letters of a call tell its language.
_TELLING_CHARS = 2000


class Turn(NamedTuple):
    """An utterance.

    Attributes:
        text: As the judge may read it.
        shown: As it may be stored. Masking keeps the spaces, so the two have the same words.
    """

    speaker: Side
    start_s: float | None
    end_s: float | None
    text: str
    shown: str

    def quote(self, index: int, first: int = 0, last: int | None = None) -> Quote:
        """Its words from the `first` up to the `last`."""
        return {
            "evidence": " ".join(self.shown.split()[first:last]),
            "turn": index,
            "speaker": self.speaker,
            "start_s": self.start_s,
            "end_s": self.end_s,
        }


class Answer(NamedTuple):
    """The answer to a question. Its evidence is a place, so that it holds no word of the call."""

    hit: bool
    sure: bool = True
    probability: float = 1.0
    turn: int | None = None
    first: int = 0
    last: int | None = None


def turns_of(stored: Call, plain: Call | None = None) -> list[Turn]:
    """A call's turns. `plain` is the same call before it was masked."""
    turns = []
    for (side, shown), (_, said) in zip(
        utterances(stored), utterances(plain or stored), strict=True
    ):
        times = (shown[0].start, max(w.end for w in shown)) if stored.timed else (None, None)
        texts = (one_line(" ".join(word.text for word in words)) for words in (said, shown))
        turns.append(Turn(side, *times, *texts))
    return turns


def one_line(text: str) -> str:
    """With no line break left in it, a turn cannot pose as the next speaker's."""
    return " ".join(without_surrogates(compose(text)).split())


def language_of(turns: Sequence[Turn]) -> Language | None:
    return detect_language(" ".join(turn.text for turn in turns)[:_TELLING_CHARS])


class Reading:
    """What is known of one call.

    Args:
        answers: What this judge has said of it before. New answers are added to it.

    Attributes:
        lines: The turns without any words that are addressed to the judge.
        faults: Why the judge gave no answer, each time that it gave none.
    """

    def __init__(self, turns: Sequence[Turn], judge: Judge, answers: Answers) -> None:
        self.turns, self.judge, self.answers = turns, judge, answers
        self.lines: list[Line] = [(turn.speaker, _without_orders(turn.text)) for turn in turns]
        self.faults: list[str] = []
        self._settled: dict[str, Answer] = {}

    def settle(self, question: str, answer: Answer) -> None:
        """Give the answer to a question that needs no judge."""
        self._settled[question] = answer

    def ask(self, questions: Iterable[str]) -> None:
        """Put to the judge, all at once, those questions that have no answer yet."""
        new = [question for question in dict.fromkeys(questions) if not self.answer(question)]
        if not new or self.faults:
            return
        places = [n for n, (_, text) in enumerate(self.lines) if text]
        try:
            findings = self.judge.judge_call([self.lines[n] for n in places], new)
        except JudgeError as error:
            self.faults.append(str(error))
            return
        for question, finding in zip(new, findings, strict=True):
            turn = None if finding.line is None else places[finding.line]
            self.answers["asked"][question] = self._placed(finding, turn)

    def answer(self, question: str) -> Answer | None:
        if question in self._settled:
            return self._settled[question]
        known = self.answers["asked"].get(question)
        return Answer(*known) if known else None

    def quote(self, answer: Answer | None) -> Quote:
        if answer is None or answer.turn is None:
            return NO_QUOTE
        return self.turns[answer.turn].quote(answer.turn, answer.first, answer.last)

    def quote_words(self, words: str) -> Quote:
        """The first of the agent's turns that holds these words or, failing that, their start."""
        for wanted in (words, *(" ".join(words.split()[:size]) for size in (6, 3))):
            for n, turn in enumerate(self.turns):
                if turn.speaker == "agent" and (span := _span_of(wanted, turn.text)):
                    return turn.quote(n, *span)
        return NO_QUOTE

    def _placed(self, finding: Finding, turn: int | None) -> Answer:
        span = None if turn is None else _span_of(finding.evidence, self.turns[turn].text)
        probability = round(float(finding.probability), 4)
        return Answer(bool(finding.hit), bool(finding.sure), probability, turn, *span or ())


def _span_of(quote: str, text: str) -> tuple[int, int] | None:
    """Which of the words of `text` hold `quote`."""
    if not (found := locate(quote, text)):
        return None
    start, end = found
    before = len(re.findall(r"\S\s", text[: start + 1]))
    return before, len(text[:end].split())


def _without_orders(text: str) -> str:
    orders = [one[1:] for one in sentences(text) if flaw_of(one.text) == "injection"]
    return " ".join(blanked(text, orders).split())
