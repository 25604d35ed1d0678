"""Each action's share among simulated patients: a rule that alarms everyone is of no use."""

from collections import Counter

from ovarian_desktop.assessment.assess import assess_exams
from ovarian_desktop.assessment.plan import PlanAction
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from tests.benchmarks.harness import Row


def run():
    lesions = [examine(row) for row in simulate(20_000, seed=1, cohort="iota")]
    for guideline in ("iota", "orads", "rmi-200"):
        for malignant, outcome in ((False, "benign"), (True, "malignant")):
            exams = [[lesion] for lesion in lesions if lesion.malignant is malignant]
            found = assess_exams(exams, demonstration_models(), Settings(guideline=guideline))
            counts = Counter(each.plan.action for each in found)
            for action in PlanAction:
                work = f"{guideline}: {action.code}, of {len(exams):,} simulated {outcome}"
                yield Row(work, 100 * counts[action] / len(exams), unit="%")
