"""The table of predictions for a set of lesions, and the predictors that fill it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.assessment.assess import assess_exams
from ovarian_desktop.assessment.issued import lesion_codes
from ovarian_desktop.assessment.plan import ACTIONS, PlanAction
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.findings import Findings, Needs, NotGiven
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.scores.adnex import adnex
from ovarian_desktop.scores.bands import REFERRAL_RISK, Band
from ovarian_desktop.scores.registry import SCORES, Score

TOP_LINE = "top_line"
ADNEX_WITHOUT_CA125 = replace(
    SCORES["adnex"], id="adnex_without_ca125", compute=partial(adnex, use_ca125=False)
)

Result = Mapping[str, Any]
"""One score's "value", and whether it was "positive", as in `assessment.issued`."""

_OF_A_BAND = {
    Band.ALMOST_CERTAINLY_BENIGN: PlanAction.NONE,
    Band.LOW: PlanAction.GYNAECOLOGIST,
    Band.INTERMEDIATE: PlanAction.ONCOLOGY,
    Band.HIGH: PlanAction.ONCOLOGY,
}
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


def model_predictor(
    id: str, probabilities: Floats, types: Sequence[str] = TUMOUR_TYPES
) -> Predictor:
    """From a risk for each case, or from a row of the tumour types' probabilities."""
    if probabilities.ndim == 1:
        return Predictor(id, probabilities, cut_off=REFERRAL_RISK)
    classes = dict(zip(types, probabilities.T, strict=True))
    return Predictor(id, (1 - classes["benign"]).clip(0, 1), cut_off=REFERRAL_RISK, classes=classes)


def finished_model_predictor(id: str, model: Model, findings: Sequence[Findings]) -> Predictor:
    """As in an exam: the companion while CA 125 is pending, and nothing filled in."""
    types = model.types if isinstance(model, TypeModel) else ()
    predictor = model_predictor(id, model.exam_probabilities(findings), types)
    unscored = list(compress(findings, ~predictor.scored))
    return replace(predictor, lacking=_lacking(model.assess(unscored)))


def comparators(findings: Sequence[Findings], *, with_ca125: bool = True) -> list[Predictor]:
    """ADNEX and RMI I. A model for use before CA 125 is back meets ADNEX without it, alone."""
    if with_ca125:
        return [score_predictor(SCORES[id], findings) for id in ("adnex", "rmi1")]
    return [replace(score_predictor(ADNEX_WITHOUT_CA125, findings), id="adnex")]


def score_predictor(score: Score, findings: Sequence[Findings]) -> Predictor:
    """A score whose cut-off is NaN makes no decisions."""
    numbers = [score.number(lesion) for lesion in findings]
    values = np.array([np.nan if isinstance(each, NotGiven) else each for each in numbers], float)
    cut_off = None if np.isnan(score.cut_off) else score.cut_off
    predictor = Predictor(score.id, values, score.is_risk, cut_off, lacking=_lacking(numbers))
    if score.postmenopausal_cut_off is None:
        return predictor
    return replace(predictor, decisions=np.array(list(map(score.positive, values, findings))))


def top_line_predictor(findings: Sequence[Findings], settings: Settings) -> Predictor:
    """Each lesion's plan under the clinic's settings, without a local model."""
    assessments = assess_exams([[lesion] for lesion in findings], demonstration_models(), settings)
    advice = (lesion_codes(each.advice[0], each.lesions[0]) for each in assessments)
    predictor = issued_predictor(TOP_LINE, list(map(top_line_result, advice)), is_risk=False)
    unscored = compress(findings, ~predictor.scored)
    needs = [SCORES[id].number(lesion) for lesion in unscored for id in ("adnex", "orads")]
    return replace(predictor, lacking=_lacking(needs))


def top_line_result(advice: Mapping[str, Any]) -> Result | None:
    """By the plan's action, or by the band for an exam that was issued before there were plans.

    It is positive if it sends her to a specialist. Within an action, the band ranks the lesions.
    """
    band = advice["band"]
    action = ACTIONS.get(advice.get("action", ""))
    # An unfinished exam has no plan, but it still shows a band that refers.
    if action is None and band and ("action" not in advice or Band(band).refers):
        action = _OF_A_BAND[band]
    if action is None:
        return None
    return {"value": action + (band or 0) / 10, "positive": action >= PlanAction.SPECIALIST_IMAGING}


def issued_predictor(id: str, results: Sequence[Result | None], *, is_risk: bool) -> Predictor:
    return Predictor(
        id,
        np.array([each["value"] if each else np.nan for each in results], dtype=float),
        is_risk,
        decisions=np.array([each and each["positive"] for each in results], dtype=bool),
    )


def _lacking(results: Iterable[object]) -> tuple[str, ...]:
    """The fields whose absence left cases without a result, the commonest first."""
    fields = Counter(name for each in results if isinstance(each, Needs) for name in each.fields)
    return tuple(name for name, _ in fields.most_common())
