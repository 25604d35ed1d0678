"""The cohort described (section 2), and its earlier cases against its later ones (section 5)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ovarian_desktop.evaluation.groups import compare_groups
from ovarian_desktop.evaluation.splits import Split
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Block, Notice, Paragraph
from ovarian_desktop.reports.exploration import (
    biplot_figure,
    box_plots,
    group_table,
    histograms,
    table_one,
)
from ovarian_desktop.reports.studies.binary import PAPER
from ovarian_desktop.reports.studies.cohort import description
from ovarian_desktop.reports.studies.published import beside
from ovarian_desktop.reports.wording import p_phrase
from ovarian_desktop.research.studies.binary.sample import BinarySample


def exploration(sample: BinarySample) -> Iterator[Block]:
    cases, symbols = sample.cohort.cases.findings, sample.symbols
    yield Paragraph(
        f"{description(sample.cohort)} The paper had 425 cases, of which 134 (31.5%) were "
        "malignant."
    )
    if sample.cohort.cases.simulated:
        yield Paragraph(
            "The simulated leuven cohort is drawn to match the paper's Table 1, so agreement "
            "with that table is no finding."
        )
    table = table_one(cases)
    yield beside(
        replace(
            table,
            title=f"Table 1. {table.title}",
            note=f"{table.note} The paper's two figures for ascites add up to 100%, and may be "
            "shares of the patients who had it.",
        ),
        ("Benign", "Malignant"),
        (PAPER["table_1"][symbol] for _, symbol, *_ in table.rows),
    )
    try:
        yield replace(
            biplot_figure(cases, symbols), name="figure-1", title="Figure 1. Biplot of the cases"
        )
    except Refusal as refusal:
        yield Notice(f"There is no Figure 1. {refusal}")
    try:
        yield from (histograms(cases, symbols), box_plots(cases, symbols))
    except Refusal as refusal:
        yield Notice(str(refusal))


def homogeneity(sample: BinarySample, split: Split) -> Iterator[Block]:
    rows = np.concatenate([split.train, split.test])
    later = np.arange(rows.size) >= split.train.size
    (outcome,) = compare_groups(sample.y[rows, None], later)
    yield Paragraph(
        f"Of the earlier cases {sample.y[split.train].mean():.1%} are malignant, and of the later "
        f"{sample.y[split.test].mean():.1%} ({p_phrase(outcome.p)}). The paper's later patients "
        "were significantly younger, which it gives as one reason why they were harder to diagnose."
    )
    groups, cases = ("Earlier", "Later"), [sample.cohort.cases.findings[row] for row in rows]
    table = group_table(
        "homogeneity", "Earlier against later cases", cases, sample.symbols, groups, later
    )
    yield beside(table, groups, map(PAPER["homogeneity"].get, sample.symbols))
