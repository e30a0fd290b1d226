"""Kamailio as a proxy that authenticates and stays in the route, between both ends of ours."""

import asyncio
import shutil
from pathlib import Path

import pytest

from callgauge import audio
from callgauge.live import clock
from callgauge.live.serve import serving
from callgauge.live.transport import Dial
from callgauge.sample import RECORDING
from tests.live.calling import place_call
from tests.live.peers.processes import running
from tests.live.transports.wires import sound_s, until, wait_for_the_agent
from tests.ports import free_port

KAMAILIO = shutil.which("kamailio")
pytestmark = pytest.mark.skipif(not KAMAILIO, reason="Debian's kamailio is absent")

CONFIG = """\
#!KAMAILIO
listen=udp:127.0.0.1:{port}
listen=tcp:127.0.0.1:{port}
auto_aliases=no
children=1
mpath="{modules}"
loadmodule "tm.so"
loadmodule "sl.so"
loadmodule "rr.so"
loadmodule "pv.so"
loadmodule "xlog.so"
loadmodule "siputils.so"
loadmodule "textops.so"
loadmodule "sanity.so"
loadmodule "auth.so"
event_route[core:worker-one-init] {{ xlog("L_ERR", "ready\\n"); }}
request_route {{
    if (!sanity_check()) exit;
    if (has_totag()) {{
        if (loose_route() || t_check_trans()) t_relay();
        exit;
    }}
    if (!pv_proxy_authenticate("pbx", "hunter22", "0")) {{
        proxy_challenge("pbx", "1");
        exit;
    }}
    consume_credentials();
    record_route();
    $ru = "{agent}";
    t_relay();
}}
onreply_route {{ xlog("L_ERR", "$rm got $rs\\n"); }}
"""


@pytest.mark.parametrize("transport", ["udp", "tcp"])
@pytest.mark.parametrize("ended_by", ["caller", "agent"])
def test_a_call_through_it(tmp_path, monkeypatch, transport, ended_by):
    async def agent(phone):
        await asyncio.sleep(0.1)
        # The caller waits for speech, and a tone passes for that only by chance.
        phone.play(audio.read(RECORDING, phone.rate)[0][1, phone.rate // 2 : 3 * phone.rate // 2])
        await phone.played()
        keys.append(await phone.keys.get())
        await asyncio.sleep(0.1 if ended_by == "agent" else 60)

    async def script(line):
        await until(lambda: line.listen().speech and not line.queued_s)
        await line.press("5")
        await (wait_for_the_agent(line) if ended_by == "agent" else until(lambda: keys))

    async def main():
        port = free_port()
        modules = next(Path(KAMAILIO).parents[1].glob("lib/*/kamailio/modules"))
        async with serving(Dial(agent), "sip") as address:
            config = tmp_path / "kamailio.cfg"
            config.write_text(CONFIG.format(port=port, modules=modules, agent=address), "utf-8")
            with running([KAMAILIO, "-DD", "-E", "-Y", tmp_path, "-f", config], tmp_path) as proxy:
                proxy.wait_for("ready")
                dial = Dial(f"sip:bot@127.0.0.1:{port};transport={transport}")
                recording = await place_call(dial, script)
                await until(lambda: "BYE got 200" in proxy.output)
        return recording

    keys = []
    monkeypatch.setenv("CALLGAUGE_SIP_USER", "desk")
    monkeypatch.setenv("CALLGAUGE_SIP_PASSWORD", "hunter22")
    recording = clock.run(main())
    assert (recording.fault, recording.ended_by, keys) == (None, ended_by, ["5"])
    assert sound_s(recording) > 0.1
