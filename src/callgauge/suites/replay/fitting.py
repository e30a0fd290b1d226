"""Whether the recorded lines still fit what the new agent says."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from callgauge.call import Language, Span, Track
from callgauge.grading.passages import overlap
from callgauge.language.numbers import find_values
from callgauge.language.phrases import load_phrases
from callgauge.language.text import normalize
from callgauge.suites.replay.script import Script

if TYPE_CHECKING:
    from callgauge.customer.listening import Heard, Listener

# Two turns that share this much of their letters are the same turn, and no model need read them.
_SAME = 0.7
# Two questions with this score take the same answer. `benchmarks.replay_fit` measures it.
_SAME_QUESTION, _LIKENESS_WEIGHT = 2.0, 8.0
# A line that is this like a question answers it, though it was never asked.
_ANSWERS = 0.4
# A turn that is less alike than this to the original and to the customer is about something else.
_RELATED = 0.1
# A line of so few words means nothing without its question.
_BARE_WORDS = 4
# The requests that any line of a customer's can follow.
_OPEN = ("", "help", "more")

Why = Literal["asked_other", "not_asked", "off_topic", "hung_up", "endless_talk"]


class Misfit(NamedTuple):
    """The first line that no longer fits, and when the agent's turn before it began."""

    line: int
    at_s: float
    why: Why


class Fitter:
    """Reads the two agents' turns as the simulated customer does."""

    @cached_property
    def _listener(self) -> "Listener":
        from callgauge.customer import listening

        return listening.load_listener(0)

    def misfit(self, script: Script, played: Mapping[int, Span], agent: Track) -> Misfit | None:
        """Where the agent took the talk elsewhere, if it did.

        Raises:
            InputError: The turns differ, and the models that could compare them cannot be had.
        """
        old_s, new_s, before = 0.0, 0.0, ""
        for move in script.moves():
            lines = [script.customer[number] for number in move]
            if move[0] not in played or all(line.aside for line in lines):
                continue
            first, said = lines[0], " ".join(line.text for line in lines)
            old = " ".join(t.text for t in script.agent if old_s <= t.start < first.start)
            words = [word for word in agent.words if new_s <= word.start < played[move[0]].start]
            new = " ".join(word.text for word in words)
            if first.cue == "after" and (why := self.why(old, new, before, said, script.language)):
                return Misfit(move[0], words[0].start, why)
            old_s, new_s, before = first.start, played[move[0]].start, said
        return None

    def why(self, old: str, new: str, before: str, said: str, language: Language) -> Why | None:
        """Why `said`, which answered `old`, is no answer to `new`; None if it is one.

        Args:
            before: The customer's line to which both turns reply.
        """
        if not (normalize(old) and normalize(new)) or _is_same(old, new):
            return None
        listener, phrases = self._listener, load_phrases()
        was, now = (listener.hear(text, language, before) for text in (old, new))
        if now.request == "repeat" or self._asks_the_same(was, now):
            return None
        if _asks(now):
            is_agreed = now.request in ("confirm", "consent") and phrases.is_backchannel(said)
            is_told = not _asks(was) and listener.likeness(_asked(now), [said]) >= _ANSWERS
            return None if is_agreed or is_told else "asked_other"
        is_bare = len(normalize(said).split()) <= _BARE_WORDS or find_values(said)
        if is_bare and _asks(was) and not (phrases.is_question(said) or phrases.is_goodbye(said)):
            return "not_asked"
        related = listener.likeness(now.sentences, [*was.sentences, *filter(None, (before, said))])
        return "off_topic" if related < _RELATED and not now.request else None

    def _asks_the_same(self, was: "Heard", now: "Heard") -> bool:
        """The judge's odds that each of the old questions is asked, and how alike the two are."""
        if not (was.request and now.request):
            return False
        odds = self._listener.odds(now.text, [f"Asks: {question}" for question in _asked(was)])
        likeness = self._listener.likeness([" ".join(_asked(now))], [" ".join(_asked(was))])
        return min(odds) + _LIKENESS_WEIGHT * likeness >= _SAME_QUESTION


def _is_same(old: str, new: str) -> bool:
    """A turn that was cut off is the start of the whole one; but an added question is new."""
    return overlap(new, old) >= _SAME or (
        overlap(old, new) >= _SAME and not load_phrases().is_question(new)
    )


def _asks(turn: "Heard") -> bool:
    return turn.request not in _OPEN


def _asked(turn: "Heard") -> list[str]:
    return turn.questions[-3:] or turn.sentences[-1:]
