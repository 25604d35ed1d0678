"""Training from start to end: fit, validate, compare and check a model and its companion."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.models.card import TopLineRole, Validation
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.fitting import with_companion
from ovarian_desktop.models.inputs import shared_columns
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.predictions import comparators, model_predictor, predictions_of
from ovarian_desktop.research.training.active_model import ActiveModel, ActiveRisks
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.checks import (
    FEWEST_OF_A_TYPE,
    FEWEST_TO_TRAIN,
    ActivationChecks,
    SampleSummary,
    outcome_counts,
)
from ovarian_desktop.research.training.cross_validation import (
    FOLDS,
    CrossValidation,
    cross_validate,
    logistic_risks,
    tested,
)
from ovarian_desktop.research.training.exploration import Exploration, explore
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.inputs import (
    eligible_cases,
    gaps_in,
    inputs_for,
    lacks_a_sparse_input,
)
from ovarian_desktop.research.training.recipe import Recipe, settled
from ovarian_desktop.research.training.scoring import falling_share, types_of, uses_ca125
from ovarian_desktop.research.training.top_line import (
    ACTIVE,
    ADNEX,
    CANDIDATE,
    LOGISTIC,
    ORADS_5,
    UNANSWERED,
    ReferralPolicy,
)
from ovarian_desktop.scores.registry import SCORES

FAILED = " (failed its checks)"


@dataclass(frozen=True)
class ValidatedModel:
    """The model itself, or its companion without CA 125."""

    model: Model
    cases: Cases
    offered: tuple[str, ...]
    validation: CrossValidation
    checks: ActivationChecks
    against_ca125: bool
    """Whether its comparators had CA 125."""
    active: ActiveRisks | None

    @property
    def held_out(self) -> Predictions:
        return self.checks.held_out

    @property
    def tested(self) -> Cases:
        """The cases of `held_out`, row for row."""
        rows = tested(self.validation.splits)
        earlier = np.isin(np.arange(len(self.cases)), rows, invert=True)
        rest = self.cases.without(earlier, "used for training alone")
        return replace(rest, used=self.cases.take(rows).used)


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe | None
    """None for a model that was adopted: ADNEX recalibrated, or a model file."""
    data: Exploration
    main: ValidatedModel
    companion: ValidatedModel | None
    compared_with: int | None
    """The record's number for the model that was active."""

    @property
    def activatable(self) -> bool:
        return not self.main.checks.failed

    @property
    def parts(self) -> tuple[ValidatedModel, ...]:
        return (self.main, self.companion) if self.companion else (self.main,)

    @property
    def carries_companion(self) -> bool:
        """A companion that fails its checks is not carried into use by a model that passes."""
        companion = self.companion
        return companion is not None and not (self.activatable and companion.checks.failed)

    @property
    def fitted_to(self) -> list[Findings]:
        """The cases that shaped `model`. None shaped another's model that was taken as it is."""
        if not (self.recipe or self.main.checks.original or self.main.checks.took_part):
            return []
        return self.parts[-1 if self.carries_companion else 0].cases.findings

    @property
    def model(self) -> Model:
        main, companion = self.main.model, self.companion
        if companion is None or not self.carries_companion:
            return main
        assert isinstance(main, RiskModel) and isinstance(companion.model, RiskModel)
        return with_companion(main, companion.model)


def train(
    cases: Cases,
    recipe: Recipe,
    *,
    name: str = "",
    active: ActiveModel | None = None,
    policy: ReferralPolicy | None = None,
    progress: Progress = silent,
) -> Candidate:
    """Nothing is stored, so a failed or cancelled run changes nothing."""
    progress(0, "Checking the cases")
    data = explore(cases)
    recipe = settled(recipe, len(data.cases), data.has_adnex)
    names = inputs_for(recipe, data.columns)
    others = tuple(each for each in names if each != CA125)
    paired = CA125 in names and bool(others) and not recipe.four_classes

    def part(inputs: tuple[str, ...], is_main: bool, step: Progress) -> ValidatedModel:
        def fit(findings: Sequence[Findings], progress: Progress) -> Model:
            return fit_recipe(findings, inputs, recipe, progress)

        eligible = eligible_cases(data.cases, inputs, recipe, data.columns)
        _require_outcomes(eligible, recipe)
        validation = cross_validate(eligible, inputs, recipe, fit, portion(step, 0, 0.8))
        logistic = [model_predictor(LOGISTIC, logistic_risks(eligible, validation))]
        model, last = fit(eligible.findings, portion(step, 0.8, 0.9)), portion(step, 0.9, 1)
        return validated_model(
            model, eligible, inputs, validation, logistic, active, policy, is_main, last
        )

    def second_half(done: float, step: str) -> None:
        progress(0.5 + done / 2, f"{step}, without CA 125")

    with one_thread(), shared_columns(data.cases.findings):
        parts = [part(names, True, portion(progress, 0.02, 0.5 if paired else 1))]
        if paired and uses_ca125(parts[0].model):
            parts.append(part(others, False, second_half))
    source = f"{len(parts[0].cases):,} cases from {listed(data.cases.rows_read)}"
    name = name.strip() or _default_name(parts[0].model)
    return candidate_of(recipe, data, parts, name, source, active)


