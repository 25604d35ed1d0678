"""Calibration and net benefit with their uncertainty, and the figures after imputation."""

from collections.abc import Iterator

from ovarian_desktop.evaluation.decisions import decision_curve, gain_over_treating_all, net_benefit
from ovarian_desktop.evaluation.flexible_calibration import calibration_curve
from ovarian_desktop.evaluation.predictions import FEWEST_TO_COMPARE
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.reports.charts import CalibrationBandChart, DecisionChart
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Table
from ovarian_desktop.reports.results import NET_BENEFIT_NOTE, THRESHOLDS, ResultsReport, counted
from ovarian_desktop.reports.submission.participants import answer_label
from ovarian_desktop.reports.wording import NONE, decimal_interval
from ovarian_desktop.research.validation.imputation import MOST_MISSING, Imputed

MOST_DRAWN = 6
"""Curves in one figure."""


def calibration_bands(results: ResultsReport) -> Iterator[Block]:
    """A figure for each risk, on the cases that it scores."""
    for number, id in enumerate(results.table.risks, 1):
        own, name = results.table.complete(id), results.name(id)
        fitted = own.calibration(id, FEWEST_TO_COMPARE)
        if not (fitted and fitted.slope):
            yield Paragraph(
                f"{name} has no calibration curve. That needs {FEWEST_TO_COMPARE} cases of each "
                "outcome, and risks that vary and do not separate them completely."
            )
            continue
        name = results.in_a_sentence(id)
        yield Figure(
            f"calibration-band-{number}",
            f"Calibration of {name}",
            CalibrationBandChart(calibration_curve(*own.pair(id)), fitted, own[id].values, name),
            f"On {counted(own)}. The curve is a logistic regression on a restricted cubic spline "
            "of the log-odds, with three knots. Right risks lie on the diagonal.",
        )


def net_benefits(results: ResultsReport, subject: str) -> Iterator[Block]:
    """On the same cases, for net benefit depends on the share of cancers."""
    table = results.table.shared(subject)
    if drawn := table.risks[:MOST_DRAWN]:
        curves = {results.name(id): decision_curve(*table.pair(id)) for id in drawn}
        yield Figure(
            "net-benefit",
            "Decision curves, with a confidence band",
            DecisionChart(curves, with_band=True),
            f"{NET_BENEFIT_NOTE} Shaded: the 95% band of {results.in_a_sentence(drawn[0])}.",
        )
    rows = []
    for threshold in THRESHOLDS:
        for each in table.predictors:
            if each.is_risk or each.decides:
                counts = table.confusion(each.id, threshold if each.is_risk else None)
                gains = (net_benefit(counts, threshold), gain_over_treating_all(counts, threshold))
                cells = map(decimal_interval, gains)
                rows.append((f"{threshold:.0%}", results.name(each.id), *cells))
    if rows:
        yield Table(
            "net-benefit",
            "Net benefit by risk threshold",
            ("Threshold", "Score", "Net benefit", "Gain over referring everyone"),
            rows,
            f"On the same {counted(table)}. A risk refers from the threshold, and any other score "
            "from its own cut-off. In brackets: the 95% interval, adjusted as Agresti and Coull "
            "adjust a share's.",
            labels=2,
        )


def imputation(results: ResultsReport, imputed: Imputed) -> Iterator[Block]:
    limit = f"An input that is missing in over {MOST_MISSING:.0%} of the cases is never imputed."
    if not imputed.results:
        yield Paragraph(f"There was nothing to impute. {limit}")
        return
    gaps = listed(f"{answer_label(name)} ({count:,})" for name, count in imputed.gaps.items())
    yield Paragraph(
        f"These gaps were imputed {imputed.imputations} times: {gaps}. The method is chained "
        "equations (scikit-learn's IterativeImputer) with predictive mean matching, from the other "
        "inputs and the outcome, pooled by Rubin's rules. It assumes that, given those, an answer "
        f"is missing at random. {limit}"
    )
    table, rows = results.table, []
    for id in table.only(imputed.results).ids:
        pooled = imputed.results[id]
        for analysis, cases, area, line in (
            ("Main", table[id].scored.sum(), table.auc(id), table.slope_and_intercept(id)),
            ("Imputed", pooled.cases, pooled.auc, (pooled.slope, pooled.intercept)),
        ):
            figures = (decimal_interval(area), *(decimal_interval(each, 2) for each in line))
            rows.append((results.name(id), analysis, f"{cases:,}", *figures))
    yield Table(
        "imputation",
        "The main analysis beside multiple imputation",
        ("Score", "Analysis", "Cases", "AUC", "Calibration slope", "Calibration intercept"),
        rows,
        f"In brackets: the 95% interval. A score that is no risk has no calibration ({NONE}).",
        labels=2,
    )
