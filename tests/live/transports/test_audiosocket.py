import asyncio
import time
import uuid

import pytest

from callgauge.audio import pcm
from tests.live.transports.wires import call, sound_s, tcp, tone, until

ADDRESS = "audiosocket://{}"


def message(kind, payload=b""):
    return bytes([kind]) + len(payload).to_bytes(2) + payload


def test_what_asterisk_would_send():
    got, call_id = bytearray(), uuid.uuid4()

    async def agent(reader, writer):
        while data := await reader.read(4096):
            got.extend(data)

    async def script(line):
        await until(lambda: len(got) > 400)
        await line.press("#")
        await line._transport.close()
        await until(lambda: got.endswith(message(3, b"#") + message(0)))

    recording = call(tcp(ADDRESS, agent), script, parameters={"uuid": str(call_id)})
    assert recording.fault is None
    assert got.startswith(message(1, call_id.bytes) + message(0x10, bytes(320)))


def test_audio_plays_at_the_rate_of_its_type_however_it_is_split():
    async def agent(reader, writer):
        data = message(0x12, pcm.encode(tone(0.1, 16000)))
        for part in (data[:1], data[1:100], data[100:]):
            writer.write(part)
            await reader.read(400)
        await reader.read()

    played = lambda line: until(lambda: line._playout.pcm and not line.queued_s)  # noqa: E731
    recording = call(tcp(ADDRESS, agent), played)
    assert recording.agent.rate == 16000
    assert sound_s(recording) == pytest.approx(0.1, abs=0.006)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (message(0xFF, b"\x04"), "AudioSocket error 0x04"),
        (message(0x10, b"odd"), "not 16-bit PCM"),
        (message(0x18, bytes(320)), "audio at 192000 Hz"),
        (message(0x10, bytes(320))[:99], "closed in it"),
        (message(0x10, bytes(64000)) * 40, "flooded"),
    ],
    ids=range(5),
)
def test_bad_messages(data, cause):
    async def agent(reader, writer):
        writer.write(data)
        writer.write_eof()
        await reader.read()

    assert cause in call(tcp(ADDRESS, agent)).fault


def frames(samples):
    return b"".join(message(0x10, pcm.encode(frame)) for frame in samples.reshape(-1, 160))


@pytest.mark.parametrize(
    "burst", [frames(tone(1)), message(0x10, pcm.encode(tone(3)))], ids=["frames", "one message"]
)
def test_unpaced_sound_is_lost_and_named(burst):
    async def agent(reader, writer):
        writer.write(burst)
        await reader.read()

    recording = call(tcp(ADDRESS, agent))
    assert "Asterisk has no queue" in recording.fault
    assert sound_s(recording) < 0.7


@pytest.mark.parametrize(
    ("burst", "stall_s"),
    [(frames(tone(0.4)), 0), (frames(0 * tone(2)), 0), (frames(tone(1)), 1)],
    ids=["a head start", "silence", "our own stall"],
)
def test_a_burst_that_costs_the_caller_nothing_is_no_fault(burst, stall_s):
    async def agent(reader, writer):
        await reader.readexactly(400)
        writer.write(burst)
        time.sleep(stall_s)
        await reader.read()

    async def script(line):
        await until(lambda: line._playout.pcm)
        await asyncio.sleep(0.1)

    assert call(tcp(ADDRESS, agent), script).fault is None
