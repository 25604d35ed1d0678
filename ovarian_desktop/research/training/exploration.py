"""What the cases look like before any model is trained."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.variables import variable
from ovarian_desktop.reports.document import Block, Document, Notice, Paragraph, Section, Table
from ovarian_desktop.reports.exploration import biplot_figure, table_one
from ovarian_desktop.reports.wording import percent
from ovarian_desktop.research.training.cases import Case, Cases, split_by_outcome
from ovarian_desktop.research.training.inputs import Column, columns_of, default_inputs
from ovarian_desktop.research.training.pitfalls import pitfalls, reversed_outcomes, sample_size
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.validation import FOLDS

_ROWS_NAMED = 8


@dataclass(frozen=True)
class Exploration:
    cases: Cases
    columns: dict[str, Column]
    pitfalls: list[str]
    looks_reversed: bool
    document: Document


def explore(cases: Cases) -> Exploration:
    cases.require_both_outcomes(FOLDS, "Training")
    columns = columns_of(cases)
    found = pitfalls(cases, columns)
    defaults = default_inputs(Recipe(), columns)
    size = Paragraph(sample_size(cases, len(defaults) or len(columns)))
    sections = [
        Section("The cases", [flow_table(cases), size]),
        Section("Missing values", [missing_values(cases, columns.values())]),
    ]
    if len(defaults) > 1:
        sections.append(Section("The default inputs", [biplot_figure(cases.findings, defaults)]))
    if columns:
        sections.append(Section("Table 1", [table_one(cases.findings, list(columns))]))
    shown = document("The cases", "", cases, found, sections)
    return Exploration(cases, columns, found, bool(reversed_outcomes(cases)), shown)


def document(
    title: str, subtitle: str, cases: Cases, found: Sequence[str], sections: Sequence[Section]
) -> Document:
    """Marked throughout if any of the cases is simulated."""
    notices = [Notice(text) for text in (*simulation_warning(cases), *found)]
    return Document(
        title, subtitle, notices, sections, "Simulated patients" if cases.simulated else ""
    )


def simulation_warning(cases: Cases) -> list[str]:
    warning = (
        f"{cases.simulated:,} of these cases are simulated. Figures from them show that the "
        "software works, and say nothing about real patients."
    )
    return [warning] if cases.simulated else []


def flow_table(cases: Cases) -> Table:
    rows = [(f"Read from {source}", f"{count:,}", "") for source, count in cases.rows_read.items()]
    for reason, left in cases.left_out.items():
        rows.append((f"Left out: {reason}", f"{len(left):,}", _row_numbers(left)))
    used = f"{split_by_outcome(cases.malignant)} ({percent(cases.malignant.mean())}%)"
    if any("patient_id" in lesion.values for lesion in cases.findings):
        used += f", of {len(set(cases.ids)):,} patients"
    else:
        used += ". Without a patient ID, each is taken for another woman."
    rows.append(("Used", f"{len(cases):,}", used))
    return Table("flow", "From rows to cases", ("Step", "Rows", "Which"), rows, labels=3)


def _row_numbers(cases: Sequence[Case]) -> str:
    numbers = [str(row) for row in sorted(case.row for case in cases if case.row is not None)]
    if len(numbers) > _ROWS_NAMED:
        numbers[_ROWS_NAMED:] = ["…"]
    rows = "Rows" if len(numbers) > 1 else "Row"
    return f"{rows} {', '.join(numbers)} of the file" if numbers else ""


def missing_values(cases: Cases, columns: Iterable[Column]) -> Block:
    malignant = int(cases.malignant.sum())
    rows = [
        (
            label_of(variable(column.name).field),
            _share(column.missing_benign, len(cases) - malignant),
            _share(column.missing_malignant, malignant),
            "yes" if column.telling_gaps else "",
        )
        for column in sorted(columns, key=lambda each: not each.telling_gaps)
        if column.answered < 1
    ]
    if not rows:
        return Paragraph("No value is missing.")
    return Table(
        "missing-values",
        "Missing or unreadable values, by outcome",
        ("Field", "Benign", "Malignant", "Depends on the outcome"),
        list(dict.fromkeys(rows)),  # A field of several choices is several columns.
        "A column is marked if its odds of being missing differ at least threefold between the "
        "outcomes, by Fisher's test corrected for the number of columns.",
    )


def _share(count: int, total: int) -> str:
    return f"{count:,} ({percent(count / total)}%)"
