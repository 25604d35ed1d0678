"""Charts as immutable values. Each series differs in line or marker as well as in colour.

Nothing here imports matplotlib: `drawing` does, and hands each chart its axes.
"""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ovarian_desktop.evaluation.calibration import Calibration
    from ovarian_desktop.evaluation.decisions import DecisionCurve
    from ovarian_desktop.evaluation.discrimination import ROC
    from ovarian_desktop.evaluation.flexible_calibration import CalibrationCurve

Format = Literal["png", "svg", "pdf"]

GUIDE: dict[str, Any] = {"color": "0.5", "linewidth": 0.8, "zorder": 1}
"""The look of a reference line."""

SHADE: dict[str, Any] = {"color": "C0", "alpha": 0.18, "linewidth": 0}
"""The look of a confidence band."""

Key = dict[str, Any]
"""What a chart has drawn, by its name in the legend."""

_DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)), (0, (2, 3)))
_MARKERS = "os^Dv<>"


def line_style(series: int) -> dict[str, Any]:
    return {"color": f"C{series}", "linestyle": _DASHES[series % len(_DASHES)]}


def point_style(series: int) -> dict[str, Any]:
    return {**line_style(series), "marker": _MARKERS[series % len(_MARKERS)]}


def short(label: str, width: int = 32) -> str:
    """A user's name for something, on two lines at most, so that it leaves room for the chart."""
    return textwrap.fill(label, width, max_lines=2, placeholder="…")


class Chart(ABC):
    size: ClassVar[tuple[float, float]] = (5.0, 3.8)
    """Width and height in inches, when it stands alone."""

    legend_corner: ClassVar[str | None] = None
    """A corner that its data leave free. Without one, the legend goes under the chart."""

    @abstractmethod
    def draw(self, axes: "Axes") -> Key: ...


