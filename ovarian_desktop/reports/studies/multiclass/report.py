"""The whole report, and its description of the data."""

from collections.abc import Iterator

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.exam.variables import TUMOUR_TYPES, VARIABLES
from ovarian_desktop.reports.document import Block, Document, Paragraph, Table
from ovarian_desktop.reports.exploration import label_with_unit, measured
from ovarian_desktop.reports.studies.cohort import description, study_document, unused
from ovarian_desktop.reports.studies.multiclass.classifiers import (
    calibration_and_benefit,
    discrimination,
)
from ovarian_desktop.reports.studies.multiclass.inputs import final_inputs, selectors_compared
from ovarian_desktop.reports.studies.published import beside, published
from ovarian_desktop.reports.wording import NONE, percent
from ovarian_desktop.research.studies.multiclass.sample import (
    CANDIDATES,
    LEAST_OF_A_TYPE,
    MulticlassSample,
)
from ovarian_desktop.research.studies.multiclass.study import MulticlassStudy


def multiclass_report(study: MulticlassStudy) -> Document:
    sample, selection = study.sample, study.selection
    sections = {
        "The data": _data(sample),
        "Step one: the selectors compared": selectors_compared(sample, selection),
        "Step two: the final inputs": final_inputs(sample, selection),
        "Step three: the classifiers": discrimination(study),
        "Calibration and net benefit": calibration_and_benefit(study.test),
    }
    title = "Types of ovarian tumour, by the protocol of Van Calster et al."
    paper = "“Multi-class classification of ovarian tumors”"
    return study_document(sample.cohort, title, paper, _shortfalls(sample), sections)


def _data(sample: MulticlassSample) -> Iterator[Block]:
    yield Paragraph(
        f"{description(sample.cohort)} They are split at random within each type, with all of a "
        "patient's lesions on one side. “Invasive” means primary invasive."
    )
    groups = {kind: sample.labels == kind for kind in sample.types}
    groups["all"] = np.ones(len(sample.labels), dtype=bool)
    sides = (sample.split.train, sample.split.test, slice(None))
    table = Table(
        "cases",
        "Cases by type",
        ("Type", "Training", "Test", "All", "Share (%)"),
        [
            (kind.capitalize(), *(f"{rows[side].sum():,}" for side in sides), percent(rows.mean()))
            for kind, rows in groups.items()
        ],
    )
    printed = published("van-calster")["cases"]
    yield beside(table, ["cases"], ([printed[kind]] for kind in groups))
    columns = measured(sample.cohort.cases.findings, sample.names).T
    lacking = np.isnan(sample.X).sum(axis=0)
    yield Table(
        "candidates",
        "Candidate inputs",
        ("Symbol", "Meaning", *(kind.capitalize() for kind in sample.types), "Gaps"),
        [
            (
                name,
                label_with_unit(name),
                *(_typical(name, column[groups[kind]]) for kind in sample.types),
                f"{gaps:,}",
            )
            for name, column, gaps in zip(sample.names, columns, lacking, strict=True)
        ],
        "The median, or the share with the finding. Doppler indices count only where there is "
        "flow. The paper had 36 candidates, which it does not list; CA 125 is left out, since it "
        "names no serum marker among them.",
        labels=2,
    )


def _typical(name: str, values: Floats) -> str:
    answers = values[~np.isnan(values)]
    if not answers.size:
        return NONE
    return f"{answers.mean():.0%}" if VARIABLES[name].binary else f"{np.median(answers):.3g}"


def _shortfalls(sample: MulticlassSample) -> Iterator[str]:
    for kind in TUMOUR_TYPES:
        if kind not in sample.types:
            yield (
                f"Under {LEAST_OF_A_TYPE} patients have {kind} tumours, so that type is left out. "
                "Every result is for the other three alone, an easier task than the paper's."
            )
    yield from unused(CANDIDATES, sample.names)
    if gaps := np.isnan(sample.X).any(axis=1).sum():
        yield (
            f"The paper's data had no gaps. Here {gaps:,} of the {len(sample.X):,} cases have "
            "some, and a gap takes the median of the cases that the model is fitted to."
        )
