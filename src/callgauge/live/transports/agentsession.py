"""`agentsession:module:factory`: a LiveKit `AgentSession` in process, with no room or server."""

import asyncio
import inspect
import os
from contextlib import AsyncExitStack
from functools import cache
from importlib import import_module
from urllib.parse import parse_qsl

from callgauge.errors import InputError, MissingExtraError, UsageError
from callgauge.live.transport import Dial, LineFault, Receiver, Transport, arguments_in
from callgauge.live.transports._events import Events, lasting
from callgauge.live.transports._wire import bad_address, quoted
from callgauge.messages import msg
from callgauge.models.imports import import_object
from callgauge.privacy.credentials import is_secret_name, public_address

try:
    from livekit import agents, local_inference, rtc
    from livekit.agents.utils import http_context
    from livekit.agents.voice import TranscriptSynchronizer

    from callgauge.live.transports._agentsession_io import RATE, Captions, Microphone, Speaker
except ImportError as error:
    raise MissingExtraError("LiveKit", "livekit") from error

# A shorter value is a setting, such as that of TOKENIZERS_PARALLELISM.
_SHORTEST_KEY = 8


class Session(Transport):
    rate = RATE
    # Its STT, LLM and TTS are nearly always hosted.
    paid = True

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        target, _, query = dial.address.partition("?")
        if target.count(":") < 2 or target[len(dial.scheme)] != ":":
            raise bad_address(dial, "agentsession:module:factory")
        self._options: dict[str, object] = dict(parse_qsl(query))
        try:
            self._factory = import_object(target)
            signature = inspect.signature(self._factory)
            if "dial" in signature.parameters:
                self._options["dial"] = dial
            signature.bind(**self._options)
        except Exception as error:
            cause = msg("cannot make the agent: {error}", error)
            raise InputError(public_address(dial.address), cause) from error
        if "dial" not in self._options and (dial.caller_id or dial.headers or dial.parameters):
            raise UsageError(
                msg(
                    "the factory needs a parameter named dial, to be given a caller ID, a header, "
                    "a --param or a task's tools"
                )
            )
        _warm_up()
        self._events, self._over = Events(), asyncio.Event()
        self._microphone, self._speaker = Microphone(), Speaker(line, self._events)
        self._call: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        started = asyncio.get_running_loop().create_future()
        self._call = call = lasting(self._hold(started))
        try:
            await asyncio.wait([started, call], return_when="FIRST_COMPLETED")
        except asyncio.CancelledError:
            call.cancel()
            raise
        if call.done():
            call.result()

    async def _hold(self, started: asyncio.Future[None]) -> None:
        """A session's whole life is in one task, as in a job, since it keeps context variables."""
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(http_context.open())
            session, agent = await self._make()
            captions = TranscriptSynchronizer(
                next_in_chain_audio=self._speaker,
                next_in_chain_text=Captions(self.line, self._events),
            )
            stack.push_async_callback(captions.aclose)
            stack.push_async_callback(session.aclose)
            session.input.audio = self._microphone
            session.output.audio = captions.audio_output
            session.output.transcription = captions.text_output
            session.on("user_input_transcribed", self._on_transcript)
            session.on("function_tools_executed", self._on_tools)
            session.on("error", self._on_error)
            session.on("close", lambda _: self._events.hang_up())
            await session.start(agent, record=False)
            started.set_result(None)
            await self._over.wait()
            # Closing would wait for the caller's last words, which nobody is left to answer.
            session.options.session_close_transcript_timeout = 0

    async def _make(self) -> tuple[agents.AgentSession[object], agents.Agent]:
        made = self._factory(**self._options)
        match await made if inspect.isawaitable(made) else made:
            case agents.AgentSession() as session, agents.Agent() as agent:
                return session, agent
        raise LineFault(msg("the factory must return an AgentSession and its Agent, as a pair"))

    def _on_transcript(self, event: agents.UserInputTranscribedEvent) -> None:
        if event.is_final and event.transcript:
            self._events.put(self.line.heard, event.transcript)

    def _on_tools(self, event: agents.FunctionToolsExecutedEvent) -> None:
        for call in event.function_calls:
            self._events.put(self.line.tool_call, call.name, arguments_in(call.arguments))

    def _on_error(self, event: agents.ErrorEvent) -> None:
        """A session lets some of these pass in silence, which would be measured as its own."""
        if not getattr(event.error, "recoverable", False):
            cause = quoted(getattr(event.error, "error", event.error))
            self._events.fail(msg("the agent failed: {cause}", cause))

    async def listen(self) -> None:
        await self._events.run()

    async def send_audio(self, pcm: bytes) -> None:
        self._microphone.push(pcm)
        self._speaker.wake()

    async def close(self) -> None:
        self._speaker.hang_up()
        self._over.set()
        if self._call:
            await asyncio.wait([self._call])

    def secrets(self) -> tuple[str, ...]:
        """Its plugins take their keys from the environment, by names that are not known here."""
        named = (value for name, value in os.environ.items() if is_secret_name(name))
        return tuple(value for value in named if len(value) >= _SHORTEST_KEY)


@cache
def _warm_up() -> None:
    """What a worker loads before its first job. Left until then, it stalls the calls for 1 s."""
    local_inference.init_vad()
    local_inference.init_eot()
    rtc.AudioResampler(RATE, RATE // 2)
    import_module("openai.resources")


TRANSPORT = Session
