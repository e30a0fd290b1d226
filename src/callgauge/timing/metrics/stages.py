"""How long each stage of the bot took, where the call has a log."""

from callgauge.call import Count, Metrics
from callgauge.timing.metrics import Seen
from callgauge.timing.stages import BARGE_IN_STAGES, RESPONSE_STAGES

OPTIONAL = Metrics(
    {f"stage_{stage}_ms": () for stage in RESPONSE_STAGES}
    | {f"barge_in_{stage}_ms": () for stage in BARGE_IN_STAGES},
    {"stage_join_rate": Count(0, 0)},
)
ONE_CHANNEL = (*OPTIONAL.samples, *OPTIONAL.counts)


def count(seen: Seen) -> Metrics:
    return seen.stages.metrics
