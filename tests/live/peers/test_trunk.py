"""Kamailio as a trunk, with TLS, passwords and a registrar; and baresip as the phone behind it."""

import json
import re
import shutil
from pathlib import Path

import pytest

from callgauge.api.probe import Settings, probe
from callgauge.live import clock
from callgauge.live.transport import Dial
from tests.live.calling import place_call
from tests.live.peers.baresip import baresip, needs_baresip
from tests.live.peers.processes import running
from tests.live.transports.wires import until, wait_for_the_agent
from tests.ports import free_port

KAMAILIO = shutil.which("kamailio")
TLS = KAMAILIO and next(Path(KAMAILIO).parents[1].glob("lib/*/kamailio/modules/tls.so"), None)
pytestmark = [
    needs_baresip,
    pytest.mark.skipif(not TLS, reason="Debian's kamailio-tls-modules is absent"),
]

# A registration lasts 6 s. The user `desk` must have one to call; `lapsed` cannot renew one.
CONFIG = """\
#!KAMAILIO
enable_tls=yes
listen=udp:127.0.0.1:{port}
listen=tls:127.0.0.1:{tls_port}
auto_aliases=no
children=1
mpath="{modules}"
loadmodule "tls.so"
loadmodule "tm.so"
loadmodule "sl.so"
loadmodule "rr.so"
loadmodule "pv.so"
loadmodule "xlog.so"
loadmodule "siputils.so"
loadmodule "textops.so"
loadmodule "sanity.so"
loadmodule "auth.so"
loadmodule "usrloc.so"
loadmodule "registrar.so"
modparam("tls", "certificate", "{certificates}/server.pem")
modparam("tls", "private_key", "{certificates}/server.pem")
modparam("tls", "tls_method", "TLSv1.2+")
modparam("registrar", "min_expires", 1)
modparam("registrar", "max_expires", 6)
event_route[core:worker-one-init] {{ xlog("L_ERR", "ready\\n"); }}
request_route {{
    if (!sanity_check()) exit;
    if (has_totag()) {{
        if (loose_route() || t_check_trans()) t_relay();
        exit;
    }}
    if ($rm == "REGISTER") {{
        if (!pv_www_authenticate("pbx", "hunter22", "0")) {{
            www_challenge("pbx", "1");
        }} else if ($au == "lapsed" && registered("location", "$fu")) {{
            send_reply("403", "Account closed");
        }} else {{
            save("location");
            xlog("L_ERR", "$au is registered at $ct for $hdr(Expires) s\\n");
        }}
        exit;
    }}
    if (!pv_proxy_authenticate("pbx", "hunter22", "0")) {{
        proxy_challenge("pbx", "1");
    }} else if ($au == "desk" && !registered("location", "sip:desk@pbx")) {{
        send_reply("403", "Not registered");
    }} else if ($rU == "+14155550186") {{
        $var(why) = $rU + " is busy for " + $fU;
        send_reply("486", "$var(why)");
    }} else if ($rU == "+14155550153") {{
        append_to_reply("Retry-After: 5\\r\\n");
        send_reply("503", "CPS limit exceeded");
    }} else if ($rU == "+14155550123") {{
        consume_credentials();
        record_route();
        $ru = "sip:bot@127.0.0.1:{phone_port}";
        t_relay();
    }} else {{
        send_reply("404", "Not found");
    }}
}}
onreply_route {{ xlog("L_ERR", "$rm from $fU got $rs\\n"); }}
"""
NUMBER = "tel:+1-415-555-0123"
REGISTER = {"register": "true"}


@pytest.fixture(scope="module")
def servers(tmp_path_factory, certificates):
    folder = tmp_path_factory.mktemp("trunk")
    with baresip(tmp_path_factory.mktemp("phone"), certificates, "mediaenc=srtp-mand") as phone:
        port = free_port()
        ports = {"port": port, "tls_port": port + 1, "phone_port": phone[1]}
        config = CONFIG.format(modules=TLS.parent, certificates=certificates, **ports)
        (folder / "kamailio.cfg").write_text(config, "utf-8")
        command = [KAMAILIO, "-DD", "-E", "-Y", folder, "-f", folder / "kamailio.cfg"]
        with running(command, folder) as proxy:
            proxy.wait_for("ready")
            yield proxy, port


@pytest.fixture
def trunk(servers, trusted, monkeypatch):
    proxy, port = servers
    monkeypatch.setenv("CALLGAUGE_SIP_TRUNK", f"sip:127.0.0.1:{port + 1};transport=tls")
    monkeypatch.setenv("CALLGAUGE_SIP_USER", "trunk")
    monkeypatch.setenv("CALLGAUGE_SIP_PASSWORD", "hunter22")
    return proxy


def place(address, script=wait_for_the_agent, **dial):
    return clock.run(place_call(Dial(address, **dial), script))


def test_a_registration_is_made_renewed_and_withdrawn_around_a_call(trunk, monkeypatch):
    async def script(line):
        await until(lambda: line.listen().speech and trunk.output.count("desk is registered") > 1)

    monkeypatch.setenv("CALLGAUGE_SIP_USER", "desk")
    assert "needs --param register=true" in place(NUMBER).fault
    recording = place(NUMBER, script, parameters=REGISTER)
    assert (recording.fault, recording.ended_by) == (None, "caller")
    trunk.wait_for(r"BYE from desk got 200.*desk is registered at \S+ for 0 s")
    assert "Not registered" in place(NUMBER).fault


def test_a_registration_that_cannot_be_renewed_ends_the_call(trunk, monkeypatch):
    monkeypatch.setenv("CALLGAUGE_SIP_USER", "lapsed")
    recording = place(NUMBER, parameters=REGISTER)
    assert recording.connected
    assert recording.fault.startswith("the registration expired")
    assert "SIP 403 Account closed" in recording.fault
    trunk.wait_for("BYE from lapsed got 200")


@pytest.mark.parametrize(("parameters", "refused"), [({}, "call"), (REGISTER, "registration")])
def test_a_wrong_password(trunk, monkeypatch, parameters, refused):
    monkeypatch.setenv("CALLGAUGE_SIP_PASSWORD", "hunter23")
    fault = place(NUMBER, parameters=parameters).fault
    assert fault.startswith(f"the {refused} was refused with SIP 40")
    assert fault.endswith("check CALLGAUGE_SIP_USER and CALLGAUGE_SIP_PASSWORD")


@pytest.mark.parametrize(
    ("number", "cause"),
    [
        ("+14155550186", "SIP 486 *** is busy for ***: the line is busy"),
        ("+14155550153", "SIP 503 CPS limit exceeded (Retry-After: 5): the far end is down or at"),
        ("+14155550104", "SIP 404 Not found: check the number"),
    ],
)
def test_a_refusal_gives_its_cause_and_no_number(trunk, number, cause):
    assert cause in place(f"tel:{number}", caller_id="+14155550199").fault


def test_a_run_folder_holds_no_password_key_or_number(trunk, tmp_path):
    for number in ("+14155550186", "+14155550123"):
        settings = Settings(only=["greeting"], trials=1, caller_id="+14155550199")
        probe(f"tel:{number}", settings, out=tmp_path / number[-2:])
    assert json.loads((tmp_path / "23/run.json").read_bytes())["settings"]["agent"] == "tel:***23"
    for path in tmp_path.rglob("*.*"):
        assert not re.search(rb"hunter22|inline:[\w+/]{40}|55501(86|23|99)", path.read_bytes())
