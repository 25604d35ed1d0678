"""The automatic choice among linear and RBF models, plain or starting from ADNEX.

It uses each fit's closed-form leave-one-out risks, so it needs no inner cross-validation.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.learning.priors import logit
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.scores.bands import REFERRAL_RISK

LEAST_GAIN = 0.05
"""The share of log loss that a less simple model must save."""
LEAST_SPARED = 0.75
"""The benign cases that it must put under the referral threshold, as a share of the simpler's."""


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

    def left_out(form: ModelForm) -> Floats:
        fitted = fit(form).fitted
        assert fitted and fitted.left_out is not None
        return fitted.left_out

    best, *others = forms
    for other in others:
        contends = other.kernel == forms[0].kernel or other.hybrid == best.hybrid
        if contends and clearly_better(left_out(other), left_out(best), malignant):
            best = other
    return best


def clearly_better(ours: Floats, theirs: Floats, malignant: Flags) -> bool:
    """Of two models' log-odds. A case that either cannot score is passed over.

    The log loss must be lower by `LEAST_GAIN` and by a standard error. An RBF can manage that with
    risks that level off above the referral threshold, so it must also spare enough benign cases.
    """
    both = ~np.isnan(ours + theirs)
    log_odds, y = np.array([ours[both], theirs[both]]), malignant[both]
    losses = np.logaddexp(0, np.where(y, -log_odds, log_odds))
    gains, spared = losses[1] - losses[0], (log_odds[:, ~y] < logit(REFERRAL_RISK)).sum(axis=1)
    least = max(LEAST_GAIN * losses[1].mean(), gains.std() / np.sqrt(gains.size))
    return bool(gains.mean() > least and spared[0] >= LEAST_SPARED * spared[1])
