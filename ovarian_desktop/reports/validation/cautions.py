"""What could make a validation's figures mislead."""

from collections.abc import Iterator

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.models.file import Model
from ovarian_desktop.reports.results import ResultsReport, too_few
from ovarian_desktop.reports.submission.participants import answer_label
from ovarian_desktop.reports.training.cases import simulation_warning
from ovarian_desktop.research.training.adoption import are_training_cases
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.stand_ins import stand_in_for
from ovarian_desktop.research.validation.external import ExternalValidation

_INFORMATIVE = 0.01
"""The p under which missingness is said to go with the outcome."""


def validation_warnings(validation: ExternalValidation, results: ResultsReport) -> Iterator[str]:
    cases, table = validation.cases, validation.table
    yield from simulation_warning(cases)
    for id, model in validation.models.items():
        if id not in validation.seen:
            yield from training_overlap(model, cases)
    for id in validation.columns:
        if (area := table.auc(id)) and area.high < 0.5:
            yield f"{results.name(id)} is lower in the malignant cases, so its AUC is under 0.5."
    if len(cases.copies) > len(cases) / 200:
        yield (
            f"{len(cases.copies):,} cases have exactly the findings of another, under a different "
            "ID or date. If they are copies, delete them: they make the intervals too narrow."
        )
    missing = validation.missing.items()
    if names := [n for n, each in missing if each.p < _INFORMATIVE and n in validation.inputs]:
        yield (
            f"Missing more often with one outcome: {listed(map(answer_label, names))}. The scores "
            "that need these are judged on a biased part of the cases. Compare the figures after "
            "imputation."
        )
    if partial := [id for id in table.ids if table[id].scored.mean() < 0.8]:
        yield (
            f"Judged on under 80% of the cases, which may not be typical of them: "
            f"{listed(map(results.name, partial))}."
        )
    yield from too_few(table)


def training_overlap(model: Model, cases: Cases) -> Iterator[str]:
    name = model.card.name
    if are_training_cases(model, cases):
        yield (
            f"{name} seems to be measured on its own training cases: their outcomes, medians and "
            "ranges are the same. If so, these figures flatter it and are no validation."
        )
    elif stand_in_for(model):
        yield (
            f"This clinic helped to train {name}. Its figures are a validation only if these "
            "patients were not in the clinic's summary."
        )
    elif any(source in model.card.source for source in cases.rows_read):
        yield (
            f"{name} was trained on a source of the same name. Its figures are a validation only "
            "if these patients are new to it."
        )
