"""`pipecat+ws://host/path`: Pipecat's protobuf WebSocket, with callgauge as an RTVI client."""

from callgauge.errors import UsageError
from callgauge.live.transport import Dial, Receiver
from callgauge.live.transports import _pipecat_frames as frames
from callgauge.live.transports import _rtvi
from callgauge.live.transports._websocket import Message, WebSocketTransport
from callgauge.live.transports._wire import check_parameters, refuse_caller_id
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
        self.send(frames.pack_rtvi("client-ready", _rtvi.CLIENT))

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
                _rtvi.receive(self.line, *frames.unpack_rtvi(frame))

    def speak(self, pcm: bytes) -> None:
        self.send(frames.pack_audio(pcm, self.rate))


TRANSPORT = Pipecat
