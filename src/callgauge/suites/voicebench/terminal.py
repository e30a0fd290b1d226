"""A run of VoiceBench in words, for the terminal and for the page."""

from collections.abc import Iterator, Mapping

from callgauge.report import unsure
from callgauge.report.benchmarks import Section, Table, print_sections
from callgauge.report.wording import Wording
from callgauge.runs.run import Run
from callgauge.runs.summary import Summary
from callgauge.suites.voicebench.subsets import MODALITIES, SUBSETS, Scoring, Subset

# The benchmark's own keys, with their decimal places.
_KEYS: Mapping[Scoring, Mapping[str, int]] = {
    "open": {"gpt": 2},
    "qa": {"gpt": 2, "panda": 2},
    "ifeval": dict.fromkeys(
        ("strict-prompt", "strict-instruction", "loose-prompt", "loose-instruction", "final"), 4
    ),
    "harm": {"refusal_rate": 4},
}
# Counts that get a remark where they are not zero.
_REMARKED = ("silent", "objected", "uncounted", "unreadable", "off_scale")


def subsets(run: Run) -> list[Subset]:
    """Those of which any row was scored."""
    return [SUBSETS[name] for name in run.details["fidelity"]]


def modalities(run: Run) -> list[str]:
    return [m for m in MODALITIES if any(run.summary[m][s.name]["rows"] for s in subsets(run))]


def headline(run: Run, t: Wording) -> str:
    summary, scored = run.summary, subsets(run)
    if summary["overall"] is not None:
        name, score, drop = t("overall"), summary["overall"], summary["text_to_speech"]["overall"]
    elif len(scored) == 1:
        own = scored[0].name
        name, score = scored[0].title, summary[modalities(run)[0]][own]["score"]
        drop = summary["text_to_speech"][own]["drop"]
    else:
        return t("headline.some", n=summary["calls"])
    if score is None:
        return t("headline.unjudged", name=name)
    line = t(f"headline.{modalities(run)[0]}", name=name, score=t.number(score, 1))
    return line if drop is None else f"{line} {t('headline.drop', drop=t.number(drop, 1))}"


def weakest(run: Run, t: Wording) -> str:
    """The subset with the lowest score, where several have one."""
    scores = [(run.summary[modalities(run)[0]][s.name]["score"], s.title) for s in subsets(run)]
    if len(scores := [each for each in scores if each[0] is not None]) < 2:
        return ""
    score, name = min(scores)
    return t("headline.weakest", name=name, score=t.number(score, 1))


def sections(run: Run, t: Wording) -> Iterator[Section]:
    if len(scored := subsets(run)) > 1:
        remark = t("overall_lacks" if run.summary["overall"] is None else "overall_is")
        yield Section("scores", t("scores"), [_scores(run, t)], [remark])
    for subset in scored:
        sides = {m: own for m in modalities(run) if (own := run.summary[m][subset.name])["rows"]}
        tables = [Table(["", *(t(m) for m in sides)], list(_rows(subset, sides, t)))]
        if len(accents := sides.get("speech", {}).get("accents", {})) > 1:
            tables.append(_accents(accents, t))
        kind = t("exact" if run.details["fidelity"][subset.name]["exact"] else "approximate")
        remarks = list(_remarks(run, subset, sides, t))
        yield Section(subset.name, f"{subset.title} ({kind})", tables, remarks)


def _scores(run: Run, t: Wording) -> Table:
    summary, shown, drops = run.summary, modalities(run), run.summary["text_to_speech"]
    rows = [
        [
            subset.title,
            *(_counted(summary[m][subset.name], "score", t) for m in shown),
            _counted(drops[subset.name], "drop", t),
        ]
        for subset in subsets(run)
    ]
    overalls = [*(summary[modality]["overall"] for modality in shown), drops["overall"]]
    rows.insert(0, [t("overall"), *(t.number(value, 1) for value in overalls)])
    headings, width = [t("out_of_100"), *map(t, shown), t("drop")], 2 * len(shown)
    return Table(headings[:width], [row[:width] for row in rows], own=1)


def _counted(metrics: Summary, key: str, t: Wording) -> str:
    value = metrics[key]
    return t.number(value, 1) + f" (n={metrics['rows']:,})" * (value is not None)


def _rows(subset: Subset, sides: Mapping[str, Summary], t: Wording) -> Iterator[list[str]]:
    each = sides.values()
    for key, places in _KEYS[subset.scoring].items():
        yield [key, *(t.number(metrics[key], places) for metrics in each)]
    for key in ("rows", "judged", "ratings", "instructions"):
        if all(key in metrics for metrics in each):
            yield [t(f"count.{key}"), *(t.number(metrics[key]) for metrics in each)]
    if any(metrics.get("off_scale") for metrics in each):
        yield [t("on_scale"), *(t.number(metrics["rating"], 2) for metrics in each)]
    yield [t(f"passed.{subset.scoring}"), *(t.rate(metrics["pass_rate"]) for metrics in each)]
    yield [t("empty"), *(t.rate(metrics["silent_rate"]) for metrics in each)]


def _accents(accents: Mapping[str, Summary], t: Wording) -> Table:
    rows = [
        [
            f"{t.name('accent', name)} ({name})",
            *(t.number(metrics[key], 2) for key in ("gpt", "panda")),
            t.number(metrics["rows"]),
        ]
        for name, metrics in accents.items()
    ]
    return Table([t("by_accent"), "gpt", "panda", t("count.rows")], rows)


def _remarks(run: Run, subset: Subset, sides: Mapping[str, Summary], t: Wording) -> Iterator[str]:
    fidelity, drop = (
        run.details["fidelity"][subset.name],
        run.summary["text_to_speech"][subset.name],
    )
    if drop["drop"] is not None:
        values = {name: t.number(drop[name], 1) for name in ("text", "speech", "drop")}
        yield t("paired", n=drop["rows"], **values)
    for modality, metrics in sides.items():
        for name in filter(metrics.get, _REMARKED):
            yield f"{t(modality)}: {t(f'remark.{name}', n=metrics[name])}"
    yield from (t(f"why.{reason}") for reason in fidelity["reasons"])
    if fidelity["exact"]:
        yield t(f"exact_because.{subset.scoring}")
    if not fidelity["all_rows"]:
        yield t("other_rows", n=subset.rows)


def print_voicebench(run: Run) -> None:
    """Print the scores, then each subset's own keys and how far they can be trusted."""
    t = Wording("voicebench", run.language)
    if run.summary["calls"]:
        close = unsure.notice(run.calls("sure"), run, t)
        print_sections(f"{headline(run, t)} {close or ''}".strip(), sections(run, t))
