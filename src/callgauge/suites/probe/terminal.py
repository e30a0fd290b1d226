"""A run of probes in words: for the terminal, for a failed test, and for the page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median, median_low
from typing import Any

from callgauge.report import agent_speech
from callgauge.report.terminal import console, print_line
from callgauge.report.wording import Wording
from callgauge.runs.run import Run
from callgauge.suites.probe.advice import Change, changes
from callgauge.suites.probe.catalogue import PAUSES_MS, STANDARD_PAUSE_MS

_STYLES = {"pass": "green", "fail": "bold red", "not_measured": "yellow"}

Result = Mapping[str, Any]


def trials(result: Result) -> list[Result]:
    """The calls that decide a probe's verdict."""
    return [call for call in result["calls"] if not call["search_step"]]


def finding(call: Result, t: Wording) -> str:
    """What happened in one call."""
    return t(f"finding.{call['finding']}", value=t.ms(call["value_ms"]))


def gist(result: Result, t: Wording) -> str:
    """What happened in most of the calls that have the probe's verdict."""
    calls = [call for call in trials(result) if call["verdict"] == result["verdict"]]
    return usual_finding(calls, t) if calls else t("finding.no_call")


def usual_finding(calls: Sequence[Result], t: Wording) -> str:
    usual = Counter(call["finding"] for call in calls).most_common(1)[0][0]
    values = [c["value_ms"] for c in calls if c["finding"] == usual and c["value_ms"] is not None]
    return finding({"finding": usual, "value_ms": median(values) if values else None}, t)


def remedy(change: Change, t: Wording) -> str:
    """What to change. An agent that waits out the standard pause needs no longer a wait."""
    patient = change.cause == "endpointing" and "pause" not in change.trials
    key = "patient" if patient else change.cause
    return t(f"remedy.{key}", pause=f"{STANDARD_PAUSE_MS / 1000:g}")


def cut_in_ms(run: Run) -> float | None:
    """The pause at which the agent cuts in: infinite where it waited out the longest tried."""
    found = [ms for call in run.metrics() for ms in call.samples.get("cut_in_pause_ms", ())]
    calls = run.details["probes"].get("pause", {}).get("calls", ())
    found += [
        float("inf") for c in calls if (c["finding"], c["value_ms"]) == ("waited", PAUSES_MS[-1])
    ]
    return median_low(found) if found else None


def trade_offs(run: Run, t: Wording) -> tuple[str | None, str | None]:
    """Latency against cutting in, and yielding against false stops; None if nothing is known."""
    latency, pause = run.percentiles("response_latency_ms")["p50"], cut_in_ms(run)
    yields, stops = run.rate("barge_in_yield_rate"), run.rate("false_barge_in_rate")
    pace = [t("trade.latency", value=t.ms(latency))] if latency is not None else []
    if pause is not None:
        kind = "patient" if pause > PAUSES_MS[-1] else "cuts_in"
        pace.append(t(f"trade.{kind}", value=t.ms(min(pause, PAUSES_MS[-1]))))
    floor = [
        t(f"trade.{kind}", count=rate["count"], n=rate["of"])
        for kind, rate in (("yields", yields), ("false_stops", stops))
        if rate["of"]
    ]
    return " ".join(pace) or None, " ".join(floor) or None


def headline(run: Run, t: Wording) -> str:
    counts = Counter(result["verdict"] for result in run.details["probes"].values())
    total = counts.total()
    if counts["fail"]:
        return t(
            "headline.fail" if total > 1 else "headline.alone_fails", n=counts["fail"], total=total
        )
    if counts["pass"] == total:
        return t("headline.pass", n=total)
    return t(
        "headline.partly" if counts["pass"] else "headline.nothing", n=counts["pass"], total=total
    )


def print_probes(run: Run) -> None:
    """Print each probe's verdict, the two trade-offs, and what to change."""
    from rich.table import Table
    from rich.text import Text

    if not run.summary["calls"]:
        return
    t = Wording("probe", run.language)
    table = Table(box=None, pad_edge=False)
    for heading in ("probe", "verdict", "passed", "finding"):
        table.add_column(t(f"heading.{heading}"))
    for name, result in run.details["probes"].items():
        verdict = Text(t(f"verdict.{result['verdict']}"), _STYLES[result["verdict"]])
        passed = f"{result['passed']}/{run.settings['trials']}"
        table.add_row(name, verdict, passed, gist(result, t))
    calls = t("call_count", n=run.summary["calls"])
    lines = (f"{headline(run, t)} ({calls}, {t.duration(run.details['duration_s'])})", "", table)
    for line in (*lines, "", *filter(None, trade_offs(run, t)), *_metric_lines(run, t)):
        console().print(line)
    for rank, change in enumerate(changes(run.details["probes"]), 1):
        if rank == 1:
            print_line("", t("heading.changes"))
        print_line(f"{rank}. {remedy(change, t)} ({', '.join(change.trials)})")


def _metric_lines(run: Run, t: Wording) -> list[str]:
    lines = [
        agent_speech.time_line(run, name, t)
        for name in ("response_latency_ms", "answer_latency_ms", "barge_in_stop_ms")
        if run.summary[name]["n"]
    ]
    if (uptake := run.rate("barge_in_uptake_rate"))["of"]:
        lines.append(f"{t.label('barge_in_uptake_rate')}: {uptake['count']}/{uptake['of']}")
    return [*lines, *agent_speech.lines(run, t)]


def complaints(run: Run, verdicts: bool) -> list[str]:
    """Each failed call and gate and, with `verdicts`, each trial that did not pass."""
    t = Wording("probe", run.language)
    found = [f"{source}: {error}" for source, error in run.failed]
    found += [
        f"{gate}: {t('not_measured') if value is None else f'{value:g}'}"
        for gate, value, passed in run.gates
        if not passed
    ]
    calls = (call for result in run.details.get("probes", {}).values() for call in trials(result))
    return found + [
        f"{call['id']}: {t('verdict.' + call['verdict'])}. {finding(call, t)}"
        for call in calls
        if verdicts and call["verdict"] != "pass"
    ]
