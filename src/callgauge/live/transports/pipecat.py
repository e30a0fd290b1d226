"""`pipecat+ws://host/path`: Pipecat's protobuf WebSocket, with callgauge as an RTVI client."""

from typing import Any

from callgauge.errors import UsageError
from callgauge.live.transport import Dial, LineFault, Receiver
from callgauge.live.transports import _pipecat_frames as frames
from callgauge.live.transports._websocket import Message, WebSocketTransport
from callgauge.live.transports._wire import check_parameters, quoted, refuse_caller_id
from callgauge.messages import msg

DEFAULT_RATE = 16000
RATES = (8000, 16000, 24000, 32000, 44100, 48000)


class Pipecat(WebSocketTransport):
    protocol = "Pipecat"
    example = "pipecat+ws://localhost:7860/ws-client"

    def __init__(self, dial: Dial, line: Receiver) -> None:
        super().__init__(dial, line)
        check_parameters(dial, ["rate"])
        refuse_caller_id(dial)
        rate = dial.parameters.get("rate", str(DEFAULT_RATE))
        if rate not in map(str, RATES):
            known = ", ".join(map(str, RATES))
            raise UsageError(
                msg("--param rate is the bot's input rate in Hz: one of {known}", known)
            )
        self.rate = int(rate)

    async def begin(self) -> None:
        about = {"version": frames.RTVI_VERSION, "about": {"library": "callgauge"}}
        self.send(frames.pack_rtvi("client-ready", about))

    def receive(self, message: Message) -> None:
        kind, frame = frames.unpack(message)
        match kind:
            case "audio":
                self.line.play(frames.unpack_audio(frame), frame.sample_rate)
            case "interruption":
                self.line.clear()
            case "text":
                self.line.said(frame.text)
            case "transcription":
                self.line.heard(frame.text)
            case "message":
                self._rtvi(*frames.unpack_rtvi(frame))

    def _rtvi(self, kind: str | None, data: Any) -> None:
        match kind, data:
            case "bot-tts-text", {"text": str(text)}:
                self.line.said(text)
            case "user-transcription", {"text": str(text), "final": True}:
                self.line.heard(text)
            case "error", {"fatal": True}:
                raise LineFault(msg("the agent failed: {cause}", quoted(data.get("error"))))

    def speak(self, pcm: bytes) -> None:
        self.send(frames.pack_audio(pcm, self.rate))


TRANSPORT = Pipecat
