"""A validation in a few sentences, and as the JSON of `ovarian validate`."""

from collections.abc import Iterator
from typing import Any

from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.reports.results import ResultsReport, counted
from ovarian_desktop.reports.wording import decimal_interval
from ovarian_desktop.research.validation.external import ExternalValidation


def results_of(validation: ExternalValidation) -> ResultsReport:
    names = {id: f"Column {title}" for id, title in validation.columns.items()}
    titles = [model.card.title for model in validation.models.values()]
    for id, title in zip(validation.models, titles, strict=True):
        names[id] = title if titles.count(title) == 1 else f"{title}, {id.partition(':')[2]}"
    notes = {
        id: f"{names[id]} was trained on {count:,} of these cases, and is judged on the others."
        for id, count in validation.seen.items()
        if count
    }
    return ResultsReport(validation.table, names, notes)


def summary(validation: ExternalValidation) -> Iterator[str]:
    results, subject = results_of(validation), validation.subject
    table, name = results.table, results.name(subject)
    area, scored = decimal_interval(table.auc(subject)), table[subject].scored.sum()
    yield (
        f"There are {counted(table)}. {name} has an AUC of {area} on {scored:,} of them. "
        + (results.verdict(subject, "it", article="") if len(table.ids) > 1 else "")
    ).strip()
    if (fitted := table.calibration(subject)) and fitted.slope:
        slope, intercept = fitted.slope, fitted.intercept
        faults = [
            *["too low on the whole"] * (intercept.low > 0),
            *["too high on the whole"] * (intercept.high < 0),
            *["too extreme"] * (slope.high < 1),
            *["not extreme enough"] * (slope.low > 1),
        ]
        verdict = f"its risks are {' and '.join(faults)}" if faults else "neither is clearly off"
        yield (
            f"Its calibration slope is {decimal_interval(slope, 2)} and its intercept "
            f"{decimal_interval(intercept, 2)}: {verdict}."
        )


def overview(validation: ExternalValidation) -> list[str]:
    """For the command line."""
    table = results_of(validation).score_table("")
    rows = [(row[0], *row[2:]) for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return [*summary(validation), "", *lines]


def validation_figures(validation: ExternalValidation) -> dict[str, Any]:
    results, cases = results_of(validation), validation.cases
    return {
        "cases": len(cases),
        "malignant": int(cases.malignant.sum()),
        "left_out": {reason: len(left) for reason, left in cases.left_out.items()},
        "scores": {results.key(id): _score(results, id) for id in results.table.ids},
        "not_available": {each.id: each.lacking for each in validation.unavailable},
    }


def _score(results: ResultsReport, id: str) -> dict[str, Any]:
    table = results.table
    counts, fitted = table.confusion(id) if table[id].decides else None, table.calibration(id)
    estimates: dict[str, Estimate | None] = {
        "auc": table.auc(id),
        "sensitivity": counts.sensitivity if counts else None,
        "specificity": counts.specificity if counts else None,
        "calibration_slope": fitted.slope if fitted else None,
        "calibration_intercept": fitted.intercept if fitted else None,
    }
    figures: dict[str, Any] = {"name": results.name(id), "cases": int(table[id].scored.sum())}
    figures |= {"malignant": int(table.pair(id)[0].sum()), "positive": results.rule(id)}
    for key, each in estimates.items():
        figures |= {key: each and each.value, f"{key}_interval": each and [each.low, each.high]}
    return figures | {"log_loss": fitted and fitted.log_loss, "brier": fitted and fitted.brier}
