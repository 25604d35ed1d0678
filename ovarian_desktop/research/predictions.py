"""The table of predictions for a set of lesions, and the predictors that fill it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.findings import Findings, Needs, NotGiven
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.scores.adnex import adnex
from ovarian_desktop.scores.registry import SCORES, Score

_ATTRIBUTES = ("outcome", "postmenopausal")


def predictions_of(findings: Sequence[Findings], predictors: Iterable[Predictor]) -> Predictions:
    return Predictions(
        np.array([lesion.malignant for lesion in findings], dtype=bool),
        list(predictors),
        attribute_columns([lesion.values for lesion in findings], _ATTRIBUTES),
    )


def attribute_columns(
    rows: Sequence[Mapping[str, Any]], names: Iterable[str]
) -> dict[str, NDArray[Any]]:
    return {name: np.array([row.get(name) for row in rows], dtype=object) for name in names}


def model_predictor(id: str, probabilities: Floats) -> Predictor:
    """From a risk for each case, or from a row of the tumour types' probabilities."""
    if probabilities.ndim == 1:
        return Predictor(id, probabilities)
    classes = dict(zip(TUMOUR_TYPES, probabilities.T, strict=True))
    return Predictor(id, (1 - classes["benign"]).clip(0, 1), classes=classes)


def comparators(findings: Sequence[Findings], *, with_ca125: bool = True) -> list[Predictor]:
    """ADNEX and RMI I. A model for use before CA 125 is back meets ADNEX without it, alone."""
    if with_ca125:
        return [score_predictor(SCORES[id], findings) for id in ("adnex", "rmi1")]
    without = replace(SCORES["adnex"], compute=partial(adnex, use_ca125=False))
    return [score_predictor(without, findings)]


def score_predictor(score: Score, findings: Sequence[Findings]) -> Predictor:
    numbers = [score.number(lesion) for lesion in findings]
    values = np.array([np.nan if isinstance(each, NotGiven) else each for each in numbers], float)
    lacking = (name for each in numbers if isinstance(each, Needs) for name in each.fields)
    return Predictor(
        score.id, values, score.is_risk, score.cut_off, lacking=tuple(dict.fromkeys(lacking))
    )
