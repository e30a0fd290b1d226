"""The names of findings and metrics in the reader's language, as the reports have them."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from callgauge.language.catalogue import languages, look_up, read_strings
from callgauge.report.wording import Wording
from callgauge.runs.run import Record
from callgauge.suites.analysis.faults import SLOW_REPLY_S
from callgauge.timing.thresholds import Thresholds
from callgauge.view.entries import Tag
from callgauge.view.findings import Finding
from callgauge.view.workspace import Opened

STRINGS = Path(__file__).with_name("strings.toml")
# Where a command keeps the words for its own values under a facet.
_BORROWED = {"cause": ("sweep", "reason"), "outcome": ("full_duplex", "outcome")}


class Words:
    """Names things in one language. A check is called by its question in the latest run."""

    def __init__(self, language: str, runs: Mapping[str, Opened]) -> None:
        self._language = language if language in languages() else "en"
        self._runs = runs
        self.t = Wording("analysis", self._language)
        self._tasks = Wording("tasks", self._language)

    @cached_property
    def _asks(self) -> dict[str, str]:
        cards = (each.run.details.get("scorecard") or {} for each in self._runs.values())
        return {check["id"]: check["ask"] for card in cards for check in card.get("checks", ())}

    def own(self, key: str, otherwise: str = "") -> str:
        strings = read_strings(STRINGS)
        return look_up(strings, key, self._language) if key in strings else otherwise

    def facet(self, facet: str) -> str:
        group, _, name = facet.partition(".")
        if group == "check":
            return self.t.note(self._asks.get(name) or name)
        if group == "meta":
            return self.own(f"column.{name}", name)
        return name or self.own(f"facet.{group}", group)

    def value(self, facet: str, value: str) -> str:
        if facet == "fault":
            short = self.t.name("fault", f"{value}.name")
            return self._tasks.name("fault", value) if short == f"{value}.name" else short
        if facet == "signal":
            return self.t.name("signal", value)
        if facet == "timing":
            return self.t.label(f"{value}_rate")
        if facet == "excluded":
            return self.own(f"value.{value}") or self.t.name("exclusion", value)
        if facet in _BORROWED and not self.own(f"value.{value}"):
            suite, table = _BORROWED[facet]
            return Wording(suite, self._language).name(table, value)
        if facet == "meta.condition":
            return self._tasks.name("condition", value)
        return value if facet.startswith(("meta.", "reason")) else self.own(f"value.{value}", value)

    def tag(self, tag: Tag) -> dict[str, Any]:
        """A kind of finding, for the page. `label` stands alone; `name` goes under its facet's."""
        facet, value = tag
        name = self.value(facet, value)
        is_plain = facet in ("fault", "signal", "event", "timing", "unsure", "excluded")
        label = name if is_plain else f"{self.facet(facet)} — {name}"
        bad = Finding(*tag).is_bad and not facet.startswith("meta.")
        return {"facet": facet, "value": value, "name": name, "label": label, "bad": bad}

    def meaning(self, finding: Finding, settings: Mapping[str, Any]) -> str:
        """What a kind of fault is, by the thresholds of its run."""
        key = f"{finding.value}.meaning"
        limits = (
            asdict(Thresholds()) | settings.get("thresholds", {}) | {"slow": f"{SLOW_REPLY_S:g}"}
        )
        meaning = self.t.name("fault", key, **limits) if finding.facet == "fault" else key
        return "" if meaning == key else meaning

    def probe(self, record: Record) -> str:
        """What happened in a probe's call."""
        t, probe = Wording("probe", self._language), record["probe"]
        return t.name("finding", probe["finding"], value=t.ms(probe["value_ms"]))

    def metric(self, name: str) -> str:
        if (check := name.removesuffix("_pass_rate")) in self._asks:
            return self.t("passes", what=self.facet(f"check.{check}"))
        label = self.t.label(name)
        return self.own(f"metric.{name}", name) if label == name else label

    def part(self, name: str) -> str:
        """A figure as a gate names it: a metric, and which of its numbers."""
        metric, _, part = name.rpartition(".")
        if not metric or part in ("rate", "score"):
            return self.metric(metric or name)
        return f"{self.metric(metric)} ({self.own(f'part.{part}', part)})"


def unit(name: str) -> str:
    """How the page writes a figure: as `ms`, `percent` or `number`."""
    metric, _, part = name.partition(".")
    if part in ("per_minute", "n", "count", "of"):
        return "number"
    if metric.endswith("_ms"):
        return "ms"
    return "percent" if metric.endswith("_rate") or part == "share" else "number"
