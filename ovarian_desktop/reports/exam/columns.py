"""Results as the columns of a table: what `ovarian assess` writes and the record keeps."""

from collections.abc import Iterator, Sequence

from ovarian_desktop.assessment.assess import Assessment, assess_exams
from ovarian_desktop.assessment.plan import PlanAction
from ovarian_desktop.assessment.results import Models, Results
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.assembly import exams_in
from ovarian_desktop.exam.findings import Findings, Needs, NotGiven
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.models.tumour_types import Types
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.reports.exam.advice_wording import BANDS, model_name
from ovarian_desktop.reports.exam.model_wording import decision_text
from ovarian_desktop.reports.exam.orads_wording import management_text, row_text
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.reports.exam.top_line_wording import top_line_text
from ovarian_desktop.scores.adnex import OUTCOMES
from ovarian_desktop.scores.registry import SCORES

Cell = str | float | None

_TYPES = tuple(f"p_{name}" for name in TUMOUR_TYPES)
COLUMNS = (
    *("patient_id", "lssvm_model", "lssvm_risk", "lssvm_low", "lssvm_high", "lssvm_decision"),
    *_TYPES,
    *("rmi1", "rmi2", "rmi3", "rmi4", "adnex_risk", "lr2_risk", "simple_rules", "orads"),
    *("problems", "side", "types_model", "adnex_model", *(f"adnex_{name}" for name in OUTCOMES)),
    *("benign_descriptor", "simple_rules_features", "orads_row", "orads_management"),
    *("lesion_band", "exam_advice", "exam_next_step", "exam_basis", "exam_notes"),
    *("exam_action", "exam_rescan_months", "growth", "lesion_action", "exam_flags"),
    "exam_finished",
)
"""Outside programs rely on this order. The columns of a newly declared score follow it."""


def column_names() -> tuple[str, ...]:
    declared = (name for score in SCORES.values() for name in score.columns)
    return tuple(dict.fromkeys((*COLUMNS, *declared)))


def lesion_records(assessment: Assessment) -> list[dict[str, Cell]]:
    """Each lesion's results by column name, ready for JSON."""
    return list(_records(assessment, dict.fromkeys(column_names())))


def assess_table(
    lesions: Sequence[Findings], models: Models, settings: Settings, progress: Progress = silent
) -> list[tuple[Cell, ...]]:
    """One row of `column_names` for each lesion, in order."""
    rows: list[tuple[Cell, ...]] = [()] * len(lesions)
    empty: dict[str, Cell] = dict.fromkeys(column_names())
    exams = exams_in(lesion.values for lesion in lesions)
    findings = [[lesions[at] for at in exam] for exam in exams]
    for done, assessment in enumerate(assess_exams(findings, models, settings)):
        if done % 1000 == 0:
            progress(done / len(exams), "Assessing")
        for position, record in zip(exams[done], _records(assessment, empty), strict=True):
            rows[position] = tuple(record.values())
    return rows


def _records(assessment: Assessment, empty: dict[str, Cell]) -> Iterator[dict[str, Cell]]:
    top, plan, exam = top_line_text(assessment), assessment.plan, empty.copy()
    exam["exam_advice"], exam["exam_next_step"] = top.headline, top.next_step
    exam["exam_basis"], notes = top.basis, " ".join(top.notes)
    exam["exam_finished"] = "yes" if assessment.finished else "no"
    # An answer in error may hide a referral, and a program would take the least plan as final.
    in_error = not assessment.finished and any(r.findings.problems for r in assessment.lesions)
    least = PlanAction.ONCOLOGY if in_error else PlanAction.NONE
    if plan and plan.action >= least:
        exam["exam_action"], exam["exam_rescan_months"] = plan.action.code, plan.months
    if top.flags:
        exam["exam_flags"] = " ".join(assessment.flags)
    for results, own in zip(assessment.lesions, assessment.advice, strict=True):
        findings, risk, types, descriptor, scores = results
        cells = exam.copy()
        cells["patient_id"] = findings.values.get("patient_id")
        cells["side"] = findings.values.get("side")
        for key, result in scores.items():
            if not isinstance(result, NotGiven):
                for name, cell in SCORES[key].columns.items():
                    cells[name] = cell(result)
        if isinstance(risk, Risk):
            cells["lssvm_model"], cells["lssvm_risk"] = risk.model.card.title, risk.risk
            cells["lssvm_low"], cells["lssvm_high"] = risk.low, risk.high
            cells["lssvm_decision"] = decision_text(assessment.scale(risk).decision(risk.risk))
        if isinstance(types, Types):
            # A model of three types lacks the last.
            cells.update(zip(_TYPES, types.probabilities, strict=False))
            cells["types_model"] = types.model.card.title
        if adnex := results.adnex:
            cells["adnex_model"] = model_name(adnex)
        if isinstance(descriptor, str):
            cells["benign_descriptor"] = descriptor
        if orads := own.orads:
            cells["orads_row"], cells["orads_management"] = row_text(orads), management_text(orads)
        cells["problems"] = "; ".join(_problems(results))
        if band := own.band:
            cells["lesion_band"] = BANDS[band]
        if (own_plan := own.plan) and (own.finished or own_plan.action >= least):
            cells["lesion_action"] = own_plan.action.code
        if own.change:
            cells["growth"] = own.change.growth
        cells["exam_notes"] = " ".join((notes, *_cautions(results))).strip()
        yield cells


def _problems(results: Results) -> Iterator[str]:
    """What is wrong in the row, and why any result is missing."""
    values, problems = results.findings.values, results.findings.problems
    for name, problem in problems.items():
        yield f"{name}: {problem}"
    reasons = [each for each in (*results, *results.scores.values()) if isinstance(each, NotGiven)]
    if not reasons:
        return
    yield from dict.fromkeys(why(each) for each in reasons if not isinstance(each, Needs))
    needed = Needs(*(name for each in reasons if isinstance(each, Needs) for name in each.args))
    for name in needed.fields:
        if name in values:
            yield f"{name}: the model cannot take this value"
    if empty := [name for name in needed.fields if name not in problems and name not in values]:
        yield f"not assessed: {', '.join(empty)}"


def _cautions(results: Results) -> Iterator[str]:
    if results.findings.values.get("simulated"):
        yield "Simulated patient."
    for result in (results.lssvm, results.types):
        if not isinstance(result, NotGiven) and result.out_of_range:
            fields = ", ".join(result.out_of_range)
            yield f"Outside the training range of {result.model.card.name}: {fields}."
