"""`python:module:factory`: an agent on the line's own event loop."""

from callgauge.errors import InputError
from callgauge.live.agent import DEFAULT_RATE, Agent, Phone, load_agent
from callgauge.live.privacy import public_address
from callgauge.live.transport import Dial, Receiver, Transport
from callgauge.messages import msg


class InProcess(Transport):
    in_process = True
    _phone: Phone

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        agent = load_agent(dial)
        if not isinstance(agent, Agent):
            raise InputError(
                public_address(dial.address), msg("this agent takes text, but no calls")
            )
        self._agent = agent
        self.rate = getattr(agent, "rate", DEFAULT_RATE)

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
