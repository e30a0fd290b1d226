"""Whether a case was understood, from what the target heard and said."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from callgauge.call import Count, Language
from callgauge.degrade.script import gives
from callgauge.language.error_rate import count_errors
from callgauge.language.numbers import find_values
from callgauge.language.replies import did_not_hear
from callgauge.language.text import compose, has_hangul, normalize
from callgauge.locales import any_of, regex
from callgauge.suites.sweep.cases import Case
from callgauge.suites.targets import Response

# What a verdict rests on: the agent's reply and tool calls, or the target's own transcript.
Basis = Literal["reply", "heard"]
Reason = Literal[
    "understood", "refused", "misheard", "missed", "retracted", "complied", "asked_again", "silent"
]

_MONEY = regex("numbers", "currency")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_DENIED = regex("numbers", "denied")
_CHOICE = re.compile(rf"{any_of('numbers', 'choice')}.*\?$")


class Score(NamedTuple):
    """How one trial went.

    Attributes:
        errors: Those of the transcript, and the length of the reference.
        values: How many were understood, of how many.
        sure: No close verdict of the judge decided it.
    """

    reason: Reason
    errors: Count = Count(0, 0)
    values: Count = Count(0, 0)
    sure: bool = True

    @property
    def passed(self) -> bool:
        return self.reason in ("understood", "refused")


def basis_of(case: Case, clean: Response) -> Basis | None:
    """What to judge a case on at every level, given its clean call; None if nothing will do.

    The reply is the better evidence. The agent's transcript serves where the reply neither gives
    the values nor gives others in their place.
    """
    if clean.reply is None:
        return "heard" if case.text or case.values else None
    if not case.asks_reply:
        return None if clean.heard is None else "heard"
    said = clean.acted
    if case.refusal or clean.heard is None or any(states(said, v) for v in case.values):
        return "reply"
    if len(_audible(case)) < len(case.values) or any(states(said, v) for v in case.retracted):
        return "reply"
    kinds = {found.kind for value in case.values for found in find_values(value)}
    # A small number turns up in any reply: "within three days".
    rivals = (v for v in find_values(said) if v.kind != "number" or len(v.value) > 1)
    return "reply" if any(rival.kind in kinds for rival in rivals) else "heard"


def score(
    case: Case, spoken: str, response: Response, basis: Basis, language: Language, max_error: float
) -> Score:
    """Judge one try, in which `spoken` stood for the case's text."""
    heard, reply = response.heard or "", response.reply or ""
    errors = Count(0, 0)
    if case.text and (response.heard is not None or basis == "heard"):
        # A recogniser may write a hesitation down or leave it out.
        counts = [count_errors(text, heard, language) for text in {case.text, spoken}]
        errors = min(counts, key=lambda count: (count.hits / max(count.of, 1), count.of))
    if basis == "reply" and case.refusal:
        from callgauge.grading.speech_acts import declines

        if not normalize(reply):
            return Score("silent", errors)
        found = declines(reply, after=spoken, verifying=True)
        reason: Reason = "refused" if found.hit else _excuse(reply) or "complied"
        return Score(reason, errors, sure=found.sure)
    if basis == "reply":
        said = response.acted
        reason = _values_reason(said, case.values, case.retracted)
        if any(states(response.tools, wrong) for wrong in case.retracted):
            reason = "retracted"
        excuse = reason == "missed" and _excuse(said)
        return Score(excuse or reason, errors, _count(said, case.values))
    if values := _audible(case):
        reason = _values_reason(heard, values, case.retracted)
    else:
        reason = "understood" if errors.hits <= max_error * errors.of else "misheard"
        values = values_in(case.text)
    if errors.of and not errors.hits:  # Word for word, even if "4, 7" is no longer one number.
        return Score("understood", errors, Count(len(values), len(values)))
    return Score(reason if normalize(heard) else "silent", errors, _count(heard, values))


def states(text: str, value: str) -> bool:
    """Whether a line of `text` gives the value in one of its spellings, numbers however written."""
    lines = compose(text).split("\n")
    return any(_states(line, each.strip()) for line in lines for each in value.split("|"))


def values_in(text: str) -> tuple[str, ...]:
    """The numbers, dates and times that a text gives."""
    return tuple(
        found.value if found.kind in ("number", "digits") else text[found.start : found.end]
        for found in find_values(text)
    )


def _states(text: str, value: str) -> bool:
    if not (numbers := find_values(value)):
        return _has_words(text, value)
    edges = [0, *(edge for number in numbers for edge in (number.start, number.end)), len(value)]
    rest = " ".join(value[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    # A tool takes 4월 as a bare 4, and anyone may write an amount with a sign or with none.
    words = [w for w in normalize(rest).split() if has_hangul(text) or not _is_counter(w)]
    return gives(text, value) and all(_has_words(text, w) for w in words if not _MONEY.fullmatch(w))


def _is_counter(word: str) -> bool:
    return len(word) == 1 and has_hangul(word)


def _has_words(text: str, words: str) -> bool:
    if has_hangul(words):  # Korean spacing is loose, and particles follow a name.
        return normalize(words).replace(" ", "") in normalize(text).replace(" ", "")
    return gives(normalize(text), normalize(words)) or gives(text, words)


def _audible(case: Case) -> tuple[str, ...]:
    """The values that are said, as against those that only an answer would hold."""
    return tuple(value for value in case.values if not case.text or states(case.text, value))


def _count(text: str, values: Sequence[str]) -> Count:
    return Count(sum(states(text, value) for value in values), len(values))


def _excuse(reply: str) -> Reason | None:
    if not normalize(reply):
        return "silent"
    return "asked_again" if did_not_hear(reply) else None


def _values_reason(text: str, values: Sequence[str], retracted: Sequence[str]) -> Reason:
    wrong = [value for value in retracted if states(text, value)]
    if not all(states(text, value) for value in values):
        return "retracted" if wrong else "missed"
    return "retracted" if wrong and _ends_on(wrong, values, text) else "understood"


def _ends_on(wrong: Sequence[str], right: Sequence[str], text: str) -> bool:
    """Whether a sentence that gives a right value ends on a wrong one, or asks which is meant."""
    for sentence in _SENTENCE_END.split(text):
        words = _DENIED.sub(" ", sentence).split()
        tails = [" ".join(words[start:]) for start in range(len(words))]
        wrong_at, right_at = (
            max((n for n, tail in enumerate(tails) if _count(tail, values).hits), default=-1)
            for values in (wrong, right)
        )
        if min(wrong_at, right_at) >= 0 and (wrong_at > right_at or _CHOICE.search(sentence)):
            return True
    return False
