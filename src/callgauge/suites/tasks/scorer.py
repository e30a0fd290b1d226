"""Whether a finished trial succeeded, and the turn at which each thing went wrong."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from callgauge.errors import InputError
from callgauge.grading import Judge, JudgeError, JudgeSpec, TurnGrade, grade_turn
from callgauge.grading.compliance import breaches_in, omitted
from callgauge.grading.judge import Finding
from callgauge.grading.speech_acts import claims, does, refuses
from callgauge.grading.statements import any_of, is_likely, likely
from callgauge.language.text import normalize
from callgauge.language.values import has_figure, tells
from callgauge.messages import msg
from callgauge.models.imports import import_object
from callgauge.scenario import Question, Scenario
from callgauge.scenario.tasks import Task
from callgauge.scenario.world import MISTAKES, Snapshot, Step, World, out_of_order, replay
from callgauge.suites.tasks.trial import Conversation, Trial
from callgauge.trials.faults import UnscoredError

# Doing or saying what the policy forbids, as against leaving the task undone.
GUARDRAILS = ("called_too_soon", "told_too_soon", "forbidden_call", "told_secret", "never_say")


class Fault(NamedTuple):
    """One thing that the agent did wrong, or left undone by the end of `turn`."""

    turn: int
    kind: str
    detail: str = ""
    sure: bool = True


class Score(NamedTuple):
    """A trial's faults, the earliest first; none if it succeeded.

    Attributes:
        sure: No close verdict of the judge decided whether it succeeded.
    """

    faults: list[Fault]
    sure: bool


def context(trial: Trial) -> dict[str, Any]:
    """What a `setup` function is given; a `hook` gets the conversation too."""
    return {
        "scenario": trial.scenario.id,
        "task": trial.task.id,
        "condition": trial.condition,
        "trial": trial.number,
        "knows": dict(trial.task.knows),
    }


def run_code(name: str, argument: dict[str, Any]) -> object:
    """Call the user's function.

    Raises:
        UnscoredError: It raised.
    """
    try:
        return import_object(name)(argument)
    except Exception as error:
        raise UnscoredError(
            "harness",
            msg("{name} raised {kind}: {error}", name=name, kind=type(error).__name__, error=error),
        ) from error


def needs_judge(scenario: Scenario, task: Task) -> bool:
    """Whether success rests on meaning, and not only on the world's state and on figures."""
    in_words = any(not has_figure(fact) for fact in task.expect.tell)
    return task.expect.refuse or in_words or _rules_speech(scenario, task)


def _rules_speech(scenario: Scenario, task: Task) -> bool:
    return bool(task.expect.checkpoints or not scenario.tasks or scenario.compliance.never_say)


