"""Scores and finished models tried on cases as an exam would meet them: nothing is filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.declaration import Field, Kind, Level
from ovarian_desktop.exam.fields import CLINICAL, FIELDS, label_of
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.parsing import Unreadable, parse
from ovarian_desktop.exam.variables import variable
from ovarian_desktop.exchange.tables.importing import Imported
from ovarian_desktop.models.file import Model
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.predictions import (
    ADNEX_WITHOUT_CA125,
    TOP_LINE,
    comparators,
    finished_model_predictor,
    predictions_of,
    score_predictor,
    top_line_predictor,
)
from ovarian_desktop.research.training.cases import Case, Cases
from ovarian_desktop.research.training.diagnostics import require_outcome_direction
from ovarian_desktop.research.validation.imputation import Imputed, multiple_imputation
from ovarian_desktop.research.validation.missingness import Missingness, answered_names, missingness
from ovarian_desktop.research.validation.subgroups import Grouping, groups_of
from ovarian_desktop.scores.bands import REFERRAL_RISK
from ovarian_desktop.scores.registry import SCORES, Score
from ovarian_desktop.scores.roma import he4_among

MOST_ADDED = 12
"""Models and score columns together, in one validation."""


@dataclass(frozen=True)
class ValidationPlan:
    """What to validate besides the published scores, and how."""

    models: Mapping[str, Model] = field(default_factory=dict)
    """By the name of its file."""
    columns: Mapping[str, float | None] = field(default_factory=dict)
    """Columns that hold a score, each with its cut-off if it has one."""
    subgroups: Sequence[str] = ()
    settings: Settings = field(default_factory=Settings)
    """The clinic's, which the top line follows."""
    seen: Mapping[str, Sequence[bool]] = field(default_factory=dict)
    """By model, where the record knows it: whether it was trained on each case's patient."""
    imputations: int = 20
    """Fewer of a large file, down to five from 8,000 cases."""


@dataclass(frozen=True)
class ExternalValidation:
    cases: Cases
    table: Predictions
    subject: str
    """The predictor that the others are compared with."""
    models: Mapping[str, Model]
    columns: Mapping[str, str]
    """The title of each score column. Both are by predictor id."""
    seen: Mapping[str, int]
    """By model, where the record knows it: its training cases, which it does not score here."""
    unavailable: Sequence[Predictor]
    """The published scores that these data do not allow."""
    described: Sequence[str]
    """The fields, symbols and own columns that describe the cases."""
    inputs: Sequence[str]
    """Those of them that a score or a model needs."""
    missing: Mapping[str, Missingness]
    groups: Mapping[str, Grouping]
    imputed: Imputed


