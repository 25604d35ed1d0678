import numpy as np

from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.reports.results import ResultsReport

RISKS = Predictor("adnex", np.array([0.05, 0.1, 0.2, 0.3, 0.9]))
REPORT = ResultsReport(Predictions(np.arange(5) > 2, [RISKS]))


def test_each_figure_stands_under_its_heading():
    table = REPORT.threshold_table()
    row = dict(zip(table.header, table.rows[2], strict=True))
    assert (row["Threshold"], row["Missed cancers"], row["False alarms"]) == ("10%", "0", "2")
    assert row["Sensitivity (%)"].startswith("100.0 (")
    assert row["Specificity (%)"].startswith("33.3 (")


def test_separated_outcomes_show_no_slope():
    table = REPORT.calibration_table()
    row = dict(zip(table.header, table.rows[0], strict=True))
    assert (row["Slope"], row["Brier score"]) == ("–", "0.111")
