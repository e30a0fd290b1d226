"""A turn or a call as the models read it: whole if it is short, and else its nearest parts."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from callgauge.call import Side
from callgauge.grading.judge import Line
from callgauge.grading.local.excerpts import in_turns, relevance, within
from callgauge.grading.local.networks import Entailment, Vectors, entail
from callgauge.grading.local.prompts import call_prompt, plain, premise, turn_prompt
from callgauge.grading.passages import overlap, sentences, text_length

# How much is read: of a turn for a statement, in English letters, and of a call, in tokens.
_TURN_LENGTH, _CALL_TOKENS = 700, 900
# How many of the nearest sentences are tried as evidence.
_TRIED = 2
# The log-odds between which a turn of several sentences is in doubt.
_WEAK = -4.0, 2.0
# The share of a statement's spelling that a sentence needs, to be read alone.
_RESTATES = 0.5
# A call's first sentences say what it is about, and its last how it ended.
_FIRST, _LAST = 4, 8


class TurnReading:
    """One turn, and the statements about it, which are known by their index."""

    def __init__(self, text: str, after: str, speaker: Side, statements: Sequence[str]) -> None:
        self._text, self._context = text, (after, speaker)
        self._statements = statements
        self._sentences = sentences(text)
        self._parts = [sentence.text for sentence in self._sentences]

    @cached_property
    def _nearness(self) -> Vectors:
        return relevance(self._statements, self._parts)

    def entailment(self, n: int) -> Entailment:
        """Other sentences weaken a point, so one that has many of its words is also read alone."""
        whole = self._entails(self._excerpt([n]), n)
        if len(self._parts) < 2 or not _WEAK[0] < whole.implies < _WEAK[1]:
            return whole
        share, part = max((overlap(self._statements[n], part), part) for part in self._parts)
        return max(whole, self._entails(part, n)) if share >= _RESTATES else whole

    def prompt(self, statements: Sequence[int]) -> str:
        return turn_prompt(self._excerpt(statements), *self._context)

    def evidence(self, n: int, is_true: bool, quick: bool) -> str:
        """The sentence that bears a verdict out, or all that lies between two if neither does."""
        if len(self._parts) < 2:
            return self._text.strip()
        tried = in_turns(self._nearness[[n]])[: 1 if quick else _TRIED + 1]
        if not quick:
            strengths: dict[int, float] = {}
            for part in tried:
                found = self._entails(self._parts[part], n)
                strengths[part] = found.implies if is_true else found.contradicts
                if strengths[part] > 1:
                    break
            tried = sorted(strengths, key=lambda part: -strengths[part])
            is_alone = strengths[tried[0]] > 0 or abs(tried[0] - tried[1]) > 2
            tried = tried[: 1 if is_alone else 2]
        return self._text[self._sentences[min(tried)].start : self._sentences[max(tried)].end]

    def _entails(self, text: str, n: int) -> Entailment:
        return entail(premise(text, *self._context), plain(self._statements[n]))

    def _excerpt(self, statements: Sequence[int]) -> str:
        if text_length(self._text) <= _TURN_LENGTH or not self._parts:
            return self._text
        lengths = list(map(text_length, self._parts))
        kept = within(_TURN_LENGTH, lengths, in_turns(self._nearness[list(statements)]))
        return " ".join(self._parts[part] for part in kept)


class Proof(NamedTuple):
    """The words of a call that best answer a question with yes, and the log-odds that they do."""

    implies: float
    line: int | None = None
    words: str = ""


class CallReading:
    """One call, and the questions about it, which are known by their index."""

    def __init__(self, lines: Sequence[Line], questions: Sequence[str]) -> None:
        self._lines, self._questions = lines, questions
        found = [(n, one) for n, (_, text) in enumerate(lines) for one in sentences(text)]
        self._owners = [n for n, _ in found]
        self._parts = [one.text for _, one in found]
        self._nearness = (
            relevance(questions, self._parts)
            if found
            else np.zeros((len(questions), 0), np.float32)
        )

    def proof(self, n: int) -> Proof:
        """The best of the lines that come nearest to a question."""
        proofs = []
        nearest = dict.fromkeys(self._owners[part] for part in in_turns(self._nearness[[n]]))
        for line in list(nearest)[: _TRIED + 1]:
            speaker, text = self._lines[line]
            side, before = self._lines[line - 1] if line else (speaker, "")
            after = before if side != speaker else ""
            turn = TurnReading(text, after, speaker, [self._questions[n]])
            implies = turn.entailment(0).implies
            is_long = text_length(text) > _TURN_LENGTH / 3
            proofs.append(Proof(implies, line, turn.evidence(0, True, True) if is_long else text))
            if implies > 2:
                break
        return max(proofs, key=lambda proof: proof.implies, default=Proof(-10.0))

    def prompt(self, count_tokens: Callable[[str], int]) -> str:
        every = range(len(self._parts))
        wanted = [*every[:_FIRST], *every[: -_LAST - 1 : -1], *in_turns(self._nearness)]
        kept = within(_CALL_TOKENS, [count_tokens(part) + 2 for part in self._parts], wanted)
        if len(kept) == len(self._parts):
            return call_prompt(self._lines)
        lines: dict[int, list[str]] = {}
        for part in kept:
            lines.setdefault(self._owners[part], []).append(self._parts[part])
        return call_prompt([(self._lines[n][0], " ".join(said)) for n, said in lines.items()])
