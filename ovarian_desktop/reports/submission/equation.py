"""The equation of a linear model, from which a reader can work out its risks."""

from collections.abc import Iterable, Iterator

from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.inputs import STARTS, Input
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.document import Block, Paragraph, Table
from ovarian_desktop.reports.exploration import label_with_unit


def equations(models: Iterable[Model]) -> Iterator[Block]:
    parts = [
        (model.card.title + (", without CA 125" if at else ""), part)
        for model in models
        for at, part in enumerate(model.parts)
    ]
    for number, (name, part) in enumerate(parts, 1):
        if not (isinstance(part, RiskModel) and (equation := part.equation)):
            yield Paragraph(f"{name} has no short equation. Its model file defines it in full.")
            continue
        intercept, coefficients, floor, ceiling = equation
        logistic = "1 / (1 + exp(−z))"
        if (floor, ceiling) != (0, 1):
            logistic = f"{floor:.6g} + {ceiling - floor:.6g} / (1 + exp(−z))"
        terms = zip(part.inputs, coefficients, strict=True)
        yield Table(
            f"equation-{number}",
            f"The equation of {name}",
            ("Term", "Its value", "Coefficient"),
            [
                ("Intercept", "1", f"{intercept:.6g}"),
                *((*_term(each), f"{coefficient:.6g}") for each, coefficient in terms),
            ],
            f"Risk = {logistic}, where z is the sum of each value times its coefficient. The risks "
            f"hold where {part.prevalence:.1%} of masses are malignant.",
            labels=2,
        )


def _term(each: Input) -> tuple[str, str]:
    if each.name in STARTS:
        return each.name, "ln(p / (1 − p)), with p its risk of malignancy"
    if each.name == CA125:
        return "CA 125 (U/mL)", "its natural logarithm"
    value = "1 if yes, 0 if no" if each.binary else "as measured"
    if each.name == "papillations":
        value = "the count, and 4 for more than three"
    if each.log:
        value = "its natural logarithm"
    if each.no_flow is not None:
        value += f"; without flow it is taken as {each.no_flow:g}"
    return label_with_unit(each.name), value
