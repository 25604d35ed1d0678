"""The operated lesions that count, with what every score said of each beforehand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from ovarian_desktop.assessment.issued import LSSVM
from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.exam.exam import parse_texts
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Operated
from ovarian_desktop.research.predictions import (
    TOP_LINE,
    Result,
    attribute_columns,
    issued_predictor,
    top_line_result,
)
from ovarian_desktop.scores.registry import SCORES

_MOST_PERIODS = 12


@dataclass(frozen=True)
class Monitoring:
    table: Predictions
    """Oldest first. The attributes are case, patient, day, period, side, outcome and imported."""
    models: Mapping[str, Result]
    """The LS-SVMs by predictor id, the latest first, each with its name and version."""
    simulated: bool
    simulated_left_out: int
    computed_later: Counter[str]
    """By score, the lesions that were saved before that score was declared."""


def monitor(
    clinic: Clinic, *, with_imported: bool = True, progress: Progress = silent
) -> Monitoring | None:
    """None while no lesion has its histology. Simulated and real patients are never pooled."""
    every = _lesions(clinic, with_imported, progress)
    rows = [row for row in every if not row["simulated"]] or every
    if not rows:
        return None
    for row, period in zip(rows, _periods([row["day"] for row in rows]), strict=True):
        row["period"] = period
    results = [row.pop("results") for row in rows]
    used = {id: result for each in reversed(results) for id, result in each.items()}
    standard = [id for id in (TOP_LINE, *SCORES) if id in used]
    models = {id: result for id, result in used.items() if "model" in result}
    predictors = [
        issued_predictor(
            id,
            [each.get(id) for each in results],
            is_risk=SCORES[id].is_risk if id in SCORES else id in models,
        )
        for id in (*standard, *models)
    ]
    table = Predictions(
        np.array([row["outcome"] != "benign" for row in rows]),
        predictors,
        attribute_columns(rows, rows[0]),
    )
    later = Counter(id for each in results for id, result in each.items() if "later" in result)
    return Monitoring(table, models, rows[0]["simulated"], len(every) - len(rows), later)


def _lesions(clinic: Clinic, with_imported: bool, progress: Progress) -> list[dict[str, Any]]:
    """A lesion that was scanned several times and entered with each scan counts by the last.

    That is taken to be so for the same patient, side and outcome within a year.
    """
    rows: dict[int, dict[str, Any]] = {}
    last_scan: dict[tuple[str, ...], int] = {}
    for position, operated in enumerate(clinic.outcomes.as_issued()):
        progress(0, "Reading the cases")
        if operated.imported and not with_imported:
            continue
        row = rows[position] = _row(operated)
        if row["day"]:
            same = (row["patient"], row["side"], row["outcome"])
            earlier = rows[last_scan.get(same, position)]
            if earlier["case"] != row["case"] and (row["day"] - earlier["day"]).days <= 365:
                del rows[last_scan[same]]
            last_scan[same] = position
    return list(rows.values())


def _row(operated: Operated) -> dict[str, Any]:
    texts = {**operated.exam.patient, **operated.exam.lesions[operated.lesion]}
    wanted = ("exam_date", "side", "simulated")
    values = parse_texts({name: texts.get(name, "") for name in wanted})[0]
    return {
        "case": operated.case,
        "patient": operated.patient,
        "day": values.get("exam_date"),
        "side": values.get("side"),
        "outcome": operated.outcome,
        "simulated": bool(values.get("simulated")),
        "imported": operated.imported,
        "advice": operated.issued.results["lesions"][operated.lesion]["advice"],
        "results": _results(operated),
    }


def _results(operated: Operated) -> dict[str, Result]:
    issued = operated.issued.results
    lesion = issued["lesions"][operated.lesion]
    results = dict(lesion["scores"])
    if model := results.pop(LSSVM, None):
        results[f"{LSSVM}:{model['model']}:{model['version']}"] = model
    if top_line := top_line_result(lesion["advice"]):
        results[TOP_LINE] = top_line
    if later := SCORES.keys() - issued["declared"]:
        findings = operated.exam.findings()[operated.lesion]
        for score in map(SCORES.__getitem__, later):
            if isinstance(value := score.number(findings), float | int):
                positive = score.positive(value, findings)
                results[score.id] = {"value": value, "positive": positive, "later": True}
    return results


def _periods(days: Sequence[date | None]) -> list[str | None]:
    """Quarters while the exams span under two years, and then years. Only the latest count."""
    dated = list(filter(None, days))
    by_quarter = bool(dated) and (max(dated) - min(dated)).days < 2 * 365
    names = {
        day: f"{day.year} Q{(day.month + 2) // 3}" if by_quarter else str(day.year) for day in dated
    }
    latest = sorted(set(names.values()))[-_MOST_PERIODS:]
    return [names[day] if day and names[day] in latest else None for day in days]
