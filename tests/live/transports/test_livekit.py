"""The official SDK, in a room of a stand-in server that names no STUN server."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from livekit import rtc

from benchmarks import rtc_ends
from benchmarks.bots import speech
from callgauge.errors import UsageError
from callgauge.live import clock
from callgauge.live.clip import Clip
from callgauge.live.line import Line
from callgauge.live.transport import Dial
from callgauge.live.transports import livekit
from tests.live.calling import ice_on_loopback, place_call
from tests.live.transports.wires import call, sound_s, until


@pytest.fixture(autouse=True)
def _keys_and_loopback(monkeypatch):
    for name, value in rtc_ends.KEYS.items():
        monkeypatch.setenv(name, value)
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    with ice_on_loopback():
        yield


async def stay(phone):
    await asyncio.Event().wait()


def test_a_whole_call():
    rooms, keys = [], []

    async def agent(phone):
        while abs(await anext(phone)).max() < 0.05:
            pass
        phone.heard("Hello?")
        phone.play(speech(1.0, 48000), 48000, "카드가 정지되었습니다 today")
        keys.extend([await phone.keys.get(), await phone.keys.get()])

    async def script(line):
        line.queue(Clip.of(speech(3.0, line.rate), line.rate))
        await until(lambda: line.listen().speech and line.now > line.listen().speech[-1].end + 0.5)
        await line.press("5")
        await line.press("#")
        await stay(line)

    parameters = {"agent": "clerk", "metadata": '{"a": 1}', "plan": "gold"}
    server = rtc_ends.livekit(agent, rooms.append)
    recording = call(server, script, caller_id="+15550100", parameters=parameters)
    assert (recording.fault, recording.ended_by) == (None, "agent")
    assert sound_s(recording) > 0.2  # The SDK's jitter buffer stretches and shrinks it.
    assert " ".join(note.text for note in recording.said) == "카드가 정지되었습니다 today"
    assert [note.text for note in recording.heard] == ["Hello?"]
    assert keys == ["5", "#"]
    [room] = rooms
    assert [track.source for track in room.published] == [rtc.TrackSource.SOURCE_MICROPHONE]
    assert room.claims.attributes == {"plan": "gold", "sip.phoneNumber": "+15550100"}
    [dispatch] = room.claims.room_config.agents
    assert (dispatch.agent_name, dispatch.metadata) == ("clerk", '{"a": 1}')
    assert not (room.claims.video.room_admin or room.claims.video.room_create)


def test_each_call_has_its_own_room_and_leaves_it():
    rooms = []

    async def main():
        async with rtc_ends.livekit(stay, rooms.append) as address:
            calls = [place_call(Dial(address), lambda _: asyncio.sleep(0)) for _ in range(2)]
            recordings = await asyncio.gather(*calls)
            await until(lambda: all(room.socket.closed for room in rooms))
            return recordings

    assert [recording.fault for recording in clock.run(main())] == [None, None]
    assert len({room.claims.video.room for room in rooms}) == 2
    assert not rooms[0].claims.room_config  # Any worker without a name is then sent.


@pytest.mark.parametrize(
    ("reason", "fault"),
    [("ROOM_DELETED", None), ("SERVER_SHUTDOWN", "LiveKit ended the call with SERVER_SHUTDOWN")],
)
def test_the_server_ends_the_call(reason, fault):
    async def agent(phone):
        await rooms[0].send(leave={"reason": reason, "action": "DISCONNECT"})
        await stay(phone)

    rooms = []
    recording = call(rtc_ends.livekit(agent, rooms.append))
    assert (recording.fault, recording.ended_by) == (fault, "fault" if fault else "agent")


def test_a_lost_connection_is_no_hanging_up():
    async def agent(phone):
        await rooms[0].socket.close()
        await stay(phone)

    rooms = []
    assert call(rtc_ends.livekit(agent, rooms.append)).fault == "the room's connection was lost"


def test_no_agent_comes(monkeypatch):
    async def give_up(self):
        await publish(self)
        self._settled.wait = lambda: asyncio.wait_for(stay(None), 0.2)

    publish = livekit.Room._publish
    monkeypatch.setattr(livekit.Room, "_publish", give_up)
    recording = call(rtc_ends.livekit(None))
    assert not recording.connected
    assert "is its worker running" in recording.fault


def test_a_wrong_secret_is_the_cause_and_no_token_is_shown(monkeypatch, capfd):
    monkeypatch.setenv("LIVEKIT_API_SECRET", "wrong-" * 8)
    fault = call(rtc_ends.livekit(stay)).fault
    assert "401" in fault
    assert "check LIVEKIT_API_KEY" in fault
    assert "eyJ" not in fault + capfd.readouterr().err


def test_a_rate_limit_is_the_cause():
    @asynccontextmanager
    async def limited():
        async def refuse(request):
            return web.Response(status=429, text="too many participants")

        async with rtc_ends.site(web.get("/{path:.*}", refuse)) as host:
            yield f"livekit+ws://{host}"

    assert "429" in call(limited()).fault


def test_a_join_that_is_given_up_on_is_finished_and_left():
    """The SDK would end this process 15 s after a join that nobody was waiting for."""
    rooms, lines = [], []

    async def main():
        async with rtc_ends.livekit(stay, rooms.append) as address:
            lines.append(Line(Dial(address)))
            calling = asyncio.create_task(lines[0].run(stay))
            await asyncio.sleep(0)
            await asyncio.sleep(0)
            for task in asyncio.all_tasks() - {asyncio.current_task()}:  # As Ctrl-C does.
                task.cancel()
            await asyncio.wait([calling])
            await until(lambda: rooms and rooms[0].socket.closed)

    clock.run(main())
    assert lines[0]._transport._joining.result() is None


@pytest.mark.parametrize(
    ("dial", "cause"),
    [
        (Dial("livekit:bot:make"), "agentsession:module:factory"),
        (Dial("livekit+wss://example.org?access_token=abcdef"), r"token=\*\*\*' should have"),
        (Dial("livekit+wss://example.org", headers={"A": "b"}), "no --header"),
    ],
)
def test_a_wrong_dial_is_refused_before_any_call(dial, cause):
    with pytest.raises(UsageError, match=cause):
        Line(dial)


def test_keys_are_needed_and_only_the_cloud_is_paid(monkeypatch):
    assert Line(Dial("livekit+wss://name.livekit.cloud")).paid
    assert not Line(Dial("livekit+ws://localhost:7880")).paid
    monkeypatch.delenv("LIVEKIT_API_SECRET")
    with pytest.raises(UsageError, match="LIVEKIT_API_SECRET"):
        Line(Dial("livekit+ws://localhost:7880"))
