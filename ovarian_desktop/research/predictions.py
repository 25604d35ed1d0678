"""The table of predictions for a set of lesions, and the predictors that fill it."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.scores.adnex import adnex
from ovarian_desktop.scores.rmi import VERSIONS, rmi

_ATTRIBUTES = ("outcome", "postmenopausal")


def predictions_of(findings: Sequence[Findings], predictors: Iterable[Predictor]) -> Predictions:
    return Predictions(
        np.array([lesion.malignant for lesion in findings], dtype=bool),
        list(predictors),
        {
            name: np.array([lesion.values.get(name) for lesion in findings], dtype=object)
            for name in _ATTRIBUTES
        },
    )


def model_predictor(id: str, probabilities: Floats) -> Predictor:
    """From a risk for each case, or from a row of the tumour types' probabilities."""
    if probabilities.ndim == 1:
        return Predictor(id, probabilities)
    classes = dict(zip(TUMOUR_TYPES, probabilities.T, strict=True))
    return Predictor(id, (1 - classes["benign"]).clip(0, 1), classes=classes)


def comparators(findings: Sequence[Findings], *, with_ca125: bool = True) -> list[Predictor]:
    """ADNEX and RMI I. A model for use before CA 125 is back meets ADNEX without it, alone."""
    values, lacking = _computed(findings, lambda each: adnex(each, use_ca125=with_ca125).risk)
    found = [Predictor("adnex", values, lacking=lacking)]
    if with_ca125:
        values, lacking = _computed(findings, lambda each: rmi(each).value)
        found.append(Predictor("rmi1", values, False, VERSIONS[1].cut_off, lacking=lacking))
    return found


def _computed(
    findings: Sequence[Findings], score: Callable[[Findings], float]
) -> tuple[Floats, tuple[str, ...]]:
    values, lacking = np.full(len(findings), np.nan), dict[str, None]()
    for position, lesion in enumerate(findings):
        try:
            values[position] = score(lesion)
        except Needs as needs:
            lacking |= dict.fromkeys(needs.fields)
    return values, tuple(lacking)
