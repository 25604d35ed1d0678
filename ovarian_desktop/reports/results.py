"""The one report builder: a table of predictions as sentences, tables and figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ovarian_desktop.evaluation.calibration import Calibration
from ovarian_desktop.evaluation.predictions import FEWEST_TO_COMPARE, Predictions, Verdict
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.reports import performance
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Section, Table
from ovarian_desktop.reports.wording import decimal_interval, p_value

THRESHOLDS = (0.01, 0.05, 0.1, 0.2, 0.5)

_NAMES = {
    "adnex": "ADNEX",
    "rmi1": "RMI I",
    "logistic": "Logistic regression",
    "active": "Active model",
}
_IN_A_SENTENCE = {"logistic": "logistic regression", "active": "the active model"}
_VERDICTS: dict[Verdict, str] = {
    "worse": "worse than",
    "alike": "not distinguishable from",
    "better": "better than",
}
_MENOPAUSE = {False: "Before the menopause", True: "After the menopause"}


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
        return self.names.get(id) or _NAMES.get(id, id)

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
        fitted, area = self.table.calibration(id), decimal_interval(self.table.auc(id))
        slope = fitted.slope if fitted else None
        fit = f"calibration slope {decimal_interval(slope, 2)}" if slope else "no calibration slope"
        return f"AUC {area} and {fit} on {self.table[id].scored.sum():,} cases"

    def verdict(self, subject: str, noun: str) -> str:
        """One sentence, with the bad news first. `noun` is such as "candidate"."""
        comparisons, clauses = self.table.comparisons(subject), []
        for verdict, words in _VERDICTS.items():
            if others := [id for id, each in comparisons.items() if each.verdict == verdict]:
                clauses.append(f"{words} {listed(map(self.in_a_sentence, others))}")
        if not clauses:
            return f"The {noun} could not be compared with any other on these cases."
        return f"By AUC, the {noun} is {', and '.join(clauses)}."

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
            *self._type_sections(),
            Section("Decisions", [shared.threshold_table()]),
            *(
                shared.on(part)._subgroup(_MENOPAUSE[value])
                for value, part in shared.table.by("postmenopausal").items()
            ),
        ]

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
        ours = f"{self.name(subject)}'s AUC"
        return Table(
            "auc",
            "Area under the ROC curve",
            (
                "Against",
                "Cases",
                ours,
                "Its rival's AUC",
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
            rows.append((level, self.name(id), *errors, *performance.measure_cells(counts)))
        return Table(
            "thresholds",
            "Decisions by risk threshold",
            ("Threshold", "Model", "Missed cancers", "False alarms", *performance.MEASURE_HEADINGS),
            rows,
            f"A risk at or above the threshold is called malignant. {performance.WILSON}",
            labels=2,
        )

    def calibrations(self) -> dict[str, Calibration]:
        """By name."""
        return {self.name(id): fit for id in self.table.ids if (fit := self.table.calibration(id))}

    def calibration_table(self) -> Table:
        return performance.calibration_table(self.calibrations())

    def calibration_figure(self) -> Figure:
        return performance.calibration_figure(self.calibrations())

    def roc_figure(self) -> Figure:
        scores = {self.name(each.id): each.values for each in self.table.predictors}
        return performance.roc_figure(self.table.outcomes, scores)

    def decision_figure(self) -> Figure:
        risks = {self.name(id): self.table[id].values for id in self.table.risks}
        return performance.decision_figure(self.table.outcomes, risks)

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

    def _type_sections(self) -> Iterator[Section]:
        rows = []
        for kind, part in self.table.one_against_rest("outcome").items():
            id = part.ids[0]
            fitted = part.calibration(id)
            slope = decimal_interval(fitted.slope if fitted else None, 2)
            count = f"{part.outcomes.sum():,}"
            rows.append((kind.capitalize(), count, decimal_interval(part.auc(id)), slope))
        if rows:
            header = ("Type", "Cases", "AUC", "Calibration slope")
            note = (
                "Everywhere else the model's risk of malignancy is one less its probability of "
                "benign."
            )
            table = Table("types", "Each type against the rest", header, rows, note)
            yield Section("The four types", [table])


def counted(table: Predictions) -> str:
    return f"{len(table):,} cases ({table.outcomes.sum():,} malignant)"


def renamed(block: Block, prefix: str) -> Block:
    """No two tables or figures of a document may have one name."""
    if isinstance(block, Table | Figure):
        return replace(block, name=f"{prefix}-{block.name}")
    return block