def validate(
    cases: Cases,
    plan: ValidationPlan,
    imported: Imported | None = None,
    progress: Progress = silent,
) -> ExternalValidation:
    """`imported` is the file that the cases came from, if any, whose headers then name columns."""
    cases.require_both_outcomes(2, "Validation")
    require_outcome_direction(cases)
    if len(plan.models) + len(plan.columns) > MOST_ADDED:
        raise Refusal(f"At most {MOST_ADDED} models and score columns can be validated at once.")
    groups = groups_of(cases, plan.subgroups, imported)
    models = {f"model:{name}": model for name, model in plan.models.items()}
    cases = _with_inputs_named(cases, models, imported) if imported else cases
    seen = {f"model:{name}": np.array(rows, dtype=bool) for name, rows in plan.seen.items()}
    columns = [_column_score(cases, *each, imported) for each in plan.columns.items()]
    scores = {score.id: score for score in (*columns, *SCORES.values(), ADNEX_WITHOUT_CA125)}

    def predictor(id: str, findings: Sequence[Findings]) -> Predictor:
        if id == TOP_LINE:
            return top_line_predictor(findings, plan.settings)
        if id in models:
            return finished_model_predictor(id, models[id], findings)
        return score_predictor(scores[id], findings)

    def without_seen(each: Predictor) -> Predictor:
        return replace(each, values=np.where(seen.get(each.id, False), np.nan, each.values))

    added = [*models, *(score.id for score in columns)]
    published = [TOP_LINE, *SCORES]
    if answered_names(cases.findings, ["ca125"]):
        published.insert(published.index("adnex") + 1, ADNEX_WITHOUT_CA125.id)
    predictors = []
    for done, id in enumerate(ids := [*added, *published]):
        progress(0.2 * done / len(ids), "Working out the scores")
        predictors.append(without_seen(predictor(id, cases.findings)))
    every = predictions_of(cases.findings, predictors)
    unread = imported.unread if imported else ""
    for id in added:
        _require_results(every, id, int(np.sum(seen.get(id, 0))), unread)
    table = every.only([*added, *(id for id in published if _allowed(every, id, cases))])
    if not table.predictors:
        raise Refusal(
            f"No score can be worked out from these cases. ADNEX lacks {_lacking(every['adnex'])}. "
            f"Name a column that holds a score, or a model file. {unread}".strip()
        )

    def on_imputed(findings: list[Findings]) -> list[Predictor]:
        rows = [at for at, lesion in enumerate(findings) if lesion is not cases.findings[at]]
        found = []
        for each in table.predictors:
            if each.id != "examiner" and each.id not in (score.id for score in columns):
                values = each.values.copy()
                values[rows] = predictor(each.id, [findings[at] for at in rows]).values
                found.append(without_seen(Predictor(each.id, values, each.is_risk)))
        return found

    described = answered_names(cases.findings, _fields(cases, models))
    inputs = {name for id in table.ids if id in SCORES for name in SCORES[id].inputs}
    inputs |= {name for each in table.predictors for name in each.lacking}
    inputs |= {each.field for model in models.values() for each in model.inputs}
    needed = [n for n in described if variable(n).field in inputs and not _is_optional(n)]
    imputations = min(plan.imputations, max(5, 40_000 // len(cases)))
    step = portion(progress, 0.2, 1)
    return ExternalValidation(
        cases,
        table,
        subject=next((id for id in (*added, "adnex", "roma") if id in table), table.ids[0]),
        models=models,
        columns={score.id: score.name for score in columns},
        seen={id: int(rows.sum()) for id, rows in seen.items()},
        unavailable=[each for each in predictors if each.id not in table and each.id != "examiner"],
        described=described,
        inputs=needed,
        missing=missingness(cases, (name for name in described if not _is_optional(name))),
        groups=groups,
        imputed=multiple_imputation(cases, needed, on_imputed, imputations, step),
    )


@dataclass(frozen=True)
class Evaluation:
    """One model, on the cases that it scores, beside ADNEX and RMI I."""

    model: Model
    eligible: Cases
    cases: Cases
    """Those of the eligible that it scores."""
    table: Predictions


def evaluate(model: Model, eligible: Cases) -> Evaluation:
    ours = finished_model_predictor("model", model, eligible.findings)
    if not ours.scored.any():
        raise Refusal(
            f"The model can score none of these cases: they are lacking {_lacking(ours)}."
        )
    cases = eligible.without(~ours.scored, f"lacking {_lacking(ours)}")
    cases.require_both_outcomes(2, "Evaluation")
    predictors = [replace(ours.take(ours.scored), lacking=()), *comparators(cases.findings)]
    return Evaluation(model, eligible, cases, predictions_of(cases.findings, predictors))


def _with_inputs_named(cases: Cases, models: Mapping[str, Model], imported: Imported) -> Cases:
    """A file may spell a model's own input, such as HE4, in another way than its training data."""
    wanted = {own.name for model in models.values() for own in model.own_fields}
    names = {own: found for own in wanted if (found := imported.name_of(own)) and found != own}

    def named(case: Case) -> Case:
        values = case.findings.values
        added = {own: values[found] for own, found in names.items() if found in values}
        return replace(case, findings=Findings({**values, **added}, case.findings.problems))

    return replace(cases, used=tuple(map(named, cases.used))) if names else cases


def parse_cut_off(column: str, text: str) -> float | None:
    """As typed. 20% is 0.2."""
    number = Field("cut_off", "Cut-off", Kind.NUMBER, Level.RECORD, "")
    try:
        value = parse(number, text.strip().removesuffix("%"))
    except Unreadable as error:
        raise Refusal(f"The cut-off of “{column}” cannot be read: {error}.") from error
    return value / (100 if "%" in text else 1) if isinstance(value, int | float) else None


def _column_score(
    cases: Cases, column: str, cut_off: float | None, imported: Imported | None
) -> Score:
    """Numbers between 0 and 1 are risks. Yes/no, or 0 and 1 alone, are decisions."""
    name = (imported and imported.name_of(column)) or column
    values = {lesion.values[name] for lesion in cases.findings if name in lesion.values}
    if not values or not all(isinstance(each, int | float) for each in values):
        raise Refusal(f"There is no column “{column}” that holds numbers, or yes and no.")
    is_risk = not values <= {0, 1} and min(values) >= 0 and max(values) <= 1
    if cut_off is None:
        cut_off = REFERRAL_RISK if is_risk else 1 if values <= {0, 1} else np.nan
    elif is_risk and not 0 < cut_off < 1:
        raise Refusal(f"“{column}” holds risks from 0 to 1, so its cut-off must lie between them.")
    return Score(
        f"column:{column}",
        column,
        (name,),
        lambda each: each.need(name)[0],
        cut_off,
        is_risk=is_risk,
    )


def _lacking(predictor: Predictor) -> str:
    return listed(map(label_of, predictor.lacking), "or") if predictor.lacking else ""


def _require_results(table: Predictions, id: str, seen: int, unread: str) -> None:
    if table.complete(id).rarer < 2:
        name = id.partition(":")[2]
        causes = (
            f" The others lack {lacking}. {unread}".rstrip()
            if (lacking := _lacking(table[id]))
            else ""
        )
        causes += f" It was trained on {seen:,} of the cases, which do not count." if seen else ""
        raise Refusal(
            f"“{name}” gives a result for {table[id].scored.sum():,} of the {len(table):,} cases, "
            f"and a validation needs two of each outcome.{causes}"
        )


def _allowed(table: Predictions, id: str, cases: Cases) -> bool:
    """A score that lacks a whole column is left out, unless it still scores most cases.

    The few that it scores are special ones: O-RADS needs nothing more once there is ascites.
    """
    lacking = table[id].lacking
    absent = any(not answered_names(cases.findings, [name]) for name in lacking)
    return table.complete(id).rarer >= 2 and not (absent and table[id].scored.mean() < 0.8)


def _fields(cases: Cases, models: Mapping[str, Model]) -> list[str]:
    own = [each.name for model in models.values() for each in model.own_fields]
    he4 = he4_among(each.name for each in cases.own_fields)
    clinical = (name for name in CLINICAL if name not in ("finding", "pregnant"))
    return list(dict.fromkeys([*clinical, "oncology_centre", *own, *filter(None, [he4])]))


def _is_optional(name: str) -> bool:
    """An optional question that is left empty, as for a typical lesion, is no gap."""
    return name in FIELDS and FIELDS[name].optional and bool(FIELDS[name].choices)
