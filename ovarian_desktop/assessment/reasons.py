"""Why a risk is what it is, and how to put it to the patient."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.models.inputs import Array
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.scores.bands import BAND_EDGES, band_of, count_in

MOST_REASONS = 9
"""Each further finding doubles the work, so the weakest beyond these count as OTHERS."""
OTHERS = ""


@dataclass(frozen=True)
class Reasons:
    """`typical` plus all the moves is exactly the patient's risk."""

    typical: float
    """The risk of a case with the median training value of every input."""
    moves: tuple[tuple[str, float], ...]
    """Each field that differs from that case and its share of the difference, largest first."""


def reasons(assessment: Assessment, lesion: int) -> Reasons | None:
    """The findings' Shapley values for the LS-SVM risk, over every subset: nothing is sampled."""
    findings, risk = assessment.lesions[lesion][:2]
    if not isinstance(risk, Risk):
        return None
    model = risk.model
    patient = model.design([findings])[0]
    typical = np.array([each.median for each in model.inputs])

    def risks(taken: Array) -> Array:
        rows = np.where(taken > 0, patient, typical)
        return model.probabilities(rows, assessment.thresholds.prevalence)

    # The variables of one question, such as the colour score's, change together.
    fields = np.array([each.field for each in model.inputs])
    names = list(dict.fromkeys(fields[patient != typical].tolist()))
    groups = np.array([fields == field for field in names], float).reshape(-1, len(fields))
    if len(groups) > MOST_REASONS:
        alone = risks(np.vstack([0 * typical, groups]))
        order = np.argsort(-abs(alone[1:] - alone[0]))
        kept, merged = np.split(order, [MOST_REASONS - 1])
        names = [*(names[at] for at in kept), OTHERS]
        groups = np.vstack([groups[kept], groups[merged].sum(axis=0)])
    subsets = (np.arange(2 ** len(groups))[:, None] >> np.arange(len(groups))) & 1
    values = risks(subsets @ groups)
    moves = zip(names, _shapley(subsets, values), strict=True)
    return Reasons(float(values[0]), tuple(sorted(moves, key=lambda move: -abs(move[1]))))


def _shapley(subsets: NDArray[np.int_], values: Array) -> list[float]:
    """Row i of `subsets` is the binary digits of i, and `values[i]` is that subset's risk."""
    count = subsets.shape[1]
    weights = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)])
    sizes = subsets.sum(axis=1)
    moves = []
    for member in range(count):
        without = np.flatnonzero(subsets[:, member] == 0)
        gains = values[without + 2**member] - values[without]
        moves.append(float(weights[sizes[without]] @ gains))
    return moves


class Frequency(NamedTuple):
    women: int
    lesion: int
    """The position of the lesion with the highest risk."""
    at_most: bool
    """A benign descriptor puts the risk lower than the model does."""


def women_in_100(assessment: Assessment) -> Frequency | None:
    """None unless the advice is final and rests on a validated risk that nothing overrules."""
    advice = assessment.advice
    risks = {at: a.reading.estimate.risk for at, a in enumerate(advice) if a.reading.estimate}
    if not risks or not all(each.finished for each in advice):
        return None
    lesion = max(risks, key=risks.__getitem__)
    risk, reading = risks[lesion], advice[lesion].reading
    category = max(each.category for each in advice)
    if category >= 4 and band_of(risk) < category:
        return None
    if any(each.flags for each in advice) and not band_of(risk).refers:
        return None
    count = count_in(100, risk, (*BAND_EDGES, assessment.settings.referral_risk))
    return Frequency(count, lesion, reading.basis == "descriptor" and count > 0)
