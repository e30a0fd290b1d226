"""The server's replies to the page. None of them leaves anything behind."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any, get_args

from fastapi.responses import Response, StreamingResponse

from callgauge import grading
from callgauge.call import Language
from callgauge.customer import Cue, Played, load_listener, next_cue
from callgauge.errors import CallgaugeError
from callgauge.practice import jobs, messages
from callgauge.practice.catalogue import catalogue
from callgauge.practice.library import Library
from callgauge.practice.service import Service
from callgauge.practice.settings import Settings
from callgauge.practice.translation import with_translations
from callgauge.runs.machine import available_cores
from callgauge.scenario import Scenario
from callgauge.speech.recognition import RATE
from callgauge.web.guard import RefusalError

_SAMPLE_BYTES = 2
# The customer goes on without having understood, rather than keep a trainee waiting longer.
_LISTENING_S = 20


class Routes:
    """Each public method but `start` and `close` is the route of the same name."""

    def __init__(self, library: Library, settings: Settings) -> None:
        self._library = library
        self._settings = settings
        self._endpoints = settings.endpoints
        self._recognizer = replace(
            settings.recognizer, threads=settings.recognizer.threads or available_cores()
        )
        is_whisper = not (self._recognizer.endpoint or callable(self._recognizer.model))
        self._listener = settings.listener or load_listener
        languages = [settings.language] if settings.language else get_args(Language)
        self.services = {
            "judge": Service(
                partial(jobs.load, settings.judge), not settings.judge.endpoint, can_wait=True
            ),
            # Apart from the judge, so that the customer's line never waits for a grade.
            "listener": Service(
                partial(jobs.load_listener, self._listener, languages), not settings.listener
            ),
            "recognizer": Service(partial(jobs.load, self._recognizer), is_whisper),
        }
        for language in get_args(Language):
            load = partial(jobs.load_voice, settings.voice, language)
            self.services[f"voice_{language}"] = Service(load, not settings.voice.endpoint)

    def status(self) -> dict[str, Any]:
        """How the models stand, and a number that changes when a scenario does."""
        return {
            "revision": self._library.refresh().revision,
            "services": {
                name: with_translations({"state": service.state, "failure": service.failure})
                for name, service in self.services.items()
            },
            "language": self._settings.language,
            "endpoints": self._endpoints,
            "limits": {
                "answer_chars": messages.MAX_ANSWER_CHARS,
                "recording_s": messages.MAX_RECORDING_S,
            },
            "rates": {"microphone": RATE, "voice": jobs.VOICE_RATE},
        }

    def scenarios(self) -> dict[str, Any]:
        return with_translations(catalogue(self._library.refresh()))

    async def customer(self, talk: messages.Talk) -> Response:
        """The next line, as JSON Lines: its cue, any pieces as a model writes them, the whole."""
        scenario = self._scenario(talk.scenario)
        _check_lengths(*(exchange.answer for exchange in talk.history))
        cue = await self._next_cue(scenario, talk)

        def events() -> Iterator[dict[str, Any]]:
            yield {"cue": cue and asdict(cue)}
            if cue and self._settings.customer:
                line = ""
                try:
                    for piece in Played(self._settings.customer).speak(scenario, cue, talk.history):
                        line += piece
                        yield {"piece": piece}
                except CallgaugeError as error:
                    yield {"said": cue.text, "failure": str(error)}
                else:
                    yield {"said": line.strip()}
            elif cue:
                yield {"said": cue.text}

        lines = (json.dumps(event) + "\n" for event in events())
        return StreamingResponse(lines, media_type="application/jsonl")

    async def grade(self, attempt: messages.Attempt) -> dict[str, Any]:
        scenario = self._scenario(attempt.scenario)
        _check_lengths(attempt.answer, *attempt.earlier)
        try:
            question = scenario.question(attempt.question)
        except KeyError:
            raise RefusalError(404, "gone", "the scenario no longer has this question") from None
        texts = (attempt.answer, attempt.asked, attempt.earlier)
        job = partial(jobs.grade, self._settings.judge, scenario, question, *texts)
        return with_translations(await self.services["judge"].run(job))

    def review(self, ending: messages.Ending) -> dict[str, Any]:
        scenario = self._scenario(ending.scenario)
        _check_lengths(*ending.said, *(turn.answer for turn in ending.turns))
        if ending.drill:
            rules = scenario.compliance.model_copy(update={"must_say": ()})
            scenario = scenario.model_copy(update={"compliance": rules})
        review = with_translations(grading.review(scenario, ending.turns, ending.said))
        del review["turns"]
        return review

    async def microphone(self) -> None:
        """A trainee has begun to speak, so the recogniser can load meanwhile."""
        self.services["recognizer"].start()

    async def hear(self, recording: messages.Recording) -> dict[str, Any]:
        samples, odd = divmod(len(recording.sound), _SAMPLE_BYTES)
        if samples > messages.MAX_RECORDING_S * RATE:
            limit = f"a recording may last {messages.MAX_RECORDING_S} s"
            raise RefusalError(413, "recording_too_long", limit)
        if odd:
            raise RefusalError(422, "invalid", "the sound is not 16-bit PCM")
        heard = (recording.sound, recording.language, recording.line)
        job = partial(jobs.hear, self._recognizer, *heard)
        return asdict(await self.services["recognizer"].run(job))

    async def say(self, line: messages.Line) -> Response:
        job = partial(jobs.say, self._settings.voice, line.text, line.language)
        sound = await self.services[f"voice_{line.language}"].run(job)
        return Response(sound, media_type="application/octet-stream")

    def start(self) -> None:
        """Begin to load what every conversation needs."""
        self.services["listener"].start()
        self.services["judge"].start()

    def close(self) -> None:
        for service in self.services.values():
            service.close()

    async def _next_cue(self, scenario: Scenario, talk: messages.Talk) -> Cue | None:
        service = self.services["listener"]
        if service.state == "failed":
            service.start()
        elif talk.history and talk.history[-1].cue.question:
            job = partial(jobs.respond, self._listener, scenario, talk)
            with suppress(CallgaugeError, TimeoutError):
                return await asyncio.wait_for(service.run(job), _LISTENING_S)
        return next_cue(scenario, talk.history, talk.seed, talk.only)

    def _scenario(self, name: str) -> Scenario:
        if scenario := self._library.shelf.scenarios.get(name):
            return scenario
        raise RefusalError(404, "gone", "this scenario is no longer on offer")


def _check_lengths(*answers: str) -> None:
    if any(len(answer) > messages.MAX_ANSWER_CHARS for answer in answers):
        limit = f"an answer may have {messages.MAX_ANSWER_CHARS} characters"
        raise RefusalError(413, "answer_too_long", limit)
