"""The flow diagram: from the rows that were read to the cases that were analysed."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ovarian_desktop.exam.listing import upper_first
from ovarian_desktop.reports.charts import Chart, Key
from ovarian_desktop.reports.document import Figure
from ovarian_desktop.research.training.cases import Cases

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LINE_INCHES = 0.17
_GAP = 3
"""Between boxes, in lines."""


@dataclass(frozen=True)
class FlowChart(Chart):
    """Each box is a sequence of lines. `excluded` branches off between `read` and `analysed`."""

    read: Sequence[str]
    excluded: Sequence[str]
    analysed: Sequence[str]
    outcomes: tuple[Sequence[str], Sequence[str]]

    @property
    def size(self) -> tuple[float, float]:  # type: ignore[override]
        return 6.4 * self._width, _LINE_INCHES * (self._tops()[-1] + 4)

    @property
    def _width(self) -> float:
        return 1 if self.excluded else 0.6

    def _tops(self) -> list[float]:
        tops = [0.0]
        for lines in (self.read, self.excluded, self.analysed, max(self.outcomes, key=len)):
            tops.append(tops[-1] + (len(lines) + _GAP if lines else 0))
        return [*tops[:-1], tops[-1] - _GAP]

    def draw(self, axes: "Axes") -> Key:
        ink, (first, second, third, fourth, bottom) = axes.xaxis.label.get_color(), self._tops()
        frame = {"boxstyle": "square,pad=0.6", "facecolor": axes.get_facecolor(), "edgecolor": ink}

        def box(lines: Sequence[str], x: float, top: float, align: str = "center") -> object:
            text = "\n".join(lines)
            return axes.text(x, top + len(lines) / 2, text, ha=align, va="center", bbox=frame)

        def arrow(start: tuple[float, float], end: tuple[float, float], head: str = "-|>") -> None:
            style = {"arrowstyle": head, "color": ink, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", end, start, arrowprops=style, zorder=1)

        box(self.read, 0.3, first)
        arrow((0.3, first + 0.5), (0.3, third - 0.5))
        if self.excluded:
            box(self.excluded, 0.47, second, "left")
            level = second + len(self.excluded) / 2
            arrow((0.3, level), (0.457, level))
        box(self.analysed, 0.3, third)
        fork = fourth - 1.7
        arrow((0.3, third + 0.5), (0.3, fork), "-")
        for lines, x in zip(self.outcomes, (0.12, 0.48), strict=True):
            box(lines, x, fourth)
            arrow((0.3, fork), (x, fork), "-")
            arrow((x, fork), (x, fourth - 0.5))
        axes.set(xlim=(0, self._width), ylim=(bottom + 1, -1))
        axes.set_axis_off()
        return {}


def flow_figure(cases: Cases) -> Figure:
    read = [f"{count:,} rows of {source}" for source, count in cases.rows_read.items()]
    if len(read) == 1:  # A file's name means nothing to a journal's readers.
        read = [f"{sum(cases.rows_read.values()):,} rows read"]
    reasons = [f"{upper_first(reason)}: {len(left):,}" for reason, left in cases.left_out.items()]
    total = sum(map(len, cases.left_out.values()))
    analysed = [f"{len(cases):,} lesions analysed"]
    if any("patient_id" in lesion.values for lesion in cases.findings):
        analysed.append(f"of {len(set(cases.ids)):,} patients")
    outcomes = [lesion.values["outcome"] for lesion in cases.findings]
    types = {kind: outcomes.count(kind) for kind in ("borderline", "invasive", "metastatic")}
    malignant = [f"{cases.malignant.sum():,} malignant"]
    malignant += [f"{count:,} {kind}" for kind, count in types.items() if count]
    if any(types.values()) and (untyped := outcomes.count("malignant")):
        malignant.append(f"{untyped:,} of no stated type")
    if len(malignant) > 1:
        malignant[0] += ":"
    chart = FlowChart(
        _wrapped(read),
        _wrapped([f"{total:,} left out", *(f"• {each}" for each in reasons)]) if total else [],
        analysed,
        ([f"{outcomes.count('benign'):,} benign"], malignant),
    )
    return Figure("flow-diagram", "Flow of the cases", chart)


def _wrapped(texts: Sequence[str]) -> list[str]:
    return [line for text in texts for line in textwrap.wrap(text, 44, subsequent_indent="    ")]
