"""A Pipecat pipeline, run by the Python that has Pipecat: `python pipecat_bot.py SPEECH.raw`.

Pipecat's own transport, serializers, Silero detector and RTVI do the work. In place of hosted
models, the bot plays the given 24 kHz speech. It prints its port, then a line for each key.
"""

import ipaddress
import json
import socket
import sys
from pathlib import Path


def stay_on_loopback(event, arguments):
    """Whatever a release of Pipecat may try, this process reaches nothing outside."""
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        if host != "localhost" and not is_loopback(host):
            print(f"outside {host}", flush=True)
            raise PermissionError(host)


def is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


sys.addaudithook(stay_on_loopback)

# ruff: noqa: E402
import aioice.ice
import uvicorn
from fastapi import BackgroundTasks, FastAPI, WebSocket
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.serializers.protobuf import ProtobufFrameSerializer
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.transports.base_transport import TransportParams
from pipecat.transports.smallwebrtc import request_handler
from pipecat.transports.smallwebrtc.transport import SmallWebRTCTransport
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.workers.runner import WorkerRunner

RATE = 24000
SPEECH = Path(sys.argv[1]).read_bytes()
app = FastAPI()
offers = request_handler.SmallWebRTCRequestHandler()
aioice.ice.get_host_addresses = lambda **_: ["127.0.0.1"]


def speech(text, seconds):
    said = frames.TTSTextFrame(text, aggregated_by="sentence")
    sound = frames.TTSAudioRawFrame(SPEECH[: round(seconds * RATE) * 2], RATE, 1)
    return [frames.TTSStartedFrame(), said, sound, frames.TTSStoppedFrame()]


class Brain(FrameProcessor):
    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        await self.push_frame(frame, direction)
        if isinstance(frame, frames.VADUserStartedSpeakingFrame):
            await self.broadcast_interruption()
        elif isinstance(frame, frames.VADUserStoppedSpeakingFrame):
            for part in speech("The reply.", 8):
                await self.push_frame(part)
        elif isinstance(frame, frames.InputDTMFFrame):
            print(f"key {frame.button.value} {self.name}", flush=True)


async def take(websocket, serializer, rate):
    options = FastAPIWebsocketParams(
        audio_in_enabled=True, audio_out_enabled=True, serializer=serializer
    )
    transport = FastAPIWebsocketTransport(websocket, options)
    await talk(transport, rate, rtvi=not isinstance(serializer, TwilioFrameSerializer))


async def talk(transport, rate, rtvi):
    detector = VADProcessor(vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=0.6)))
    brain = Brain(name=type(transport).__name__)
    worker = PipelineWorker(
        Pipeline([transport.input(), detector, brain, transport.output()]),
        params=PipelineParams(audio_in_sample_rate=rate, audio_out_sample_rate=RATE),
    )

    async def greet(*_):
        await worker.queue_frames(speech("The greeting.", 1))

    async def end(*_):
        print(f"left {type(transport).__name__}", flush=True)
        await worker.cancel()

    if rtvi:
        worker.rtvi.add_event_handler("on_client_ready", greet)
    else:
        transport.add_event_handler("on_client_connected", greet)
    transport.add_event_handler("on_client_disconnected", end)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


@app.websocket("/ws")
async def twilio(websocket: WebSocket):
    await websocket.accept()
    await websocket.receive_text()
    start = json.loads(await websocket.receive_text())["start"]
    options = TwilioFrameSerializer.InputParams(auto_hang_up=False)
    await take(websocket, TwilioFrameSerializer(start["streamSid"], params=options), 8000)


@app.websocket("/ws-client")
async def protobuf(websocket: WebSocket):
    await websocket.accept()
    await take(websocket, ProtobufFrameSerializer(), 16000)


@app.post("/api/offer")
async def webrtc(request: request_handler.SmallWebRTCRequest, tasks: BackgroundTasks):
    async def begin(connection):
        options = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
        tasks.add_task(talk, SmallWebRTCTransport(connection, options), 16000, rtvi=True)

    return await offers.handle_web_request(request, begin)


with socket.create_server(("127.0.0.1", 0)) as listener:
    print(f"port {listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
