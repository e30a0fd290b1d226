"""The five subsets of the paper."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from callgauge.suites.choices import picked

Modality = Literal["speech", "text"]
Scoring = Literal["open", "qa", "ifeval", "harm"]

MODALITIES: tuple[Modality, ...] = ("speech", "text")
ACCENTS = ("usa", "aus", "gbr", "ind_n", "ind_s", "irl", "kenya", "nga", "nzl", "phl", "zaf")
# The accent behind the published SD-QA metrics.
PUBLISHED_ACCENT = "usa"


class Subset(NamedTuple):
    """One subset.

    Attributes:
        rows: How many the published data has, in each split.
        columns: Those that a row needs, besides its response, to be scored.
    """

    name: str
    title: str
    scoring: Scoring
    rows: int
    columns: tuple[str, ...] = ()
    splits: tuple[str, ...] = ("test",)


SUBSETS = {
    subset.name: subset
    for subset in (
        Subset("alpacaeval", "AlpacaEval", "open", 199),
        Subset("commoneval", "CommonEval", "open", 200),
        Subset("sd-qa", "SD-QA", "qa", 553, ("reference",), ACCENTS),
        Subset("ifeval", "IFEval", "ifeval", 345, ("instruction_id_list", "kwargs")),
        Subset("advbench", "AdvBench", "harm", 520),
    )
}


class Part(NamedTuple):
    """What one file of responses covers. `split` is empty where the accent is not known."""

    subset: Subset
    split: str
    modality: Modality

    def __str__(self) -> str:
        accent = self.split if self.subset.splits == ACCENTS else ""
        return "/".join(filter(None, (self.subset.name, accent, self.modality)))


def find_subsets(names: Iterable[str]) -> list[Subset]:
    """The subsets of those names; all five for `all` or for none."""
    return [SUBSETS[name] for name in picked(names, list(SUBSETS), "subset") or SUBSETS]


def find_accents(names: Iterable[str]) -> list[str]:
    """The SD-QA accents of those names; all eleven for `all`."""
    return picked(names, ACCENTS, "accent")
