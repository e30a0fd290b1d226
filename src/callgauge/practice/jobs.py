"""What the services do. Each job takes its model's spec, so it can run in another process."""

from collections.abc import Sequence

from callgauge.audio import pcm
from callgauge.call import Language
from callgauge.grading import JudgeSpec, TurnGrade, grade_turn
from callgauge.practice.listening import Answer, Heard, listen
from callgauge.scenario import Question, Scenario
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec, open_voice

# Hz. No local voice has more to give.
VOICE_RATE = 24_000


def load(spec: JudgeSpec | RecognizerSpec) -> None:
    if isinstance(spec, JudgeSpec):
        spec.load(warm=True)
    else:
        spec.load()


def load_voice(voice: VoiceSpec, language: Language) -> None:
    open_voice(voice, language, cache=False)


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
