"""The cases in words: how many were used, what is missing, and what could mislead."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ovarian_desktop.evaluation.sample_size import cases_needed
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125, variable
from ovarian_desktop.reports.document import Block, Document, Notice, Paragraph, Section, Table
from ovarian_desktop.reports.exploration import biplot_figure, table_one
from ovarian_desktop.reports.wording import percent
from ovarian_desktop.research.training.cases import Case, Cases, split_by_outcome
from ovarian_desktop.research.training.diagnostics import Diagnostics, reversed_outcome_message
from ovarian_desktop.research.training.exploration import FEWEST, Exploration, Study
from ovarian_desktop.research.training.inputs import InputProfile, default_inputs
from ovarian_desktop.research.training.plausibility import (
    FERTILE_UNDER,
    MENOPAUSAL_FROM,
    ImplausibleField,
)
from ovarian_desktop.research.training.recipe import Recipe

_STUDIES: dict[Study, str] = {
    "validate": "Compare the published scores",
    "adopt": "Recalibrate ADNEX, or adopt a model file",
    "train": "Train a model of your own",
    "types": "Train a model of tumour types",
}
_CASES_OF = {
    "benign": ("benign mass", "benign masses"),
    "malignant": ("cancer", "cancers"),
    "borderline": ("borderline tumour", "borderline tumours"),
    "invasive": ("invasive cancer", "invasive cancers"),
    "metastatic": ("metastasis", "metastases"),
}
_ROWS_NAMED = 8
_ASSUMED_R2 = 0.5
"""Nagelkerke's R² of a model with an AUC near 0.88, which is modest for this diagnosis."""


def exploration_report(explored: Exploration) -> Document:
    cases, columns = explored.cases, explored.columns
    defaults = default_inputs(Recipe(), columns)
    size = Paragraph(sample_size(cases, len(defaults) or len(columns)))
    sections = [
        Section("The cases", [flow_table(cases), size]),
        Section("What these cases are enough for", [_shortfalls(explored)]),
        Section("Missing values", [missing_values(cases, columns.values())]),
    ]
    if len(defaults) > 1:
        sections.append(Section("The default inputs", [biplot_figure(cases.findings, defaults)]))
    if columns:
        sections.append(Section("Table 1", [table_one(cases.findings, list(columns))]))
    return document("The cases", "", cases, data_warnings(explored.diagnostics), sections)


def data_warnings(found: Diagnostics) -> list[str]:
    """The gravest first."""
    warnings = [reversed_outcome_message(*each) for each in found.reversed_outcomes.items()]
    warnings += map(_outcome_proxy, found.outcome_proxies)
    warnings += map(implausible_field, found.implausible)
    if found.copies:
        warnings.append(
            f"Some cases look like copies. {found.copies:,} rows have the findings of another, "
            "exactly or all but, under a different ID or date. Each counts once, and none is used "
            "to test a model that was fitted to its twin."
        )
    return [*warnings, *_informative_missingness(found.informative_missingness)]


def implausible_field(found: ImplausibleField) -> str:
    match found.kind:
        case "against-age":
            cause = (
                f"it contradicts the age in {found.figure:.0%} of the women who are under "
                f"{FERTILE_UNDER} or at least {MENOPAUSAL_FROM}. Check that it is the right "
                "column, and what its values mean"
            )
        case "scale":
            cause = (
                f"its median is {found.figure:.3g}. Check that its unit is "
                f"{FIELDS[found.field].unit}, and that it is no logarithm"
            )
        case "too-common":
            cause = (
                f"it is yes in {found.figure:.0%} of the benign cases. Check that yes and no are "
                "not swapped"
            )
        case "direction":
            cause = (
                f"it goes with the benign cases (AUC {found.figure:.2f}), against the other signs "
                "of malignancy. Check what its values mean"
            )
    return (
        f"{label_of(found.field)} looks implausible. In {found.source} {cause}. It is not a "
        "default input, and a model that rests on it cannot be activated."
    )


def next_step(explored: Exploration) -> str:
    """What the cases are enough for, in a sentence or two."""
    short = explored.shortfalls
    if not short["train"]:
        return "These cases are enough to train a model of your own."
    training = f"A model of your own needs {_more(short['train'])} before it can be activated."
    if explored.recalibration_suits:
        return f"These cases are enough to recalibrate ADNEX. {training}"
    if short["adopt"] and explored.has_adnex:
        return f"Recalibrating ADNEX needs {_more(short['adopt'])}. {training}"
    return training


def _shortfalls(explored: Exploration) -> Table:
    rows = [
        (_STUDIES[study], f"{FEWEST[study]} of each", _more(short) if short else "Enough")
        for study, short in explored.shortfalls.items()
    ]
    note = "Only cases that have the model's inputs count, so it may take more."
    if not explored.has_adnex:
        note += " These cases lack ADNEX's inputs, or too many of them do."
    untyped = sum(each.values["outcome"] == "malignant" for each in explored.cases.findings)
    if untyped and explored.shortfalls["types"]:
        note += f" Cancers of no stated type ({untyped:,}) do not count for the tumour types."
    header = ("Step", "Needs", "Still needed")
    return Table("enough", "Cases needed for each step", header, rows, note, labels=3)


def _more(shortfall: Mapping[str, int]) -> str:
    return listed(
        f"{count} more {_CASES_OF[outcome][count != 1]}" for outcome, count in shortfall.items()
    )


def _outcome_proxy(column: InputProfile) -> str:
    if column.is_row_number:
        why = "It numbers the rows, and they are in order of outcome. It cannot be an input."
    else:
        why = (
            "It separates benign from malignant almost without error, as only something known "
            "after surgery would. It is not a default input."
        )
    return f"{column.label} gives away the outcome. {why}"


def _informative_missingness(columns: Sequence[InputProfile]) -> Iterator[str]:
    if not columns:
        return
    counts = dict.fromkeys(
        f"{label_of(variable(each.name).field)} in {each.missing_malignant} malignant and "
        f"{each.missing_benign} benign cases"
        for each in columns
    )
    consequence = "None is a default input"
    if any(column.name == CA125 for column in columns):
        consequence += (
            ", but for CA 125: cases without it are left out of the model that uses it, which then "
            "sees another share of cancers than your clinic does"
        )
    yield (
        "Missing values give away the outcome. These are missing far more often with one outcome: "
        f"{'; '.join(counts)}. {consequence}."
    )


def sample_size(cases: Cases, inputs: int) -> str:
    prevalence = float(cases.malignant.mean())
    needed = cases_needed(inputs, prevalence, _ASSUMED_R2)
    figures = (
        f"A model with {inputs} {'input' if inputs == 1 else 'inputs'} needs about {needed:,} "
        f"cases at this share of cancers, and there are {len(cases):,} (the criteria of Riley et "
        f"al. 2019, for a Nagelkerke R² of {_ASSUMED_R2})."
    )
    if len(cases) >= needed:
        return f"The sample is large enough. {figures}"
    advice = "Expect wide intervals."
    if needed > cases_needed(1, prevalence, _ASSUMED_R2):
        advice += " Fewer inputs may serve better."
    return f"The sample is small. {figures} {advice}"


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


def missing_values(cases: Cases, columns: Iterable[InputProfile]) -> Block:
    malignant = int(cases.malignant.sum())
    rows = [
        (
            label_of(variable(column.name).field),
            _share(column.missing_benign, len(cases) - malignant),
            _share(column.missing_malignant, malignant),
            "yes" if column.informative_missingness else "",
        )
        for column in sorted(columns, key=lambda each: not each.informative_missingness)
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
