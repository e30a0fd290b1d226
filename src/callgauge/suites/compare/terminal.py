"""A comparison of two runs in the terminal."""

from callgauge.call import Language
from callgauge.report.terminal import print_line, print_table
from callgauge.report.wording import Wording, brief
from callgauge.runs.comparison import Change, Comparison


def print_changes(comparison: Comparison, language: Language) -> None:
    """Print each figure that either run measured."""
    t = Wording("compare", language)
    for title, run in (("before", comparison.before), ("after", comparison.after)):
        print_line(f"{t(title)}: {run.folder} ({t('call_count', n=run.summary['calls'])})")
    rows = (
        _row(name, change, t)
        for name, change in comparison.changes.items()
        if change.before is not None or change.after is not None
    )
    print_table(["", t("before"), t("after"), t("change"), t("column.interval"), ""], rows)


def _row(name: str, change: Change, t: Wording) -> list[str]:
    metric, _, part = name.rpartition(".")
    write = _percent if part in ("rate", "share") else brief
    words = [t.label(metric), "" if part in ("rate", "score") else t.name("part", part)]
    return [
        " ".join(filter(None, words)) + " (ms)" * metric.endswith("_ms"),
        write(change.before),
        write(change.after),
        write(change.change, "+"),
        ", ".join(write(end, "+") for end in change.ci or [None]),
        t(f"verdict.{change.verdict}"),
    ]


def _percent(value: float | None, sign: str = "") -> str:
    """To a tenth of a point, so that a small change can be seen."""
    return "-" if value is None else f"{value:{sign}.1%}"
