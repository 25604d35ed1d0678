"""The lesions whose outcome is known, with what every score said of each beforehand."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from ovarian_desktop.assessment.issued import LSSVM
from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.exam.exam import parse_texts
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import RESOLVED, STABLE, Operated
from ovarian_desktop.research.predictions import (
    TOP_LINE,
    Result,
    attribute_columns,
    issued_predictor,
    top_line_result,
)
from ovarian_desktop.scores.registry import SCORES

FOLLOWED = (RESOLVED, STABLE)
"""The outcomes of lesions that were not operated on. They count as benign."""
_MOST_PERIODS = 12
_ATTRIBUTES = ("case", "patient", "day", "period", "side", "outcome", "imported", "advice")

Row = dict[str, Any]


@dataclass(frozen=True)
class Monitoring:
    """Both tables are oldest first."""

    operated: Predictions
    """Each by its last scan."""
    first_scans: Predictions | None
    """Operated and followed lesions, each by its first scan. None if those are the same scans."""
    models: Mapping[str, Result]
    """The LS-SVMs by predictor id, the latest first, each with its name and version."""
    simulated: bool
    simulated_left_out: int
    computed_later: Counter[str]
    """By score, the lesions that were saved before that score was declared."""


def monitor(
    clinic: Clinic, *, with_imported: bool = True, progress: Progress = silent
) -> Monitoring | None:
    """None while no lesion has an outcome. Simulated and real patients are never pooled."""
    rows: dict[tuple[int, int], Row] = {}

    def read(followed: bool) -> list[Row]:
        found = []
        for each in clinic.outcomes.as_issued(followed=followed):
            progress(0, "Reading the cases")
            if with_imported or not each.imported:
                scan = (each.case, each.lesion)
                found.append(rows.get(scan) or rows.setdefault(scan, _row(each)))
        return _once_each(found, keep_first=followed)

    last, every = read(False), read(True)
    if not rows:
        return None
    simulated = all(row["simulated"] for row in rows.values())
    operated, first = ([r for r in each if r["simulated"] == simulated] for each in (last, every))
    used = {id: one for row in reversed((*first, *operated)) for id, one in row["results"].items()}
    models = {id: result for id, result in used.items() if "model" in result}
    for row, period in zip(operated, _periods([row["day"] for row in operated]), strict=True):
        row["period"] = period
    return Monitoring(
        _table(operated, models),
        None if first == operated else _table(first, models),
        models,
        simulated,
        len(every) - len(first),
        Counter(id for row in first for id, one in row["results"].items() if "later" in one),
    )


def _table(rows: Sequence[Row], models: Collection[str]) -> Predictions:
    used = {id for row in rows for id in row["results"]}
    predictors = [
        issued_predictor(
            id,
            [row["results"].get(id) for row in rows],
            is_risk=SCORES[id].is_risk if id in SCORES else id in models,
        )
        for id in (TOP_LINE, *SCORES, *models)
        if id in used
    ]
    malignant = np.array([row["outcome"] not in ("benign", *FOLLOWED) for row in rows], dtype=bool)
    return Predictions(malignant, predictors, attribute_columns(rows, _ATTRIBUTES))


def _once_each(rows: Sequence[Row], *, keep_first: bool) -> list[Row]:
    """An operated lesion may have been entered anew with each scan, as all were in format 1.

    That is taken to be so for the same patient, side and histology within a year.
    """
    repeats, last_scan = set(), dict[tuple[str, ...], int]()
    for position, row in enumerate(rows):
        if row["day"] and row["outcome"] not in FOLLOWED:
            same = (row["patient"], row["side"], row["outcome"])
            earlier = rows[before := last_scan.get(same, position)]
            if earlier["case"] != row["case"] and (row["day"] - earlier["day"]).days <= 365:
                repeats.add(position if keep_first else before)
            last_scan[same] = position
    return [row for position, row in enumerate(rows) if position not in repeats]


def _row(operated: Operated) -> Row:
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
