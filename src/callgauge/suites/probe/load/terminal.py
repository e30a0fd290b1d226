"""A run of loads in words: for the terminal, for a failed test, and for the page."""

from collections.abc import Iterator

from callgauge.report.junit import Case, scored
from callgauge.report.terminal import print_line, print_table
from callgauge.report.wording import Wording, brief, fraction
from callgauge.runs.run import Run
from callgauge.runs.summary import Summary
from callgauge.suites.probe.load.scorer import FAILURES
from callgauge.suites.probe.load.verdicts import LATENCY, LATENESS, Result

RATES = ("stall_rate", "choppy_rate", FAILURES)


def levels(run: Run) -> list[tuple[Result, Summary]]:
    """Each level's verdict, and its figures."""
    return [(each, run.summary["load"][str(each["calls"])]) for each in run.details["levels"]]


def headline(run: Run, t: Wording) -> str:
    holds, gives_way_at = (run.summary["load"][name] for name in ("holds", "gives_way_at"))
    if gives_way_at:
        key = "between" if holds else "gives_way"
        return t(f"load.headline.{key}", n=holds or gives_way_at, at=gives_way_at)
    if not holds:
        return t("load.headline.nothing")
    is_top = holds == run.details["levels"][-1]["calls"]
    return t("load.headline.holds" if is_top else "load.headline.holds_so_far", n=holds)


def baseline(run: Run, t: Wording) -> str | None:
    """What the levels are compared with."""
    measured = [result for result, _ in levels(run) if result["verdict"] != "not_measured"]
    if not (lowest := next((result for result in measured if result["baseline"]), None)):
        return None
    return t("load.alone" if lowest is measured[-1] else "load.baseline", n=lowest["calls"])


def findings(run: Run, result: Result, t: Wording) -> list[str]:
    """How the agent gave way at a level, and why its calls failed."""
    figures = run.summary["load"][str(result["calls"])]
    usual = next((each for level, each in levels(run) if level["baseline"]), figures)
    found = []
    for sign in result["signs"]:
        kind, _, point = sign.partition("_")
        if kind == "latency":
            now, before = (t.ms(each[LATENCY][point]) for each in (figures, usual))
        else:
            name = FAILURES if kind == "failures" else f"{kind}_rate"
            now, before = (t.rate(each[name]) for each in (figures, usual))
        found.append(t(f"load.sign.{sign}", now=now, before=before))
    return found + [
        f"{t('call_count', n=each['calls'])}: {t.note(run.shown(each['cause']))}"
        for each in result["failures"][:3]
    ]


def print_load(run: Run) -> None:
    """Print where the agent gives way, a row a level, and what went wrong at each."""
    t = Wording("probe", run.language)
    print_line(headline(run, t))
    columns = ("calls", "p50", "p95", *RATES, "lateness", "verdict")
    rows = (
        (
            t.number(result["calls"]),
            *(_ms(figures[LATENCY][point]) for point in ("p50", "p95")),
            *(fraction(figures[name]) if figures[name]["of"] else "-" for name in RATES),
            _ms(figures[LATENESS]["p95"]),
            t(f"load.verdict.{result['verdict']}"),
        )
        for result, figures in levels(run)
    )
    print_table([t(f"load.column.{name}") for name in columns], rows)
    print_line("", *filter(None, [baseline(run, t)]))
    for result, _ in levels(run):
        if found := findings(run, result, t):
            print_line(t("load.at", n=result["calls"]), *(f"  {line}" for line in found))


def _ms(value: float | None) -> str:
    return brief(value) + " ms" * (value is not None)


def tests(run: Run) -> Iterator[Case]:
    """A JUnit test for each level."""
    t = Wording("probe", "en")
    for result, _ in levels(run):
        passed = {"holds": True, "gives_way": False}.get(result["verdict"])
        message = result["cause"] or " ".join(findings(run, result, t))
        yield scored("load", t("load.at", n=result["calls"]), passed, message)
