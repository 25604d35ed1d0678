"""The candidate's validation again, with the gaps multiply imputed and no case left out for one."""

from dataclasses import replace

import numpy as np

from ovarian_desktop.evaluation.predictions import Predictor
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.models.inputs import complete, shared_columns
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.research.predictions import comparators
from ovarian_desktop.research.training.candidate import Candidate
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.cross_validation import cross_validate, tested
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import risks_of, types_of
from ovarian_desktop.research.training.top_line import ADNEX, CANDIDATE
from ovarian_desktop.research.validation.imputation import Imputed, multiple_imputation
from ovarian_desktop.scores.registry import SCORES

_IMPUTATIONS = 5


def imputed_validation(candidate: Candidate, progress: Progress = silent) -> Imputed:
    main, recipe = candidate.main, candidate.recipe or Recipe()
    cases = main.cases if types_of(main.model) else candidate.data.cases
    validated = {id(case) for case in main.cases.used}
    was_used = np.array([id(case) in validated for case in cases.used])

    def predict(findings: list[Findings]) -> list[Predictor]:
        # A field that is mostly missing is not imputed, and its cases then stay out.
        rows = np.flatnonzero(was_used | complete(main.model.design(findings)))
        completed = Cases(tuple(replace(cases.used[at], findings=findings[at]) for at in rows))
        with shared_columns(findings):
            fit = main.validation.fit
            again = cross_validate(completed, main.offered, recipe, fit, silent, repeated=False)
        risks = np.full(len(findings), np.nan)
        risks[rows[tested(again.splits)]] = risks_of(again.probabilities)
        return [Predictor(CANDIDATE, risks)] + [
            replace(each, values=np.where(np.isnan(risks), np.nan, each.values))
            for each in comparators(findings, with_ca125=main.against_ca125)
        ]

    fields = [*(each.field for each in main.model.inputs), *SCORES[ADNEX].inputs]
    with one_thread():
        return multiple_imputation(cases, fields, predict, _IMPUTATIONS, progress)
