"""`sips:bot@host:port`: a SIP call that asks for TLS on every hop."""

from callgauge.live.transports.sip import Sip

TRANSPORT = Sip
