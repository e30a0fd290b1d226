"""A task's instructions and tools reach a hosted agent in the way that its protocol has."""

import asyncio
import json

import pytest

from callgauge.api.run import Settings, run
from callgauge.speech.recognition import RecognizerSpec
from tests.live.transports.test_vendors import Mock
from tests.live.transports.wires import send
from tests.suites.tasks.test_in_voice import babbling_caller  # noqa: F401

ORDER = {"order_number": "82536419"}


async def gemini(mock):
    setup = mock.asked["setup"]
    assert setup["systemInstruction"]["parts"][0]["text"]
    assert "find_order" in [tool["name"] for tool in setup["tools"][0]["functionDeclarations"]]
    await send(mock.socket, toolCall={"functionCalls": [{"name": "find_order", "args": ORDER}]})
    [answer] = (await mock.expect("toolResponse"))["toolResponse"]["functionResponses"]
    mock.result = answer["response"]["output"]


async def elevenlabs(mock):
    assert mock.asked["conversation_config_override"] == {}
    assert set(mock.asked["dynamic_variables"]) == {"callgauge_tools_url", "callgauge_token"}
    call = {"tool_name": "find_order", "tool_call_id": "a", "parameters": ORDER}
    await send(mock.socket, type="client_tool_call", client_tool_call=call)
    mock.result = (await mock.expect("client_tool_result"))["result"]


@pytest.mark.parametrize("scene", [gemini, elevenlabs])
def test_the_agents_call_of_a_tool_is_answered_from_the_tasks_world(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(RecognizerSpec, "load", lambda self: None)  # The agent never speaks.
    mock = Mock(scene.__name__, scene)

    async def main():
        settings = Settings(only="cancel-order", trials=1, preset_trials=0)
        async with mock.serving() as address:
            await asyncio.to_thread(run, "deliveries", address, settings, out=tmp_path)

    asyncio.run(main())
    assert ORDER["order_number"] in json.dumps(json.loads(mock.result))
    assert "error" not in mock.result
