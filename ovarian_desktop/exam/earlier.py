"""A lesion that an earlier exam described, and tying one of today's to it."""

import datetime
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from ovarian_desktop.exam.exam import LESION_ID, Texts
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import Unreadable, parse
from ovarian_desktop.exam.sizes import size_text

_LINK = (LESION_ID, "earlier_mm", "earlier_date")


@dataclass(frozen=True)
class EarlierLesion:
    lesion_id: str
    date: datetime.date
    texts: Texts
    """As at that scan."""
    orads: int | None = None
    """The category that was issued then."""


def by_lesion(scans: Iterable[EarlierLesion]) -> dict[str, list[EarlierLesion]]:
    """Each lesion's scans by its identity, the oldest first."""
    history: dict[str, list[EarlierLesion]] = {}
    for scan in sorted(scans, key=lambda each: each.date):
        history.setdefault(scan.lesion_id, []).append(scan)
    return history


def linked(lesion: Texts, earlier: EarlierLesion | None) -> Texts:
    """Today's lesion as the same one, or with None as a new one. No finding is copied."""
    own = {name: text for name, text in lesion.items() if name not in _LINK}
    if earlier is None:
        return own
    own |= {LESION_ID: earlier.lesion_id, "earlier_date": earlier.date.isoformat()}
    with suppress(Unreadable):  # Parsed without the mark of a bare size: that exam settled it.
        size = parse(FIELDS["lesion_mm"], earlier.texts.get("lesion_mm", ""))
        if isinstance(size, float):
            own["earlier_mm"] = size_text(size)
    return own
