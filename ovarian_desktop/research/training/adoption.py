"""A finished model put to the clinic's own cases, as it is or with a local intercept.

It is ADNEX, or a model file from the command line or from another hospital.
"""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.models.card import JointValidation
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.fitting import binary_outcomes
from ovarian_desktop.models.inputs import (
    STARTS,
    complete,
    design,
    exact_inputs,
    rounded_inputs,
    shared_columns,
)
from ovarian_desktop.models.recalibration import adnex_model
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.predictions import finished_model_predictor
from ovarian_desktop.research.training.active_model import ActiveModel, recalibrated_part
from ovarian_desktop.research.training.candidate import (
    Candidate,
    ValidatedModel,
    candidate_of,
    validated_model,
)
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.checks import FEWEST_TO_ADOPT, outcome_counts
from ovarian_desktop.research.training.cross_validation import FOLDS, cross_validate, tested
from ovarian_desktop.research.training.exploration import explore
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import types_of
from ovarian_desktop.research.training.stand_ins import stand_in_for, standing_in
from ovarian_desktop.research.training.top_line import ADNEX, ORIGINAL, ReferralPolicy


@dataclass(frozen=True)
class Adoption:
    imported: Model | None = None
    """Without one it is ADNEX, which is always recalibrated."""
    recalibrate: bool = False

    @property
    def is_of_types(self) -> bool:
        return bool(self.imported and types_of(self.imported))


def adopt(
    cases: Cases,
    adoption: Adoption,
    *,
    name: str = "",
    active: ActiveModel | None = None,
    policy: ReferralPolicy | None = None,
    progress: Progress = silent,
) -> Candidate:
    """As in an exam, nothing is filled in."""
    progress(0, "Checking the cases")
    imported = adoption.imported
    if adoption.recalibrate and isinstance(imported, RiskModel) and imported.fitted is None:
        imported = None  # ADNEX with another intercept, which the new one replaces.
    data, model = explore(cases), imported or adnex_model()
    recalibrate = adoption.recalibrate or imported is None
    stand_in = stand_in_for(model)
    is_new = None if imported is None or stand_in else not are_training_cases(imported, data.cases)
    parts = [(part, _scored(part, data.cases)) for part in model.parts]
    # Without any CA 125 in the cases, the companion is all that can be validated.
    parts = [each for each in parts if rarer(each[1].malignant) >= FOLDS] or parts

    def validated(at: int, original: Model, scored: Cases) -> ValidatedModel:
        unseen = (
            standing_in(stand_in.parts[original is not model], original) if stand_in else original
        )

        def fit(findings: Sequence[Findings], _: Progress = silent, of: Model = unseen) -> Model:
            return recalibrated_part(of, findings) if recalibrate else of

        step = portion(progress, at / len(parts), (at + 1) / len(parts))
        scored.require_both_outcomes(FOLDS, "Validation")
        names = tuple(each.name for each in original.inputs)
        validation = cross_validate(scored, names, Recipe(), fit, step, repeated=recalibrate)
        if not recalibrate:
            method = "a model of the other centres alone" if stand_in else "external validation"
            validation = replace(validation, method=method)
        before = []
        if recalibrate and imported:
            test = scored.take(tested(validation.splits)).findings
            before = [finished_model_predictor(ORIGINAL, unseen, test)]
        final, earlier = fit(scored.findings, of=original), original.card.validation
        part = validated_model(
            final, scored, names, validation, before, active, policy, at == 0, silent
        )
        checks = replace(
            part.checks,
            sample=replace(part.checks.sample, counts=outcome_counts(scored)),
            fewest=FEWEST_TO_ADOPT,
            original=(ORIGINAL if imported else ADNEX) if recalibrate else None,
            new_patients=is_new,
            joint=earlier if isinstance(earlier, JointValidation) else None,
            took_part=stand_in is not None,
        )
        return replace(part, checks=checks)

    with one_thread(), shared_columns(data.cases.findings):
        validated_parts = [validated(at, *each) for at, each in enumerate(parts)]
    name, source = name.strip(), model.card.source
    if recalibrate:
        version = validated_parts[0].model.card.version
        name = name or f"{model.card.name}, recalibrated {datetime.date.today()} ({version[:4]})"
        source += f"; recalibrated on {len(parts[0][1]):,} cases from {listed(cases.rows_read)}"
    return candidate_of(None, data, validated_parts, name or model.card.name, source, active)


def _scored(part: Model, cases: Cases) -> Cases:
    alone = replace(part, companion=None) if isinstance(part, RiskModel) else part
    risks = finished_model_predictor(ORIGINAL, alone, cases.findings)
    return cases.without(~risks.scored, f"lacking {listed(map(label_of, risks.lacking), 'or')}")


def are_training_cases(model: Model, cases: Cases) -> bool:
    """Whether their outcomes' counts, and their inputs' medians and ranges, are the model's own.

    A model file holds nothing of single patients, so a partial overlap cannot be seen.
    """
    return any(_fitted_to(part, cases) or _recalibrated_on(part, cases) for part in model.parts)


def _fitted_to(part: Model, cases: Cases) -> bool:
    essential = [each for each in part.inputs if each.name in (CA125, *STARTS)]
    findings = cases.findings
    if essential and not types_of(part):
        findings = list(compress(findings, complete(design(essential, findings))))
    outcomes = [lesion.values["outcome"] for lesion in findings]
    if Counter(outcomes if types_of(part) else binary_outcomes(findings)) != +Counter(
        part.card.counts
    ):
        return False
    names = [each.name for each in part.inputs]
    logged = [each.name for each in part.inputs if each.log]
    try:
        exact = exact_inputs(findings, names, logged)
        return part.inputs in (rounded_inputs(exact), exact)  # Format 1 has them unrounded.
    except Refusal:
        return False


def _recalibrated_on(part: Model, cases: Cases) -> bool:
    if part.recalibration is None or not rarer((scored := _scored(part, cases)).malignant):
        return False
    again = recalibrated_part(part, scored.findings).recalibration
    return bool(again and np.isclose(again.shift, part.recalibration.shift, rtol=0, atol=1e-6))
