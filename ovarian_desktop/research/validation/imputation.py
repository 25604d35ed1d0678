"""A sensitivity analysis: the figures again, on all cases, with the gaps multiply imputed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.imputation import impute
from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.evaluation.pooling import pool_aucs, pool_estimates
from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.findings import Findings, examine
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.validation.missingness import answered_names, gaps, is_missing

MOST_MISSING = 0.5
"""A field that is missing in a larger share of the cases is not imputed."""
_MOST_TRIED = 60

Predict = Callable[[list[Findings]], Sequence[Predictor]]


@dataclass(frozen=True)
class Pooled:
    cases: int
    """The fewest that it scored in any imputed data set."""
    auc: Estimate | None
    slope: Estimate | None
    intercept: Estimate | None


@dataclass(frozen=True)
class Imputed:
    imputations: int
    gaps: Mapping[str, int]
    """By name, how many answers were imputed."""
    results: Mapping[str, Pooled]
    """By predictor. Empty if there was nothing to impute."""


def multiple_imputation(
    cases: Cases,
    fields: Iterable[str],
    predict: Predict,
    imputations: int = 20,
    progress: Progress = silent,
) -> Imputed:
    """`predict` scores one completed copy of the cases. A case without gaps is the same object."""
    missing = {name: gaps(cases.findings, name) for name in answered_names(cases.findings, fields)}
    missing = {name: each for name, each in missing.items() if each.mean() <= MOST_MISSING}
    counts = {name: int(each.sum()) for name, each in missing.items() if each.any()}
    if not counts:
        return Imputed(imputations, {}, {})
    tables = []
    for done, findings in enumerate(completed_copies(cases, list(missing), imputations)):
        progress(done / imputations, f"Imputed data set {done + 1} of {imputations}")
        tables.append(Predictions(cases.malignant, predict(findings)))
    return Imputed(imputations, counts, {id: _pooled(tables, id) for id in tables[0].ids})


def completed_copies(cases: Cases, names: Sequence[str], copies: int) -> Iterator[list[Findings]]:
    """Each answer enters as its rank among the observed ones, and the outcome as a predictor.

    Without the outcome, imputed answers would be unrelated to it, and weaken every score.
    """
    levels = {name: _levels(cases, name) for name in names}
    ranks = {name: _ranks(cases.findings, name, levels[name]) for name in names}
    X = np.column_stack([*ranks.values(), cases.malignant])
    scales = {name: np.unique(each[~np.isnan(each)]) for name, each in ranks.items()}
    incomplete = np.flatnonzero(np.any([gaps(cases.findings, name) for name in names], axis=0))
    for seed in range(copies):
        drawn, findings = impute(X, seed), list(cases.findings)
        for row in incomplete:
            for name, rank in zip(names, drawn[row], strict=False):
                if is_missing(findings[row], name):
                    answers = _nearest_first(levels[name], np.abs(scales[name] - rank))
                    findings[row] = _filled(findings[row], name, answers)
        yield findings


def _levels(cases: Cases, name: str) -> list[Any]:
    """The distinct answers, in rising order. Choices go by their share of cancers."""
    outcomes: dict[Any, list[bool]] = {}
    for lesion, malignant in zip(cases.findings, cases.malignant, strict=True):
        if name in lesion.values:
            outcomes.setdefault(lesion.values[name], []).append(malignant)
    return sorted(outcomes, key=lambda v: np.mean(outcomes[v]) if isinstance(v, str) else v)


def _ranks(findings: Sequence[Findings], name: str, levels: Sequence[Any]) -> Floats:
    """Each case's mid-rank, as a share of the answered cases, with NaN for a gap."""
    place = {level: at for at, level in enumerate(levels)}
    places = np.array([place.get(lesion.values.get(name), -1) for lesion in findings])
    counts = np.bincount(places[places >= 0])
    ranks: Floats = np.append((counts.cumsum() - counts / 2) / counts.sum(), np.nan)[places]
    return ranks


def _nearest_first(levels: Sequence[Any], distances: Floats) -> Iterator[Any]:
    """The drawn answer, and then others in ever longer strides."""
    yield levels[int(distances.argmin())]
    places = np.unique(np.geomspace(1, len(levels), _MOST_TRIED).round().astype(int))[1:] - 1
    yield from (levels[at] for at in np.argsort(distances, kind="stable")[places])


def _filled(lesion: Findings, name: str, answers: Iterable[Any]) -> Findings:
    """With the first of the answers that contradicts nothing that was seen."""
    problems = {field: text for field, text in lesion.problems.items() if field != name}
    for answer in answers:
        tried = examine({**lesion.values, name: answer}, problems)
        if tried.problems.keys() <= problems.keys():
            return tried
    return lesion


def _pooled(tables: Sequence[Predictions], id: str) -> Pooled:
    slopes, intercepts = zip(*(table.slope_and_intercept(id) for table in tables), strict=True)
    return Pooled(
        min(int(table[id].scored.sum()) for table in tables),
        pool_aucs([table.auc(id) for table in tables]),
        pool_estimates(slopes),
        pool_estimates(intercepts),
    )
