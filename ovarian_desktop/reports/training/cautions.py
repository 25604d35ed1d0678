"""What a summary must say of a validated model besides its figures and its checks."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.wording import decimal_interval
from ovarian_desktop.research.training.candidate import ValidatedModel
from ovarian_desktop.research.training.checks import excludes_zero
from ovarian_desktop.research.training.recipe_choice import ModelForm

_MANY_GAPS = 0.05
_KERNELS = {"linear": "linear", "rbf": "RBF"}


def cautions(part: ValidatedModel) -> list[str]:
    return [*_filled(part), *_intercept(part), *_other_forms(part)]


def form_name(form: ModelForm) -> str:
    kernel = _KERNELS[form.kernel]
    return f"{kernel} hybrid" if form.hybrid else f"plain {kernel} model"


def _filled(part: ValidatedModel) -> Iterator[str]:
    shares = np.isnan(part.model.design(part.cases.findings)).mean(axis=0)
    gaps = {each.field: share for each, share in zip(part.model.inputs, shares, strict=True)}
    if many := [f"{label_of(name)} in {s:.0%}" for name, s in gaps.items() if s >= _MANY_GAPS]:
        yield (
            f"Missing values were filled with the median: {listed(many)} of the cases. An exam "
            "that lacks an input gets no risk."
        )


def _intercept(part: ValidatedModel) -> Iterator[str]:
    checks = part.checks
    if excludes_zero(intercept := checks.calibration.intercept):
        advice = (
            " Recalibrating it may help." if checks.new_patients and not checks.original else ""
        )
        yield (
            f"Its held-out risks are too {'low' if intercept.value > 0 else 'high'} on the whole: "
            f"the calibration intercept is {decimal_interval(intercept, 2)}.{advice}"
        )


def _other_forms(part: ValidatedModel) -> Iterator[str]:
    if not isinstance(part.model, RiskModel):
        return
    final, models = ModelForm.of(part.model), part.validation.models
    forms = Counter(ModelForm.of(each) for each in models if isinstance(each, RiskModel))
    if others := [f"the {form_name(form)} in {n}" for form, n in forms.items() if form != final]:
        yield (
            f"The choice of recipe varied. The final model is the {form_name(final)}, but "
            f"validation chose {listed(others)} of its {len(models)} folds. The figures are of "
            "the whole procedure, that choice included."
        )
