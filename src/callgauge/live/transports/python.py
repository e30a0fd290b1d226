"""`python:module:factory`: an agent on the line's own event loop."""

from callgauge.live.agent import DEFAULT_RATE, Phone, load_voice_agent
from callgauge.live.transport import Dial, Receiver, Transport


class InProcess(Transport):
    in_process = True
    _phone: Phone

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        self._agent = load_voice_agent(dial)
        self.rate = getattr(self._agent, "rate", DEFAULT_RATE)

    async def connect(self) -> None:
        self._phone = Phone(self.dial, self.line, self.rate)

    async def listen(self) -> None:
        await self._agent.answer(self._phone)

    async def send_audio(self, pcm: bytes) -> None:
        self._phone.deliver(pcm)

    async def send_key(self, key: str) -> bool:
        self._phone.keys.put_nowait(key)
        return True

    async def close(self) -> None:
        """Cancelling `listen` has already ended the agent's call."""


TRANSPORT = InProcess
