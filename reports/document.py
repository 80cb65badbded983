"""What a result is made of. Every page, command, API resource and file is drawn from one of these."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from reports.charts import Chart
from reports.options import Options

MISSING = "–"


class Kind(StrEnum):
    TEXT = "text"
    COUNT = "count"
    RANK = "rank"
    ELO = "elo"
    GAP = "gap"
    RATIO = "ratio"
    SHARE = "share"
    CHANCE = "chance"
    HOURS = "hours"
    DOLLARS = "dollars"


_SHOWN = {
    Kind.COUNT: "{:,.0f}",
    Kind.RANK: "{:g}",
    Kind.ELO: "{:z.0f}",
    Kind.GAP: "{:+z.0f}",
    Kind.RATIO: "{:z.3f}",
    Kind.SHARE: "{:.1%}",
    Kind.CHANCE: "{:.1%}",
    Kind.HOURS: "{:,.1f}",
    Kind.DOLLARS: "${:,.2f}",
}


def plain(value: Any) -> Any:
    """A value as JSON holds it: no NumPy types, and null for a number that is undefined."""
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def show(value: Any, kind: Kind) -> str:
    if (value := plain(value)) is None:
        return MISSING
    if kind is Kind.CHANCE and not 0.001 <= value <= 0.999:
        return "> 99.9%" if value > 0.5 else "< 0.1%"
    if kind is Kind.DOLLARS and 0 < value < 0.1:
        return f"${value:.4f}"
    return str(value) if kind is Kind.TEXT else _SHOWN[kind].format(value).replace("-", "−")


@dataclass(frozen=True)
class Link:
    """To another result. Where that one is not at hand, as on a public page, the text stands alone."""

    item: str
    options: Options


@dataclass(frozen=True)
class Cell:
    value: Any
    low: Any = None
    high: Any = None
    link: Link | None = None

    def interval(self, kind: Kind) -> str:
        if plain(self.low) is None or plain(self.high) is None:
            return ""
        return f"[{show(self.low, kind)}, {show(self.high, kind)}]"

    def text(self, kind: Kind) -> str:
        return f"{show(self.value, kind)} {self.interval(kind)}".strip()


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    kind: Kind = Kind.TEXT
    interval: bool = False
    group: str = ""  # A heading over several neighbouring columns.


@dataclass(frozen=True)
class Table:
    name: str  # Unique in its document, and safe in a file name.
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]  # Values, or `Cell`s.
    caption: str = ""
    hint: str = ""  # Where its links lead. Only a page says so.
    download_only: bool = False  # The numbers behind a figure, too many to read.

    def without_blank_columns(self) -> "Table":
        """For people to read. A file keeps every column, so that scripts find the same ones each time."""
        columns = zip(*self.cells(), strict=True)
        kept = [
            i for i, cells in enumerate(columns) if any(plain(c.value) not in (None, "") for _, c in cells)
        ]
        return replace(
            self, columns=[self.columns[i] for i in kept], rows=[[row[i] for i in kept] for row in self.rows]
        )

    def cells(self) -> Iterator[list[tuple[Column, Cell]]]:
        for row in self.rows:
            cells = (value if isinstance(value, Cell) else Cell(value) for value in row)
            yield list(zip(self.columns, cells, strict=True))

    def groups(self) -> list[tuple[str, int]]:
        """Each group's heading and its number of columns, or nothing if no column has a group."""
        runs: list[tuple[str, int]] = []
        for column in self.columns:
            span = runs.pop()[1] if runs and runs[-1][0] == column.group else 0
            runs.append((column.group, span + 1))
        return runs if any(heading for heading, _ in runs) else []


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    chart: Chart
    caption: str = ""
    stamp: str = ""  # Printed on the figure itself, which may travel alone.


@dataclass(frozen=True)
class Fact:
    key: str
    label: str
    cell: Cell
    kind: Kind = Kind.COUNT


@dataclass(frozen=True)
class Text:
    title: str
    text: str
    verbatim: bool = False


@dataclass(frozen=True)
class Clips:
    """Two clips to play side by side."""

    left: int
    right: int
    left_label: str
    right_label: str


Block = Table | Figure | Text | Clips


@dataclass(frozen=True)
class Document:
    title: str
    options: Options  # With the defaults that were chosen, such as the study, filled in.
    summary: str = ""  # The data and the method, in a sentence or two.
    facts: Sequence[Fact] = ()
    blocks: Sequence[Block] = ()
    notes: Sequence[str] = ()  # What a reader must know to trust the numbers.
    data: dict[str, Any] = field(default_factory=dict)  # More for the top level of the JSON.
    choices: dict[str, Sequence[str]] = field(default_factory=dict)  # What else an option could be.
    pages: int = 1
    labels: dict[str, str] = field(default_factory=dict)  # The method and any caveat, for each row of a CSV.

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]