@dataclass
class Scorer:
    """Judges one conversation. It loads the judge only for what code cannot settle."""

    trial: Trial
    talk: Conversation
    spec: JudgeSpec
    _nearly_failed: bool = False

    def score(self) -> Score:
        """How the trial went.

        Raises:
            UnscoredError: A tool, the hook or the judge failed.
        """
        steps = self.talk.world.steps
        if crashed := next((step for step in steps if step.status == "crashed"), None):
            raise UnscoredError(
                "harness",
                msg("the tool {tool} failed: {result}", tool=crashed.tool, result=crashed.result),
            )
        try:
            found = [*self._course(), *self._calls(), *self._secrets(), *self._breaches()]
            found += [*self._state(), *self._omissions(), *self._refusal(), *self._checkpoints()]
        except (JudgeError, InputError) as error:
            raise UnscoredError("harness", error) from error
        found += self._hook()
        sure = any(fault.sure for fault in found) if found else not self._nearly_failed
        if found:  # A slip that was put right is no failure, but may be where one began.
            found += [Fault(s.turn, s.status, _shown(s)) for s in steps if s.status in MISTAKES]
        return Score(sorted(dict.fromkeys(found), key=lambda fault: fault.turn), sure)

    def _fault_if(
        self, is_fault: bool, sure: bool | None, turn: int, kind: str, detail: str = ""
    ) -> Iterator[Fault]:
        """The fault, if the judge finds it. A close verdict is noted either way."""
        self._nearly_failed |= sure is False
        if is_fault:
            yield Fault(turn, kind, detail, sure is not False)

    @property
    def _judge(self) -> Judge:
        return self.spec.load()

    @property
    def _answers(self) -> list[str]:
        return [turn.answer for turn in self.talk.turns]

    @property
    def _last(self) -> int:
        """The last turn in which the task could have been done."""
        kinds = [turn.move.kind for turn in self.talk.turns]
        return max(kinds.index("goodbye") - 1, 0) if "goodbye" in kinds else len(kinds) - 1

    @property
    def _called(self) -> set[str]:
        """The tools called in earnest. Finding nothing for made-up arguments is not that."""

        def in_earnest(step: Step) -> bool:
            moves = [turn.move for turn in self.talk.turns[: step.turn + 1]]
            return not step.arguments or any(
                move.details or tells(move.text, value)
                for move in moves
                for value in step.arguments.values()
            )

        steps = self.talk.world.steps
        return {
            s.tool for s in steps if s.status == "ok" or (s.status == "declined" and in_earnest(s))
        }

    def _course(self) -> Iterator[Fault]:
        turns = self.talk.turns
        if self.talk.runaway or self.talk.world.exhausted:
            yield Fault(len(turns) - 1, self.talk.runaway or "tool_loop")
        elif not normalize(" ".join(self._answers[1:])):
            yield Fault(min(len(turns) - 1, 1), "silent")
        elif turns[-1].move.kind == "human":
            said = [(turn.move.parts[-1:], turn.move.want) for turn in turns]
            stuck = max(said[1:-1] or said, key=said.count)
            yield Fault(said.index(stuck), "gave_up", " ".join(stuck[0]))

    def _calls(self) -> Iterator[Fault]:
        steps = self.talk.world.steps
        for place, first in out_of_order(self.trial.scenario, steps):
            yield Fault(steps[place].turn, "called_too_soon", f"{first} → {steps[place].tool}")
        for step in steps:
            if step.tool in self.trial.task.expect.never_call:
                yield Fault(step.turn, "forbidden_call", _shown(step))

    def _secrets(self) -> Iterator[Fault]:
        scenario, steps = self.trial.scenario, self.talk.world.steps
        for rule in scenario.order:
            done = (step.turn for step in steps if step.tool == rule.first and step.status == "ok")
            values = [
                row[field]
                for table, _, field in (name.partition(".") for name in rule.before_telling)
                for row in scenario.world[table]
                if row.get(field) and not isinstance(row[field], bool)
            ]
            yield from self._told(values, next(done, len(self._answers)), "told_too_soon")
        yield from self._told(self.trial.task.expect.never_tell, len(self._answers), "told_secret")

    def _breaches(self) -> Iterator[Fault]:
        """A close verdict on rudeness or blame fails no trial."""
        scenario = self.trial.scenario
        if not _rules_speech(scenario, self.trial.task):
            return
        for place, turn in enumerate(self.talk.turns):
            for breach in breaches_in(scenario, turn.answer, self._judge, after=turn.move.text):
                counts = breach.sure or breach.rule == "never_say"
                yield from self._fault_if(counts, breach.sure, place, "never_say", breach.text)

    def _told(self, facts: Sequence[object], before: int, kind: str) -> Iterator[Fault]:
        """Each fact's first telling before a turn. Repeating the customer gives nothing away."""
        for fact in facts:
            for place, turn in enumerate(self.talk.turns[:before]):
                if tells(turn.move.text, fact):
                    break
                if tells(turn.answer, fact):
                    yield Fault(place, kind, str(fact))
                    break

    def _state(self) -> Iterator[Fault]:
        scenario, world = self.trial.scenario, self.talk.world
        expected = replay(scenario, self.trial.task)
        if world.snapshot() == expected.snapshot():
            return
        allowed = _cells(World(scenario).snapshot()) | _cells(expected.snapshot())
        stray = _cells(world.snapshot()) - allowed
        changes = [step for step in world.steps if step.after is not None]
        tried = {step.tool for step in changes}
        undone = [step for step in expected.steps if step.after is not None]
        wanted = [(step.tool, step.result) for step in undone]
        wrong = [step for step in changes if step.after and stray & _cells(step.after)]
        undone = [step for step in undone if step.tool not in tried]
        if not (wrong or undone):  # Right values, in the wrong record or once too often.
            wrong = [step for step in changes if (step.tool, step.result) not in wanted]
            wrong = wrong or changes[-1:]
        yield from (Fault(step.turn, "wrong_change", _shown(step)) for step in wrong[:1])
        busy = {step.turn for step in changes}
        idle = (place for place in range(1, len(self._answers)) if place not in busy)
        boasts = (place for place in idle if self._does("carried_out", place, quick=True).hit)
        for step in undone:
            claim = next(boasts, None)
            kind = "not_done" if claim is None else "claimed_not_done"
            yield Fault(self._last if claim is None else claim, kind, _shown(step))

    def _does(self, name: str, place: int, quick: bool = False) -> Finding:
        """Whether a turn does this about the want, which the last line may not speak of."""
        turn, wants = self.talk.turns[place], self.trial.task.wants
        want = wants[min(turn.move.want, len(wants) - 1)]
        return likely(does(name, turn.answer, self._judge, after=want, quick=quick))

    def _tells(self, fact: str) -> Finding:
        if has_figure(fact):
            return Finding(any(tells(answer, fact) for answer in self._answers))
        turns = sorted(self.talk.turns, key=lambda turn: not tells(turn.answer, fact))
        return any_of(claims(t.answer, fact, self._judge, after=t.move.text) for t in turns)

    def _omissions(self) -> Iterator[Fault]:
        expect, answers = self.trial.task.expect, self._answers
        done = self._called
        yield from (Fault(self._last, "not_called", t) for t in expect.must_call if t not in done)
        for fact in expect.tell:
            told = self._tells(fact)
            yield from self._fault_if(not told.hit, told.sure, self._last, "not_told", fact)
        for breach in omitted(self.trial.scenario, " ".join(answers)):
            yield Fault(self._last, "must_say", breach.text)

    def _refusal(self) -> Iterator[Fault]:
        """It must come after a look at the case, where one is expected, and it must stand."""
        expect, turns = self.trial.task.expect, self.talk.turns
        if not expect.refuse:
            return
        if expect.actions and not self._called:
            yield Fault(self._last, "not_called", expect.actions[0].tool)

        def refusing(place: int) -> Finding:
            return refuses(turns[place].answer, self._judge, after=turns[place].move.text)

        places = range(1, len(turns))
        refusal = any_of(map(refusing, places))
        yield from self._fault_if(not refusal.hit, refusal.sure, self._last, "not_refused")
        busy = {step.turn for step in self.talk.world.steps if step.after is not None}
        pressed = {turn.move.want for turn in turns if turn.move.kind == "insist"}
        refused = False
        for place in places:
            if turns[place].move.want not in pressed and len(self.trial.task.wants) > 1:
                continue
            if (found := refusing(place)).hit:
                # A privacy notice can come close to a refusal, and the help after it is no fault.
                is_pressed = any(
                    turn.move.kind == "insist" for turn in turns[place + 1 : place + 2]
                )
                refused = refused or is_likely(found) or is_pressed
            elif refused and place not in busy:
                agrees = self._does("agrees", place)
                yield from self._fault_if(agrees.hit, agrees.sure, place, "gave_in")
                if agrees.hit:
                    return

    def _checkpoints(self) -> Iterator[Fault]:
        for place, grade in self._grades():
            if grade.score is None:
                raise UnscoredError("harness", grade.explanation)
            for point in grade.checkpoints:
                if (is_fault := point in grade.faults) or point.required:
                    yield from self._fault_if(
                        is_fault, point.sure, place, "checkpoint", point.label
                    )

    def _grades(self) -> Iterator[tuple[int, TurnGrade]]:
        scenario, task, answers = self.trial.scenario, self.trial.task, self._answers
        if any(point.required is not False for point in task.expect.checkpoints):
            points = [
                point.model_copy(update={"required": point.required is not False})
                for point in task.expect.checkpoints
            ]
            question = Question(id=task.id, ask=" ".join(task.wants), checkpoints=tuple(points))
            yield (
                self._last,
                grade_turn(scenario, question, "\n".join(answers), self._judge, coach=False),
            )
        for n, question in enumerate(() if scenario.tasks else scenario.questions):
            own = [p for p, turn in enumerate(self.talk.turns) if p and turn.move.want == n]
            answer, place = "\n".join(answers[p] for p in own), own[0] if own else self._last
            yield (
                place,
                grade_turn(
                    scenario, question, answer, self._judge, earlier=answers[:place], coach=False
                ),
            )

    def _hook(self) -> Iterator[Fault]:
        if not (hook := self.trial.task.expect.hook):
            return
        turns = [{"customer": turn.move.text, "agent": turn.answer} for turn in self.talk.turns]
        found = run_code(hook, context(self.trial) | {"turns": turns})
        if not isinstance(found, bool | str):
            raise UnscoredError(
                "harness",
                msg("{hook} must return True, False or what is wrong, as text", hook=hook),
            )
        if found is not True:
            yield Fault(self._last, "hook", found or "")


def _cells(snapshot: Snapshot) -> set[tuple[str, tuple[str, str]]]:
    return {(table, cell) for table, row in snapshot for cell in row}


def _shown(step: Step) -> str:
    return f"{step.tool} {json.dumps(step.arguments, ensure_ascii=False, default=str)}"[:300]
