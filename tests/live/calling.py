"""One call, on a line of its own."""

from unittest.mock import patch

from callgauge.live.line import CALL_LIMIT_S, Line


async def place_call(dial, script, limit_s=CALL_LIMIT_S):
    return await Line(dial).run(script, limit_s)


def ice_on_loopback():
    """Meanwhile, aiortc takes loopback and no other interface, where it would do the opposite."""
    return patch("aioice.ice.get_host_addresses", lambda **_: ["127.0.0.1"])
