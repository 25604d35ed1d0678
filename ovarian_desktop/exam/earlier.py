"""A lesion that an earlier exam described, and tying one of today's to it."""

import datetime
from dataclasses import dataclass

from ovarian_desktop.exam.exam import LESION_ID, Texts, parse_texts
from ovarian_desktop.exam.parsing import as_text

_LINK = (LESION_ID, "earlier_mm", "earlier_date")


@dataclass(frozen=True)
class EarlierLesion:
    lesion_id: str
    date: datetime.date
    texts: Texts
    """As at that scan."""
    orads: int | None = None
    """The category that was issued then."""


def linked(lesion: Texts, earlier: EarlierLesion | None) -> Texts:
    """Today's lesion as the same one, or with None as a new one. No finding is copied."""
    own = {name: text for name, text in lesion.items() if name not in _LINK}
    if earlier is None:
        return own
    own |= {LESION_ID: earlier.lesion_id, "earlier_date": earlier.date.isoformat()}
    if size := parse_texts(earlier.texts)[0].get("lesion_mm"):
        own["earlier_mm"] = as_text(size)
    return own
