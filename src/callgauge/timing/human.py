"""How people talk to each other on the phone, for comparison.

Measured on the word timings of 200 Switchboard calls (21.5 hours, English, aligned by ISIP at
Mississippi State University) by `python -m benchmarks.human`.
"""

from typing import NamedTuple


class HumanRate(NamedTuple):
    """How often something happens, and how much of a call's time it fills."""

    per_minute: float
    share: float


HUMAN = {
    "ipu": HumanRate(28.41, 0.870),
    "pause": HumanRate(13.50, 0.127),
    "gap": HumanRate(7.74, 0.045),
    "overlap": HumanRate(7.00, 0.046),
}
HUMAN_FLOOR_TAKING_RATE = 0.729
