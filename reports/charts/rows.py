"""Charts with a named row for each model, judge or word."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from reports.charts import Bars, HeatMap, Intervals
from reports.charts.canvas import (
    FONT_SIZE,
    ROW,
    TALLEST,
    WIDTH,
    Ink,
    fitted,
    label_rows,
    labelled_rows,
    legend_above,
    place,
    text_width,
)

MARKERS = "osD^v"
MOST_NAMED_COLUMNS = 70
MOST_PRINTED_CELLS = 12 * 12


def draw_intervals(chart: Intervals, ink: Ink) -> Figure:
    count = len(chart.series)
    figure, axes = labelled_rows(chart.labels, row=ROW * max(1, count * 0.65), top=0.3 if count > 1 else 0.1)
    rows = np.arange(len(chart.labels))
    axes.hlines(rows, 0, 1, transform=axes.get_yaxis_transform(), colors=ink.grid, linewidth=0.4, zorder=0)
    if chart.mark is not None:
        axes.axvline(chart.mark, color=ink.muted, linewidth=0.8)
    names = fitted([series.name for series in chart.series], 1.6)
    for index, (series, name) in enumerate(zip(chart.series, names, strict=True)):
        y, colour = rows + (index - (count - 1) / 2) * 0.65 / count, ink.colour(index)
        if series.low:
            axes.hlines(y, series.low, series.high, colors=colour, linewidth=1.4)
        # A legend leaves out a label that starts with an underscore.
        axes.plot(series.values, y, MARKERS[index % len(MARKERS)], color=colour, ms=4, label=f" {name}")
    axes.set_xlabel(chart.axis)
    if count > 1:
        legend_above(axes, count)
    return figure


def draw_bars(chart: Bars, ink: Ink) -> Figure:
    figure, axes = labelled_rows(chart.labels)
    axes.barh(range(len(chart.labels)), chart.values, 0.66, color=ink.colour(0))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(chart.axis)
    return figure


def draw_heat_map(chart: HeatMap, ink: Ink) -> Figure:
    values, named = np.array(chart.values, dtype=float), len(chart.columns) <= MOST_NAMED_COLUMNS
    size = FONT_SIZE if max(len(chart.rows), len(chart.columns) * named) <= 32 else 6
    rows, columns = fitted(chart.rows), fitted(chart.columns, 1.6) if named else []
    left = max(text_width(label, size) for label in rows) + 0.25
    width = min(WIDTH - left - 0.95, max(0.45 * len(chart.columns), 1.2))
    square = min(width / len(chart.columns), 0.3, TALLEST / len(rows))
    height = max(len(rows) * max(square, size / 60), 1.2)
    bottom = max((text_width(label, size) for label in columns), default=0) + (0.45 if chart.across else 0.2)
    figure = Figure((left + width + 0.95, bottom + height + 0.15))
    axes = place(figure, left, bottom, width, height)
    colours = LinearSegmentedColormap.from_list("", ink.scale)
    low, high = chart.limits
    image = axes.imshow(values, colours, vmin=low, vmax=high, aspect="auto", interpolation="none")
    label_rows(axes, rows, size)
    axes.set_xticks([])
    axes.spines[:].set_visible(False)
    below = axes.get_xaxis_text1_transform(5)[0]
    for column, label in enumerate(columns):
        axes.text(column, 0, label, transform=below, rotation=90, ha="center", va="top", size=size)
    figure.text(
        (left + width / 2) / figure.get_figwidth(), 0.12 / figure.get_figheight(), chart.across, ha="center"
    )
    if values.size <= MOST_PRINTED_CELLS and width / len(chart.columns) > 0.28:
        for row, column in np.argwhere(np.isfinite(values)):
            strong = abs(values[row, column] - (low + high) / 2) > 0.3 * (high - low)
            shade = ink.ground if strong else ink.text
            axes.text(
                column, row, f"{values[row, column]:z.0f}", ha="center", va="center", size=7, color=shade
            )
    tall = min(height, 2.2)
    bar = figure.colorbar(image, place(figure, left + width + 0.12, bottom + height - tall, 0.1, tall))
    bar.set_ticks([low, (low + high) / 2, high])
    bar.set_label(chart.scale, size=FONT_SIZE - 1)
    bar.ax.spines[:].set_visible(False)
    return figure
