"""The vendors' own SDKs call a served agent, and their types check what callgauge would send.

Their pins conflict with ours, so `CALLGAUGE_TEST_VENDORS` names the Python of another environment.
`.ci/run` shows what to install there.
"""

import asyncio
import json
import os
import ssl
from contextlib import asynccontextmanager, closing, nullcontext, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme

from callgauge.live.serve import serving
from callgauge.live.transport import Dial
from tests.live.transports.test_realtime import Shop
from tests.live.transports.test_vendors import Mock, play
from tests.live.transports.wires import receive, send, tone

PYTHON = os.environ.get("CALLGAUGE_TEST_VENDORS")
pytestmark = pytest.mark.skipif(
    not PYTHON,
    reason="set CALLGAUGE_TEST_VENDORS to a Python that has elevenlabs, google-genai and "
    "vapi_server_sdk",
)
EVERY_SETTING = {
    "elevenlabs": {"instructions": "a", "first_message": "b", "language": "ko", "voice": "c"},
    "gemini": {
        "instructions": "a",
        "voice": "Kore",
        "silence_duration_ms": "700",
        "prefix_padding_ms": "20",
        "start_sensitivity": "high",
        "end_sensitivity": "low",
        "interrupt_response": "false",
    },
    "vapi": {"first_message": "a", "name": "b"},
}


def sent_to(vendor):
    later = []

    async def scene(mock):
        if vendor == "gemini":
            later.extend([await receive(mock.socket), await receive(mock.socket)])
            call = {"id": "a", "name": "find", "args": {"order": 7}}
            await send(mock.socket, toolCall={"functionCalls": [call]})
            later.append(await mock.expect("toolResponse"))

    play(mock := Mock(vendor, scene), parameters=EVERY_SETTING[vendor], tools=Shop())
    return [mock.asked, *later]


@asynccontextmanager
async def behind_tls(port, folder):
    """Google's SDK speaks nothing but TLS."""

    async def copy(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)

    async def take(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(folder / "authority.pem")
    with closing(await asyncio.start_server(take, "127.0.0.1", 0, ssl=tls)) as server:
        yield server.sockets[0].getsockname()[1]


@pytest.mark.parametrize(
    ("vendor", "rate"), [("elevenlabs", 16000), ("gemini", 24000), ("vapi", 16000)]
)
def test_the_vendors_sdk_holds_a_call(vendor, rate, tmp_path, monkeypatch):
    for module in ("_calls", "vapi"):  # An SDK may stop for many seconds to build its types.
        monkeypatch.setattr(f"callgauge.live.serve.{module}.IDLE_LIMIT_S", 180)
    levels, faults, sent = [], [], json.dumps(sent_to(vendor))

    async def agent(phone):
        levels.append((await anext(phone)).max())
        phone.heard("여보세요")
        phone.play(tone(30, phone.rate), text="네, 말씀하세요")
        phone.clear()
        phone.play(tone(0.1, phone.rate), text="Yes?")
        while (await anext(phone)).any():
            pass

    async def main():
        async with serving(Dial(agent), vendor, on_fault=faults.append) as address:
            port = urlsplit(address).port
            front = behind_tls(port, tmp_path) if vendor == "gemini" else nullcontext(port)
            async with front as port:
                script = Path(__file__).with_name("vendor_clients.py")
                client = await asyncio.create_subprocess_exec(
                    *(Path(PYTHON).absolute(), script, vendor, str(port), sent),
                    cwd=tmp_path,
                    env={"no_proxy": "*"},  # No key or proxy of the developer's reaches an SDK.
                    stdout=asyncio.subprocess.PIPE,
                )
                try:
                    return (await asyncio.wait_for(client.communicate(), 180))[0]
                finally:
                    with suppress(ProcessLookupError):
                        client.kill()

    assert json.loads(asyncio.run(main())) == {
        "audio_bytes": round(30.1 * rate) * 2,
        "said": ["네, 말씀하세요", "Yes?"],
        "heard": ["여보세요"],
        "interrupted": 1,
    }
    assert (levels, faults) == ([pytest.approx(1, abs=0.001)], [])
