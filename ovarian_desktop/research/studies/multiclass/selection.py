"""Steps one and two (3.2, 3.3): compare the selectors, then fix each pair's inputs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.discrimination import auc
from ovarian_desktop.evaluation.splits import Split, repeated_folds
from ovarian_desktop.learning.fitting import fit_latent
from ovarian_desktop.learning.gaps import fill_gaps
from ovarian_desktop.learning.rank_one import backward_rank_one, forward_rank_one
from ovarian_desktop.learning.relevance import rank_by_relevance
from ovarian_desktop.learning.threads import side_by_side
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.research.studies.multiclass.sample import (
    Columns,
    MulticlassSample,
    Pair,
    PairCases,
    pair_title,
)

FOLDS = 5
SIZES = (3, 5, 8)
MOST_INPUTS = max(SIZES)
PROMISING = 16
FAMILIES = (("ARD-lin", "linear"), ("ARD-RBF", "linear"), ("ARD-RBF", "rbf"), ("R1U", "linear"))
"""A selector, and the kernel of the model on its inputs. At three sizes each: the twelve models."""

Specification = tuple[str, Columns]
"""A kernel and its inputs."""


@dataclass(frozen=True)
class SelectorComparison:
    """Step one, for one pair."""

    rankings: Mapping[str, Columns]
    """By selector: every candidate, best first."""
    validated: Floats
    """Mean cross-validated AUC, (families, sizes)."""
    tested: Floats
    """AUC on the test cases, which had no part in the ranking, (families, sizes)."""


@dataclass(frozen=True)
class InputChoice:
    """Step two, for one pair."""

    ranking: Columns
    aucs: Floats
    """(folds of all runs, sizes), for the best 1, 2, … inputs."""

    @property
    def columns(self) -> Columns:
        """The fewest inputs whose mean AUC is within one standard error of the highest."""
        means = self.aucs.mean(axis=0)
        # Further runs reuse the same cases, so only the folds of one run narrow the error.
        error = self.aucs[:, means.argmax()].std(ddof=1) / FOLDS**0.5
        return self.ranking[: 1 + int(np.argmax(means >= means.max() - error))]


@dataclass(frozen=True)
class PairwiseSelection:
    runs: int
    comparisons: Mapping[Pair, SelectorComparison]
    promising: Columns
    choices: Mapping[Pair, InputChoice]


def select(sample: MulticlassSample, runs: int, progress: Progress) -> PairwiseSelection:
    seed = sample.cohort.seed
    problems = {pair: sample.of_pair(pair) for pair in sample.pairs}
    folds = {
        pair: [
            fold
            for run in repeated_folds(each.y, each.patients, folds=FOLDS, repeats=runs, seed=seed)
            for fold in run
        ]
        for pair, each in problems.items()
    }
    ranked = side_by_side(_rank, [*problems.values()], portion(progress, 0, 0.1), "Ranking: pair")
    rankings = dict(zip(problems, ranked, strict=True))
    comparisons = {
        pair: _compare(
            rankings[pair], problems[pair], sample.of_pair(pair, test=True), folds[pair], step
        )
        for pair, step in _by_size(problems, portion(progress, 0.1, 0.9)).items()
    }
    shortlist = promising(comparison.rankings["R1U"] for comparison in comparisons.values())
    choices = {
        pair: _choose(problems[pair], shortlist, folds[pair], step)
        for pair, step in _by_size(problems, portion(progress, 0.9, 1)).items()
    }
    return PairwiseSelection(runs, comparisons, shortlist, choices)


def promising(rankings: Iterable[Columns]) -> Columns:
    """The inputs that come earliest in any pair's ranking; of equals, the earlier over all."""
    places = np.argsort(list(rankings), axis=1)
    return tuple(np.lexsort((places.sum(axis=0), places.min(axis=0)))[:PROMISING].tolist())


def _rank(train: PairCases, progress: Progress) -> dict[str, Columns]:
    X, _ = fill_gaps(train.X, train.X)
    return {
        "ARD-lin": rank_by_relevance(X, train.y, "linear", MOST_INPUTS),
        "ARD-RBF": rank_by_relevance(X, train.y, "rbf", MOST_INPUTS, progress),
        "R1U": forward_rank_one(X, train.y).columns,
        "R1U backward": backward_rank_one(X, train.y).columns,
    }


def _compare(
    rankings: Mapping[str, Columns],
    train: PairCases,
    test: PairCases,
    folds: Sequence[Split],
    progress: Progress,
) -> SelectorComparison:
    X, new = fill_gaps(train.X, test.X)
    models = [(kernel, rankings[name][:size]) for name, kernel in FAMILIES for size in SIZES]
    validated = _cross_validate(train, models, folds, progress).mean(axis=0)
    tested = _aucs(models, X, train.y, new, test.y)
    return SelectorComparison(
        rankings, *np.reshape([validated, tested], (2, len(FAMILIES), len(SIZES)))
    )


def _choose(
    train: PairCases, shortlist: Columns, folds: Sequence[Split], progress: Progress
) -> InputChoice:
    X, _ = fill_gaps(train.X, train.X)
    order = forward_rank_one(X[:, shortlist], train.y, MOST_INPUTS).columns
    ranking = tuple(shortlist[place] for place in order)
    models = [("linear", ranking[: size + 1]) for size in range(len(ranking))]
    return InputChoice(ranking, _cross_validate(train, models, folds, progress))


def _cross_validate(
    problem: PairCases, models: Sequence[Specification], folds: Sequence[Split], progress: Progress
) -> Floats:
    """Validation AUCs, (folds, models)."""

    def validated(fold: Split, _: Progress) -> list[float]:
        X, new = fill_gaps(problem.X[fold.train], problem.X[fold.test])
        return _aucs(models, X, problem.y[fold.train], new, problem.y[fold.test])

    step = f"{len(models)} models, fold"
    # A linear fit is brief at any size.
    cases = len(folds[0].train) if any(kernel == "rbf" for kernel, _ in models) else 0
    return np.array(side_by_side(validated, folds, progress, step, cases=cases))


def _aucs(
    models: Sequence[Specification], X: Floats, y: Flags, new: Floats, new_y: Flags
) -> list[float]:
    @cache  # The selectors often agree on the best few inputs.
    def area(kernel: str, columns: Columns) -> float:
        return auc(new_y, fit_latent(X[:, columns], y, kernel)(new[:, columns]))

    return [area(kernel, tuple(sorted(columns))) for kernel, columns in models]


def _by_size(problems: Mapping[Pair, PairCases], progress: Progress) -> dict[Pair, Progress]:
    """A callback for each pair, which names it and has its cases' share of the whole."""

    def of(pair: Pair, start: float, end: float) -> Progress:
        own = portion(progress, start, end)
        return lambda done, step: own(done, f"{pair_title(pair)}: {step}")

    edges = np.cumsum([0, *(len(problem.y) for problem in problems.values())])
    shares = (edges / edges[-1]).tolist()
    return {pair: of(pair, *shares[place : place + 2]) for place, pair in enumerate(problems)}
