"""What the published benchmarks' reports are made of, in the terminal and on the page alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from callgauge.report.terminal import print_line, print_table


class Table(NamedTuple):
    """Names on the left and metrics on the right. The first `own` rows are the user's."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    own: int = 0


class Section(NamedTuple):
    """Tables, and remarks on them."""

    id: str
    title: str
    tables: Sequence[Table]
    remarks: Sequence[str]


def print_sections(headline: str, sections: Iterable[Section]) -> None:
    print_line(headline)
    for section in sections:
        print_line("", f"== {section.title}")
        for table in section.tables:
            print_table(table.headings, table.rows)
        if section.remarks and section.tables:
            print()
        print_line(*section.remarks)
