"""A model as it may be written: with no patient's row or value. This is no formal guarantee."""

from dataclasses import replace
from typing import TypeVar, cast

from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.multiclass import Submodel
from ovarian_desktop.models.inputs import Array, rounded_inputs
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel

M = TypeVar("M", bound=RiskModel | TypeModel)


def without_patients(model: M, rows: Array | None = None) -> M:
    """A model that is already so keeps its numbers. `rows` is its training design, if at hand."""
    if isinstance(model, RiskModel):
        return cast(M, _risk_model(model, rows))
    return cast(M, _type_model(model, rows))


def _risk_model(model: RiskModel, rows: Array | None) -> RiskModel:
    if model.companion:
        model = replace(model, companion=_risk_model(model.companion, None))
    if model.fitted is None or model.fitted.is_row_free:
        return model
    X = rows[:, :-1] if rows is not None and model.hybrid else rows
    return replace(model, inputs=rounded_inputs(model.inputs), fitted=_row_free(model.fitted, X))


def _type_model(model: TypeModel, rows: Array | None) -> TypeModel:
    def restated(pair: Submodel) -> Submodel:
        assert isinstance(pair.model, LSSVM)
        X = None if rows is None else rows[:, pair.columns]
        return replace(pair, model=_row_free(pair.model, X))

    pairs = model.fitted.parts
    if all(isinstance(pair.model, LSSVM) and pair.model.is_row_free for pair in pairs):
        return model
    fitted = replace(model.fitted, parts=tuple(map(restated, pairs)))
    return replace(model, inputs=rounded_inputs(model.inputs), fitted=fitted)


def _row_free(fitted: LSSVM, X: Array | None) -> LSSVM:
    # Imported here because it needs scipy, which would slow the start of the exam screen.
    from ovarian_desktop.learning.row_free import row_free

    return row_free(fitted, X)
