"""What the WebSocket APIs of voice models share: a session, words, tools and errors."""

import json
from typing import Any

from callgauge.live.transport import NO_ARGUMENTS, Dial, LineFault, Receiver, arguments_in
from callgauge.live.transports._utterances import Utterances
from callgauge.live.transports._websocket import WebSocketTransport
from callgauge.live.transports._wire import quoted, refuse_caller_id
from callgauge.messages import joined, msg


class SessionTransport(WebSocketTransport):
    """A call that is answered once the server has set up its session.

    Attributes:
        ready: Whether it has; `receive` sets this.
    """

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        refuse_caller_id(dial)
        self.utterances = Utterances(line)
        self.ready = False

    async def until_ready(self) -> None:
        assert self._socket
        await self.listen_until(lambda: self.ready)
        if not self.ready:
            cause = msg("the server hung up before the {protocol} session had begun", self.protocol)
            reason = quoted(self._socket.close_reason or "")
            raise LineFault(joined(": ", (cause, reason)) if reason else cause)

    def send_json(self, message: dict[str, Any]) -> None:
        self.send(json.dumps(message))

    def note_tool(self, name: object, arguments_json: str) -> dict[str, Any] | None:
        """Record a call of a tool, and return its arguments; None if they are no JSON object."""
        if not isinstance(name, str):
            raise ValueError(msg("a tool's name is not text"))
        if (arguments := arguments_in(arguments_json)) is NO_ARGUMENTS:
            return None
        self.line.tool_call(name, arguments)
        return dict(arguments)

    def run_tool(self, name: str, arguments_json: str) -> str:
        """A model's mistake is told to the model, as its own application would."""
        if (arguments := self.note_tool(name, arguments_json)) is None:
            return json.dumps({"error": "the arguments are not a JSON object"})
        return self.dial.use_tool(name, arguments)

    async def close(self) -> None:
        try:
            self.utterances.hang_up()
        finally:
            await super().close()


def server_error(cause: object) -> LineFault:
    cause = quoted(cause) if cause else msg("it gave no cause")
    return LineFault(msg("the server reported an error: {cause}", cause))
