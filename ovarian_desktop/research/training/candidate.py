"""Training from start to end: fit, validate, compare and check a model and its companion."""

import datetime
from dataclasses import dataclass, replace

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125, TUMOUR_TYPES
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.models.card import Validation
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.fitting import with_companion
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.checks import Check, activation_checks, top_line_check
from ovarian_desktop.research.training.comparison import HeldOut, published_rivals
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.incumbent import Incumbent, as_rival, fingerprints
from ovarian_desktop.research.training.inputs import Column, columns_of, inputs_for, teachers
from ovarian_desktop.research.training.pitfalls import pitfalls
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import falling_share
from ovarian_desktop.research.training.validation import FOLDS, Validated, tested, validate

CANDIDATE = "Candidate"
COMPANION = "Companion"


@dataclass(frozen=True)
class Part:
    """The model itself, or its companion without CA 125."""

    model: Model
    cases: Cases
    offered: tuple[str, ...]
    validated: Validated
    held_out: HeldOut
    checks: tuple[Check, ...]
    top_line: Check

    @property
    def summary(self) -> str:
        return f"{self.held_out.headline}, by {self.validated.method}."

    @property
    def reasons(self) -> list[str]:
        """Why it cannot be activated."""
        return [check.finding for check in self.checks if check.passed is False]


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe
    cases: Cases
    columns: dict[str, Column]
    pitfalls: list[str]
    main: Part
    companion: Part | None
    compared_with: int | None
    """The record's number for the model that was active."""

    @property
    def reasons(self) -> list[str]:
        return self.main.reasons

    @property
    def parts(self) -> dict[str, Part]:
        """By the name that each has in tables and figures."""
        return {CANDIDATE: self.main} | ({COMPANION: self.companion} if self.companion else {})

    @property
    def carries_companion(self) -> bool:
        """A companion that fails its checks is not carried into use by a model that passes."""
        return self.companion is not None and bool(self.reasons or not self.companion.reasons)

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
    incumbent: Incumbent | None = None,
    progress: Progress = silent,
) -> Candidate:
    """Nothing is stored, so a failed or cancelled run changes nothing."""
    progress(0, "Checking the cases")
    cases.require_both_outcomes(FOLDS, "Training")
    # Settled once, so that the smaller folds are fitted as the final model is.
    recipe = replace(recipe, prune=recipe.prunes(len(cases)))
    columns = columns_of(cases)
    names = inputs_for(recipe, columns)
    others = tuple(each for each in names if each != CA125)
    paired = CA125 in names and bool(others) and not recipe.four_classes

    def part(inputs: tuple[str, ...], with_ca125: bool, step: Progress) -> Part:
        able = teachers(cases, inputs, recipe, columns)
        return _part(able, inputs, recipe, incumbent, with_ca125, step)

    def second_half(done: float, step: str) -> None:
        progress(0.5 + done / 2, f"{step}, without CA 125")

    with one_thread():
        main = part(names, True, portion(progress, 0.02, 0.5 if paired else 1))
        needs_ca125 = any(each.name == CA125 for each in main.model.inputs)
        companion = part(others, False, second_half) if paired and needs_ca125 else None

    name = name.strip() or f"Local {recipe.kind} {datetime.date.today()}"
    if main.reasons and not main.model.card.simulated:
        # Its file can still be written and used to assess, and the name goes with every number.
        name += " (failed its checks)"
    main = _described(main, name, may_join=True)
    if companion:
        companion = _described(companion, name, may_join=main.model.card.joins_top_line)
    active = incumbent.id if incumbent else None
    return Candidate(recipe, cases, columns, pitfalls(cases, columns), main, companion, active)


def _part(
    cases: Cases,
    names: tuple[str, ...],
    recipe: Recipe,
    incumbent: Incumbent | None,
    with_ca125: bool,
    progress: Progress,
) -> Part:
    cases.require_both_outcomes(FOLDS, "Training")
    found = {lesion.values["outcome"] for lesion in cases.findings}
    absent = [name for name in TUMOUR_TYPES if name not in found]
    if recipe.four_classes and absent:
        raise Refusal(f"A four-class model needs every type, and none is {listed(absent, 'or')}.")
    validated = validate(cases, names, recipe, portion(progress, 0, 0.8))
    unseen = cases.take(tested(validated.splits))
    # A model that could lead the top line must match ADNEX at its best, whatever its own inputs.
    marker = CA125 in names if recipe.four_classes else with_ca125
    rivals = [*published_rivals(unseen.findings, with_ca125=marker), validated.logistic]
    if incumbent:
        step = portion(progress, 0.8, 0.9)
        rivals.insert(0, as_rival(incumbent, cases, validated.splits, with_ca125, step))
    held_out = HeldOut(unseen, validated.probabilities, rivals)
    model = fit_recipe(cases.findings, names, recipe, portion(progress, 0.9, 1))
    checks = activation_checks(cases, recipe, held_out, falling_share(model, cases.findings))
    return Part(model, cases, names, validated, held_out, checks, top_line_check(recipe, held_out))


def _described(part: Part, name: str, *, may_join: bool) -> Part:
    """With what was learnt about the model written on its card."""
    area, slope = part.held_out.auc, part.held_out.calibration.slope
    card = replace(
        part.model.card,
        name=name,
        source=f"{len(part.cases):,} cases from {listed(part.cases.rows_read)}",
        validation=Validation(
            part.validated.method,
            len(part.held_out.cases),
            area.value,
            area.low,
            area.high,
            slope.value if slope else None,
        ),
        joins_top_line=may_join and bool(part.top_line.passed) and not part.reasons,
        fingerprints=tuple(sorted(set(fingerprints(part.model, part.cases.findings)))),
    )
    return replace(part, model=replace(part.model, card=card))
