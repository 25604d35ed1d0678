"""A model's inputs: matched by name, with their transforms and what training saw of them."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.exam.declaration import Field, Kind, Level, yes_no
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.exam.variables import VARIABLES, Variable, variable
from ovarian_desktop.learning.gaps import medians
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.scores.adnex import adnex

Array = NDArray[np.float64]

ADNEX = "ADNEX"
ADNEX_WITHOUT_CA125 = "ADNEX without CA 125"
STARTS = (ADNEX, ADNEX_WITHOUT_CA125)
"""Inputs that stand for ADNEX's log-odds, from which a hybrid model starts."""

_shared = ContextVar[tuple[dict[int, int], Callable[[Variable], Array]] | None](
    "shared", default=None
)


@dataclass(frozen=True)
class Input:
    """`low`, `median` and `high` describe the training values, after the transform."""

    name: str
    log: bool
    binary: bool
    low: float
    median: float
    high: float
    no_flow: float | None = None
    """For a Doppler index: the value that it took at colour score 1 in training."""

    @property
    def field(self) -> str:
        return self.variable.field

    @cached_property
    def variable(self) -> Variable:
        return replace(variable(self.name), no_flow=self.no_flow)


def describe_inputs(
    findings: Sequence[Findings], names: Sequence[str], logged: Collection[str] = ()
) -> tuple[Input, ...]:
    """The inputs of a model that is trained on these lesions."""
    return rounded_inputs(exact_inputs(findings, names, logged))


def exact_inputs(
    findings: Sequence[Findings], names: Sequence[str], logged: Collection[str] = ()
) -> tuple[Input, ...]:
    """For fitting only: these ranges and medians are patients' own values."""
    inputs, variables = [], list(map(variable, names))
    for name, column in zip(names, _untransformed(findings, variables).T, strict=True):
        known = column[~np.isnan(column)]
        if not known.size:
            raise Refusal(f"No training case has a value for {variable(name).label}.")
        if name in logged:
            if known.min() <= 0:
                raise Refusal(f"{name} has values of 0 or less, so it has no logarithm.")
            known = np.log(known)
        if name in VARIABLES:
            binary = VARIABLES[name].binary
        else:
            answers = () if name in STARTS else (lesion.values.get(name) for lesion in findings)
            binary = any(isinstance(answer, bool) for answer in answers)
        low, median, high = map(float, (known.min(), medians(known), known.max()))
        inputs.append(
            Input(name, name in logged, binary, low, median, high, variable(name).no_flow)
        )
    return tuple(inputs)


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


def design(inputs: Sequence[Input], findings: Sequence[Findings], *, fill: bool = False) -> Array:
    """One row per lesion. Gaps are NaN, or with `fill` the training median: never for an exam."""
    rows = _untransformed(findings, [each.variable for each in inputs])
    for column, each in enumerate(inputs):
        if each.log:
            rows[:, column] = np.log(np.where(rows[:, column] > 0, rows[:, column], np.nan))
    return np.where(np.isnan(rows), [each.median for each in inputs], rows) if fill else rows


def complete(rows: Array) -> NDArray[np.bool_]:
    """Which rows of a design have no gap."""
    return np.asarray(~np.isnan(rows).any(axis=1))


def lacking(inputs: Sequence[Input], findings: Findings, row: Sequence[float]) -> Needs:
    """The fields behind the gaps in a lesion's row."""
    fields: list[str] = []
    for each, value in zip(inputs, row, strict=True):
        if not math.isnan(value):
            continue
        if each.name in STARTS:
            start = _start(findings, each.name)
            fields += start.fields if isinstance(start, Needs) else ()
        else:
            fields.append(each.field)
    return Needs(*fields)


def out_of_range(inputs: Sequence[Input], rows: Array) -> list[tuple[str, ...]]:
    """For each row, the fields whose values lie beyond all the training cases."""
    low, high = np.array([(each.low, each.high) for each in inputs]).T
    beyond = (rows < low - 1e-9) | (rows > high + 1e-9)
    fields: list[tuple[str, ...]] = [()] * len(rows)
    for row, column in np.argwhere(beyond).tolist():
        if inputs[column].field not in fields[row]:
            fields[row] += (inputs[column].field,)
    return fields


def own_fields(inputs: Sequence[Input]) -> tuple[Field, ...]:
    """The questions that the form must add for a clinic's own inputs, such as HE4."""
    fields = []
    for each in inputs:
        if each.name in VARIABLES or each.name in STARTS:
            continue
        definition = "An input of the clinic's own model, in the unit of its training data."
        if each.binary:
            fields.append(yes_no(each.name, each.name, Level.EXAM, definition, optional=True))
            continue
        low = 0 if each.log or each.low >= 0 else -math.inf
        number = Field(each.name, each.name, Kind.NUMBER, Level.EXAM, definition, optional=True)
        fields.append(replace(number, low=low, above_low=each.log, censored=True))
    return tuple(fields)


@contextmanager
def shared_columns(findings: Sequence[Findings]) -> Iterator[None]:
    """Within this, each input is worked out once for these lesions, however many fits use them."""
    lesions = tuple(findings)  # Kept alive, so that no other object can take one's id.
    rows = {id(lesion): row for row, lesion in enumerate(lesions)}
    token = _shared.set((rows, cache(lambda each: _computed(lesions, [each])[:, 0])))
    try:
        yield
    finally:
        _shared.reset(token)


def _untransformed(findings: Sequence[Findings], variables: Sequence[Variable]) -> Array:
    if variables and (shared := _shared.get()):
        rows = np.array([shared[0].get(key, -1) for key in map(id, findings)], dtype=int)
        if (rows >= 0).all():
            return np.column_stack([shared[1](each)[rows] for each in variables])
    return _computed(findings, variables)


def _computed(findings: Sequence[Findings], variables: Sequence[Variable]) -> Array:
    values = [lesion.values for lesion in findings]
    rows = np.empty((len(findings), len(variables)))
    for column, each in enumerate(variables):
        if each.name in STARTS:
            starts = (_start(lesion, each.name) for lesion in findings)
            rows[:, column] = [math.nan if isinstance(one, Needs) else one for one in starts]
        else:
            rows[:, column] = each.column(values)
    return rows


def _start(findings: Findings, name: str) -> float | Needs:
    try:
        score = adnex(findings, use_ca125=name == ADNEX)
    except Needs as needs:
        return needs
    return score.log_odds if score.with_ca125 == (name == ADNEX) else Needs("ca125")
