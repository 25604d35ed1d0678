"""Round 2: a site's cases, scored by the model of the other sites."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from ovarian_desktop.evaluation.decisions import net_benefit
from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.learning.summed import link_sums
from ovarian_desktop.models.fitting import with_companion
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.joint import ledger
from ovarian_desktop.research.joint.consortium import Consortium
from ovarian_desktop.research.joint.disclosure import FEWEST_IN_A_GROUP, too_few
from ovarian_desktop.research.joint.files import (
    FEWEST_OF_EACH,
    CentreFigures,
    SiteCheck,
    SiteResult,
    SiteSummary,
)
from ovarian_desktop.research.joint.ledger import IssuedSummary, among
from ovarian_desktop.research.joint.summarising import filled_rows, summarise
from ovarian_desktop.research.predictions import comparators, model_predictor, predictions_of
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.diagnostics import require_outcome_direction
from ovarian_desktop.research.training.inputs import gaps_in
from ovarian_desktop.research.training.plausibility import points_to_benign
from ovarian_desktop.research.training.stand_ins import keep_stand_in
from ovarian_desktop.research.training.top_line import ADNEX, CANDIDATE
from ovarian_desktop.scores.bands import REFERRAL_RISK

_STILL_THERE = 0.9
"""The share of a summary's cases that must be unchanged. Weeks can pass between the rounds."""


@dataclass(frozen=True)
class PreparedCheck:
    """A check that has not left yet, and what stays here."""

    check: SiteCheck
    entry: IssuedSummary
    others: RiskModel

    def issue(self, path: Path) -> None:
        ledger.remember(self.entry)
        keep_stand_in(self.others)
        self.check.save(path)


def check(cases: Cases, consortium: Consortium) -> PreparedCheck:
    """On the cases of this site's own summary. Those added or changed since play no part."""
    require_outcome_direction(cases)
    own, entry, marks = _own_summary(cases, consortium)
    masks = [among(marks, part) for part in entry.parts]
    used = [sorted(compress(marks, mask)) for mask in masks]
    for now in used:
        for before in entry.checked:
            if too_few(max(len(now), len(before)) - int(among(now, before).sum())):
                raise Refusal(
                    f"These cases differ in fewer than {FEWEST_IN_A_GROUP} from an earlier "
                    "check's, and the two together would show those patients. Use the same cases."
                )
    parts = [cases.take(np.flatnonzero(mask)) for mask in masks]
    others = [consortium.model(at, own) for at in range(len(parts))]
    results = [_result(consortium, at, others[at], part) for at, part in enumerate(parts)]
    if points_to_benign(area := results[0].model.auc):
        raise Refusal(
            f"The outcome looks reversed, here or at another site: the others' model has an AUC of "
            f"{area.value:.2f} on these cases. Check which value means malignant at each."
        )
    checked = [*entry.checked, *(each for each in used if each not in entry.checked)]
    return PreparedCheck(
        SiteCheck(site=own.site, summaries=consortium.checksums, parts=results),
        entry.model_copy(update={"checked": checked}),
        with_companion(*others) if others[1:] else others[0],
    )


def _own_summary(
    cases: Cases, consortium: Consortium
) -> tuple[SiteSummary, IssuedSummary, Sequence[int]]:
    entries = {each.summary.checksum: each for each in ledger.issued()}
    if entries.keys().isdisjoint(consortium.checksums.values()):
        entries = _issued_elsewhere(cases, consortium)
    ours = [each for each in consortium.summaries if each.checksum in entries]
    if not ours:
        raise Refusal(
            "None of these summaries is of these very cases, or was issued from this data folder. "
            "Give your own summary too, with the cases that it was made from."
        )
    for summary in ours:
        marks = (entry := entries[summary.checksum]).marks(cases)
        if among(entry.parts[0], marks).mean() >= _STILL_THERE:
            return summary, entry, marks
    raise Refusal(
        f"These are not the cases that the summary of {ours[0].site} was made from. Use the same "
        "cases, with the same outcome column and the same kind of centre."
    )


def _issued_elsewhere(cases: Cases, consortium: Consortium) -> dict[str, IssuedSummary]:
    """On another workstation, or after a restore, the same cases still give the same sums."""
    with suppress(Refusal):
        again = summarise(cases, "", consortium.summaries[0].names, consortium.hybrid)
        return {
            each.checksum: again.entry.model_copy(update={"summary": each})
            for each in consortium.summaries
            if each.parts == again.summary.parts
        }
    return {}


def _result(consortium: Consortium, part: int, others: RiskModel, cases: Cases) -> SiteResult:
    cases.require_both_outcomes(FEWEST_OF_EACH, "A check")
    names = [each.name for each in others.inputs]
    rows = filled_rows(cases, names, [each.name for each in others.inputs if each.log])
    rows = rows[order := np.lexsort([*rows.T, cases.malignant])]
    cases = cases.take(order)
    whole, centre = consortium.model(part).fitted, consortium.sums(part).moments.means[:-1]
    assert whole and others.fitted
    gradient, information = link_sums(whole, others.fitted, centre, rows, cases.malignant)
    with_ca125 = part == 0 and not gaps_in(cases, CA125).all()
    predictors = [
        model_predictor(CANDIDATE, others.probabilities(rows)),
        comparators(cases.findings, with_ca125=with_ca125)[0],
    ]
    table = predictions_of(cases.findings, predictors).shared(CANDIDATE)
    compared = table.comparison(CANDIDATE, ADNEX) if ADNEX in table else None
    gain = compared.difference if compared else None
    return SiteResult(
        model=_figures(table, CANDIDATE),
        adnex=_figures(table, ADNEX) if ADNEX in table else None,
        auc_gain=gain and Estimate(gain.value, gain.low, gain.high),
        link_gradient=gradient.tolist(),
        link_information=information.tolist(),
    )


def _figures(table: Predictions, id: str) -> CentreFigures:
    area, (slope, intercept) = table.auc(id), table.slope_and_intercept(id)
    assert area and intercept
    benefit = net_benefit(table.confusion(id, REFERRAL_RISK), REFERRAL_RISK)
    return CentreFigures(auc=area, slope=slope, intercept=intercept, net_benefit=benefit)
