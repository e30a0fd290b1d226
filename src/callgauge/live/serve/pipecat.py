"""An agent behind Pipecat's protobuf WebSocket."""

from callgauge.live.serve._websocket import WebSocketEnd
from callgauge.live.transports import _pipecat_frames as frames
from callgauge.live.transports import _rtvi
from callgauge.live.transports._websocket import Message


class PipecatEnd(WebSocketEnd):
    protocol = "Pipecat"
    address = "pipecat+ws://{}/ws-client"
    rate = None

    def receive(self, message: Message) -> None:
        kind, frame = frames.unpack(message)
        if kind == "audio":
            self.hear(frames.unpack_audio(frame), frame.sample_rate)
        elif kind == "message" and frames.unpack_rtvi(frame)[0] == "client-ready":
            self.send(frames.pack_rtvi("bot-ready", {"version": _rtvi.VERSION}))

    def send_audio(self, pcm: bytes, rate: int) -> None:
        self.send(frames.pack_audio(pcm, rate))

    def drop_audio(self) -> None:
        self.send(frames.pack("interruption"))

    def said(self, text: str) -> None:
        self.send(frames.pack_rtvi("bot-tts-text", {"text": text}))

    def heard(self, text: str) -> None:
        self.send(frames.pack_rtvi("user-transcription", {"text": text, "final": True}))


listen = PipecatEnd.listen
