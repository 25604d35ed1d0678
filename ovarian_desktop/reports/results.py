"""The one report builder: a table of predictions as sentences, tables and figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ovarian_desktop.evaluation.calibration import Calibration
from ovarian_desktop.evaluation.decisions import MEASURES, Confusion, decision_curve
from ovarian_desktop.evaluation.discrimination import roc_curve
from ovarian_desktop.evaluation.predictions import FEWEST_TO_COMPARE, Predictions, Verdict
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.reports.charts import CalibrationChart, DecisionChart, RocChart
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Section, Table
from ovarian_desktop.reports.wording import (
    NONE,
    decimal,
    decimal_interval,
    p_value,
    percent_interval,
)
from ovarian_desktop.scores.registry import SCORES

THRESHOLDS = (0.01, 0.05, 0.1, 0.2, 0.5)
FEWEST = 5
"""Cases of each outcome, below which a part of the cases gets no AUC or calibration."""
_ENOUGH = 100

SCORE_HEADINGS = ("Lesions", "Missed cancers", "Sensitivity (%)", "Specificity (%)", "AUC")
MEASURE_HEADINGS = tuple(f"{measure} (%)" for measure in MEASURES)
WILSON = "In brackets: Wilson's 95% interval."
CALIBRATION_NOTE = (
    "The lines are smoothed (loess). The points are groups of cases of similar predicted risk, "
    "with 95% intervals. Right risks lie on the diagonal."
)
NET_BENEFIT_NOTE = (
    "Net benefit is the cancers found per case, less the false alarms weighted by the odds of the "
    "threshold. A model is of use where it lies above both referring everyone and no one."
)

_NAMES = {
    "top_line": "Top line",
    "adnex_without_ca125": "ADNEX without CA 125",
    "logistic": "Logistic regression",
    "active": "Active model",
    "original": "Original model",
}
_RULES = {"top_line": "specialist imaging or oncology", "orads": "4 or 5"}
_IN_A_SENTENCE = {
    "top_line": "the top line",
    "examiner": "the examiner",
    "logistic": "logistic regression",
    "active": "the active model",
    "original": "the original model",
    "candidate": "the candidate",
}
_VERDICTS: dict[Verdict, str] = {
    "worse": "worse than",
    "alike": "not distinguishable from",
    "better": "better than",
}
MENOPAUSE = {False: "Before the menopause", True: "After the menopause"}


@dataclass(frozen=True)
class ResultsReport:
    table: Predictions
    names: Mapping[str, str] = field(default_factory=dict)
    """By id, for the predictors that have no standard name."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """By id, what a reader must know of a predictor besides its gaps."""

    def on(self, table: Predictions) -> "ResultsReport":
        return replace(self, table=table)

    def name(self, id: str) -> str:
        return self.names.get(id) or (SCORES[id].name if id in SCORES else _NAMES.get(id, id))

    def rule(self, id: str) -> str:
        """When a predictor counts as calling a lesion malignant."""
        predictor, score = self.table[id], SCORES.get(id)
        if id in _RULES:
            return _RULES[id]
        if score and score.grades:
            return listed(score.grades[int(score.cut_off) :], "or")
        if score and (later := score.postmenopausal_cut_off):
            return f"{score.cut_off:.1%} or {later:.1%}, by menopause"
        if (cut_off := score.cut_off if score else predictor.cut_off) is None:
            return "its decision as issued" if predictor.decides else "no cut-off given"
        return f"{100 * cut_off:g}% or more" if predictor.is_risk else f"{cut_off:g} or more"

    def key(self, id: str) -> str:
        """Its name in JSON and as a column: without "model:" or "column:", if that is unique."""
        names = [each.partition(":")[2] or each for each in self.table.ids]
        name = names[self.table.ids.index(id)]
        return name if names.count(name) == 1 else id

    def in_a_sentence(self, id: str) -> str:
        return _IN_A_SENTENCE.get(id) or self.name(id)

    def note(self, id: str) -> str:
        """Its own note, and why cases lack its result. Empty if there is nothing to say."""
        predictor, note = self.table[id], self.notes.get(id, "")
        if not predictor.lacking:
            return note
        gaps, cases = (~predictor.scored).sum(), len(self.table)
        which = "any" if gaps == cases else f"{gaps:,}"
        return (
            f"{note} {self.name(id)} cannot be worked out for {which} of the {cases:,} cases, "
            f"for want of {listed(map(label_of, predictor.lacking), 'or')}."
        ).strip()

    def headline(self, id: str) -> str:
        slope, area = self.table.slope_and_intercept(id)[0], decimal_interval(self.table.auc(id))
        fit = f"calibration slope {decimal_interval(slope, 2)}" if slope else "no calibration slope"
        return f"AUC {area} and {fit} on {self.table[id].scored.sum():,} cases"

    def verdict(self, subject: str, noun: str, article: str = "the ") -> str:
        """One sentence, with the bad news first. `noun` is such as "candidate"."""
        comparisons, clauses = self.table.comparisons(subject), []
        for verdict, words in _VERDICTS.items():
            if others := [id for id, each in comparisons.items() if each.verdict == verdict]:
                clauses.append(f"{words} {listed(map(self.in_a_sentence, others))}")
        if not clauses:
            return (
                f"{article}{noun} could not be compared with any other on these cases.".capitalize()
            )
        return f"By AUC, {article}{noun} is {', and '.join(clauses)}."

    def sections(self, subject: str) -> list[Section]:
        """Everything about one predictor, beside the others."""
        shared = self.on(self.table.shared(subject))
        ending = f": those that {listed(map(self.name, shared.table.ids))} all score."
        cases = Paragraph(
            f"The curves, and the tables below them, are of the same {counted(shared.table)}"
            + ("." if len(shared.table) == len(self.table) else ending)
        )
        figures = [shared.roc_figure(), shared.calibration_figure(), shared.decision_figure()]
        return [
            Section("Discrimination", [self.comparison_table(subject), *self._notes()]),
            Section("Curves", [cases, *figures, shared.calibration_table()]),
            *self.type_sections(),
            Section("Decisions", [shared.threshold_table()]),
            *(
                shared.on(part)._subgroup(MENOPAUSE[value])
                for value, part in shared.table.by("postmenopausal").items()
            ),
        ]

    def score_cells(self, id: str) -> tuple[str, ...]:
        """The cells under `SCORE_HEADINGS`."""
        table, outcomes = self.table, self.table.pair(id)[0]
        decisions = (NONE,) * 3
        if table[id].decides:
            counts = table.confusion(id)
            missed = f"{counts.false_negatives:,} of {outcomes.sum():,}"
            decisions = (
                missed,
                percent_interval(counts.sensitivity),
                percent_interval(counts.specificity),
            )
        return f"{outcomes.size:,}", *decisions, decimal_interval(table.auc(id, FEWEST))

    def score_table(self, note: str) -> Table:
        return Table(
            "scores",
            "Each score, on the lesions that it gave a result for",
            ("Score", "Counts as malignant", *SCORE_HEADINGS),
            [(self.name(id), self.rule(id), *self.score_cells(id)) for id in self.table.ids],
            note,
            labels=2,
        )

    def comparison_table(self, subject: str) -> Table:
        rows = [
            (
                self.name(id),
                f"{each.outcomes.size:,}",
                *map(decimal_interval, (each.ours, each.theirs, each.difference)),
                p_value(each.difference.p),
            )
            for id, each in self.table.comparisons(subject).items()
        ]
        alone = (f"{self.table[subject].scored.sum():,}", decimal_interval(self.table.auc(subject)))
        ours = f"{name}'s AUC" if len(name := self.name(subject)) < 20 else "Its AUC"
        return Table(
            "auc",
            "Area under the ROC curve",
            (
                "Against",
                "Cases",
                ours,
                "The other's AUC",
                "Difference",
                "p",
            ),
            [("(all cases)", *alone, "", "", ""), *rows],
            "Each row is of the cases that both score. In brackets: the 95% interval. The tests "
            "are DeLong's, two-sided, and not adjusted for their number.",
        )

    def threshold_table(self) -> Table:
        """Each risk at the usual thresholds, and each other predictor at its own cut-off."""
        levels = [(f"{100 * t:.3g}%", id, t) for t in THRESHOLDS for id in self.table.risks]
        levels += [
            (f"{each.cut_off:g}", each.id, each.cut_off)
            for each in self.table.predictors
            if not each.is_risk and each.cut_off is not None
        ]
        rows = []
        for level, id, cut_off in levels:
            counts = self.table.confusion(id, cut_off)
            errors = (str(counts.false_negatives), str(counts.false_positives))
            rows.append((level, self.name(id), *errors, *measure_cells(counts)))
        return Table(
            "thresholds",
            "Decisions by risk threshold",
            ("Threshold", "Model", "Missed cancers", "False alarms", *MEASURE_HEADINGS),
            rows,
            f"A risk at or above the threshold is called malignant. {WILSON}",
            labels=2,
        )

    def calibrations(self) -> dict[str, Calibration]:
        """By name."""
        return {self.name(id): fit for id in self.table.ids if (fit := self.table.calibration(id))}

    def calibration_table(self) -> Table:
        return Table(
            "calibration",
            "Calibration",
            ("Model", "Slope", "Intercept", "Brier score", "Log loss"),
            [
                (
                    name,
                    decimal_interval(result.slope, 2),
                    decimal_interval(result.intercept, 2),
                    decimal(result.brier),
                    decimal(result.log_loss),
                )
                for name, result in self.calibrations().items()
            ],
            "The slope should be 1: under 1 the risks are too extreme. There is none if the risks "
            "are all the same or separate the outcomes completely. The intercept should be 0: "
            "above 0 the risks are too low on the whole. In brackets: the 95% interval. A lower "
            "Brier score or log loss is better.",
        )

    def calibration_figure(self) -> Figure:
        chart = CalibrationChart(self.calibrations())
        return Figure("calibration", "Calibration curves", chart, CALIBRATION_NOTE)

    def roc_figure(self) -> Figure:
        curves = {self.name(id): roc_curve(*self.table.pair(id)) for id in self.table.ids}
        return Figure("roc", "ROC curves", RocChart(curves))

    def decision_figure(self) -> Figure:
        curves = {self.name(id): decision_curve(*self.table.pair(id)) for id in self.table.risks}
        return Figure("decision-curves", "Decision curves", DecisionChart(curves), NET_BENEFIT_NOTE)

    def _notes(self) -> Iterator[Block]:
        yield from map(Paragraph, filter(None, map(self.note, self.table.ids)))
        if self.table.rarer < FEWEST_TO_COMPARE:
            yield Paragraph(
                f"A comparison needs {FEWEST_TO_COMPARE} held-out cases of each outcome."
            )

    def _subgroup(self, title: str) -> Section:
        summary = f"{counted(self.table)}."
        if self.table.rarer >= FEWEST_TO_COMPARE:
            areas = (
                f"{self.name(id)} {decimal_interval(self.table.auc(id))}" for id in self.table.ids
            )
            summary += f" AUC: {'; '.join(areas)}."
        table = renamed(self.threshold_table(), title.lower().replace(" ", "-"))
        return Section(title, [Paragraph(summary), table])

    def type_sections(self) -> Iterator[Section]:
        rows = []
        for kind, part in self.table.one_against_rest("outcome").items():
            for id in part.ids:
                slope = decimal_interval(part.slope_and_intercept(id)[0], 2)
                area, count = decimal_interval(part.auc(id)), f"{part.pair(id)[0].sum():,}"
                whose = f", by {self.name(id)}" if len(part.ids) > 1 else ""
                rows.append((f"{kind.capitalize()}{whose}", count, area, slope))
        if rows:
            header = ("Type", "Cases", "AUC", "Calibration slope")
            note = (
                "Everywhere else the model's risk of malignancy is one less its probability of "
                "benign."
            )
            table = Table("types", "Each type against the rest", header, rows, note)
            yield Section("The tumour types", [table])


def measure_cells(counts: Confusion) -> list[str]:
    """The cells under `MEASURE_HEADINGS`."""
    return [percent_interval(measure) for measure in counts.measures]


def too_few(table: Predictions) -> Iterator[str]:
    if table.rarer < _ENOUGH:
        yield (
            f"With fewer than {_ENOUGH} benign and {_ENOUGH} malignant lesions the figures are "
            "rough: go by the intervals."
        )


def counted(table: Predictions) -> str:
    return f"{len(table):,} cases ({table.outcomes.sum():,} malignant)"


def renamed(block: Block, prefix: str) -> Block:
    """No two tables or figures of a document may have one name."""
    if isinstance(block, Table | Figure):
        return replace(block, name=f"{prefix}-{block.name}")
    return block
