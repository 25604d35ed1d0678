"""Either kind of model's risk of malignancy, and whether a sign of malignancy can lower it."""

from collections.abc import Sequence

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.rules import settle
from ovarian_desktop.exam.symbols import CODED_SYMBOLS
from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.inputs import ADNEX
from ovarian_desktop.models.tumour_types import TypeModel

FALL = 0.05
MOST_FALLING = 0.05

_WITH_SOLID_PART = {"unilocular": "unilocular-solid", "multilocular": "multilocular-solid"}
_LOWEST_PAPILLATION_MM = 3.0


def risks_of(probabilities: Floats) -> Floats:
    """The risk of malignancy, from either kind of model's probabilities."""
    return probabilities if probabilities.ndim == 1 else (1 - probabilities[:, 0]).clip(0, 1)


def uses_ca125(model: Model) -> bool:
    return any(each.name in (CA125, ADNEX) for each in model.inputs)


def types_of(model: Model) -> tuple[str, ...]:
    return model.types if isinstance(model, TypeModel) else ()


def filled_risks(model: Model, findings: Sequence[Findings]) -> Floats:
    """As in training: gaps take the training median."""
    return risks_of(model.probabilities(model.design(findings, fill=True)))


def falling_share(model: Model, findings: Sequence[Findings]) -> float | None:
    """The share of cases whose risk drops by over `FALL` with ascites or with a papillation.

    None if neither changes any risk.
    """
    before = filled_risks(model, findings)
    after = [
        filled_risks(model, [added(lesion) for lesion in findings])
        for added in (with_ascites, with_papillation)
    ]
    if np.allclose(after, before, rtol=0, atol=1e-12):
        return None
    return float(np.mean(before - np.minimum(*after) > FALL))


def with_ascites(lesion: Findings) -> Findings:
    return Findings({**lesion.values, "ascites": True}, lesion.problems)


def with_papillation(lesion: Findings) -> Findings:
    """The exam as the form would have it: a cyst with a papillation is partly solid."""
    old = lesion.values
    new = {**old, "papillations": old.get("papillations", 0) + 1}
    if old.get("lesion_type") in _WITH_SOLID_PART:
        new["lesion_type"] = _WITH_SOLID_PART[old["lesion_type"]]
    if old.get("solid_mm") == 0:
        new["solid_mm"] = _LOWEST_PAPILLATION_MM
    settle(new, lesion.problems)
    for symbol in old.keys() & CODED_SYMBOLS:
        field = CODED_SYMBOLS[symbol].field
        if new.get(field) != old.get(field):
            del new[symbol]
    return Findings(new, lesion.problems)
