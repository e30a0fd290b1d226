"""`reference`, or `reference?endpointing_ms=300`: the reference agent, in process."""

from dataclasses import replace

from callgauge.errors import UsageError
from callgauge.live.reference import ReferenceAgent, Settings
from callgauge.live.transport import Dial, Receiver
from callgauge.live.transports.python import InProcess
from callgauge.messages import msg


class Reference(InProcess):
    def __init__(self, dial: Dial, line: Receiver) -> None:
        name, _, query = dial.address.partition("?")
        if name.lower() != "reference":
            raise UsageError(
                msg("settings follow a question mark, as in reference?endpointing_ms=300")
            )
        agent = ReferenceAgent(Settings.parse(query), dial.language)
        agent.prepare(tasks=dial.tools is not None)
        super().__init__(replace(dial, agent=agent), line)


TRANSPORT = Reference
