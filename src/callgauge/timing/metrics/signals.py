"""For each kind of trouble signal, whether the call has one."""

from typing import get_args

from callgauge.call import Count, Metrics, SignalKind
from callgauge.timing.metrics import Seen

ONE_CHANNEL = tuple(f"{kind}_rate" for kind in get_args(SignalKind))
OPTIONAL = Metrics(counts=dict.fromkeys(ONE_CHANNEL, Count(0, 0)))


def count(seen: Seen) -> Metrics:
    if seen.signals is None:
        return Metrics()
    found = {f"{signal.kind}_rate" for signal in seen.signals}
    return Metrics(counts={name: Count(int(name in found), 1) for name in OPTIONAL.counts})
