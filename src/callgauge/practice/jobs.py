"""What the services do. Each job takes its model's spec, so it can run in another process."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from callgauge.audio import pcm
from callgauge.call import Language
from callgauge.customer import Cue, Listener, next_cue
from callgauge.grading import JudgeSpec, TurnGrade, grade_turn
from callgauge.practice.listening import Answer, Heard, listen
from callgauge.practice.messages import Talk
from callgauge.runs.machine import give_way
from callgauge.scenario import Question, Scenario
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec, open_voice

# Hz. No local voice has more to give.
VOICE_RATE = 24_000
# The customer takes in this much at a first hearing. The grade, which comes later, has all.
_FIRST_POINTS, _FIRST_CHARS = 6, 600
# The judge's log-odds below which a point is plainly not made.
_PLAINLY_NOT = -1.5


def unhurried(job: Callable[[], object]) -> object:
    give_way()
    return job()


def load(spec: JudgeSpec | RecognizerSpec) -> None:
    if isinstance(spec, JudgeSpec):
        spec.load(warm=True)
    else:
        spec.load()


def load_voice(voice: VoiceSpec, language: Language) -> None:
    open_voice(voice, language, cache=False)


def load_listener(make: Callable[[], Listener], languages: Sequence[Language]) -> None:
    for language in languages:
        make().warm_up(language)


def respond(make: Callable[[], Listener], scenario: Scenario, talk: Talk) -> Cue | None:
    """The customer's reply to the last answer. Its listener is new, and so remembers no trainee."""
    listener, (*earlier, last) = make(), talk.history
    # The customer is told only how much of the answer was there, and never what was missing.
    points = [
        point.content
        for question in scenario.questions
        for point in question.checkpoints
        if question.id == last.cue.question and point.required is not False
    ]
    covered = None
    if 0 < len(points) <= _FIRST_POINTS and len(last.answer) <= _FIRST_CHARS:
        odds = listener.odds(last.answer, points, last.cue.asked or last.said)
        if max(odds) > 0 or max(odds) < _PLAINLY_NOT:
            covered = sum(each > 0 for each in odds) / len(odds)
    history = [*earlier, replace(last, covered=covered)]
    return next_cue(scenario, history, talk.seed, talk.only, listener)


def grade(
    judge: JudgeSpec,
    scenario: Scenario,
    question: Question,
    answer: str,
    asked: str,
    earlier: Sequence[str],
) -> TurnGrade:
    return grade_turn(scenario, question, answer, judge.load(), asked=asked, earlier=earlier)


def hear(
    recognizer: RecognizerSpec, sound: bytes, language: Language, line: Heard | None
) -> Answer:
    return listen(pcm.decode(sound), recognizer.load(), language, line)


def say(voice: VoiceSpec, text: str, language: Language) -> bytes:
    # A model's line can repeat what the trainee said, so none is cached.
    return pcm.encode(open_voice(voice, language, cache=False).say(text, VOICE_RATE))
