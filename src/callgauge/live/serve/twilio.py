"""An agent behind Twilio's bidirectional Media Streams."""

import json

from callgauge.live.serve._websocket import WebSocketEnd
from callgauge.live.transports._websocket import Message, json_object
from callgauge.live.transports._wire import PHONE_RATE
from callgauge.live.transports.twilio import from_payload, to_payload


class TwilioEnd(WebSocketEnd):
    protocol = "Twilio"
    address = "twilio+ws://{}/ws"

    async def begin(self) -> None:
        while (event := json_object(await self.socket.recv()))["event"] != "start":
            pass
        self._stream = str(event["start"]["streamSid"])
        self.take_parameters(event["start"].get("customParameters"))
        self.caller_id = self.parameters.get("from_number")

    def receive(self, message: Message) -> None:
        event = json_object(message)
        match event["event"]:
            case "media":
                self.hear(from_payload(event["media"]["payload"]), PHONE_RATE)
            case "dtmf":
                self.hear_key(event["dtmf"]["digit"])

    def send_audio(self, pcm: bytes, rate: int) -> None:
        self._event("media", media={"payload": to_payload(pcm)})

    def drop_audio(self) -> None:
        self._event("clear")

    def _event(self, event: str, **body: object) -> None:
        self.send(json.dumps({"event": event, "streamSid": self._stream, **body}))


listen = TwilioEnd.listen
