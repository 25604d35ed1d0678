"""Charts to bytes. This is the only user of matplotlib, and may be called from any thread."""

import io
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.rcsetup import cycler

from ovarian_desktop.reports.charts import Chart, Format, Key, Panels, short

# matplotlib's settings and font cache belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()

# Okabe and Ito's colours, which stay apart in the common kinds of colour blindness.
_ON_LIGHT = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
_ON_DARK = ("#56B4E9", "#E69F00", "#009E73", "#FFFFFF", "#CC79A7", "#F0E442", "#D55E00")

# For the scripts that matplotlib's own font lacks, as Windows, macOS and Linux name them.
_FALLBACK_FONTS = (
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("Arial Unicode MS", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai"),
)

_STYLE = {
    "font.family": ["DejaVu Sans", *sorted(set(_FALLBACK_FONTS) & {*fontManager.get_font_names()})],
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.hspace": 0.06,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handlelength": 2.8,
    "pdf.fonttype": 42,  # Journals refuse the default Type 3 fonts.
    "svg.hashsalt": "ovarian",  # With the dates left out, the same chart gives the same bytes.
}
_OPTIONS: dict[Format, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 1}},  # Packing harder takes longer than drawing.
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}


def render(
    chart: Chart | Panels, kind: Format, *, dpi: float = 300, paper: str = "white", stamp: str = ""
) -> bytes:
    """The chart as a file's content, on a background of `paper`, with `stamp` in its corner."""
    return render_each(chart, [kind], dpi=dpi, paper=paper, stamp=stamp)[kind]


def render_each(
    chart: Chart | Panels,
    kinds: Sequence[Format],
    *,
    dpi: float = 300,
    paper: str = "white",
    stamp: str = "",
) -> dict[Format, bytes]:
    """The chart in several formats, laid out once."""
    with _ONE_AT_A_TIME, matplotlib.rc_context(_settings(paper)), warnings.catch_warnings():
        # A letter of a user's label that no installed font has is drawn as a box.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = _figure(chart, stamp, dpi)
        # Left to `savefig`, the layout would be followed by a whole drawing that nobody sees.
        ConstrainedLayoutEngine().execute(figure)
        figure.set_layout_engine(None)
        files = {}
        for kind in kinds:
            content = io.BytesIO()
            figure.savefig(content, format=kind, **_OPTIONS[kind])
            files[kind] = content.getvalue()
        return files


def _settings(paper: str) -> Any:
    dark = max(to_rgb(paper)) < 0.5
    ink = "#E8E8E8" if dark else "black"
    inked = ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color")
    boxes = ("boxprops.color", "whiskerprops.color", "capprops.color", "flierprops.markeredgecolor")
    return {
        **_STYLE,
        **dict.fromkeys((*inked, *(f"boxplot.{part}" for part in boxes)), ink),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), paper),
        "axes.prop_cycle": cycler(color=_ON_DARK if dark else _ON_LIGHT),
    }


def _figure(chart: Chart | Panels, stamp: str, dpi: float) -> Figure:
    figure = Figure(chart.size, dpi, layout="constrained")
    if isinstance(chart, Panels):
        grid = figure.add_gridspec(*chart.shape)
        key: Key = {}
        for place, (title, panel) in enumerate(chart.charts.items()):
            first = figure.axes[0] if place and chart.same_scale else None
            axes = figure.add_subplot(grid[place], sharey=first)
            key |= panel.draw(axes)
            axes.set_title(short(title, min(72 // chart.columns, 32)))
        _legend(figure, key, None)
    else:
        _legend(figure, chart.draw(figure.add_subplot()), chart.legend_corner)
    if stamp:
        figure.suptitle(stamp, x=0.99, ha="right", size=8)
    return figure


def _legend(figure: Figure, key: Key, corner: Any) -> None:
    if corner:
        figure.axes[0].legend(key.values(), key, loc=corner)
    elif key:
        inches = 0.7 + 0.06 * max(len(line) for name in key for line in name.splitlines() or [""])
        columns = max(int(figure.get_figwidth() / inches), 1)
        figure.legend(key.values(), key, loc="outside lower center", ncols=columns)
