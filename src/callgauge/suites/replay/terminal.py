"""A run of replays in words: for the terminal, for a failed test, for JUnit and for the page."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from callgauge.report import agent_speech
from callgauge.report.junit import Case, scored
from callgauge.report.terminal import print_line
from callgauge.report.wording import Wording, clock
from callgauge.runs.run import Run
from callgauge.suites.replay.comparing import CHECK, STATES

Result = Mapping[str, Any]


def headline(run: Run, t: Wording) -> str:
    counts = Counter(result["verdict"] for result in run.details["replays"])
    total = counts.total()
    if counts["fail"]:
        return t("headline.fail", count=counts["fail"], n=total)
    if counts["pass"] == total > 0:
        return t("headline.pass", n=total)
    return t("headline.partly" if counts["pass"] else "headline.nothing", n=counts["unscored"])


def name(change: Result, run: Run, t: Wording) -> str:
    """What a fault or a check is called."""
    if change["kind"] == CHECK:
        return t.note(run.details["asks"].get(change["id"]) or change["id"])
    return Wording("analysis", t.language)(f"fault.{change['kind']}.name")


def findings(result: Result, run: Run, t: Wording) -> list[str]:
    """A line for each state that some of a replay's faults are in, and for a talk that strayed."""
    lines = []
    for state in STATES:
        names = Counter(name(c, run, t) for c in result["changes"] if c["state"] == state)
        if listed := [each + f" ({count})" * (count > 1) for each, count in names.items()]:
            lines.append(f"{t(f'state.{state}')}: {', '.join(listed)}")
    return [*(lines or [t("no_faults")]), *filter(None, [elsewhere(result, t)])]


def elsewhere(result: Result, t: Wording) -> str | None:
    misfit = result["elsewhere"]
    return misfit and t(f"elsewhere.{misfit['why']}", time=clock(misfit["at_s"]))


def print_replays(run: Run) -> None:
    """Print each replay's verdict, and what became of its faults."""
    t = Wording("replay", run.language)
    if run.summary["calls"]:
        calls = t("call_count", n=run.summary["calls"])
        print_line(f"{headline(run, t)} ({calls}, {t.duration(run.details['duration_s'])})", "")
    for result in run.details["replays"]:
        print_line(f"{run.shown(result['id'])}: {t('verdict.' + result['verdict'])}")
        print_line(*(f"  {line}" for line in findings(result, run, t)))
    if run.summary["response_latency_ms"]["n"]:
        print_line("", agent_speech.time_line(run, "response_latency_ms", t))
    print_saved(run.details["saved"], t)


def print_saved(folders: list[str], t: Wording) -> None:
    if folders:
        print_line(*(t("saved", folder=folder) for folder in folders), t("read_first"))


def complaints(run: Run) -> list[str]:
    """Each replay that did not pass, each call that could not be made, and each failed gate."""
    found = [f"{case.name}: {case.message}" for case in tests(run) if case.problem]
    found += [f"{source}: {error}" for source, error in run.failed]
    found += [f"{gate}: {value}" for gate, value, passed in run.gates if not passed]
    return list(map(run.shown, found))


def tests(run: Run) -> Iterator[Case]:
    """A test for each replay. One that is unscored is skipped."""
    t = Wording("replay", "en")
    for result in run.details["replays"]:
        passed = {"pass": True, "fail": False}.get(result["verdict"])
        yield scored("replays", result["id"], passed, "; ".join(findings(result, run, t)))
