"""A local intercept for ADNEX or an imported model. Validation calls this inside each fold."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import TypeVar

import numpy as np

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.learning.intercept import fit_intercept
from ovarian_desktop.learning.priors import logit
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.fitting import binary_outcomes, new_card, with_companion
from ovarian_desktop.models.inputs import ADNEX, ADNEX_WITHOUT_CA125, Input
from ovarian_desktop.models.privacy import without_patients
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.refusal import Refusal

M = TypeVar("M", RiskModel, TypeModel)

_ANY_LOG_ODDS = 30.0


def adnex_model() -> RiskModel:
    """ADNEX as published, in the form of a model, with its fit without CA 125 as the companion."""
    card = ModelCard(ADNEX, "2014", "IOTA's ADNEX model", "", "", simulated=False, counts={})
    full, without = (
        RiskModel(card, (Input(name, False, False, -_ANY_LOG_ODDS, -2, _ANY_LOG_ODDS),), None)
        for name in (ADNEX, ADNEX_WITHOUT_CA125)
    )
    return with_companion(full, without)


def recalibrate(model: M, findings: Sequence[Findings], *, name: str = "", source: str = "") -> M:
    """`model` and its companion, each with an intercept from the cases that it can score.

    The intercept replaces any earlier one. The card keeps no validation and no place in the top
    line, since those were of other risks.
    """
    model = without_patients(model)
    local = _recalibrated(model, findings, name or f"{model.card.name}, recalibrated", source)
    if isinstance(local, RiskModel) and local.companion:
        return with_companion(local, _recalibrated(local.companion, findings, name, source))
    return local


def _recalibrated(model: M, findings: Sequence[Findings], name: str, source: str) -> M:
    probabilities = replace(model, recalibration=None).probabilities(model.design(findings))
    risks = probabilities if probabilities.ndim == 1 else 1 - probabilities[:, 0]
    scored = ~np.isnan(risks)
    findings, log_odds = (
        list(compress(findings, scored)),
        logit(risks[scored].clip(1e-15, 1 - 1e-15)),
    )
    outcomes = binary_outcomes(findings)
    if len(set(outcomes)) < 2:
        raise Refusal(
            f"Recalibration needs benign and malignant cases with every input of {model.card.name}."
        )
    old = model.card
    sources = f"{old.source}; recalibrated on {source}" if source else old.source
    card = new_card(name, sources, findings, log_odds, outcomes, old.version)
    card = replace(
        card, simulated=card.simulated or old.simulated, counts=old.counts or card.counts
    )
    intercept = fit_intercept(log_odds, np.array(outcomes) == "malignant")
    return replace(model, card=card, recalibration=intercept)
