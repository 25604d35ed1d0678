"""Rebuilding the shipped demonstration models from seeded, simulated patients."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.discrimination import auc_estimate
from ovarian_desktop.exam.findings import Findings, examine
from ovarian_desktop.exam.variables import CA125, PAIR_INPUTS
from ovarian_desktop.models.card import Validation
from ovarian_desktop.models.file import Model, save_model
from ovarian_desktop.models.fitting import fit_risk_model, fit_type_model, with_companion
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.shipped import RISK_MODELS, TYPE_MODEL, shipped_path
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.research.training.scoring import risks_of

M = TypeVar("M", RiskModel, TypeModel)

SEED = 1
TRAINING_CASES = {"leuven": 425, "iota": 1066}
"""As many as each paper had."""
TEST_CASES = 5000


def build_demonstration_models() -> dict[str, Model]:
    models: dict[str, Model] = {}
    training, test, source = _cohort("leuven")
    for name, (inputs, kernel) in RISK_MODELS.items():
        # Pruned, as the first paper's models are.
        fit = partial(fit_risk_model, training, name=name, source=source, kernel=kernel, prune=True)
        companion = fit([each for each in inputs if each != CA125])
        models[name] = with_companion(_tested(fit(inputs), test), _tested(companion, test))
    training, test, source = _cohort("iota")
    types = fit_type_model(training, PAIR_INPUTS, name=TYPE_MODEL, source=source)
    return {**models, TYPE_MODEL: _tested(types, test)}


def write_demonstration_models(folder: Path) -> None:
    for name, model in build_demonstration_models().items():
        save_model(model, shipped_path(name, folder))


def _cohort(name: str) -> tuple[list[Findings], list[Findings], str]:
    training = [examine(row) for row in simulate(TRAINING_CASES[name], SEED, name)]
    test = [examine(row) for row in simulate(TEST_CASES, SEED + 1, name)]
    return training, test, f"Simulated patients of the {name} cohort, seed {SEED}"


def _tested(model: M, test: list[Findings]) -> M:
    risks = risks_of(model.probabilities(model.design(test)))
    malignant = [bool(lesion.malignant) for lesion in test]
    auc, slope = auc_estimate(malignant, risks), calibration(malignant, risks).slope
    found = Validation(
        "On other simulated patients",
        len(test),
        auc.value,
        auc.low,
        auc.high,
        slope.value if slope else None,
    )
    return replace(model, card=replace(model.card, validation=found))
