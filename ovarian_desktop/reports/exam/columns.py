"""Results as the columns of a table: what `ovarian assess` writes and the record keeps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from operator import attrgetter
from typing import Any

from ovarian_desktop.assessment.advice import Advice
from ovarian_desktop.assessment.assess import Assessment, assess_exams
from ovarian_desktop.assessment.plan import Plan, PlanAction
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
from ovarian_desktop.reports.exam.top_line_wording import TopLineText, top_line_text
from ovarian_desktop.scores.adnex import OUTCOMES
from ovarian_desktop.scores.registry import SCORES

Cell = str | float | None
_Columns = dict[str, Sequence[Cell]]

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

_BATCH = 1000
"""Exams for which each step is taken before the next."""


def _share_of_type(position: int) -> Callable[[Types], float | None]:
    """A model of three types lacks the last."""
    return lambda types: (*types.probabilities, None)[position]


_TITLE = attrgetter("model.card.title")
_OF_THE_RISK = {
    "lssvm_model": _TITLE,
    **{f"lssvm_{name}": attrgetter(name) for name in ("risk", "low", "high")},
}
_OF_THE_TYPES: dict[str, Callable[[Types], Cell]] = {
    "types_model": _TITLE,
    **{name: _share_of_type(at) for at, name in enumerate(_TYPES)},
}


def column_names() -> tuple[str, ...]:
    declared = (name for score in SCORES.values() for name in score.columns)
    return tuple(dict.fromkeys((*COLUMNS, *declared)))


def lesion_records(assessment: Assessment) -> list[dict[str, Cell]]:
    """Each lesion's results by column name, ready for JSON."""
    return next(lesion_records_of_each([assessment]))


def lesion_records_of_each(assessments: Sequence[Assessment]) -> Iterator[list[dict[str, Cell]]]:
    records = map(dict, map(zip, repeat(column_names()), _rows(assessments)))
    return (list(islice(records, len(each.lesions))) for each in assessments)


def assess_table(
    lesions: Sequence[Findings], models: Models, settings: Settings, progress: Progress = silent
) -> list[tuple[Cell, ...]]:
    """One row of `column_names` for each lesion, in order."""
    rows: list[tuple[Cell, ...]] = [()] * len(lesions)
    exams = exams_in(lesion.values for lesion in lesions)
    for start in range(0, len(exams), _BATCH):
        progress(start / len(exams), "Assessing")
        batch = exams[start : start + _BATCH]
        assessments = assess_exams(
            [[lesions[at] for at in exam] for exam in batch], models, settings
        )
        for position, row in zip(chain.from_iterable(batch), _rows(assessments), strict=True):
            rows[position] = row
    return rows


def _rows(assessments: Sequence[Assessment]) -> Iterator[tuple[Cell, ...]]:
    """Column by column, which on a large file takes a third less time than lesion by lesion."""
    exams = [exam for exam in assessments for _ in exam.lesions]
    tops = [top for exam in assessments for top in [top_line_text(exam)] * len(exam.lesions)]
    results = [each for exam in assessments for each in exam.lesions]
    advice = [each for exam in assessments for each in exam.advice]
    columns = _of_exams(exams, tops) | _of_results(results) | _of_advice(advice)
    columns["lssvm_decision"] = [
        decision_text(exam.scale(risk).decision(risk.risk)) if isinstance(risk, Risk) else None
        for exam, (_, risk, _, _, _) in zip(exams, results, strict=True)
    ]
    columns["lesion_action"] = [
        plan.action.code if (plan := own.plan) and (own.finished or _is_final(plan, exam)) else None
        for exam, own in zip(exams, advice, strict=True)
    ]
    columns["exam_notes"] = [
        " ".join((*top.notes, *_cautions(each))) for top, each in zip(tops, results, strict=True)
    ]
    return zip(*(columns.get(name) or [None] * len(exams) for name in column_names()), strict=True)


def _of_exams(exams: Sequence[Assessment], tops: Sequence[TopLineText]) -> _Columns:
    plans = [exam.plan if exam.plan and _is_final(exam.plan, exam) else None for exam in exams]
    return {
        "exam_advice": [top.headline for top in tops],
        "exam_next_step": [top.next_step for top in tops],
        "exam_basis": [top.basis for top in tops],
        "exam_finished": ["yes" if exam.finished else "no" for exam in exams],
        "exam_action": [plan.action.code if plan else None for plan in plans],
        "exam_rescan_months": [plan.months if plan else None for plan in plans],
        "exam_flags": [
            " ".join(exam.flags) if top.flags else None
            for exam, top in zip(exams, tops, strict=True)
        ],
    }


def _is_final(plan: Plan, exam: Assessment) -> bool:
    """An answer in error may hide a referral, and a program would take the least plan as final."""
    in_error = not exam.finished and any(each.findings.problems for each in exam.lesions)
    return not in_error or plan.action is PlanAction.ONCOLOGY


def _of_results(results: Sequence[Results]) -> _Columns:
    values = [each.findings.values for each in results]
    columns: _Columns = {name: [row.get(name) for row in values] for name in ("patient_id", "side")}
    for key, score in SCORES.items():
        columns |= _cells([each.scores[key] for each in results if score.columns], score.columns)
    columns |= _cells([each.lssvm for each in results], _OF_THE_RISK)
    columns |= _cells([each.types for each in results], _OF_THE_TYPES)
    columns |= _cells([each.scores["adnex"] for each in results], {"adnex_model": model_name})
    columns |= _cells([each.descriptor for each in results], {"benign_descriptor": str})
    columns["problems"] = ["; ".join(_problems(each)) for each in results]
    return columns


def _of_advice(advice: Sequence[Advice]) -> _Columns:
    of_orads = {"orads_row": row_text, "orads_management": management_text}
    return {
        **_cells([own.orads for own in advice], of_orads),
        **_cells([own.band for own in advice], {"lesion_band": BANDS.get}),
        **_cells([own.change for own in advice], {"growth": attrgetter("growth")}),
    }


def _cells(results: Sequence[Any], cells: Mapping[str, Callable[[Any], Cell]]) -> _Columns:
    """Columns of one kind of result. They are empty where it is not given."""
    given = [None if isinstance(each, NotGiven) else each for each in results]
    return {
        name: [None if each is None else cell(each) for each in given]
        for name, cell in cells.items()
    }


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
