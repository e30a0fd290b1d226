"""TLS, SRTP, registration and `tel:` against a scripted far end; `peers` has real ones."""

import asyncio
import re
from base64 import b64decode, b64encode
from contextlib import asynccontextmanager

import pytest
from pylibsrtp import Policy, Session

from benchmarks.sip_tls import behind_tls, certify
from callgauge.errors import UsageError
from callgauge.live.line import Line
from callgauge.live.serve import serving
from callgauge.live.transport import Dial, LineFault
from callgauge.live.transports import _wire, tel
from tests.live.transports.test_sip import hang_up, peer, request, rtp
from tests.live.transports.wires import call, sound_s, tcp, tone, until

KEY, NEW_KEY = (b64encode(bytes([n]) * 30).decode() for n in (1, 2))
SUITE = "AES_CM_128_HMAC_SHA1_32"


@asynccontextmanager
async def secured(far_end, folder):
    async with far_end as address, behind_tls(address, folder) as secure:
        yield secure


def srtp_sdp(far, key=f"{KEY}|2^31"):
    return far.sdp(proto="RTP/SAVP") + f"a=crypto:2 {SUITE} inline:{key}\r\n"


def session(key, direction=Policy.SSRC_ANY_OUTBOUND):
    profile = Policy.SRTP_PROFILE_AES128_CM_SHA1_32
    return Session(Policy(b64decode(key), direction, srtp_profile=profile))


async def answer(far, sdp):
    far.invite = await far.expect("INVITE sips:")
    far.respond(far.invite, "200 OK", body=sdp)
    await far.expect("ACK")


def test_a_certificate_must_be_trusted_and_name_the_host(trusted, tmp_path, monkeypatch):
    async def never(far):
        pass

    certify(tmp_path)
    assert "not trusted (" in call(secured(peer(never), tmp_path)).fault
    certify(tmp_path, "pbx.invalid")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    _wire.tls.cache_clear()
    assert "mismatch" in call(secured(peer(never), tmp_path)).fault


@pytest.mark.parametrize("reply", [b"", b"SIP/2.0 400 Bad Request\r\n\r\n"])
def test_tls_to_a_plain_port(reply):
    async def plain(reader, writer):
        await reader.read(5000)
        writer.write(reply)

    assert "does that port take TLS?" in call(tcp("sips:bot@{}", plain)).fault


def test_the_second_suite_and_a_new_key_in_mid_call(trusted):
    async def scene(far):
        await answer(far, srtp_sdp(far))
        ours = re.search(rf"a=crypto:2 {SUITE} inline:(\S+)", far.invite.text)[1]
        opening = session(ours, Policy.SSRC_ANY_INBOUND)
        for n, key in enumerate((KEY, NEW_KEY)):
            far.ask("INVITE", n, srtp_sdp(far, key))
            assert re.findall(r"inline:(\S+)", (await far.expect("SIP/2.0 200")).text) == [ours]
            far.ask("ACK", n)
            sent = await far.rtp.came.get()
            assert sent[12:172] != opening.unprotect(sent)[12:] == b"\xff" * 160
            packet = session(key).protect(rtp(n * 800, b"\x20" * 800, sequence=n))
            for _ in range(2):  # What comes twice plays once.
                far.rtp.send(packet)
            await asyncio.sleep(0.3)
        await far.leave()

    recording = call(secured(peer(scene), trusted))
    assert recording.fault is None
    assert sound_s(recording) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("key", [f"{KEY}|2^20|1:4", f"{KEY} UNENCRYPTED_SRTP", KEY[:-4]])
def test_a_key_that_cannot_be_used_is_not_quoted(trusted, key):
    async def scene(far):
        await answer(far, srtp_sdp(far, key))
        await far.be_left()

    fault = call(secured(peer(scene), trusted)).fault
    assert "no SRTP key" in fault
    assert KEY[:8] not in fault


def test_our_keys_are_fresh_and_struck_out_of_a_refusal(trusted):
    async def scene(far):
        invite = await far.expect("INVITE")
        keys.extend(re.findall(r"inline:(\S+)", invite.text))
        far.respond(invite, f"488 Bad key {keys[-1]}")

    keys = []
    for _ in range(2):
        assert "SIP 488 Bad key ***: " in call(secured(peer(scene), trusted)).fault
    assert len(set(keys)) == 4


@pytest.mark.parametrize("at_once", [True, False])
def test_audio_is_never_sent_in_the_clear(trusted, at_once):
    async def scene(far):
        await answer(far, far.sdp() if at_once else srtp_sdp(far))
        if not at_once:
            await far.packet()
            far.ask("INVITE", 1, far.sdp())
            await far.expect("SIP/2.0 488")
        await far.be_left()
        while not far.rtp.came.empty():
            assert not at_once and b"\xff" * 160 not in far.rtp.came.get_nowait()

    assert "would not encrypt" in call(secured(peer(scene), trusted)).fault


def test_audio_under_another_key_ends_the_call_unplayed(trusted):
    async def scene(far):
        await answer(far, srtp_sdp(far))
        await far.packet()
        sealing = session(NEW_KEY)
        for n in range(25):
            far.rtp.send(sealing.protect(rtp(n * 160, b"\x20" * 160, sequence=n)))
        await far.be_left()

    recording = call(secured(peer(scene), trusted))
    assert "key does not open" in recording.fault
    assert sound_s(recording) == 0


def test_a_served_agent_answers_srtp(trusted):
    async def agent(phone):
        keys.append(await phone.keys.get())
        phone.play(tone(0.3))
        await phone.played()
        await asyncio.sleep(0.3)

    async def script(line):
        await line.press("5")
        await until(lambda: False)

    keys = []
    recording = call(secured(serving(Dial(agent), "sip"), trusted), script)
    assert (recording.fault, recording.ended_by, keys) == (None, "agent", ["5"])
    assert sound_s(recording) > 0.1


