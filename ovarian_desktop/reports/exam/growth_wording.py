"""A lesion's change since its earlier scans, in words."""

from ovarian_desktop.assessment.growth import Change, by_mean
from ovarian_desktop.exam.sizes import diameters, mean_diameter

_TRENDS = {"smaller": "Smaller", "stable": "Stable", "larger": "Larger"}


def change_text(change: Change) -> str:
    before, now = change.scans[-2:]
    measure, (old, new) = charted_sizes(change, 2)
    since = f"since {before.day}" if before.day else "since the earlier scan"
    text = (
        f"{_TRENDS[change.trend]}: {measure} from {old:.0f} to {new:.0f} mm "
        f"({_signed(change.growth)}) {since}."
    )
    if change.trend == "larger" and change.most_growth > change.growth:
        text += f" Over all {len(change.scans)} scans: {_signed(change.most_growth)}."
    if change.recategorised:
        text += f" O-RADS was {before.category} and is now {now.category}."
    return text


def charted_sizes(change: Change, last: int = 0) -> tuple[str, list[float]]:
    """The measure by which the scans, or the `last` of them, compare, and its values in mm."""
    sizes = [scan.size for scan in change.scans[-last:]]
    if by_mean(*sizes) and len(diameters(sizes[0])) > 1:
        return "mean diameter", list(map(mean_diameter, sizes))
    return "largest diameter", list(map(float, sizes))


def _signed(growth: float) -> str:
    # Rounded towards zero, so that 49.6% does not read as the half that raises a flag.
    points = int(round(100 * growth, 6))
    return f"{points:+}%".replace("-", "−") if points else "0%"
