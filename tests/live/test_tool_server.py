"""A call's tools over HTTP, on a server that the test starts."""

import asyncio
import json
from http.client import HTTPConnection

import pytest

from callgauge.errors import UsageError
from callgauge.live.reference import ReferenceAgent, Settings
from callgauge.live.tool_server import ServedTools, ToolAddress, ToolServer
from callgauge.live.transport import Dial, LineFault
from callgauge.scenario.pack import load_for_run
from callgauge.scenario.world import World
from tests.endpoint import completion, serve

(SHOP,), _ = load_for_run(["deliveries"], "en")
ORDER = {"order_number": "82536419"}


@pytest.fixture(scope="module")
def server():
    with ToolServer(ToolAddress()) as running:
        yield running


def test_each_token_reaches_its_own_world_and_dies_with_its_call(server):
    first, second = World(SHOP), World(SHOP)
    assert server.server_address[0] == "127.0.0.1"
    with (
        server.admitting(Dial("twilio+ws://localhost/ws"), first, "Be kind.") as one,
        server.admitting(Dial("sip:bot@localhost"), second, "") as two,
    ):
        tools = ServedTools.offered(one)
        assert (tools.instructions, tools.definitions) == ("Be kind.", first.definitions)
        assert "cancelled" in tools.call("cancel_order", ORDER)
        assert "packing" in ServedTools.offered(two).call("find_order", ORDER)
    for late in (tools, ServedTools(tools.port, "")):
        with pytest.raises(LineFault, match="401"):
            late.call("cancel_order", ORDER)
    assert len(first.steps) == len(second.steps) == 1


def test_audiosocket_takes_the_calls_id_for_its_token_and_a_bad_body_is_a_mistake(server):
    world = World(SHOP)
    with server.admitting(Dial("audiosocket://localhost:9092"), world, "") as dial:
        link = HTTPConnection(*server.server_address)
        headers = {"Authorization": f"Bearer {dial.parameters['uuid']}"}
        link.request("POST", "/tools/find_order", "order 5", headers)
        assert "takes: order_number" in json.load(link.getresponse())["error"]
    assert world.steps[0].status == "bad_arguments"


def test_a_port_in_use_is_named(server):
    with pytest.raises(UsageError, match="cannot serve the tools"):
        ToolServer(ToolAddress(port=server.server_address[1]))


def test_the_served_agent_takes_only_the_address_that_a_local_caller_gives(server):
    offer = {"callgauge_tools_url": f"{server.url}/elsewhere", "callgauge_token": "t"}
    assert ServedTools.offered(Dial("reference", parameters=offer)) is None


def talk(agent, dial, *lines):
    async def main():
        agent.begin(dial)
        return [await agent.reply(line) for line in lines]

    return asyncio.run(main())


def test_the_reference_agent_does_a_task_over_http_by_rules_or_by_a_model(server):
    world = World(SHOP)
    with server.admitting(Dial("pipecat+ws://localhost"), world, SHOP.policy) as dial:
        said = talk(ReferenceAgent(), dial, "Move my delivery.", "8253-6419", "March 9", "Yes.")
        assert "I have moved" in said[-1]
        with serve(completion(tools=[("cancel_order", ORDER)]), "Done.") as model:
            agent = ReferenceAgent(Settings(brain_url=model.url, brain_model="m"))
            assert talk(agent, dial, "Cancel 82536419.") == ["Done."]
    assert "online shop" in model.requests[0].prompt
    assert world.matching("orders", {"delivery_date": "2027-03-09", "status": "cancelled"})


def test_arguments_sent_in_chunks_are_read(server):
    world, body = World(SHOP), json.dumps(ORDER).encode()
    with server.admitting(Dial("sip:bot@localhost"), world, "") as dial:
        link = HTTPConnection(*server.server_address)
        headers = {"Authorization": f"Bearer {dial.headers['X-Callgauge-Token']}"}
        link.request("POST", "/tools/find%5Forder", iter([body[:20], body[20:]]), headers)
        assert "packing" in link.getresponse().read().decode()
