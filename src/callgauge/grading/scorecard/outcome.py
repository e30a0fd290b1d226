"""How a call ended and, where that was badly, the turn at which it went wrong."""

from collections import defaultdict
from typing import NamedTuple

from callgauge.call import SIDES, Language
from callgauge.call.scoring import CAUSES, Outcome, WentWrong
from callgauge.grading.passages import letters_only, text_length
from callgauge.grading.scorecard.reading import Answer, Reading
from callgauge.language.phrases import load_phrases
from callgauge.locales import lists

# An agent that says a line of this many letters this often is in a loop.
_LOOP_LETTERS, _LOOP_TIMES = 15, 3


class Ending(NamedTuple):
    """What the timeline shows of a call's end.

    Attributes:
        transfer_s: When the call was handed over, if it was.
        cut_off: The call ends while the agent is speaking.
    """

    transfer_s: float | None = None
    cut_off: bool = False


class Outcomes:
    """The questions that settle one call's outcome, and what their answers come to."""

    def __init__(self, reading: Reading, ending: Ending, language: Language) -> None:
        self._reading, self._ending = reading, ending
        self._wording = lists("call_questions", language)
        last = {turn.speaker: turn.text for turn in reading.turns}
        if ending.transfer_s is not None:
            reading.settle(self._wording["transferred"], Answer(True, turn=self._hand_over()))
        elif "customer" not in last:
            reading.settle(self._wording["resolved"], Answer(False, probability=0))
        if ending.cut_off or "customer" not in last:
            reading.settle(self._wording["abandoned"], Answer(True))
        elif all(load_phrases().is_goodbye(last.get(side, "")) for side in SIDES):
            reading.settle(self._wording["abandoned"], Answer(False, probability=0))

    def questions(self) -> list[str]:
        if self._ending.transfer_s is not None:
            return []
        return [self._wording[name] for name in ("resolved", "transferred", "abandoned")]

    def outcome(self) -> tuple[Outcome | None, bool | None]:
        """The outcome, and whether it is beyond doubt."""
        if self._ending.transfer_s is not None:
            return "transferred", True
        resolved, transferred, abandoned = map(self._reading.answer, self.questions())
        if not (resolved and transferred and abandoned):
            return None, None
        if transferred.hit and (transferred.sure or not resolved.hit):
            return "transferred", transferred.sure
        # A customer who has what they wanted may hang up on the agent's last words.
        if resolved.hit and (self._ending.cut_off or resolved.probability >= abandoned.probability):
            return "resolved", resolved.sure and not transferred.hit
        return "abandoned" if abandoned.hit else "unresolved", resolved.sure and abandoned.sure

    def went_wrong(self) -> WentWrong | None:
        """The first fault that is beyond doubt, or else the likeliest. It may ask the judge."""
        questions = self._wording["causes"]
        if (looped := self._loop()) is not None:
            self._reading.settle(questions["loop"], Answer(True, turn=looped))
        self._reading.ask(questions.values())
        answers = {cause: self._reading.answer(questions[cause]) for cause in CAUSES}
        hits = {cause: answer for cause, answer in answers.items() if answer and answer.hit}
        if not hits or None in answers.values():
            return None

        def rank(answer: Answer) -> tuple[int, float]:
            placed = answer.turn if answer.sure else None
            return len(self._reading.turns) if placed is None else placed, -answer.probability

        cause = min(hits, key=lambda cause: rank(hits[cause]))
        return {"cause": cause, "sure": hits[cause].sure, **self._reading.quote(hits[cause])}

    def _hand_over(self) -> int | None:
        """The agent's last turn before the transfer."""
        return max(
            (
                n
                for n, turn in enumerate(self._reading.turns)
                if turn.speaker == "agent" and (turn.start_s or 0) < (self._ending.transfer_s or 0)
            ),
            default=None,
        )

    def _loop(self) -> int | None:
        """The turn in which the agent first repeats a line that it goes on repeating."""
        places: defaultdict[str, list[int]] = defaultdict(list)
        for n, turn in enumerate(self._reading.turns):
            if turn.speaker == "agent" and not load_phrases().is_goodbye(turn.text):
                places[letters_only(turn.text)].append(n)
        repeats = (
            turns[1]
            for letters, turns in places.items()
            if len(turns) >= _LOOP_TIMES and text_length(letters) >= _LOOP_LETTERS
        )
        return min(repeats, default=None)
