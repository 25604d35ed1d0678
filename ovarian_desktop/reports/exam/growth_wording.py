"""A lesion's change since its earlier scans, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from ovarian_desktop.assessment.growth import Change, Measurement, by_mean
from ovarian_desktop.exam.sizes import diameters, mean_diameter

_TRENDS = {"smaller": "Smaller", "stable": "Stable", "larger": "Larger"}


def change_text(change: Change) -> str:
    before, now = change.scans[-2:]
    measure, (old, new) = _sizes((before, now))
    since = f"since {before.day}" if before.day else "since the earlier scan"
    text = (
        f"{_TRENDS[change.trend]}: {measure} from {old:.0f} to {new:.0f} mm "
        f"({signed_percent(change.growth)}) {since}."
    )
    if change.trend == "larger" and change.most_growth > change.growth:
        text += f" Over all {len(change.scans)} scans: {signed_percent(change.most_growth)}."
    if before.category and now.category and before.category != now.category:
        text += f" O-RADS was {before.category} and is now {now.category}."
    elif change.looks_different:
        text += " Its look has changed, so it is scored afresh."
    return text


class ChartPoint(NamedTuple):
    at: float
    """From 0, the first scan, to 1, today's."""
    mm: float
    day: str


def size_chart(change: Change) -> list[ChartPoint]:
    """The points of a chart of size over time. Scans without dates are spaced evenly."""
    scans = change.scans
    days = [scan.day.toordinal() for scan in scans if scan.day]
    times = days if len(days) == len(scans) and days[-1] > days[0] else range(len(scans))
    return [
        ChartPoint((time - times[0]) / (times[-1] - times[0]), mm, str(scan.day or "undated"))
        for time, mm, scan in zip(times, _sizes(scans)[1], scans, strict=True)
    ]


def _sizes(scans: Sequence[Measurement]) -> tuple[str, list[float]]:
    """The measure by which the scans compare, and its values in mm."""
    sizes = [scan.size for scan in scans]
    if by_mean(*sizes) and len(diameters(sizes[0])) > 1:
        return "mean diameter", list(map(mean_diameter, sizes))
    return "largest diameter", list(map(float, sizes))


def signed_percent(growth: float) -> str:
    # Rounded towards zero, so that 49.6% does not read as the half that raises a flag.
    points = int(round(100 * growth, 6))
    return f"{points:+}%".replace("-", "−") if points else "0%"
