"""What to change: the failed trials of a run of probes, grouped by their likely cause."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

# Findings that share a cause. Any other is its own, and has its own entry in `strings.toml`.
_CAUSES = {
    "cut_in": "endpointing",
    "talked_over": "endpointing",
    "took_over": "endpointing",
    "stopped": "any_sound",
    "missed": "short_turn",
    "slow": "short_turn",
    "hung_up": "no_prompt",
    "stayed_silent": "no_prompt",
}
# Where the first cause is found, it explains these too.
_EXPLAINS = {
    "any_sound": ("echo", "dropped_reply"),
    "unanswered": ("short_turn", "dropped_reply", "went_silent"),
    "only_filler": ("short_turn",),
}
# What harms a caller most comes first, among causes that fail as many probes.
_GRAVEST = ("unanswered", "only_filler", "endpointing", "talked_on", "went_silent", "any_sound")


class Change(NamedTuple):
    """One cause, with the failed trials that it explains, by probe."""

    cause: str
    trials: Mapping[str, list[Mapping[str, Any]]]


def changes(results: Mapping[str, Any]) -> list[Change]:
    """The causes behind each probe's `results`, those that fail the most probes first."""
    failed = [
        (probe, call, _cause(probe, call["finding"]))
        for probe, result in results.items()
        for call in result["calls"]
        if call["verdict"] == "fail" and not call["search_step"]
    ]
    found = {cause for _, _, cause in failed}
    roots = {part: root for root, parts in _EXPLAINS.items() if root in found for part in parts}
    grouped: dict[str, dict[str, list[Mapping[str, Any]]]] = defaultdict(dict)
    for probe, call, cause in failed:
        grouped[roots.get(cause, cause)].setdefault(probe, []).append(call)
    order = [*_GRAVEST, *grouped]
    return sorted(
        (Change(*each) for each in grouped.items()),
        key=lambda change: (-len(change.trials), order.index(change.cause)),
    )


def _cause(probe: str, finding: str) -> str:
    return "echo" if probe == "echo" else _CAUSES.get(finding, finding)
