"""Charts as plain data. `reports.charts.files` draws them, so that nothing else loads matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass

Numbers = Sequence[float]  # NaN where there is no value.


@dataclass(frozen=True)
class Series:
    name: str
    values: Numbers
    low: Numbers = ()
    high: Numbers = ()


@dataclass(frozen=True)
class Intervals:
    """A row for each label, with a point and its interval from each series."""

    labels: Sequence[str]
    series: Sequence[Series]
    axis: str
    mark: float | None = None  # Where to draw a line, such as at no difference.


@dataclass(frozen=True)
class Bars:
    labels: Sequence[str]
    values: Numbers
    axis: str


@dataclass(frozen=True)
class HeatMap:
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Numbers]
    scale: str
    limits: tuple[float, float]  # The two ends of a scale whose middle is neutral.
    across: str = ""


@dataclass(frozen=True)
class Scatter:
    labels: Sequence[str]
    x: Series
    y: Series
    ranks: bool = False  # Rank against rank: first place at the top right, with the diagonal.
    log_x: bool = False
    mark: tuple[str, float] | None = None  # A named horizontal line.


@dataclass(frozen=True)
class Line:
    name: str
    x: Numbers
    y: Numbers
    low: Numbers = ()
    high: Numbers = ()


@dataclass(frozen=True)
class Panel:
    """Lines of one name share a colour and an entry in the legend."""

    lines: Sequence[Line]
    x_axis: str
    y_axis: str
    mark: tuple[str, float] | None = None
    log_x: bool = False


@dataclass(frozen=True)
class Curves:
    panels: Sequence[Panel]


Chart = Intervals | Bars | HeatMap | Scatter | Curves
