"""Calls straight to baresip."""

import numpy as np
import pytest

from callgauge.live import clock
from callgauge.live.caller import Caller
from callgauge.live.clip import Clip
from callgauge.live.transport import Dial
from tests.live.calling import place_call
from tests.live.peers.baresip import baresip, needs_baresip
from tests.live.transports.wires import tone, wait_for_the_agent

pytestmark = needs_baresip


def place(address, script, **dial):
    return clock.run(place_call(Dial(address, **dial), script))


@pytest.mark.parametrize(
    ("settings", "transport"),
    [("audio_codecs=PCMU", "udp"), ("audio_codecs=PCMA", "tcp"), ("mediaenc=srtp-mand", "tls")],
)
def test_sound_keys_and_caller_id(tmp_path, trusted, settings, transport):
    async def script(line):
        caller = Caller(line)
        await caller.hear_start(0)
        await caller.say(Clip.of(tone(1.0), 8000))
        await caller.press("5#")
        await caller.hear_end()

    with baresip(tmp_path, trusted, settings) as (phone, port):
        address = f"sip:bot@127.0.0.1:{port + (transport == 'tls')};transport={transport}"
        recording = place(address, script, caller_id="0212345678")
        assert (recording.fault, recording.ended_by) == (None, "caller")
        phone.wait_for(r"0212345678.*received event: '5'.*received event: '#'.*terminated")
        assert ("SRTP is Enabled" in phone.output) == (transport == "tls")
    spoke = recording.to_call("a").agent.speech
    assert sum(span.length for span in spoke) == pytest.approx(1.0, abs=0.5)
    [dump] = tmp_path.glob("dump-*-dec.wav")
    heard = np.frombuffer(dump.read_bytes()[44:], "<i2")
    assert np.abs(np.fft.rfft(heard)).argmax() * 8000 / len(heard) == pytest.approx(440, abs=10)


def test_it_refuses_a_stranger_and_hangs_up_when_its_file_ends(tmp_path, trusted):
    """It has no SRTP here, which ends a call over TLS until plain audio is allowed."""
    with baresip(tmp_path, trusted, "audio_codecs=PCMU", silence_s=0) as (_, port):
        assert "SIP 404" in place(f"sip:nobody@127.0.0.1:{port}", wait_for_the_agent).fault
        secure = f"sip:bot@127.0.0.1:{port + 1};transport=tls"
        assert "--param srtp=false" in place(secure, wait_for_the_agent).fault
        recording = place(secure, wait_for_the_agent, parameters={"srtp": "false"})
    assert (recording.fault, recording.ended_by) == (None, "agent")
    assert recording.agent_sound
