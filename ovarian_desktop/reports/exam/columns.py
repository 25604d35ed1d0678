"""Results as the columns of a table: what `ovarian assess` writes and the record keeps."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat

from ovarian_desktop.assessment.advice import Advice, lesion_advice, top_line
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.results import Models, Results, assess_lesions
from ovarian_desktop.exam.findings import Findings, Needs, NotGiven, exams_in
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.models.decision import RiskScale, Thresholds, risk_scale
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.models.tumour_types import Types
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.reports.exam.model_wording import decision_text
from ovarian_desktop.scores.adnex import OUTCOMES, Adnex
from ovarian_desktop.scores.orads import Orads
from ovarian_desktop.scores.rmi import VERSIONS, Rmi
from ovarian_desktop.scores.simple_rules import SimpleRules

Cell = str | float | None

_RISK = ("lssvm_model", "lssvm_risk", "lssvm_low", "lssvm_high", "lssvm_decision")
_TYPES = tuple(f"p_{name}" for name in TUMOUR_TYPES)
_RMI = tuple(f"rmi{version}" for version in VERSIONS)
COLUMNS = (
    *("patient_id", *_RISK, *_TYPES, *_RMI, "adnex_risk", "lr2_risk", "simple_rules", "orads"),
    *("problems", "side", "types_model", "adnex_model", *(f"adnex_{name}" for name in OUTCOMES)),
    *("benign_descriptor", "simple_rules_features", "orads_row", "orads_management"),
    *("lesion_band", "exam_advice", "exam_next_step", "exam_basis", "exam_notes"),
)

_BATCH = 4000


def lesion_records(assessment: Assessment) -> list[dict[str, Cell]]:
    """Each lesion's results by column name, ready for JSON."""
    top, scale = assessment.top_line, partial(risk_scale, assessment.thresholds)
    return [
        dict(zip(COLUMNS, _row(results, advice, top, scale), strict=True))
        for results, advice in zip(assessment.lesions, assessment.advice, strict=True)
    ]


def assess_table(
    lesions: Sequence[Findings], models: Models, thresholds: Thresholds, progress: Progress = silent
) -> list[tuple[Cell, ...]]:
    """One row of COLUMNS for each lesion, in order."""
    rows: list[tuple[Cell, ...]] = [()] * len(lesions)
    done, scale = 0, cache(partial(risk_scale, thresholds))
    for exams in _batches(exams_in(lesion.values for lesion in lesions)):
        progress(done / len(lesions), "Assessing")
        batch = [position for exam in exams for position in exam]
        results = assess_lesions([lesions[position] for position in batch], models, thresholds)
        advice = [lesion_advice(each, models.risk) for each in results]
        tops: list[Advice] = []
        for exam in exams:
            own = slice(len(tops), len(tops) + len(exam))
            tops += [top_line(results[own], advice[own])] * len(exam)
        for position, row in zip(
            batch, map(_row, results, advice, tops, repeat(scale)), strict=True
        ):
            rows[position] = row
        done += len(batch)
    return rows


def _batches(exams: list[list[int]]) -> Iterator[list[list[int]]]:
    return (exams[start : start + _BATCH] for start in range(0, len(exams), _BATCH))


def _row(
    results: Results, own: Advice, top: Advice, scale: Callable[[float], RiskScale]
) -> tuple[Cell, ...]:
    findings, risk, types, adnex, descriptor, lr2, rules, indices, orads = results
    risk_cells: tuple[Cell, ...] = (None,) * len(_RISK)
    if isinstance(risk, Risk):
        decision = decision_text(scale(risk.model.prevalence).decision(risk.risk))
        risk_cells = (risk.model.card.title, risk.risk, risk.low, risk.high, decision)
    return (
        findings.values.get("patient_id"),
        *risk_cells,
        *(types.probabilities if isinstance(types, Types) else (None,) * len(_TYPES)),
        *[index.value if isinstance(index, Rmi) else None for index in indices],
        adnex.risk if isinstance(adnex, Adnex) else None,
        lr2 if isinstance(lr2, float) else None,
        rules.result if isinstance(rules, SimpleRules) else None,
        orads.category if isinstance(orads, Orads) else None,
        "; ".join(_problems(results)),
        findings.values.get("side"),
        types.model.card.title if isinstance(types, Types) else None,
        adnex.name if isinstance(adnex, Adnex) else None,
        *(adnex.probabilities if isinstance(adnex, Adnex) else (None,) * len(OUTCOMES)),
        descriptor if isinstance(descriptor, str) else None,
        " ".join(rules.features) if isinstance(rules, SimpleRules) else None,
        *((orads.row, orads.management) if isinstance(orads, Orads) else (None, None)),
        own.band.label if own.band else None,
        top.headline,
        top.next_step,
        top.basis,
        " ".join((*top.notes, *_cautions(results, top))),
    )


def _problems(results: Results) -> Iterator[str]:
    """What is wrong in the row, and why any result is missing."""
    values, problems = results.findings.values, results.findings.problems
    for name, problem in problems.items():
        yield f"{name}: {problem}"
    reasons = [each for each in results + results.rmi if isinstance(each, NotGiven)]
    if not reasons:
        return
    yield from dict.fromkeys(str(each) for each in reasons if not isinstance(each, Needs))
    needed = Needs(*(name for each in reasons if isinstance(each, Needs) for name in each.args))
    for name in needed.fields:
        if name in values:
            yield f"{name}: the model cannot take this value"
    if empty := [name for name in needed.fields if name not in problems and name not in values]:
        yield f"not assessed: {', '.join(empty)}"


def _cautions(results: Results, top: Advice) -> Iterator[str]:
    if results.findings.values.get("simulated"):
        yield "Simulated patient."
    for result in (results.lssvm, results.types):
        if not isinstance(result, NotGiven) and result.out_of_range:
            fields = ", ".join(result.out_of_range)
            yield f"Outside the training range of {result.model.card.name}: {fields}."
    if isinstance(results.orads, Orads) and results.orads.notes:
        said = " ".join(top.notes)
        yield from (note for note in results.orads.notes if note not in said)
