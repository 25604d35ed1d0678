"""Training from start to end: fit, validate, compare and check a model and its companion."""

import datetime
from dataclasses import dataclass, replace

from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.duplicates import input_digests
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125, TUMOUR_TYPES
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.models.card import TopLineRole, Validation
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.fitting import with_companion
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.predictions import comparators, model_predictor, predictions_of
from ovarian_desktop.research.training.active_model import ActiveModel, ActiveRisks
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.checks import (
    ACTIVE,
    CANDIDATE,
    LOGISTIC,
    ActivationChecks,
    SampleSummary,
)
from ovarian_desktop.research.training.cross_validation import (
    FOLDS,
    CrossValidation,
    cross_validate,
    tested,
)
from ovarian_desktop.research.training.exploration import Exploration, explore
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.inputs import eligible_cases, inputs_for
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import falling_share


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


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe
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
    progress: Progress = silent,
) -> Candidate:
    """Nothing is stored, so a failed or cancelled run changes nothing."""
    progress(0, "Checking the cases")
    data = explore(cases)
    # Settled once, so that the smaller folds are fitted as the final model is.
    recipe = replace(recipe, prune=recipe.prunes(len(cases)))
    names = inputs_for(recipe, data.columns)
    others = tuple(each for each in names if each != CA125)
    paired = CA125 in names and bool(others) and not recipe.four_classes

    def part(inputs: tuple[str, ...], with_ca125: bool, step: Progress) -> ValidatedModel:
        eligible = eligible_cases(cases, inputs, recipe, data.columns)
        return _validated(eligible, inputs, recipe, active, with_ca125, step)

    def second_half(done: float, step: str) -> None:
        progress(0.5 + done / 2, f"{step}, without CA 125")

    with one_thread():
        main = part(names, True, portion(progress, 0.02, 0.5 if paired else 1))
        needs_ca125 = any(each.name == CA125 for each in main.model.inputs)
        companion = part(others, False, second_half) if paired and needs_ca125 else None

    name = name.strip() or f"Local {recipe.kind} {datetime.date.today()}"
    if main.checks.failed and not main.model.card.simulated:
        # Its file can still be written and used to assess, and the name goes with every number.
        name += " (failed its checks)"
    main = _with_card(main, name, may_join=True)
    if companion:
        companion = _with_card(companion, name, may_join=main.model.card.joins_top_line)
    return Candidate(recipe, data, main, companion, active.id if active else None)


def _validated(
    cases: Cases,
    names: tuple[str, ...],
    recipe: Recipe,
    active: ActiveModel | None,
    with_ca125: bool,
    progress: Progress,
) -> ValidatedModel:
    cases.require_both_outcomes(FOLDS, "Training")
    found = {lesion.values["outcome"] for lesion in cases.findings}
    absent = [name for name in TUMOUR_TYPES if name not in found]
    if recipe.four_classes and absent:
        raise Refusal(f"A four-class model needs every type, and none is {listed(absent, 'or')}.")
    validation = cross_validate(cases, names, recipe, portion(progress, 0, 0.8))
    test = cases.take(tested(validation.splits)).findings
    # A model that could lead the top line must match ADNEX at its best, whatever its own inputs.
    marker = CA125 in names if recipe.four_classes else with_ca125
    step = portion(progress, 0.8, 0.9)
    current = active.held_out(cases, validation.splits, with_ca125, step) if active else None
    predictors = [
        model_predictor(CANDIDATE, validation.probabilities),
        *([Predictor(ACTIVE, current.risks)] if current else []),
        *comparators(test, with_ca125=marker),
        Predictor(LOGISTIC, validation.logistic),
    ]
    model = fit_recipe(cases.findings, names, recipe, portion(progress, 0.9, 1))
    checks = ActivationChecks(
        predictions_of(test, predictors),
        SampleSummary.of(cases, recipe.four_classes),
        falling_share(model, cases.findings),
        recipe.posterior == "calibrated",
    )
    return ValidatedModel(model, cases, names, validation, checks, marker, current)


def _with_card(part: ValidatedModel, name: str, *, may_join: bool) -> ValidatedModel:
    checks, inputs = part.checks, [each.name for each in part.model.inputs]
    area, slope = checks.auc, checks.slope.value if checks.slope else None
    card = replace(
        part.model.card,
        name=name,
        source=f"{len(part.cases):,} cases from {listed(part.cases.rows_read)}",
        validation=Validation(
            part.validation.method, len(part.held_out), area.value, area.low, area.high, slope
        ),
        top_line=TopLineRole.HIGHER_OF_TWO
        if may_join and bool(checks.matches_adnex) and not checks.failed
        else TopLineRole.PANEL_ONLY,
        fingerprints=tuple(sorted(set(input_digests(part.cases.findings, inputs)))),
    )
    return replace(part, model=replace(part.model, card=card))