def test_a_registration_whose_renewal_goes_unanswered_expires(monkeypatch):
    async def scene(far):
        far.respond(await far.expect("REGISTER sip:127"), "423 Too Brief", "Min-Expires: 600")
        asked = await far.expect("REGISTER")
        assert (asked.get_header("Expires"), asked.to_addr.uri.user) == ("600", "desk")
        others = "<sip:desk@phone.invalid>;expires=3600"
        far.respond(asked, "200 OK", f"Contact: {others}, {asked.get_header('Contact')};expires=3")
        await far.answer()
        for method, status in (("OPTIONS", 200), ("INVITE", 486)):
            far._send(*request(method, "another call"), body="")
            await far.expect(f"SIP/2.0 {status}")
        assert (await far.expect("REGISTER")).call_id == asked.call_id
        await far.be_left()
        withdrawal = await far.expect("REGISTER")
        assert withdrawal.get_header("Expires") == "0"
        far.respond(withdrawal, "200 OK")

    monkeypatch.setenv("CALLGAUGE_SIP_USER", "desk")
    fault = call(peer(scene), parameters={"register": "true"}).fault
    assert fault == "the registration expired: the server did not answer its renewal"


@pytest.mark.parametrize(
    ("reason", "broke"),
    [("Q.850;cause=16", False), ("Q.850 ;cause=41", True), ('SIP;cause=408;text="Expired"', True)],
)
def test_a_bye_for_a_failure_is_no_hang_up(reason, broke):
    async def scene(far):
        await far.answer()
        far._send(*request("BYE", far.invite.call_id, f"Reason: {reason}"), body="")
        await far.expect("SIP/2.0 200")

    assert call(peer(scene)).fault == (f"the far end broke off the call ({reason})" * broke or None)


def test_a_public_address_is_given_for_the_audio():
    async def scene(far):
        await far.answer()
        assert "c=IN IP4 192.0.2.7\r\n" in far.invite.text
        await far.be_left()

    assert call(peer(scene), hang_up, parameters={"public_ip": "192.0.2.7"}).fault is None


def test_a_trunk_whose_audio_never_comes_is_no_silent_agent(monkeypatch):
    @asynccontextmanager
    async def trunk():
        async with peer(scene) as address:
            monkeypatch.setenv("CALLGAUGE_SIP_TRUNK", address.replace("bot@", ""))
            yield "tel:(02) 555-0123"

    async def scene(far):
        await far.answer()
        assert far.invite.uri.startswith("sip:025550123@127.0.0.1:")
        await far.be_left()

    monkeypatch.setattr(tel, "_NO_AUDIO_S", 0.1)
    recording = call(trunk())
    assert "no audio came from the trunk" in recording.fault
    assert recording.own_fault


def transport(address, **parameters):
    """It is only made, which opens nothing."""
    return Line(Dial(address, parameters=parameters))._transport


def test_what_is_paid_and_how_fast_it_is_dialled(monkeypatch):
    monkeypatch.setenv("CALLGAUGE_SIP_TRUNK", "sip:127.0.0.1")
    number = transport("tel:+14155550123")
    assert (number.paid, number.spacing_s, number.answer_limit_s) == (True, 1, 45)
    assert transport("tel:+14155550123", calls_per_second="5").spacing_s == 0.2
    assert transport("sip:+14155550123@127.0.0.1").paid
    assert transport("sip:bot@sip.vapi.ai").paid
    assert not transport("sip:2001@127.0.0.1").paid


def test_a_trunk_may_name_public_hosts_alone_for_its_audio(monkeypatch):
    monkeypatch.setenv("CALLGAUGE_SIP_TRUNK", "sip:127.0.0.1")
    choose = transport("tel:+14155550123")._media_host
    assert choose("168.86.128.1", "192.0.2.1") == "168.86.128.1"
    for named in ("10.0.0.1", "127.0.0.2", "239.0.0.1"):
        with pytest.raises(LineFault, match="media_hosts"):
            choose(named, "192.0.2.1")


@pytest.mark.parametrize(
    ("address", "trunk", "parameters", "cause"),
    [
        ("tel:+14155550123", "", {}, "set CALLGAUGE_SIP_TRUNK"),
        ("tel:+14155550123", "sip:bot@127.0.0.1", {}, "set CALLGAUGE_SIP_TRUNK"),
        ("tel:+14155550123", "sip:me:hunter22@127.0.0.1", {}, "takes no password"),
        ("tel:+14155550123@pbx", "sip:127.0.0.1", {}, r"'tel:\*\*\*' should have the form"),
        ("tel:119", "sip:127.0.0.1", {}, "emergency numbers"),
        ("sips:bot@127.0.0.1;transport=udp", "", {}, "sips: over tls"),
        ("sip:bot@127.0.0.1", "", {"srtp": "true"}, "in the clear"),
        ("sips:bot@127.0.0.1", "", {"srtp": "off"}, "true or false"),
        ("sip:bot@127.0.0.1", "", {"register": "true"}, "needs a user name"),
        ("sip:bot@127.0.0.1", "", {"calls_per_second": "0"}, "above zero"),
        ("sip:bot@127.0.0.1", "", {"public_ip": "here"}, "one IP address"),
    ],
)
def test_a_mistake_is_named_before_any_call(monkeypatch, address, trunk, parameters, cause):
    monkeypatch.setenv("CALLGAUGE_SIP_TRUNK", trunk)
    monkeypatch.delenv("CALLGAUGE_SIP_USER", raising=False)
    with pytest.raises(UsageError, match=cause):
        transport(address, **parameters)
