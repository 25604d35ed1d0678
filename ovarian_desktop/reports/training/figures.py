"""What `--json` prints."""

from typing import Any

from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.discrimination import auc_estimate
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.results import ResultsReport
from ovarian_desktop.reports.training.cases import data_warnings
from ovarian_desktop.reports.training.cautions import cautions
from ovarian_desktop.reports.training.checks import TITLES, finding, reasons
from ovarian_desktop.reports.training.top_line import referral_figures
from ovarian_desktop.research.training.candidate import Candidate, ValidatedModel
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.recipe_choice import ModelForm
from ovarian_desktop.research.training.top_line import CANDIDATE


def training_figures(candidate: Candidate) -> dict[str, Any]:
    companion = candidate.companion
    return {
        "model": candidate.main.model.card.title,
        **_part_figures(candidate.main),
        "companion": companion and _part_figures(companion),
        "warnings": data_warnings(candidate.data.diagnostics),
    }


def _part_figures(part: ValidatedModel) -> dict[str, Any]:
    model = part.model
    unchecked = [each for each, passed in part.checks.results.items() if passed is None]
    return {
        "inputs": [each.name for each in part.model.inputs],
        "validation": part.validation.method,
        **result_figures(ResultsReport(part.held_out), CANDIDATE, part.cases),
        "activatable": not part.checks.failed,
        "reasons": reasons(part),
        "not_checked": {TITLES[each]: finding(part, each) for each in unchecked},
        "joins_top_line": part.model.card.joins_top_line,
        "top_line": part.model.card.top_line,
        "per_100_women": referral_figures(part),
        "recipe": ModelForm.of(model)._asdict() if isinstance(model, RiskModel) else None,
        "cautions": cautions(part),
    }


def result_figures(results: ResultsReport, subject: str, cases: Cases) -> dict[str, Any]:
    y, risks = results.table.pair(subject)
    area, fitted = auc_estimate(y, risks), calibration(y, risks)
    slope = fitted.slope
    return {
        "cases": y.size,
        "malignant": int(y.sum()),
        "left_out": {reason: len(left) for reason, left in cases.left_out.items()},
        "auc": area.value,
        "auc_interval": [area.low, area.high],
        "calibration_slope": slope and slope.value,
        "calibration_slope_interval": slope and [slope.low, slope.high],
        "calibration_intercept": fitted.intercept.value,
        "log_loss": fitted.log_loss,
        "brier": fitted.brier,
        "against": {
            results.name(id): {
                "cases": each.outcomes.size,
                "auc": each.theirs.value,
                "difference": each.difference.value,
                "p": each.difference.p,
            }
            for id, each in results.table.comparisons(subject).items()
        },
    }
