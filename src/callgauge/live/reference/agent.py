"""The reference agent, put together from its settings."""

import asyncio
import secrets
import time
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from callgauge.call import Language, Samples
from callgauge.errors import InputError
from callgauge.language.phrases import load_phrases
from callgauge.live.agent import Phone
from callgauge.live.reference.brain import DATA, Brain, ChatBrain, RuleBrain, script
from callgauge.live.reference.cascade import Cascade, Mark
from callgauge.live.reference.flows import FlowBrain, ToolChatBrain
from callgauge.live.reference.settings import Settings
from callgauge.live.tool_server import ServedTools
from callgauge.live.transport import Dial
from callgauge.messages import msg
from callgauge.models.endpoint import Endpoint
from callgauge.speech import spectrum
from callgauge.speech.recognition import Recognizer, RecognizerSpec, recognize
from callgauge.speech.synthesis import NoVoiceError, Voice, VoiceSpec, open_voice
from callgauge.stagelog import StageLog

READY_MADE = DATA / "en"
# Not the local defaults, which a caller uses, so that the two sides can be told apart by ear.
VOICES = {"en": "john", "ko": "M1"}
# The smallest that follow a caller on a telephone line, since a reply waits for them.
RECOGNIZERS = {"en": "openai/whisper-base", "ko": "openai/whisper-small"}


class ReferenceAgent:
    """Takes any number of calls at once with `answer`, or one conversation in text with `reply`.

    Args:
        settings: Its faults and its parts.
        language: What it speaks and listens for.
        brain: Makes the brain of each conversation, in place of the one that `settings` names.
    """

    rate = spectrum.RATE

    def __init__(
        self,
        settings: Settings | None = None,
        language: Language = "en",
        brain: Callable[[], Brain] | None = None,
    ) -> None:
        self.settings = settings or Settings()
        self.language = language
        self._own_brain = brain
        self._text_dial = Dial(self)

    def prepare(self, tasks: bool = False) -> None:
        """Load what a call needs, once a process, so that no call waits and mistakes show now.

        Args:
            tasks: Whether calls will bring tools, for which its ready-made lines will not do.
        """
        self._models(tasks)
        if self.settings.log:
            try:
                Path(self.settings.log).touch()
            except OSError as error:
                cause = msg("cannot be written: {error}", error=error.strerror)
                raise InputError(self.settings.log, cause) from error

    async def answer(self, phone: Phone) -> None:
        if ServedTools.offered(phone.dial):  # `prepare` could not know, so this may be slow.
            await asyncio.to_thread(self._models, True)
        recognizer, voice = self._models(bool(phone.dial.tools or ServedTools.offered(phone.dial)))

        def text_of(sound: Samples) -> str:
            return recognize(sound, self.rate, recognizer, self.language).text

        brain = self._brain(phone.dial)
        await Cascade(phone, self.settings, text_of, brain, voice, self._mark(phone)).run()

    def begin(self, dial: Dial) -> None:
        """Take the tools and instructions of a conversation in text."""
        self._text_dial = dial

    async def reply(self, text: str) -> str:
        return " ".join([part async for part in self._text_brain.respond(text)])

    @cached_property
    def _text_brain(self) -> Brain:
        return self._brain(self._text_dial)

    def _brain(self, dial: Dial) -> Brain:
        if self._own_brain:
            return self._own_brain()
        if tasks := self._task_brain(dial):
            return tasks
        if self.settings.brain_url:
            endpoint = Endpoint(self.settings.brain_url, self.settings.brain_model)
            return ChatBrain(self.language, endpoint)
        return RuleBrain(self.language)

    def _task_brain(self, dial: Dial) -> Brain | None:
        served, url = ServedTools.offered(dial), self.settings.brain_url
        if not (tools := dial.tools or served):
            return None

        def instructions() -> str:
            return served.instructions if served else dial.parameters.get("instructions", "")

        def chat() -> Dial:
            return Dial(f"chat+{url}", parameters={"instructions": instructions()}, tools=tools)

        if url:
            return ToolChatBrain(self.language, chat, self.settings.brain_model)
        return FlowBrain(self.language, tools, instructions, self.settings.flaw)

    def _models(self, tasks: bool) -> tuple[Recognizer, Voice]:
        scripted = not (tasks or self._own_brain or self.settings.brain_url)
        return _load(self.settings, self.language, scripted)

    def _mark(self, phone: Phone) -> Mark:
        if not self.settings.log:
            return lambda event, name="", *, ago_s=0.0: None
        call = phone.dial.parameters.get("call") or secrets.token_hex(4)
        log, answered = StageLog(self.settings.log, call), time.perf_counter() - phone.now

        def mark(event: str, name: str = "", *, ago_s: float = 0.0) -> None:
            # The logger reads the real clock, which a virtual one runs ahead of.
            ahead_s = phone.now - (time.perf_counter() - answered)
            log.mark(event, name, ago_s=ago_s - ahead_s)

        return mark


@cache
def _load(settings: Settings, language: Language, scripted: bool) -> tuple[Recognizer, Voice]:
    """Use each part once, since whatever is imported or compiled in mid-call stalls the line."""
    lines = script(language)["lines"]
    try:
        voice = open_voice(_voice_spec(settings, language, scripted), language, lines)
    except NoVoiceError as error:
        raise NoVoiceError(
            msg(
                "The reference agent cannot speak. {error}\nIts voice is set apart from the "
                "caller's, by its settings recordings or voice_url, as in "
                "'reference?voice_url=http://localhost:8000/v1'.",
                error=error,
            )
        ) from error
    if settings.brain_url:
        Endpoint(settings.brain_url, settings.brain_model).model_name()
    model = settings.recognizer or (None if settings.recognizer_url else RECOGNIZERS[language])
    # One thread leaves a core to the line.
    recognizer = RecognizerSpec(model, settings.recognizer_url, threads=1).load()
    greeting = voice.say(lines["greeting"], spectrum.RATE)
    load_phrases().is_goodbye(recognize(greeting, spectrum.RATE, recognizer, language).text)
    return recognizer, voice


def _voice_spec(settings: Settings, language: Language, scripted: bool) -> VoiceSpec:
    """The English rules' lines come ready-made, so that they need no extra."""
    recordings = Path(settings.recordings) if settings.recordings else None
    named = settings.voice or settings.voice_url or settings.voice_model
    if scripted and not named and (recordings or language == "en"):
        return VoiceSpec(recordings or READY_MADE)
    name = settings.voice or (None if settings.voice_url else VOICES[language])
    return VoiceSpec(recordings, settings.voice_url, settings.voice_model, name)
