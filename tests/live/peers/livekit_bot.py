"""A LiveKit agent with the real session and turn-taking, and stand-ins for its hosted models."""

import asyncio
import os

from livekit import agents
from livekit.agents import llm, stt, tts
from livekit.plugins import silero

from benchmarks.bots import sentence
from callgauge.audio import pcm

RATE = 24000
GREETING = "Hello there."
REPLY = "Your card is blocked and a new one will reach you by post within five working days."
QUESTION = "Where is my card?"
SECONDS = {GREETING: 1.0, REPLY: 6.0}
SOUNDS = {text: pcm.encode(sentence(seconds, RATE)) for text, seconds in SECONDS.items()}
VAD = silero.VAD.load()
sessions = {}


class Ears(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self.text = QUESTION

    async def _recognize_impl(self, buffer, *, language=None, conn_options):
        heard = stt.SpeechData(language="en", text=self.text)
        return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[heard])


class Thought(llm.LLMStream):
    async def _run(self):
        if status := self._llm.status:
            key = os.environ.get("ACME_API_KEY")
            raise agents.APIStatusError(f"refused {key}", status_code=status, retryable=False)
        if self._chat_ctx.items[-1].type == "message" and self._tools:
            call = llm.FunctionToolCall(name="find_card", arguments='{"last": "42"}', call_id="1")
            delta = llm.ChoiceDelta(role="assistant", tool_calls=[call])
        else:
            delta = llm.ChoiceDelta(role="assistant", content=REPLY)
        self._event_ch.send_nowait(llm.ChatChunk(id="1", delta=delta))


class Brain(llm.LLM):
    def __init__(self, status):
        super().__init__()
        self.status = status

    def chat(self, *, chat_ctx, tools=None, conn_options=agents.DEFAULT_API_CONNECT_OPTIONS, **_):
        return Thought(self, chat_ctx=chat_ctx, tools=tools or [], conn_options=conn_options)


class Speech(tts.ChunkedStream):
    async def _run(self, output):
        agents.utils.http_context.http_session()  # As a hosted model's plugin would.
        output.initialize(request_id="1", sample_rate=RATE, num_channels=1, mime_type="audio/pcm")
        output.push(SOUNDS[self.input_text.strip()])


class Mouth(tts.TTS):
    def __init__(self):
        super().__init__(capabilities=tts.TTSCapabilities(False), sample_rate=RATE, num_channels=1)

    def synthesize(self, text, *, conn_options=agents.DEFAULT_API_CONNECT_OPTIONS):
        return Speech(tts=self, input_text=text, conn_options=conn_options)


@agents.function_tool
async def find_card(last: str):
    """Find a card by its last digits."""
    return "blocked"


class Clerk(agents.Agent):
    async def on_enter(self):
        await self.session.say(GREETING)
        if self.instructions == "leave":
            self.session.shutdown()


def make(delay="0.8", status="0", task="help", detector="vad"):
    turns = {"endpointing": {"min_delay": float(delay)}}
    session = agents.AgentSession(
        stt=Ears(),
        llm=Brain(int(status)),
        tts=Mouth(),
        vad=VAD,
        aec_warmup_duration=None,
        turn_handling=turns if detector == "default" else {**turns, "turn_detection": detector},
    )
    sessions[task] = session
    return session, Clerk(instructions=task, tools=[find_card] if task == "find" else [])


async def make_for(dial):
    await asyncio.sleep(0)
    return make(task=dial.parameters["task"])
