"""A size's diameters, and whether one that was typed without a unit could be in centimetres."""

import math
from collections.abc import Iterator
from statistics import fmean

from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import Bare, BareDiameters, Diameters, as_text

SIZES = tuple(name for name, field in FIELDS.items() if field.diameters)
_MOST_CENTIMETRES = 30
"""Hardly a mass is larger."""
_MOST_OF_THE_LESION = {"solid_mm": 1, "earlier_mm": 2}
"""The largest that each other size can well be, as a multiple of the lesion's."""


def diameters(size: float) -> tuple[float, ...]:
    return size.each if isinstance(size, Diameters) else (float(size),)


def mean_diameter(size: float) -> float:
    return fmean(diameters(size))


def volume_ml(size: float) -> float | None:
    """That of an ellipsoid, if all three diameters are given."""
    each = diameters(size)
    return math.pi / 6 * math.prod(each) / 1000 if len(each) == 3 else None


def as_typed(size: float, text: str) -> float:
    """The size, marked as `Bare` if its text leaves the unit open."""
    if text.rstrip(" .")[-1].isalpha() or not 0 < size <= _MOST_CENTIMETRES:
        return size
    return BareDiameters(*size.each) if isinstance(size, Diameters) else Bare(size)


def size_text(size: float) -> str:
    """The text that `as_typed` reads back: with the unit, where a settled size needs it."""
    settled = 0 < size <= _MOST_CENTIMETRES and not isinstance(size, Bare)
    return as_text(size) + (" mm" if settled else "")


def centimetre_readings(findings: Findings) -> Iterator[tuple[str, Findings]]:
    """Each bare size that could be in centimetres, with the findings as they would then be."""
    values = findings.values
    tenfold = {name: _tenfold(values[name]) for name in SIZES if isinstance(values.get(name), Bare)}
    if "lesion_mm" in tenfold:  # Whoever typed it in centimetres typed the other sizes so too.
        yield "lesion_mm", Findings({**values, **tenfold}, findings.problems)
    for name, most in _MOST_OF_THE_LESION.items():
        if tenfold.get(name, math.inf) <= most * values.get("lesion_mm", 0):
            yield name, Findings({**values, name: tenfold[name]}, findings.problems)


def open_sizes(findings: Findings) -> list[str]:
    """The sizes whose unit some later answer could put in question."""
    names = [name for name, _ in centimetre_readings(findings)]
    if "lesion_mm" in names:
        return [name for name in SIZES if isinstance(findings.values.get(name), Bare)]
    return names


def _tenfold(size: float) -> float:
    each = [round(10 * diameter, 9) for diameter in diameters(size)]
    return Diameters(*each) if each[1:] else each[0]
