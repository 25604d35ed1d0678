"""The automatic choice among linear and RBF models, plain or starting from ADNEX.

It uses each fit's closed-form leave-one-out risks, so it needs no inner cross-validation.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.research.training.recipe import Recipe

LEAST_GAIN = 0.05
"""The share of log loss that a less simple model must save."""


class ModelForm(NamedTuple):
    hybrid: bool
    kernel: str

    @classmethod
    def of(cls, model: RiskModel) -> "ModelForm":
        return cls(model.hybrid, model.fitted.kernel if model.fitted else "linear")


def forms_of(recipe: Recipe) -> list[ModelForm]:
    """The simplest first. A hybrid is the simpler, since it need learn only a correction."""
    starts = (True, False) if recipe.hybrid is None else (recipe.hybrid,)
    kernels = ("linear", "rbf") if recipe.kernel == "auto" else (recipe.kernel,)
    return [ModelForm(hybrid, kernel) for kernel in kernels for hybrid in starts]


def simplest_adequate(
    forms: Sequence[ModelForm], fit: Callable[[ModelForm], RiskModel], malignant: Flags
) -> ModelForm:
    """The first, unless a later one is clearly better. The start is settled on the first kernel."""

    @cache
    def losses(form: ModelForm) -> Floats:
        fitted = fit(form).fitted
        assert fitted and fitted.left_out is not None
        return np.logaddexp(0, np.where(malignant, -fitted.left_out, fitted.left_out))

    best, *others = forms
    for other in others:
        contends = other.kernel == forms[0].kernel or other.hybrid == best.hybrid
        if contends and _clearly_lower(losses(other), losses(best)):
            best = other
    return best


def _clearly_lower(ours: Floats, theirs: Floats) -> bool:
    """By `LEAST_GAIN`, and by a standard error. A case that either cannot score is passed over."""
    gains = (theirs - ours)[~np.isnan(theirs - ours)]
    error = gains.std() / np.sqrt(gains.size)
    return bool(gains.mean() > max(LEAST_GAIN * np.nanmean(theirs), error))
