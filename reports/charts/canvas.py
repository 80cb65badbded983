"""Colours, labels and margins, which are measured here since matplotlib's layout draws everything twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

WIDTH = 7.0  # Inches, as are all lengths here: the text width of a paper.
FONT_SIZE = 8
ROW = 0.175
TALLEST = 7.5  # Rows close up to fit a page, for as long as their labels can be read.
WIDEST_LABEL = 2.3


@dataclass(frozen=True)
class Ink:
    ground: str
    text: str
    muted: str
    grid: str
    series: tuple[str, ...]
    scale: tuple[str, str, str]  # Low, neutral, high.

    def colour(self, index: int) -> str:
        return self.series[index % len(self.series)]


# The series follow Okabe and Ito's colour-blind palette, lightened for the dark ground.
SCREEN = Ink(
    *("#1b1c1f", "#e9eaec", "#a5a9b1", "#34363b"),
    ("#7db4ff", "#f0b050", "#5fd0a5", "#e69ac6", "#ff8a5c", "#e8e070", "#c0c4cc"),
    ("#f0a040", "#4a4c52", "#6cb0ff"),
)
PAPER = Ink(
    *("#ffffff", "#111111", "#555555", "#e2e2e2"),
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#555555"),
    ("#c85a00", "#e6e6e6", "#0465a8"),
)


def text_width(text: str, size: float = FONT_SIZE) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0] / 72


def fitted(labels: Sequence[str], width: float = WIDEST_LABEL) -> list[str]:
    """Labels on one line. A long one loses its middle, since checkpoints differ at their ends."""
    short = [_shorten("".join(c if c.isprintable() else " " for c in label), width) for label in labels]
    repeats = Counter(short)
    return [f"{text} ({row})" if repeats[text] > 1 else text for row, text in enumerate(short, 1)]


def _shorten(text: str, width: float) -> str:
    if (full := text_width(text)) <= width:
        return text
    keep = max(2, int(len(text) * width / full / 2) - 1)
    return f"{text[:keep]}…{text[-keep:]}"


def place(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def labelled_rows(labels: Sequence[str], *, row: float = ROW, top: float = 0.1) -> tuple[Figure, Axes]:
    """Axes whose rows 0, 1, … run downwards, each with its label at the left."""
    labels = fitted(labels)
    left, height = max(map(text_width, labels), default=0) + 0.25, max(row * len(labels), 0.6)
    height = min(height, max(TALLEST, 0.7 * height))
    figure = Figure((WIDTH, height + top + 0.5))
    axes = place(figure, left, 0.5, WIDTH - left - 0.25, height)
    label_rows(axes, labels)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return figure, axes


def label_rows(axes: Axes, labels: Sequence[str], size: float = FONT_SIZE) -> None:
    # Plain texts draw several times faster than ticks.
    axes.set(yticks=[], ylim=(len(labels) - 0.5, -0.5))
    where = axes.get_yaxis_text1_transform(5)[0]
    for row, label in enumerate(labels):
        axes.text(0, row, label, transform=where, ha="right", va="center", size=size)


def legend_above(axes: Axes, columns: int) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0.1)


def mark_level(axes: Axes, mark: tuple[str, float] | None, ink: Ink, side: str) -> None:
    if mark:
        axes.axhline(mark[1], color=ink.muted, linewidth=0.8, linestyle="--")
        style: dict[str, Any] = {"color": ink.muted, "ha": side, "va": "bottom", "size": FONT_SIZE - 1}
        where = 0.01 if side == "left" else 1, mark[1]
        axes.annotate(mark[0], where, (0, 2), axes.get_yaxis_transform(), "offset points", **style)
