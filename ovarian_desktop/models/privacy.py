"""A model as it may be written: with no patient's row or value. This is no formal guarantee."""

import math
from dataclasses import replace
from typing import TypeVar, cast

from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.multiclass import Submodel
from ovarian_desktop.models.inputs import Array, Input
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


def rounded_inputs(inputs: tuple[Input, ...]) -> tuple[Input, ...]:
    return tuple(each if each.binary else _rounded_range(each) for each in inputs)


def _rounded_range(exact: Input) -> Input:
    """Each end moves out to the next round number, even from a round one. Only 0 stays."""
    span = exact.high - exact.low or abs(exact.high)
    if not span:
        return exact

    def step(value: float, share: float = 1) -> float:
        """1, 2 or 5 times a power of ten: about a tenth of the range, and less near 0."""
        most = share * min(span / 10, max(abs(value) / 2, span / 100))
        power = 10.0 ** math.floor(math.log10(most))
        return max(digit * power for digit in (0.5, 1, 2, 5) if digit * power <= most)

    def above(value: float) -> float:
        return value and (math.floor(value / step(value) + 1e-9) + 1) * step(value)

    median = round(exact.median / step(exact.median, 0.5)) * step(exact.median, 0.5)
    low, median, high = (
        float(f"{each:z.12g}") for each in (-above(-exact.low), median, above(exact.high))
    )
    return replace(exact, low=low, median=min(max(median, low), high), high=high)
