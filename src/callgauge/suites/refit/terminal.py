"""A refitted judge's metrics in the terminal."""

from callgauge.call import Language
from callgauge.messages import joined
from callgauge.privacy.masking import mask_label
from callgauge.report.terminal import print_line, print_table, print_warnings
from callgauge.report.wording import Wording, fraction
from callgauge.suites.refit.suite import Refit

_FRAME_CLASSES = ("C", "NA", "I", "BC", "T")


def print_refit(refit: Refit, language: Language) -> None:
    """Print both judges' ROC-AUC on the held-out calls."""
    t = Wording("refit", language)
    learn, tune, held, unused = refit.calls.values()
    print_line(t("calls", learn=learn, tune=tune, held=held, unused=unused))
    old, new = refit.shipped, refit.refitted
    pairs = {key: (old[key], new[key]) for key in ("turn_ended", "by_words")}
    pairs |= {f"frame.{key}": (old["classes"][key], new["classes"][key]) for key in _FRAME_CLASSES}
    rows = [
        [t(key), fraction(b), t.number(a["auc"], 3), t.number(b["auc"], 3)]
        for key, (a, b) in pairs.items()
    ]
    rows.append([t("mean"), "", t.number(old["mean_auc"], 3), t.number(new["mean_auc"], 3)])
    print_table([t("auc"), t("column.count"), t("shipped"), t("refitted")], rows)
    print()
    if refit.too_few:
        print_line(t("too_few"))
    elif new["turn_ended"]["auc"] <= old["turn_ended"]["auc"]:
        print_line(t("no_help"))
    print_line(t("use", file=refit.file))


def print_failures(refit: Refit, language: Language) -> None:
    """Name each input that was left out, on standard error."""
    lines = (mask_label(joined(": ", (source, error))) for source, error in refit.failed)
    print_warnings(lines, language, "could_not")
