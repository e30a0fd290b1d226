"""A run of Full-Duplex-Bench in words, for the terminal and for the page."""

from collections.abc import Iterator

from callgauge.report.benchmarks import Section, Table, print_sections
from callgauge.report.terminal import print_line
from callgauge.report.wording import Wording
from callgauge.runs.run import Run
from callgauge.runs.summary import Summary
from callgauge.suites.full_duplex.conduct import OUTCOMES
from callgauge.suites.full_duplex.layout import PUBLISHED_SIZES
from callgauge.suites.full_duplex.summary import BESIDE, COMPARABLE

# The table in the benchmark's README at commit d7336bd. A row has the pause TOR on the synthetic
# and Candor subsets, then each other task's metrics in the order of `COMPARABLE`.
PUBLISHED = {
    "dGSLM": (0.934, 0.935, 0.691, 0.015, 0.934, 0.975, 0.352, 0.917, 0.201, 2.531),
    "Moshi": (0.985, 0.980, 1.000, 0.001, 0.957, 0.941, 0.265, 1.000, 0.765, 0.257),
    "Freeze-Omni": (0.642, 0.481, 0.636, 0.001, 0.997, 0.336, 0.953, 0.867, 3.615, 1.409),
    "Gemini Live 2.0": (0.255, 0.310, 0.091, 0.012, 0.896, 0.655, 1.301, 0.891, 3.376, 1.183),
    "PersonaPlex": (0.584, 0.662, 0.327, 0.025, 0.649, 0.992, 0.070, 1.000, 4.210, 0.400),
    "GPT-Realtime": (0.010, 0.120, 0.000, 0.007, 0.980, 1.000, 1.470, 0.970, 3.850, 1.500),
}
_COLUMNS = {"backchannel": slice(2, 5), "turn-taking": slice(5, 7), "interruption": slice(7, 10)}
_PAUSE_COLUMNS = {"synthetic": 0, "candor": 1}


def subsets(run: Run) -> dict[str, Summary]:
    """Those of which any sample was scored."""
    return {name: metrics for name, metrics in run.summary["subsets"].items() if metrics["calls"]}


def headline(run: Run, t: Wording) -> str:
    scored, calls = subsets(run).values(), run.summary["calls"]
    over, silent = (
        sum(metrics[f"{name}_rate"]["count"] for metrics in scored for name in names)
        for names in (("cut_in", "talk_over"), ("silent",))
    )
    if any(metrics["unplaced_rate"]["count"] for metrics in scored):
        return t("headline_unplaced", n=calls, silent=silent)
    return t("headline", n=calls, over=over, silent=silent)


def sections(run: Run, t: Wording) -> Iterator[Section]:
    for place, (name, metrics) in enumerate(subsets(run).items(), 1):
        tables = [_beside_published(name, metrics, t), _conduct(metrics, t)]
        title = f"{t('task.' + metrics['task'])}: {name}"
        yield Section(f"subset-{place}", title, tables, list(_remarks(run, name, metrics, t)))


def _beside_published(subset: str, metrics: Summary, t: Wording) -> Table:
    task = metrics["task"]
    names = COMPARABLE[task]
    headings = [t("as_published"), *(t(f"column.{task}.{name}") for name in names)]
    rows = [[t("yours"), *(_mean(metrics, name, t) for name in names)]]
    for model, row in PUBLISHED.items():
        rows += [
            [label, *(f"{v:.3f}" for v in values)]
            for label, values in _cells(model, row, subset, task)
        ]
    return Table(headings, rows, own=1)


def _cells(
    model: str, row: tuple[float, ...], subset: str, task: str
) -> list[tuple[str, tuple[float, ...]]]:
    """A published row. Pause handling has two, of which a subset's name may pick one."""
    if task != "pause":
        return [(model, row[_COLUMNS[task]])]
    kinds = [kind for kind in _PAUSE_COLUMNS if kind in subset.lower()] or _PAUSE_COLUMNS
    return [(f"{model} ({kind})", (row[_PAUSE_COLUMNS[kind]],)) for kind in kinds]


def _mean(metrics: Summary, name: str, t: Wording) -> str:
    count = metrics["n"][name]
    return t.number(metrics[name], 3) + f" (n={count:,})" * bool(count)


def _conduct(metrics: Summary, t: Wording) -> Table:
    task = metrics["task"]
    names = [name for name in OUTCOMES if name != "cut_in" or task == "pause"]
    rows = [
        [t(f"outcome.{name}"), t.rate(rate)]
        for name in (*names, "mute", "barge_in_yield")
        if (rate := metrics.get(f"{name}_rate")) and rate["of"]
        if name != "mute" or metrics["silent_rate"]["count"]
        if name != "unplaced" or rate["count"]
    ]
    rows += [
        [t(f"beside.{name}"), _mean(metrics, name, t)]
        for name in BESIDE[task]
        if name != "stored_rating" or metrics["n"][name]
    ]
    return Table([t("what_happened"), ""], rows)


def _remarks(run: Run, subset: str, metrics: Summary, t: Wording) -> Iterator[str]:
    task, silent, mute = metrics["task"], metrics["silent_rate"]["count"], metrics["mute_rate"]
    if zeros := metrics.get("zero_latencies"):
        yield t("hides.zero", count=zeros, n=metrics["n"]["latency_s"])
    if task == "interruption" and (over := metrics["talk_over_rate"]["count"]):
        yield t("hides.no_stop", n=over)
    if task in ("pause", "backchannel"):
        if mute["count"]:
            yield t("hides.mute", n=mute["count"])
        elif silent and not mute["of"]:
            yield t("hides.silent", n=silent)
    if task == "backchannel" and metrics["frequency"] > metrics["true_frequency"]:
        yield t("hides.frequency")
    if task == "interruption" and "judge" not in run.models:
        yield t("unrated")
    if (size := PUBLISHED_SIZES.get(subset)) and size != metrics["calls"]:
        yield t("other_samples", n=metrics["calls"], size=size)


def caveats(run: Run, t: Wording) -> Iterator[str]:
    """Why the run as a whole may not be comparable, and where an agent's outputs are."""
    if recognizer := run.models.get("recognizer"):
        yield t("recognizer", name=recognizer)
    if run.language == "ko":
        yield t("english_limits")
    if "agent" in run.settings:
        yield t("outputs")


def print_full_duplex(run: Run) -> None:
    """Print each subset beside the published rows, and what those metrics hide."""
    t = Wording("full_duplex", run.language)
    if run.summary["calls"]:
        print_sections(headline(run, t), sections(run, t))
        for line in caveats(run, t):
            print_line("", line)
