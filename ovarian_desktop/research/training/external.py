"""A finished model tried on other cases, as an exam would meet it: nothing is filled in."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Needs
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.models.file import Model
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.predictions import comparators, model_predictor, predictions_of
from ovarian_desktop.research.training.active_model import trained_on
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.scoring import risks_of

MODEL = "model"


@dataclass(frozen=True)
class Evaluation:
    model: Model
    cases: Cases
    results: Predictions
    seen: int
    """How many of the cases match rows that the model was trained on."""
    by_companion: int


def evaluate(model: Model, cases: Cases) -> Evaluation:
    probabilities = model.exam_probabilities(cases.findings)
    unscored = np.isnan(risks_of(probabilities))
    if unscored.any():
        gaps = _lacking(model, cases.take(np.flatnonzero(unscored)))
        if unscored.all():
            raise Refusal(f"The model can score none of these cases: they are lacking {gaps}.")
        cases = cases.without(unscored, f"lacking {gaps}")
    cases.require_both_outcomes(2, "Evaluation")
    predictors = [model_predictor(MODEL, probabilities[~unscored]), *comparators(cases.findings)]
    return Evaluation(
        model,
        cases,
        predictions_of(cases.findings, predictors),
        seen=int(trained_on(model, cases.findings).sum()),
        by_companion=sum(model.part_for(lesion) is not model for lesion in cases.findings),
    )


def _lacking(model: Model, unscored: Cases) -> str:
    """The fields whose absence left these cases without a risk, the commonest first."""
    results = model.assess(unscored.findings)
    fields = Counter(name for each in results if isinstance(each, Needs) for name in each.fields)
    return listed((label_of(name) for name, _ in fields.most_common()), "or")
