"""The joint model from every site's summary and check, with its validation across the centres."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.evaluation.meta_analysis import RandomEffects, across_centres
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.learning.summed import posterior_of, with_link
from ovarian_desktop.models.card import JointValidation
from ovarian_desktop.models.fitting import with_companion
from ovarian_desktop.models.privacy import without_patients
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.joint.consortium import Consortium
from ovarian_desktop.research.joint.files import SiteCheck, SiteResult
from ovarian_desktop.research.training.candidate import FAILED
from ovarian_desktop.research.training.checks import (
    FEWEST_TO_TRAIN,
    Criterion,
    discriminates,
    is_calibrated,
)

CentreMeasure = Literal["auc", "slope", "intercept", "net_benefit"]
Scorer = Literal["model", "adnex"]


@dataclass(frozen=True)
class JointPart:
    """The model itself, or its companion without CA 125."""

    model: RiskModel
    sites: dict[str, SiteResult]

    def by_site(self, measure: CentreMeasure, scorer: Scorer = "model") -> list[Estimate | None]:
        figures = (getattr(each, scorer) for each in self.sites.values())
        return [each and getattr(each, measure) for each in figures]

    def overall(self, measure: CentreMeasure, scorer: Scorer = "model") -> RandomEffects | None:
        return across_centres(self.by_site(measure, scorer))

    @property
    def auc_gain(self) -> RandomEffects | None:
        return across_centres([each.auc_gain for each in self.sites.values()])

    @cached_property
    def results(self) -> dict[Criterion, bool | None]:
        """The activation checks that need no rows. Each site makes the others for itself."""
        card, area, gain = self.model.card, self.overall("auc"), self.auc_gain
        return {
            "real-patients": not card.simulated,
            "sample-size": min(card.counts.values()) >= FEWEST_TO_TRAIN,
            "discrimination": bool(area and discriminates(area)),
            "calibration": is_calibrated(self.overall("slope")),
            "adnex": gain.high >= 0 if gain else None,
        }

    @property
    def failed(self) -> list[Criterion]:
        return [criterion for criterion, passed in self.results.items() if passed is False]


@dataclass(frozen=True)
class JointFit:
    consortium: Consortium
    parts: list[JointPart]
    name: str

    @property
    def carries_companion(self) -> bool:
        """A companion that fails its checks is not carried into use by a model that passes."""
        return len(self.parts) > 1 and bool(self.parts[0].failed or not self.parts[1].failed)

    @cached_property
    def model(self) -> RiskModel:
        models = list(map(self._with_card, self.parts))
        return without_patients(with_companion(*models) if self.carries_companion else models[0])

    def _with_card(self, part: JointPart) -> RiskModel:
        card, area, slope = part.model.card, part.overall("auc"), part.overall("slope")
        assert area
        validation = JointValidation(
            f"leaving out each of {len(part.sites)} centres",
            sum(card.counts.values()),
            *(area.value, area.low, area.high, slope.value if slope else None),
            failed=tuple(part.failed),
        )
        name = (self.name or card.name) + (FAILED if part.failed and not card.simulated else "")
        return replace(part.model, card=replace(card, name=name, validation=validation))


def fit_jointly(consortium: Consortium, checks: Sequence[SiteCheck], name: str = "") -> JointFit:
    require_checks_of(consortium, checks)
    by_site = {each.site: each for each in checks}
    if awaited := [site for site in consortium.checksums if site not in by_site]:
        raise Refusal(f"Every site's check is needed. There is none from {listed(awaited)}.")
    parts = []
    for at in range(len(consortium.inputs)):
        model = consortium.model(at)
        sites = {site: by_site[site].parts[at] for site in consortium.checksums}
        linked = _linked(model, list(sites.values()))
        if not consortium.hybrid:
            sites = {
                each.site: _with_others_slope(consortium.model(at, each), model, each.site, sites)
                for each in consortium.summaries
            }
        parts.append(JointPart(linked, sites))
    return JointFit(consortium, parts, name.strip())


def _linked(model: RiskModel, results: Sequence[SiteResult]) -> RiskModel:
    gradient = np.sum([each.link_gradient for each in results], axis=0)
    information = np.sum([each.link_information for each in results], axis=0)
    assert model.fitted
    return replace(model, fitted=with_link(model.fitted, gradient, information))


def _with_others_slope(
    scorer: RiskModel, whole: RiskModel, site: str, sites: dict[str, SiteResult]
) -> SiteResult:
    """A plain model's first link is a guess. Its calibration slope scales to the others' link."""
    own = sites[site]
    settled = _linked(whole, [each for name, each in sites.items() if name != site])
    if own.model.slope is None:
        return own
    assert scorer.fitted and settled.fitted
    before, after = (posterior_of(m).link.coefficients[1] for m in (scorer.fitted, settled.fitted))
    slope = Estimate(*(float(each * before / after) for each in astuple(own.model.slope)))
    return own.model_copy(update={"model": own.model.model_copy(update={"slope": slope})})


def require_checks_of(consortium: Consortium, checks: Sequence[SiteCheck]) -> None:
    ours = consortium.checksums
    for each in checks:
        if differing := sorted({site for site, _ in each.summaries.items() ^ ours.items()}):
            raise Refusal(
                f"The check of {each.site} was made on other summaries than these: they differ "
                f"for {listed(differing)}. Every site must check with the same summaries."
            )
    for site, count in Counter(each.site for each in checks).items():
        if count > 1:
            raise Refusal(f"The check of {site} is given twice.")
