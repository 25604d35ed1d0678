"""The summaries of all the sites, once they are known to belong together, and the model of them."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.stats import chi2

from ovarian_desktop import __version__
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125, VARIABLES, variable
from ovarian_desktop.learning.summed import Sums, fit_sums
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.inputs import Input
from ovarian_desktop.models.recalibration import adnex_model
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.joint.files import MOST_SITES, SiteSummary, parts_of, starts_of

_REACH = 3
"""In standard deviations: an input's range about its mean, and how far two sites' means may lie."""
_FEWEST_TO_MATCH = 5
_COINCIDENCE = 1e-6


@dataclass(frozen=True)
class Consortium:
    summaries: tuple[SiteSummary, ...]

    @classmethod
    def of(cls, summaries: Sequence[SiteSummary]) -> "Consortium":
        if not 2 <= len(summaries) <= MOST_SITES:
            raise Refusal(
                f"A joint model needs the summaries of 2 to {MOST_SITES} sites, your own among "
                f"them, not {len(summaries)}."
            )
        require_compatible(summaries)
        found = cls(tuple(sorted(summaries, key=lambda each: each.site.casefold())))
        if not all(found.inputs):
            raise Refusal("No input is left that every site could send.")
        return found

    @property
    def hybrid(self) -> bool:
        return self.summaries[0].hybrid

    @property
    def simulated(self) -> bool:
        return any(each.simulated for each in self.summaries)

    @property
    def checksums(self) -> dict[str, str]:
        return {each.site: each.checksum for each in self.summaries}

    @property
    def version(self) -> str:
        return hashlib.sha256(repr(self.checksums).encode()).hexdigest()[:8]

    @cached_property
    def withheld(self) -> dict[str, list[str]]:
        """The inputs that the model lacks, each with the sites that withheld it."""
        names = self.summaries[0].names
        sites = {n: [each.site for each in self.summaries if n in each.withheld] for n in names}
        return {name: found for name, found in sites.items() if found}

    @property
    def inputs(self) -> list[list[str]]:
        """Of each part."""
        parts = parts_of(self.summaries[0].names)
        return [[name for name in part if name not in self.withheld] for part in parts]

    def sums(self, part: int, without: SiteSummary | None = None) -> Sums:
        sites = (each for each in self.summaries if each is not without)
        names = [*self.inputs[part], *self._start(part)]
        return Sums.total([each.parts[part].sums(names) for each in sites])

    def _start(self, part: int) -> list[str]:
        return starts_of(parts_of(self.summaries[0].names)[part], self.hybrid)

    def model(self, part: int, without: SiteSummary | None = None) -> RiskModel:
        """Before the checks have settled its link."""
        names, sums, first = self.inputs[part], self.sums(part, without), self.summaries[0]
        scales, inputs = {each.name: each.scale for each in first.inputs}, []
        for name, mean, deviation in zip(names, sums.mean, sums.deviation, strict=False):
            # No site tells its lowest or highest value.
            low, high = mean - _REACH * deviation, mean + _REACH * deviation
            figures = (max(low, 0) if name in VARIABLES else low, mean, high)
            if binary := scales[name] == "yes/no":
                figures = (0, round(mean), 1)
            low, median, high = map(float, figures)
            log = scales[name] == "logarithm"
            inputs.append(Input(name, log, binary, low, median, high, variable(name).no_flow))
        start = self._start(part)
        inputs += [each.inputs[0] for each in adnex_model().parts if each.inputs[0].name in start]
        cases, today = sums.moments.cases, datetime.date.today()
        sites = [each.site for each in self.summaries if each is not without]
        card = ModelCard(
            name=f"Joint {'hybrid' if self.hybrid else 'LS-SVM'} {today} ({self.version[:4]})",
            version=self.version,
            source=f"{cases:,} cases from {listed(sites)}",
            created=today.isoformat(),
            program_version=__version__,
            simulated=self.simulated,
            counts={"benign": cases - sums.positives, "malignant": sums.positives},
        )
        rising = names.index(CA125) if CA125 in names else None
        return RiskModel(card, tuple(inputs), fit_sums(sums, rising, self.hybrid))


def require_compatible(summaries: Sequence[SiteSummary]) -> None:
    for one, other in combinations(summaries, 2):
        if cause := _repetition(one, other) or _mismatch(one, other) or _other_unit(one, other):
            raise Refusal(cause)


def _repetition(one: SiteSummary, other: SiteSummary) -> str:
    if one == other:
        return f"The summary of {one.site} is given twice."
    if one.site_key == other.site_key or one.parts[0] == other.parts[0]:
        sites = listed(dict.fromkeys([one.site, other.site]))
        return f"The same patients are given twice, in two summaries of {sites}. Keep the later."
    if _chance_of_such_likeness(one, other) < _COINCIDENCE:
        return (
            f"{one.site} and {other.site} seem to have nearly the same patients: their means agree "
            "too well for two samples. Each would flatter the other's check. Keep one."
        )
    if one.site.casefold() == other.site.casefold():
        return f"{one.site} is given twice. Keep one summary, or have two sites use two names."
    return ""


def _chance_of_such_likeness(one: SiteSummary, other: SiteSummary) -> float:
    """That the means of two samples of one population lie so close: Hotelling's lower tail."""
    names = [name for name in one.parts[0].inputs if name in other.parts[0].inputs]
    first, second = (each.parts[0].sums(names) for each in (one, other))
    varies = (first.deviation > 0) & (second.deviation > 0)
    if varies.sum() < _FEWEST_TO_MATCH:
        return 1
    errors = np.sqrt(sum(each.deviation**2 / each.moments.cases for each in (first, second)))
    z = (first.mean - second.mean)[varies] / errors[varies]
    products = (first.moments.products + second.moments.products)[:-1, :-1][np.ix_(varies, varies)]
    correlations = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    weights, _, rank, _ = np.linalg.lstsq(correlations, z, rcond=1e-9)
    return float(chi2.cdf(z @ weights, rank))


def _mismatch(one: SiteSummary, other: SiteSummary) -> str:
    if one.hybrid != other.hybrid:
        hybrid, plain = (one, other) if one.hybrid else (other, one)
        return f"{hybrid.site} summarised for the hybrid model, and {plain.site} for the plain one."
    for first, second in ((one, other), (other, one)):
        if extra := [each.meaning for each in first.inputs if each.name not in second.names]:
            return f"The inputs differ: {first.site} has {listed(extra)}; {second.site} has not."
    for ours, theirs in zip(one.inputs, other.inputs, strict=True):
        if (ours.name, ours.unit, ours.scale) != (theirs.name, theirs.unit, theirs.scale):
            here, there = (f"{e.unit or 'no unit'} ({e.scale})" for e in (ours, theirs))
            return f"{ours.meaning} has {here} at {one.site}, but {there} at {other.site}."
    return ""


def _other_unit(one: SiteSummary, other: SiteSummary) -> str:
    for each in one.inputs:
        if each.scale == "yes/no" or each.name in (*one.withheld, *other.withheld):
            continue
        sums = [site.parts[0].sums([each.name]) for site in (one, other)]
        means = np.concatenate([found.mean for found in sums])
        if np.ptp(means) > _REACH * min(found.deviation[0] for found in sums) > 0:
            here, there = np.exp(means) if each.scale == "logarithm" else means
            return (
                f"{each.meaning} averages {here:.3g} at {one.site}, but {there:.3g} at "
                f"{other.site}. Check that both use the same unit."
            )
    return ""
