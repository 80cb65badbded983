"""Charts with two numeric axes."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter
from matplotlib.transforms import Bbox

from reports.charts import Curves, Panel, Scatter
from reports.charts.canvas import WIDTH, Ink, fitted, mark_level, place, text_width

LABEL_SIZE = 6.5
MOST_NAMED_LINES = 7


def draw_scatter(chart: Scatter, ink: Ink) -> Figure:
    width, height = (5.2, 4.4) if chart.ranks else (WIDTH - 1, 3.0)
    figure = Figure((width + 1, height + 0.7), dpi=72)
    axes = place(figure, 0.7, 0.55, width, height)
    x, y = chart.x, chart.y
    if y.low:
        axes.vlines(x.values, y.low, y.high, colors=ink.colour(0), linewidth=0.8, alpha=0.6)
    axes.plot(x.values, y.values, "o", color=ink.colour(0), ms=4)
    across, up = fitted([x.name, y.name], height)
    axes.set(xlabel=across, ylabel=up)
    axes.margins(0.12)
    axes.grid()
    mark_level(axes, chart.mark, ink, "left")
    if chart.log_x:
        axes.set_xscale("log")
        axes.xaxis.set(major_locator=LogLocator(subs=(1, 3)), minor_locator=NullLocator())
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    elif min(x.values) >= 0:  # An amount starts at zero.
        axes.set_xlim(*np.multiply([-0.03, 1.15], max(x.values) or 1))
    if chart.ranks:
        last = max(*x.values, *y.values)
        ticks = [1, *(t for t in MaxNLocator(integer=True).tick_values(0, last) if 1 < t <= last)]
        limits = (last + 0.4 + last / 20, 0.6 - last / 20)
        axes.set(xticks=ticks, yticks=ticks, xlim=limits, ylim=limits)
        axes.plot([1, last], [1, last], color=ink.muted, linewidth=0.6, zorder=1)
    _name_points(axes, chart)
    return figure


def _name_points(axes: Axes, chart: Scatter) -> None:
    """Each name beside its point, where there is room. The table names them all."""
    axes.autoscale_view()
    points = np.column_stack([chart.x.values, chart.y.values])
    spots = axes.transData.transform(points)
    taken = [Bbox([spot - 2.5, spot + 2.5]) for spot in spots]
    names, tall = fitted(chart.labels, 1.7), LABEL_SIZE + 1
    # Between two rankings, the models furthest from the diagonal matter most.
    order = np.argsort(-abs(points[:, 0] - points[:, 1]) * chart.ranks, kind="stable")
    for index in order:
        wide = text_width(names[index], LABEL_SIZE) * 72
        for up, right in ((up, right) for up in (0, 5, -5, 10, -10) for right in (True, False)):
            left, bottom = spots[index] + (4 if right else -4 - wide, up - tall / 2)
            box = Bbox.from_bounds(left, bottom, wide, tall)
            if axes.bbox.x0 < box.x0 and box.x1 < axes.bbox.x1 + 18 and not box.count_overlaps(taken):
                taken.append(box)
                side, offset = ("left", (4, up)) if right else ("right", (-4, up))
                label = axes.annotate(names[index], tuple(points[index]), offset, textcoords="offset points")
                label.set(ha=side, va="center", size=LABEL_SIZE)
                break


def draw_curves(chart: Curves, ink: Ink) -> Figure:
    names = list(dict.fromkeys(line.name for panel in chart.panels for line in panel.lines))
    named = 1 < len(names) <= MOST_NAMED_LINES
    colours = {name: ink.colour(index if named else 0) for index, name in enumerate(names)}
    figure = Figure((WIDTH, 2.9 + (0.18 * math.ceil(len(names) / 3) if named else 0)))
    each = WIDTH / len(chart.panels)
    for index, panel in enumerate(chart.panels):
        _draw_panel(place(figure, index * each + 0.7, 0.5, each - 0.9, 2.25), panel, colours, ink)
    if named:
        handles = [figure.axes[0].plot([], [], color=colour)[0] for colour in colours.values()]
        figure.legend(handles, fitted(names, 1.8), loc="upper center", ncols=3)
    return figure


def _draw_panel(axes: Axes, panel: Panel, colours: dict[str, str], ink: Ink) -> None:
    lines = [line for line in panel.lines if len(line.x)]
    crowded = len(lines) > 12
    paths = [np.column_stack([line.x, line.y]) for line in lines]
    shades = [colours[line.name] for line in lines]
    axes.add_collection(
        LineCollection(paths, colors=shades, lw=0.6 if crowded else 1.4, alpha=0.5 if crowded else 1)
    )
    for line, shade in zip(lines, shades, strict=True):
        if line.low:
            axes.fill_between(line.x, line.low, line.high, color=shade, alpha=0.15, linewidth=0)
        if not crowded:
            axes.plot(line.x, line.y, "o", color=shade, ms=2.5)
    if panel.log_x:
        axes.set_xscale("log")
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.7g}"), minor_locator=NullLocator())
        spots = [x for line in panel.lines for x in line.x]
        axes.xaxis.set_major_locator(_sparse_ticks(min(spots), max(spots)))
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.autoscale_view()
    axes.set(xlabel=panel.x_axis, ylabel=panel.y_axis)
    axes.grid()
    mark_level(axes, panel.mark, ink, "left")


def _sparse_ticks(low: float, high: float) -> LogLocator:
    """The fewest that still show the scale, since long numbers crowd a narrow panel."""
    for subs in ((1,), (3,), (1, 3)):
        locator = LogLocator(subs=subs)
        if sum(low <= tick <= high for tick in locator.tick_values(low, high)) > 1:
            return locator
    return LogLocator(subs=(1, 2, 5))
