"""A lesion's change since its earlier scans, and what O-RADS then advises."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from ovarian_desktop.exam.earlier import EarlierLesion
from ovarian_desktop.exam.exam import parse_texts
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.sizes import diameters, mean_diameter
from ovarian_desktop.scores.orads import Orads
from ovarian_desktop.scores.orads_management import MONTHS, Management

# ACR counts 10–15% as a change. Each direction takes the end that keeps her in follow-up.
_LARGER, _SMALLER = 0.10, -0.15
_VISITS = (12, 24)
"""Months from the first scan."""
_EARLY = 3
"""A scan this many months before a visit counts as that visit."""
_MONTH = 365.25 / 12


class Measurement(NamedTuple):
    day: date | None
    size: float
    category: int | None = None
    """By O-RADS, where it is known."""
    look: tuple[object, ...] | None = None
    """What tells the kinds of lesion within a category apart, where it is known."""

    def is_like(self, now: "Measurement") -> bool:
        """As far as is known."""
        pairs = ((self.category, now.category), (self.look, now.look))
        return all(None in pair or pair[0] == pair[1] for pair in pairs)


class Change(NamedTuple):
    scans: tuple[Measurement, ...]
    """Oldest first. The last is today's."""
    growth: float
    """Since the scan before: 0.5 is half as large again."""
    most_growth: float
    """Since whichever earlier scan shows the most, so that slow growth adds up."""

    @property
    def trend(self) -> Literal["smaller", "stable", "larger"]:
        if self.most_growth >= _LARGER:
            return "larger"
        return "smaller" if self.growth <= _SMALLER else "stable"

    @property
    def looks_different(self) -> bool:
        return not self.scans[-2].is_like(self.scans[-1])

    @property
    def months_followed(self) -> float | None:
        """Since the first scan that showed it as it looks now."""
        now = self.scans[-1]
        *_, first = takewhile(lambda scan: scan.is_like(now), self.scans[::-1])
        return (now.day - first.day).days / _MONTH if now.day and first.day else None


def change_of(
    findings: Findings, orads: Orads | None, history: Sequence[EarlierLesion] = ()
) -> Change | None:
    """The form's earlier size is the scan before. `history` adds the record's older ones."""
    values, problems = findings.values, findings.problems
    if "earlier_mm" not in values or "lesion_mm" not in values or "earlier_date" in problems:
        return None
    day, size = values.get("earlier_date"), values["lesion_mm"]
    recorded = {
        scan.date: Measurement(scan.date, then["lesion_mm"], scan.orads, _look(then))
        for scan in sorted(history, key=lambda scan: scan.date)
        if "lesion_mm" in (then := parse_texts(scan.texts)[0])
    }
    older = [scan for when, scan in recorded.items() if day and when < day]
    last = recorded[day] if day in recorded else Measurement(day, 0)
    earlier = (*older, last._replace(size=values["earlier_mm"]))
    growths = [_growth(scan.size, size) for scan in earlier]
    category = orads.category if orads else None
    today = Measurement(values.get("exam_date"), size, category, _look(values))
    return Change((*earlier, today), growths[-1], max(growths))


def _look(values: Mapping[str, Any]) -> tuple[object, ...] | None:
    if "lesion_type" not in values or "content" not in values:
        return None
    return values["lesion_type"], values["content"] == "anechoic", values.get("typical_lesion")


def by_mean(*sizes: float) -> bool:
    """Whether they compare by mean diameter. A mean never meets a largest diameter."""
    return len({len(diameters(size)) for size in sizes}) == 1


def _growth(before: float, now: float) -> float:
    ratio = mean_diameter(now) / mean_diameter(before) if by_mean(before, now) else now / before
    # So that 60 over 40 reaches a half however the diameters were summed.
    return round(ratio - 1, 9)


def at_follow_up(orads: Orads, change: Change) -> Orads:
    """ACR's management at a later scan. Where ACR gives none, the first scan's stands."""
    if change.looks_different or orads.open_questions:
        return orads
    trend, followed, advised = change.trend, change.months_followed, orads.management
    cyst = advised in (Management.AT_6, Management.AT_12)
    if cyst and trend == "smaller":
        return orads._replace(management=Management.SMALLER)
    # A second look soon after the first, as on referral, is too early to show stability.
    if followed is None or 2 * round(followed) < MONTHS.get(advised, 0):
        return orads
    visits = [round(visit - followed) for visit in _VISITS if visit - followed > _EARLY]
    following, last = (visits[0], visits[-1]) if visits else (None, None)
    if cyst and trend == "larger":
        management = Management.LARGER if visits else Management.LARGER_AT_TWO_YEARS
        return orads._replace(management=management, months=following)
    if trend == "larger":
        return orads
    if cyst:
        management = Management.STABLE if visits else Management.STABLE_TWO_YEARS
        return orads._replace(management=management, months=last)
    if orads.category == 3:
        management = Management.GYNAECOLOGIST_STABLE if visits else Management.GYNAECOLOGIST_ALONE
        return orads._replace(management=management, months=following)
    if orads.label in ("dermoid", "endometrioma") and orads.row == "typical-small":
        if not visits:
            return orads._replace(management=Management.AT_12_UNLESS_REMOVED)
        # After the menopause an endometrioma is seen at 12 months too.
        months = following if advised is Management.CONFIRM else last
        return orads._replace(management=Management.STABLE, months=months)
    return orads
