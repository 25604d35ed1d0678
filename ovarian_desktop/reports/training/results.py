"""A model's held-out results beside its rivals', as the sections of a report."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.decisions import at_level
from ovarian_desktop.evaluation.discrimination import auc_estimate
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.reports import performance
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Section, Table
from ovarian_desktop.reports.wording import decimal_interval, p_value
from ovarian_desktop.research.training.cases import rarer
from ovarian_desktop.research.training.comparison import (
    FEWEST_TO_COMPARE,
    RMI,
    HeldOut,
)
from ovarian_desktop.scores.rmi import VERSIONS

THRESHOLDS = (0.01, 0.05, 0.1, 0.2, 0.5)
_DRAWN_TOGETHER = 0.8
"""A rival shares the figures if that leaves them at least this share of the cases."""


def result_sections(held_out: HeldOut, subject: str) -> list[Section]:
    """`subject` is the model's name in tables and figures."""
    shared, scores = _shared(held_out, subject)
    y = held_out.cases.malignant[shared]
    risks = {name: values for name, values in scores.items() if name != RMI}
    calibrations = {name: calibration(y, values) for name, values in risks.items()}
    figures = [
        performance.roc_figure(y, scores),
        performance.calibration_figure(calibrations),
        performance.decision_figure(y, risks),
    ]
    cases = Paragraph(
        f"The curves, and the tables below them, are of the same {_counted(y)}"
        + ("." if shared.all() else f": those that {listed(scores)} all score.")
    )
    menopause = np.array(
        [lesion.values.get("postmenopausal") for lesion in held_out.cases.findings]
    )
    return [
        Section("Discrimination", [_auc_table(held_out, subject), *_notes(held_out)]),
        Section("Curves", [cases, *figures, performance.calibration_table(calibrations)]),
        *_type_sections(held_out),
        Section("Decisions", [_thresholds(y, scores)]),
        *_subgroup("Before the menopause", np.equal(menopause[shared], False), y, scores),
        *_subgroup("After the menopause", np.equal(menopause[shared], True), y, scores),
    ]


def _auc_table(held_out: HeldOut, subject: str) -> Table:
    rows = [
        (
            name,
            f"{contest.malignant.size:,}",
            decimal_interval(contest.ours),
            decimal_interval(contest.theirs),
            decimal_interval(contest.difference),
            p_value(contest.difference.p),
        )
        for name, contest in held_out.contests.items()
    ]
    alone = ("(all cases)", f"{len(held_out.cases):,}", decimal_interval(held_out.auc))
    return Table(
        "auc",
        "Area under the ROC curve",
        ("Against", "Cases", f"{subject}'s AUC", "Its rival's AUC", "Difference", "p"),
        [(*alone, "", "", ""), *rows],
        "Each row is of the cases that both score. In brackets: the 95% interval. The tests "
        "are DeLong's, two-sided, and not adjusted for their number.",
    )


def _notes(held_out: HeldOut) -> Iterator[Block]:
    for rival in held_out.rivals:
        if rival.note:
            yield Paragraph(rival.note)
    if rarer(held_out.cases.malignant) < FEWEST_TO_COMPARE:
        yield Paragraph(f"A comparison needs {FEWEST_TO_COMPARE} held-out cases of each outcome.")


def _shared(held_out: HeldOut, subject: str) -> tuple[Flags, dict[str, Floats]]:
    """The cases for the figures, and each model's scores for them."""
    y = held_out.cases.malignant
    shared, scores = np.full(y.size, True), {subject: held_out.risks}
    # RMI is absent from two of the figures. With it last, the others keep their colours.
    for name, contest in sorted(held_out.contests.items(), key=lambda each: each[0] == RMI):
        fewer = shared & ~np.isnan(contest.rival.scores)
        if fewer.mean() >= _DRAWN_TOGETHER and rarer(y[fewer]) >= FEWEST_TO_COMPARE:
            shared, scores[name] = fewer, contest.rival.scores
    return shared, {name: values[shared] for name, values in scores.items()}


def _thresholds(y: Flags, scores: Mapping[str, Floats]) -> Table:
    risks = {name: values for name, values in scores.items() if name != RMI}
    table = performance.threshold_table(y, risks, THRESHOLDS)
    if RMI not in scores:
        return table
    # An index and not a risk, so it has a cut-off of its own.
    counts = at_level(y, scores[RMI], cut_off := VERSIONS[1].cut_off)
    errors = (str(counts.false_negatives), str(counts.false_positives))
    row = (str(cut_off), RMI, *errors, *performance.measure_cells(counts))
    return replace(table, rows=[*table.rows, row])


def _subgroup(title: str, members: Flags, y: Flags, scores: Mapping[str, Floats]) -> list[Section]:
    if not members.any():
        return []
    y, scores = y[members], {name: values[members] for name, values in scores.items()}
    summary = f"{_counted(y)}."
    if rarer(y) >= FEWEST_TO_COMPARE:
        areas = (f"{name} {decimal_interval(auc_estimate(y, s))}" for name, s in scores.items())
        summary += f" AUC: {'; '.join(areas)}."
    table = renamed(_thresholds(y, scores), title.lower().replace(" ", "-"))
    return [Section(title, [Paragraph(summary), table])]


def _type_sections(held_out: HeldOut) -> list[Section]:
    if held_out.probabilities.ndim == 1:
        return []
    outcomes = np.array([lesion.values["outcome"] for lesion in held_out.cases.findings])
    typed = np.isin(outcomes, TUMOUR_TYPES)
    rows = []
    for name, shares in zip(TUMOUR_TYPES, held_out.probabilities[typed].T, strict=True):
        y = outcomes[typed] == name
        measurable = rarer(y) >= 2
        area = auc_estimate(y, shares) if measurable else None
        slope = calibration(y, shares).slope if measurable else None
        rows.append(
            (name.capitalize(), f"{y.sum():,}", decimal_interval(area), decimal_interval(slope, 2))
        )
    table = Table(
        "types",
        "Each type against the rest",
        ("Type", "Cases", "AUC", "Calibration slope"),
        rows,
        "Everywhere else the model's risk of malignancy is one less its probability of benign.",
    )
    return [Section("The four types", [table])]


def _counted(y: Flags) -> str:
    return f"{y.size:,} cases ({y.sum():,} malignant)"


def renamed(block: Block, prefix: str) -> Block:
    """No two tables or figures of a document may have one name."""
    if isinstance(block, Table | Figure):
        return replace(block, name=f"{prefix}-{block.name}")
    return block
