"""Every score and model for each lesion. The window and the command line both come here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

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
from ovarian_desktop.scores.adnex import Adnex
from ovarian_desktop.scores.descriptors import benign_descriptor
from ovarian_desktop.scores.orads import NotApplicable, Orads
from ovarian_desktop.scores.registry import SCORES, Score, attempts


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
    """One lesion's results. In the place of one that cannot be given stands a NotGiven."""

    findings: Findings
    lssvm: Risk | NotGiven
    types: Types | NotGiven
    descriptor: str | NotGiven | None
    scores: Mapping[str, Any]
    """By id, of every score but the comparators."""

    @property
    def adnex(self) -> Adnex | None:
        return result if isinstance(result := self.scores["adnex"], Adnex) else None

    @property
    def orads(self) -> Orads | None:
        return result if isinstance(result := self.scores["orads"], Orads) else None

    def value(self, score: Score) -> float | None:
        """Any score's value, a comparator's too."""
        if score.id in self.scores:
            result = self.scores[score.id]
        elif score.is_model and _no_model_applies(self.findings):
            return None
        else:
            result = score.result(self.findings)
        return None if isinstance(result, NotGiven) else score.value(result)


def assess_lesions(
    lesions: Sequence[Findings], models: Models, thresholds: Thresholds
) -> list[Results]:
    risks = models.risk.assess(lesions, thresholds.prevalence)
    return with_scores(lesions, risks, models.types.assess(lesions))


def with_scores(
    lesions: Sequence[Findings], risks: Iterable[Risk | NotGiven], types: Iterable[Types | NotGiven]
) -> list[Results]:
    """The trained models' results, joined by the published scores'."""
    scores = {key: score for key, score in SCORES.items() if score.line or score.columns}
    # Score by score: on a large file that is a quarter faster than lesion by lesion.
    columns = [attempts(score.compute, lesions) for score in scores.values()]
    by_id = [dict(zip(scores, row, strict=True)) for row in zip(*columns, strict=True)]
    results = map(Results, lesions, risks, types, attempts(benign_descriptor, lesions), by_id)
    return list(map(_where_models_apply, results))


def _where_models_apply(results: Results) -> Results:
    if why := _no_model_applies(results.findings):
        scores = {key: why if SCORES[key].is_model else own for key, own in results.scores.items()}
        return Results(results.findings, why, why, why, scores)
    return results


def _no_model_applies(findings: Findings) -> NotGiven | None:
    if findings.values.get("pregnant"):
        return NotApplicable("pregnant")
    if not findings.has_lesion:
        return NotApplicable(findings.values["finding"])
    return findings.unreadable("pregnant", "finding")
