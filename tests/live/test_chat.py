import asyncio
import json

import pytest
from websockets.asyncio.server import serve as serve_websocket

from callgauge.errors import UsageError
from callgauge.live.chat import (
    check_chat,
    open_chat,
    takes_calls,
    takes_text,
)
from callgauge.live.chat_model import Answer, CutShortFault
from callgauge.live.transport import Dial, LineFault
from tests.endpoint import Raw, completion, serve


class Orders:
    definitions = ({"name": "find", "parameters": {"type": "object"}},)

    def call(self, name, arguments):
        return f"order {arguments['id']} is late"


class Counter:
    turns = 0

    async def reply(self, text):
        self.turns += 1
        return f"{self.turns}: {text}"


async def talk(dial, *texts, model=None):
    async with open_chat(dial, model) as chat:
        return [await chat.say(text) for text in texts]


def test_a_chat_endpoint_gets_the_whole_conversation_and_its_tools_results():
    with serve("Which?", completion(tools=[("find", {"id": 7})]), "It is late.") as server:
        dial = Dial(f"chat+{server.url}", parameters={"instructions": "Be brief."}, tools=Orders())
        answers = asyncio.run(talk(dial, "My order?", "Seven", model="m"))
    assert answers == [Answer("Which?"), Answer("It is late.", (("find", {"id": 7}),))]
    last = server.requests[-1].json
    assert (last["model"], last.get("stream")) == ("m", None)
    assert [m["content"] for m in last["messages"]] == [
        *("Be brief.", "My order?", "Which?", "Seven", "", "order 7 is late")
    ]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(completion(tools=[("find", {})]), "without answering"), (Raw(401, b"bad sk-12345"), "")],
)
def test_no_answer_is_a_fault_without_the_key(reply, cause, monkeypatch):
    monkeypatch.setenv("CALLGAUGE_API_KEY", "sk-12345")
    with serve(reply) as server, pytest.raises(LineFault) as raised:
        asyncio.run(talk(Dial(f"chat+{server.url}"), "Hello"))
    assert cause in str(raised.value)
    assert "sk-12345" not in str(raised.value)


@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_a_reply_that_was_ended_early_is_not_silence(reason):
    cut = completion("Your", finish_reason=reason)
    with serve(cut) as server, pytest.raises(CutShortFault) as raised:
        asyncio.run(talk(Dial(f"chat+{server.url}"), "Hello"))
    assert (raised.value.reason, raised.value.text) == (reason, "Your")


def test_each_conversation_gets_a_fresh_agent():
    for _ in range(2):
        assert [a.text for a in asyncio.run(talk(Dial(Counter), "a", "b"))] == ["1: a", "2: b"]


def test_the_reference_agent_answers_with_no_model():
    [answer] = asyncio.run(talk(Dial("reference", "ko"), "카드를 잃어버렸어요"))
    assert "정지" in answer.text


def test_realtime_in_text():
    sent = []
    outputs = [
        {"type": "function_call", "call_id": "c", "name": "find", "arguments": '{"id": 7}'},
        {"type": "message", "content": [{"type": "output_text", "text": "It is late."}]},
    ]

    async def agent(socket):
        await socket.send(json.dumps({"type": "session.created"}))
        async for message in socket:
            sent.append(event := json.loads(message))
            if event["type"] == "session.update":
                await socket.send(json.dumps({**event, "type": "session.updated"}))
            elif event["type"] == "response.create":
                response = {"status": "completed", "output": [outputs.pop(0)]}
                await socket.send(json.dumps({"type": "response.done", "response": response}))

    async def main():
        async with serve_websocket(agent, "127.0.0.1", 0) as server:
            port = server.sockets[0].getsockname()[1]
            return await talk(Dial(f"openai+ws://127.0.0.1:{port}", tools=Orders()), "Order 7?")

    assert asyncio.run(main()) == [Answer("It is late.", (("find", {"id": 7}),))]
    assert sent[0]["session"]["output_modalities"] == ["text"]
    assert sent[-2]["item"]["output"] == "order 7 is late"


def test_what_each_agent_takes():
    dials = [Dial(agent) for agent in ("chat+http://127.0.0.1/v1", Counter, "reference")]
    assert [(takes_text(d), takes_calls(d)) for d in dials] == [(1, 0), (1, 0), (1, 1)]
    with pytest.raises(UsageError, match="takes no text"):
        check_chat(Dial("twilio+ws://127.0.0.1/ws"))
    with pytest.raises(UsageError, match="CALLGAUGE_API_KEY"):
        check_chat(Dial("chat+http://user:secret@127.0.0.1/v1"))


def test_a_reply_need_not_be_async():
    class Plain:
        def reply(self, text):
            return text.upper()

    assert asyncio.run(talk(Dial(Plain), "hi")) == [Answer("HI")]
