import pytest

from benchmarks.sip_tls import certify
from callgauge.live.transports import _wire


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    certify(folder)
    return folder


@pytest.fixture
def trusted(certificates, monkeypatch):
    """The folder of a certificate for 127.0.0.1 that calls trust meanwhile."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "ca.pem"))
    _wire.tls.cache_clear()
    yield certificates
    _wire.tls.cache_clear()