def validated_model(
    model: Model,
    cases: Cases,
    offered: tuple[str, ...],
    validation: CrossValidation,
    baselines: Sequence[Predictor],
    active: ActiveModel | None,
    policy: ReferralPolicy | None,
    is_main: bool,
    progress: Progress,
) -> ValidatedModel:
    """Sets the held-out risks beside their comparators', and checks them."""
    test, types = cases.take(tested(validation.splits)).findings, types_of(model)
    # A model that could lead the top line must match ADNEX at its best, whatever its own inputs.
    with_ca125 = CA125 in offered if types else is_main
    current = active.held_out(cases, validation.splits, is_main, progress) if active else None
    table = predictions_of(
        test,
        [
            model_predictor(CANDIDATE, validation.probabilities, types),
            *([Predictor(ACTIVE, current.risks)] if current else []),
            *comparators(test, with_ca125=with_ca125),
            *baselines,
        ],
    )
    orads_5 = np.array([SCORES["orads"].number(lesion) == 5 for lesion in test])
    attributes = {ORADS_5: orads_5, UNANSWERED: lacks_a_sparse_input(model.design(test))}
    fields = {each.field for each in model.inputs}
    fields.update(SCORES[ADNEX].inputs if table[ADNEX].scored.any() else ())
    checks = ActivationChecks(
        replace(table, attributes={**table.attributes, **attributes}),
        SampleSummary.of(cases, fields, by_type=bool(types)),
        falling_share(model, cases.findings),
        _policy_for(policy, model, active.part(is_main) if active else None),
        FEWEST_OF_A_TYPE if types else FEWEST_TO_TRAIN,
        calibrated_posterior=not _has_papers_posterior(model),
        demonstration=model.card.simulated,
        may_replace=not is_main or bool(gaps_in(cases, CA125).mean() <= 0.5),
    )
    return ValidatedModel(model, cases, offered, validation, checks, with_ca125, current)


def candidate_of(
    recipe: Recipe | None,
    data: Exploration,
    parts: Sequence[ValidatedModel],
    name: str,
    source: str,
    active: ActiveModel | None,
) -> Candidate:
    """With what was learnt about each part written on its card."""
    main, *companions = parts
    name = name.replace(FAILED, "")
    if main.checks.failed and not main.model.card.simulated:
        # Its file can still be written and used to assess, and the name goes with every number.
        name += FAILED
    main = _with_card(main, name, source, may_join=True)
    joins = main.model.card.joins_top_line
    companion = _with_card(companions[0], name, source, may_join=joins) if companions else None
    return Candidate(recipe, data, main, companion, active.id if active else None)


def _require_outcomes(cases: Cases, recipe: Recipe) -> None:
    cases.require_both_outcomes(FOLDS, "Training")
    counts = outcome_counts(cases, by_type=recipe.four_classes)
    if absent := [name for name, count in counts.items() if not count]:
        raise Refusal(
            "A model of tumour types needs benign, borderline and invasive cases, and none is "
            f"{listed(absent, 'or')}."
        )


def _policy_for(
    policy: ReferralPolicy | None, model: Model, active: Model | None
) -> ReferralPolicy:
    local = {CANDIDATE: model, ACTIVE: active}
    return replace(
        policy or ReferralPolicy(),
        model_prevalences={
            id: each.prevalence for id, each in local.items() if isinstance(each, RiskModel)
        },
        active_role=active.card.top_line if active else TopLineRole.PANEL_ONLY,
    )


def _has_papers_posterior(model: Model) -> bool:
    return isinstance(model, RiskModel) and bool(model.fitted and model.fitted.posterior == "paper")


def _default_name(model: Model) -> str:
    """The start of the version tells apart the models of one day."""
    kind = "tumour types"
    if isinstance(model, RiskModel):
        kind = "hybrid" if model.hybrid else "LS-SVM"
    return f"Local {kind} {datetime.date.today()} ({model.card.version[:4]})"


def _with_card(part: ValidatedModel, name: str, source: str, *, may_join: bool) -> ValidatedModel:
    checks, area, slope = part.checks, part.checks.auc, part.checks.calibration.slope
    figures = (area.value, area.low, area.high, slope.value if slope else None)
    card = replace(
        part.model.card,
        name=name,
        source=source,
        validation=Validation(part.validation.method, len(part.held_out), *figures),
        top_line=checks.role if may_join and not checks.failed else TopLineRole.PANEL_ONLY,
    )
    return replace(part, model=replace(part.model, card=card))
