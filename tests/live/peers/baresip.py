"""baresip, a SIP phone, as the agent: it answers, plays a file, and records what it hears."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from benchmarks.bots import speech
from callgauge.audio import write
from tests.live.peers.processes import running
from tests.ports import free_port

MODULES = Path("/usr/lib/baresip/modules")
needs_baresip = pytest.mark.skipif(
    not (shutil.which("baresip") and MODULES.is_dir()), reason="Debian's baresip-core is absent"
)

# Its resolver is pointed at its own port, so that it asks nothing of any other server.
CONFIG = """\
sip_listen 127.0.0.1:{port}
sip_certificate {certificates}/server.pem
net_interface 127.0.0.1
dns_server 127.0.0.1:{port}
module_path {modules}
module g711.so
module srtp.so
module aufile.so
module aubridge.so
module sndfile.so
module_tmp account.so
module_app menu.so
audio_source aufile,{folder}/says.wav
audio_player aubridge,nil
audio_alert aubridge,nil
snd_path {folder}
"""


@contextmanager
def baresip(folder, certificates, settings, silence_s=60):
    """Yields the phone of the user `bot`, and its port. It hangs up when its file ends."""
    port = free_port()  # The one after it is for TLS.
    says = [np.zeros(4000), speech(1.0), np.zeros(silence_s * 8000)]
    write(folder / "says.wav", np.concatenate(says).astype("f4"), 8000)
    config = CONFIG.format(port=port, modules=MODULES, folder=folder, certificates=certificates)
    (folder / "config").write_text(config, encoding="utf-8")
    account = f"<sip:bot@127.0.0.1>;regint=0;answermode=auto;{settings}\n"
    (folder / "accounts").write_text(account, encoding="utf-8")
    with running(["baresip", "-f", folder, "-t", "300"], folder) as phone:
        phone.wait_for("baresip is ready")
        yield phone, port
