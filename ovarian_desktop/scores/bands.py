"""The risk bands that guide care, and how a risk is written."""

from bisect import bisect_right
from collections.abc import Iterable
from enum import IntEnum

BAND_EDGES = (0.01, 0.10, 0.50)
REFERRAL_RISK = 0.10


class Band(IntEnum):
    """A range of risk, numbered as O-RADS numbers it."""

    ALMOST_CERTAINLY_BENIGN = 2
    LOW = 3
    INTERMEDIATE = 4
    HIGH = 5

    @property
    def refers(self) -> bool:
        return self >= Band.INTERMEDIATE


_BANDS = tuple(Band)


def band_of(risk: float) -> Band:
    return _BANDS[bisect_right(BAND_EDGES, risk)]


def count_in(total: int, risk: float, edges: Iterable[float] = BAND_EDGES) -> int:
    """A risk as a whole number out of `total`, never rounded across one of the edges."""
    count = round(risk * total)
    for edge in edges:
        if risk < edge <= count / total:
            return count - 1
        if count / total < edge <= risk:
            return count + 1
    return count


def complement(risk: float, edges: Iterable[float] = BAND_EDGES) -> str:
    """What is left of the risk as it is shown, so that the two figures add up to 100%."""
    shown = count_in(1000, risk, edges) / 1000 if 0.001 <= risk <= 0.999 else risk
    return percent(round(1 - shown, 12), ())


def percent(risk: float, edges: Iterable[float] = BAND_EDGES) -> str:
    """A risk as it is shown: never 0% or 100%, and on its own side of every edge."""
    if risk < 0.001:
        return "<0.1%"
    if risk > 0.999:
        return ">99.9%"
    return f"{count_in(1000, risk, edges) / 10:.1f}%"
