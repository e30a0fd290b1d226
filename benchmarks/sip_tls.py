"""TLS in front of a SIP agent that speaks UDP, as a carrier's edge has it. Audio goes past it."""

import asyncio
import re
import ssl
from contextlib import asynccontextmanager, closing, suppress

import trustme
from aiosipua import SipMessage


def certify(folder, host="127.0.0.1"):
    """Write a new authority's `ca.pem`, and the `server.pem` that it signs, key included."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert(host).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")


class _Replies(asyncio.DatagramProtocol):
    def __init__(self, writer):
        self._writer = writer

    def datagram_received(self, data, sender):
        self._writer.write(bytes(SipMessage.parse(data)))  # That gives it a Content-Length.


@asynccontextmanager
async def behind_tls(address, folder):
    """Yields the `sips:` address of the agent at a `sip:` one on loopback."""

    async def relay(reader, writer):
        agent, _ = await asyncio.get_running_loop().create_datagram_endpoint(
            lambda: _Replies(writer), remote_addr=("127.0.0.1", int(address.rpartition(":")[2]))
        )
        with closing(agent), closing(writer), suppress(EOFError, OSError, asyncio.CancelledError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                length = int(re.search(rb"Content-Length: (\d+)", head)[1])
                agent.sendto(head + await reader.readexactly(length))

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem")
    with closing(await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)) as server:
        yield f"sips:agent@127.0.0.1:{server.sockets[0].getsockname()[1]}"
