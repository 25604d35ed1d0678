"""For a joint model that this clinic helped to train, the model of the other sites alone.

The joint model has seen the clinic's cases, so this one is scored on them in its place.
"""

from dataclasses import replace
from pathlib import Path

from ovarian_desktop.locations import data_folder
from ovarian_desktop.models.file import SUFFIX, Model, load_model, save_model
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.saving import make_folder


def keep_stand_in(others: Model) -> None:
    """It has the joint model's version."""
    make_folder(_folder())
    save_model(others, _folder() / f"{others.card.version}{SUFFIX}")


def stand_in_for(model: Model) -> Model | None:
    kept = (path for path in _folder().glob(f"*{SUFFIX}") if path.stem == model.card.version)
    return next(map(load_model, kept), None)


def standing_in(others: Model, joint: Model) -> Model:
    """A plain model's first link is only a guess, so it takes the one that patients will get."""
    if not isinstance(others, RiskModel) or not isinstance(joint, RiskModel) or joint.hybrid:
        return others
    assert others.fitted and joint.fitted
    return replace(others, fitted=replace(others.fitted, probabilities=joint.fitted.probabilities))


def _folder() -> Path:
    return data_folder() / "joint" / "stand-ins"