@dataclass(frozen=True)
class Panels:
    """Charts in a grid, by title, as wide as a journal's page. They share one legend."""

    charts: Mapping[str, Chart]
    columns: int = 2
    same_scale: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return -(-len(self.charts) // self.columns), self.columns

    @property
    def size(self) -> tuple[float, float]:
        return 7.2, self.shape[0] * 7.0 / self.columns


@dataclass(frozen=True)
class RocChart(Chart):
    curves: Mapping[str, "ROC"]

    @property
    def legend_corner(self) -> str | None:  # type: ignore[override]
        """Long names would reach the diagonal."""
        return "lower right" if max(map(len, self.curves)) <= 22 else None

    @property
    def size(self) -> tuple[float, float]:  # type: ignore[override]
        return (4.6, 4.6) if self.legend_corner else (5.4, 4.7 + 0.17 * len(self.curves))

    def draw(self, axes: "Axes") -> Key:
        lines = {
            f"{short(name, 58)}, AUC {curve.area:.3f}": axes.plot(
                curve.false_positive_rate, curve.sensitivity, **line_style(series)
            )[0]
            for series, (name, curve) in enumerate(self.curves.items())
        }
        _square(axes, "1 − specificity", "Sensitivity", 1)
        return lines


@dataclass(frozen=True)
class CalibrationChart(Chart):
    size = (4.6, 4.6)
    calibrations: Mapping[str, "Calibration"]

    def draw(self, axes: "Axes") -> Key:
        key, reach = {}, 0.0
        for series, (name, result) in enumerate(self.calibrations.items()):
            predicted = [group.predicted for group in result.groups]
            observed = [group.observed for group in result.groups]
            points = _with_intervals(axes, predicted, observed, series)
            points.set_linestyle("none")
            (line,) = axes.plot(*np.transpose(result.curve), **line_style(series))
            key[short(name)] = line, points
            reach = max(reach, np.max(result.curve), *predicted, *(each.high for each in observed))
        # A rare outcome's risks would otherwise crowd into one corner.
        _square(axes, "Predicted risk", "Observed proportion", np.ceil(10 * reach) / 10)
        return key


@dataclass(frozen=True)
class CalibrationBandChart(Chart):
    """One predictor's curve and groups, over the distribution of its risks."""

    size = (4.6, 4.6)
    curve: "CalibrationCurve"
    calibration: "Calibration"
    risks: Floats
    name: str

    def draw(self, axes: "Axes") -> Key:
        x, observed, groups = self.curve.predicted, self.curve.observed, self.calibration.groups
        counts, edges = np.histogram(self.risks, 50, (0, 1))
        spread = axes.stairs(
            0.12 * np.sqrt(counts / counts.max()), edges, fill=True, color="0.6", alpha=0.4
        )
        band = axes.fill_between(x, observed.low, observed.high, **SHADE)
        (line,) = axes.plot(x, observed.value, **line_style(0))
        points = _with_intervals(
            axes, [each.predicted for each in groups], [each.observed for each in groups], 1
        )
        points.set_linestyle("none")
        _square(axes, f"Risk by {textwrap.fill(self.name, 50)}", "Observed proportion", 1)
        return {
            "Curve and 95% band": (band, line),
            "Groups of cases": points,
            "Spread of the risks": spread,
        }


@dataclass(frozen=True)
class DecisionChart(Chart):
    """Curves of the same cases and thresholds."""

    curves: Mapping[str, "DecisionCurve"]
    with_band: bool = False
    """Shade the first curve's confidence band."""

    @property
    def size(self) -> tuple[float, float]:  # type: ignore[override]
        """Long names put the legend in one column, which must not squeeze the curves."""
        one_column = max(map(len, self.curves)) > 30
        return 5.0, 3.8 + 0.22 * len(self.curves) * one_column

    def draw(self, axes: "Axes") -> Key:
        first = next(iter(self.curves.values()))
        percents = 100 * first.thresholds
        lines = {
            short(name): axes.plot(percents, curve.net_benefit, **line_style(series))[0]
            for series, (name, curve) in enumerate(self.curves.items())
        }
        lines["Refer everyone"] = axes.plot(percents, first.treat_all, **GUIDE)[0]
        lines["Refer no one"] = axes.axhline(0, linestyle=":", **GUIDE)
        tops = [curve.net_benefit.max() for curve in self.curves.values()]
        if self.with_band:
            band = first.band
            axes.fill_between(percents, band.low, band.high, **SHADE)
            tops.append(band.high.max())
        top = max(first.treat_all.max(), *tops, 0.01)
        axes.set(xlabel="Risk threshold (%)", ylabel="Net benefit", ylim=(-0.15 * top, 1.08 * top))
        axes.set_xlim(0, percents.max())
        return lines


@dataclass(frozen=True)
class LineChart(Chart):
    series: Mapping[str, tuple[ArrayLike, ArrayLike]]
    """The x and y of each line. If every x is an integer, so is every tick."""
    x_label: str
    y_label: str

    def draw(self, axes: "Axes") -> Key:
        lines = {
            short(name): axes.plot(x, y, **point_style(series))[0]
            for series, (name, (x, y)) in enumerate(self.series.items())
        }
        if all(np.asarray(x).dtype.kind == "i" for x, _ in self.series.values()):
            axes.locator_params(axis="x", integer=True)
        axes.set(xlabel=self.x_label, ylabel=self.y_label)
        return lines


@dataclass(frozen=True)
class TrendChart(Chart):
    """Estimates with their intervals, period by period. None leaves a gap."""

    size = (6.4, 3.6)
    periods: Sequence[str]
    series: Mapping[str, Sequence[Estimate | None]]
    y_label: str

    def draw(self, axes: "Axes") -> Key:
        places = np.arange(len(self.periods))
        # Side by side within a period, so that one interval does not hide another.
        shifts = np.linspace(-0.3, 0.3, len(self.series) + 2)[1:-1]
        lines = {
            short(name): _with_intervals(axes, places + shifts[series], estimates, series)
            for series, (name, estimates) in enumerate(self.series.items())
        }
        step = len(places) // 9 + 1
        axes.set_xticks(places[::step], self.periods[::step])
        axes.set(ylabel=self.y_label, xlim=(-0.5, len(places) - 0.5))
        return lines


@dataclass(frozen=True)
class ForestChart(Chart):
    """Estimates with their intervals, one to a line. A reference line runs through the first."""

    estimates: Mapping[str, Estimate]
    x_label: str

    @property
    def size(self) -> tuple[float, float]:  # type: ignore[override]
        return 6.4, 0.9 + 0.32 * len(self.estimates)

    def draw(self, axes: "Axes") -> Key:
        value, low, high = np.transpose([(e.value, e.low, e.high) for e in self.estimates.values()])
        places = np.arange(value.size)
        axes.axvline(value[0], **GUIDE)
        axes.hlines(places, low, high, color="C0")
        axes.plot(value, places, "s", color="C0")
        axes.set_yticks(places, [short(name, 40) for name in self.estimates])
        axes.set(xlabel=self.x_label, ylim=(value.size - 0.5, -0.5))
        axes.tick_params(axis="y", length=0)
        return {}


@dataclass(frozen=True)
class BoxChart(Chart):
    samples: Mapping[str, Floats]
    y_label: str = ""
    notched: bool = False
    """Notches mark the median's 95% interval."""

    def draw(self, axes: "Axes") -> Key:
        axes.boxplot(
            list(self.samples.values()),
            tick_labels=[textwrap.fill(name, 9, break_long_words=False) for name in self.samples],
            notch=self.notched,
            widths=0.55,
            medianprops={"color": "C1", "linewidth": 1.6},
            flierprops={"marker": "+"},
        )
        axes.set_ylabel(self.y_label)
        return {}


@dataclass(frozen=True)
class Histogram(Chart):
    """Each group's own distribution, on shared bins, so that a small group can be seen."""

    samples: Mapping[str, Floats]

    def draw(self, axes: "Axes") -> Key:
        edges = np.histogram_bin_edges(np.concatenate(list(self.samples.values())), bins=16)
        steps = {}
        for series, (name, values) in enumerate(self.samples.items()):
            shares = 100 * np.histogram(values, edges)[0] / max(values.size, 1)
            axes.stairs(shares, edges, fill=True, alpha=0.12, color=f"C{series}")
            steps[name] = axes.stairs(shares, edges, linewidth=1.3, **line_style(series))
        axes.set_ylabel("Share of group (%)")
        return steps


def _square(axes: "Axes", x_label: str, y_label: str, reach: float) -> None:
    limits = -0.02 * reach, 1.02 * reach
    axes.plot([0, reach], [0, reach], **GUIDE)
    axes.set(xlabel=x_label, ylabel=y_label, xlim=limits, ylim=limits, aspect="equal")


def _with_intervals(
    axes: "Axes", x: ArrayLike, estimates: Sequence[Estimate | None], series: int
) -> Any:
    value, low, high = np.reshape(
        [(e.value, e.low, e.high) if e else (np.nan,) * 3 for e in estimates], (-1, 3)
    ).T
    axes.vlines(x, low, high, color=f"C{series}", linewidth=0.8, alpha=0.6)
    return axes.plot(x, value, **point_style(series))[0]
