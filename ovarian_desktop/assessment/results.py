"""Every score and model for each lesion. The window and the command line both come here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.findings import Findings, NotGiven
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.models.risk import Risk, RiskModel
from ovarian_desktop.models.shipped import (
    DEFAULT_RISK_MODEL,
    shipped_risk_model,
    shipped_type_model,
)
from ovarian_desktop.models.tumour_types import TypeModel, Types
from ovarian_desktop.scores.adnex import Adnex, adnex
from ovarian_desktop.scores.descriptors import benign_descriptor
from ovarian_desktop.scores.lr2 import lr2
from ovarian_desktop.scores.orads import Orads, orads
from ovarian_desktop.scores.rmi import VERSIONS, Rmi, all_versions
from ovarian_desktop.scores.simple_rules import SimpleRules, simple_rules

T = TypeVar("T")


@dataclass(frozen=True)
class Models:
    """The trained models in use."""

    risk: RiskModel
    types: TypeModel

    @property
    def own_fields(self) -> tuple[Field, ...]:
        """What the form must ask beyond the standard fields."""
        fields = (*self.types.own_fields, *self.risk.own_fields)
        return tuple({field.name: field for field in fields}.values())


def demonstration_models(risk_model: str = DEFAULT_RISK_MODEL) -> Models:
    return Models(shipped_risk_model(risk_model), shipped_type_model())


class Results(NamedTuple):
    """One lesion's results. In the place of one that cannot be given stands the reason."""

    findings: Findings
    lssvm: Risk | NotGiven
    types: Types | NotGiven
    adnex: Adnex | NotGiven
    descriptor: str | NotGiven | None
    lr2: float | NotGiven
    simple_rules: SimpleRules | NotGiven
    rmi: tuple[Rmi | NotGiven, ...]
    """Versions I to IV."""
    orads: Orads | NotGiven


def assess_lesions(
    lesions: Sequence[Findings], models: Models, thresholds: Thresholds
) -> list[Results]:
    risks = models.risk.assess(lesions, thresholds.prevalence)
    return with_scores(lesions, risks, models.types.assess(lesions))


def with_scores(
    lesions: Sequence[Findings], risks: Iterable[Risk | NotGiven], types: Iterable[Types | NotGiven]
) -> list[Results]:
    """The trained models' results, joined by the published scores'."""
    # Score by score: on a large file that is a quarter faster than lesion by lesion.
    results = map(
        Results,
        lesions,
        risks,
        types,
        _attempts(adnex, lesions),
        _attempts(benign_descriptor, lesions),
        _attempts(lr2, lesions),
        _attempts(simple_rules, lesions),
        list(map(all_versions, lesions)),
        _attempts(orads, lesions),
    )
    return list(map(_where_models_apply, results))


def _where_models_apply(results: Results) -> Results:
    if why := _no_model_applies(results.findings):
        indices = (why,) * len(VERSIONS)
        return Results(results.findings, why, why, why, why, why, why, indices, results.orads)
    return results


def _no_model_applies(findings: Findings) -> NotGiven | None:
    if findings.values.get("pregnant"):
        return NotGiven("Not validated in pregnancy")
    if not findings.has_lesion:
        normal = findings.values["finding"] == "none"
        return NotGiven("There is no lesion to assess" if normal else "Not assessable")
    return findings.unreadable("pregnant", "finding")


def _attempts(score: Callable[[Findings], T], lesions: Sequence[Findings]) -> list[T | NotGiven]:
    results: list[T | NotGiven] = []
    for findings in lesions:
        try:
            results.append(score(findings))
        except NotGiven as reason:
            # Kept as a value, so it must not hold on to the frames that raised it.
            results.append(reason.with_traceback(None))
    return results
