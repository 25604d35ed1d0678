"""The forest plot of a validation across centres."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.reports.charts import GUIDE, Chart, Key, Panels, point_style, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class CentreForest(Chart):
    """Each series has an estimate for each line. The last line is the summary, as a diamond."""

    lines: Sequence[str]
    series: Mapping[str, Sequence[Estimate | None]]
    ideal: float | None

    def draw(self, axes: "Axes") -> Key:
        key, last = {}, len(self.lines) - 1
        shifts = np.linspace(-0.5, 0.5, len(self.series) + 2)[1:-1]
        for series, (name, estimates) in enumerate(self.series.items()):
            figures = [(e.value, e.low, e.high) if e else (np.nan,) * 3 for e in estimates]
            (value, low, high), y = np.transpose(figures), np.arange(last + 1) + shifts[series]
            style: dict[str, Any] = point_style(series) | {"linestyle": "none"}
            axes.hlines(y[:last], low[:last], high[:last], color=style["color"])
            key[name] = axes.plot(value[:last], y[:last], **style)[0]
            corners = [low[last], value[last], high[last], value[last]]
            heights = y[last] + np.array([0, 0.14, 0, -0.14])
            axes.fill(corners, heights, color=style["color"], fill=not series)
        if self.ideal is not None:
            axes.axvline(self.ideal, **GUIDE)
        axes.axhline(last - 0.5, linestyle=":", **GUIDE)
        axes.set_yticks(range(last + 1), map(short, self.lines))
        axes.set_ylim(last + 0.5, -0.5)
        axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
        axes.tick_params(axis="y", length=0)
        return key


@dataclass(frozen=True)
class ForestPanels(Panels):
    lines: int = 0

    @property
    def size(self) -> tuple[float, float]:
        return 7.2, 0.5 + self.shape[0] * (0.7 + 0.34 * self.lines)
