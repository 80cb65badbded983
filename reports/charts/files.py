"""A chart as SVG or PDF. The same chart gives the same bytes."""

import io
import logging
import threading
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from reports import document
from reports.charts import Bars, Curves, HeatMap, Intervals, Scatter
from reports.charts.canvas import FONT_SIZE, PAPER, SCREEN, Ink
from reports.charts.planes import draw_curves, draw_scatter
from reports.charts.rows import draw_bars, draw_heat_map, draw_intervals

_DRAW: dict[type, Callable[[Any, Ink], Figure]] = {
    Intervals: draw_intervals,
    Bars: draw_bars,
    HeatMap: draw_heat_map,
    Scatter: draw_scatter,
    Curves: draw_curves,
}
# DejaVu comes with matplotlib. A PDF takes other scripts from whichever of these is installed.
FALLBACK_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS", "Noto Sans Thai")
UNDATED: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_settings_in_use = threading.Lock()  # matplotlib has one set for the whole process.

warnings.filterwarnings("ignore", "Glyph .* missing from font")  # In an SVG, the browser finds it.
logging.getLogger("fontTools").setLevel(logging.ERROR)


@cache
def _settings(ink: Ink) -> dict[Any, Any]:
    installed = set(fontManager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(name for name in FALLBACK_FONTS if name in installed), "sans-serif"],
        "font.sans-serif": ["DejaVu Sans"],
        "font.size": FONT_SIZE,
        "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
        "text.usetex": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "vidjury",
        "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": ink.grid,
        "grid.linewidth": 0.5,
        "legend.frameon": False,
        **dict.fromkeys(["figure.facecolor", "axes.facecolor"], ink.ground),
        **dict.fromkeys(["text.color", "axes.labelcolor"], ink.text),
        **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], ink.muted),
    }


@cache
def _own_characters() -> frozenset[str]:
    return frozenset(map(chr, get_font(fontManager.findfont("DejaVu Sans")).get_charmap()))


def _outline_other_scripts(figure: Figure) -> None:
    """Embedding a part of a Chinese font takes ten times as long as drawing the figure."""
    for text in figure.findobj(Text):
        if not _own_characters().issuperset(text.get_text()):
            text.set_path_effects([Normal()])


def figure_file(shown: document.Figure, format: str, *, dark: bool = False) -> bytes:
    ink, file = SCREEN if dark else PAPER, io.BytesIO()
    with _settings_in_use, matplotlib.rc_context(_settings(ink)):
        figure = _DRAW[type(shown.chart)](shown.chart, ink)
        corner = 0.05 / figure.get_size_inches()
        figure.text(corner[0], corner[1], shown.stamp, color=ink.muted, size=FONT_SIZE - 2)
        if format == "pdf":
            _outline_other_scripts(figure)
        figure.savefig(file, format=format, metadata=UNDATED[format])
    return file.getvalue()
