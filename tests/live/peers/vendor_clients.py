"""Calls a served agent with a vendor's own SDK, and prints what came of it as JSON.

    python vendor_clients.py VENDOR PORT SENT

`SENT` is a JSON list of what callgauge's own client sends, to be checked against the SDK's types.
This runs in an environment of its own, without callgauge. It calls only 127.0.0.1.
"""

import asyncio
import json
import ssl
import sys

# Its base64 has both of the characters in which the standard and the URL-safe kinds differ.
LOUD = b"\xfb\x7f\xfe\xbf\xff\xff" * 320
# Sent on an interruption, to show the agent that it has been heard.
QUIET = bytes(640)
got = {"audio_bytes": 0, "said": [], "heard": [], "interrupted": 0}


def assert_known(model):
    """Fern's types keep a field that they do not know, where they could refuse it."""
    if isinstance(model, list):
        for each in model:
            assert_known(each)
    elif hasattr(model, "model_extra"):
        assert not model.model_extra, model.model_extra
        for name in model.model_fields_set:
            assert_known(getattr(model, name))


async def elevenlabs(port, sent):
    from elevenlabs import ElevenLabs
    from elevenlabs.conversational_ai import conversation as sdk
    from elevenlabs.types import ConversationInitiationClientDataRequestInput as Start

    assert sent[0].pop("type") == sdk.ClientToOrchestratorEvent.CONVERSATION_INITIATION_CLIENT_DATA
    assert_known(Start.model_validate(sent[0]))

    class Audio(sdk.AudioInterface):
        def start(self, input_callback):
            self.send = input_callback
            self.send(LOUD)

        def stop(self):
            pass

        def output(self, audio):
            got["audio_bytes"] += len(audio)

        def interrupt(self):
            got["interrupted"] += 1
            self.send(QUIET)

    conversation = sdk.Conversation(
        ElevenLabs(api_key="key", base_url=f"http://127.0.0.1:{port}"),
        "agent",
        requires_auth=True,
        audio_interface=Audio(),
        callback_agent_response=got["said"].append,
        callback_user_transcript=got["heard"].append,
    )
    conversation.start_session()
    assert conversation.wait_for_session_end()


async def gemini(port, sent):
    from google import genai
    from google.genai import errors, types

    # The SDK sends this field as callgauge does, but leaves it out of its type for a setup.
    types.RealtimeInputConfig.model_validate(sent[0]["setup"].pop("realtimeInputConfig"))
    for message in sent:
        types.LiveClientMessage.model_validate_json(json.dumps(message))  # It forbids extras.
    pcm = "audio/pcm;rate=16000"
    tls = ssl.create_default_context(cafile="authority.pem")
    options = {"base_url": f"https://127.0.0.1:{port}", "async_client_args": {"ssl": tls}}
    client = genai.Client(api_key="key", vertexai=False, http_options=options)
    async with client.aio.live.connect(
        model="a", config={"response_modalities": ["AUDIO"]}
    ) as live:
        await live.send_realtime_input(audio={"data": LOUD, "mime_type": pcm})
        try:
            while True:
                async for message in live.receive():
                    content = message.server_content
                    got["audio_bytes"] += len(message.data or b"")
                    if content.interrupted:
                        got["interrupted"] += 1
                        await live.send_realtime_input(audio={"data": QUIET, "mime_type": pcm})
                    if content.output_transcription:
                        got["said"].append(content.output_transcription.text.strip())
                    if content.input_transcription:
                        got["heard"].append(content.input_transcription.text)
        except errors.APIError as closed:
            assert closed.code == 1000


async def vapi(port, sent):
    """The SDK makes the call, and has no client for its WebSocket; its types read the messages."""
    import vapi as sdk
    from websockets.asyncio.client import connect

    [asked] = sent
    assert_known(sdk.AssistantOverrides.model_validate(asked["assistantOverrides"]))
    transport = sdk.CreateCallDtoTransport_VapiWebsocket.model_validate(asked["transport"])
    assert_known(transport)
    client = sdk.Vapi(token="key", base_url=f"http://127.0.0.1:{port}")
    call = client.calls.create(assistant_id=asked["assistantId"], transport=transport)
    assert isinstance(call, sdk.Call)
    url = call.transport.model_extra["websocketCallUrl"]
    assert url.startswith("ws://127.0.0.1:")
    async with connect(url) as socket:
        await socket.send(LOUD)
        async for message in socket:
            if isinstance(message, bytes):
                got["audio_bytes"] += len(message)
            elif (event := json.loads(message))["type"] == "transcript":
                assert_known(said := sdk.ClientMessageTranscript.model_validate(event))
                got["heard" if said.role == "user" else "said"].append(said.transcript)
            elif event["type"] == "user-interrupted":
                got["interrupted"] += 1
                await socket.send(QUIET)


if __name__ == "__main__":
    vendor, port, sent = sys.argv[1:]
    asyncio.run(globals()[vendor](int(port), json.loads(sent)))
    print(json.dumps(got))
