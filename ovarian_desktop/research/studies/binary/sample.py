"""A cohort as the protocol needs it: the paper's variables, and the split by time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from ovarian_desktop.evaluation.cases import Flags, Floats, varying
from ovarian_desktop.evaluation.splits import Split, stratified_holdouts, temporal_split
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.variables import CA125, MODEL1, SYMBOLS, matrix
from ovarian_desktop.learning.gaps import fill_gaps
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.studies.cohort import StudyCohort
from ovarian_desktop.scores.rmi import rmi

_LEAST_OF_EACH = 20
_LEAST_ON_A_SIDE = 5
_RMI_FIELDS = ("lesion_type", "bilateral", "ascites", "metastases", "postmenopausal", "ca125")


@dataclass(frozen=True)
class BinarySample:
    cohort: StudyCohort

    @property
    def y(self) -> Flags:
        return self.cohort.cases.malignant

    @cached_property
    def X(self) -> Floats:
        """The 27 variables, with NaN for a gap."""
        return matrix(self.cohort.cases.findings, SYMBOLS)

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The variables that vary in these data."""
        return tuple(compress(SYMBOLS, varying(self.X)))

    def available(self, symbols: Sequence[str]) -> list[str]:
        return [symbol for symbol in symbols if symbol in self.symbols]

    def inputs(self, symbols: Sequence[str], split: Split) -> Floats:
        """These variables of every case, with gaps filled from the split's training cases."""
        table = self.X[:, [SYMBOLS.index(symbol) for symbol in symbols]]
        return fill_gaps(table[split.train], table)[1]

    @cached_property
    def lacking_for_rmi(self) -> list[str]:
        """The fields of the RMI that most cases leave unanswered."""
        cases = [case.values for case in self.cohort.cases.findings]
        return [name for name in _RMI_FIELDS if 2 * sum(name in c for c in cases) < len(cases)]

    def rmi(self, split: Split) -> Floats | None:
        """RMI I of every case. A gap takes the training cases' commonest answer.

        Metastases are not among the paper's 27 variables, so a file of those gets an index of
        the other four features. Without any other field there is none.
        """
        if set(self.lacking_for_rmi) - {"metastases"}:
            return None
        cases = [case.values for case in self.cohort.cases.findings]
        usual: dict[str, object] = {}
        for name in _RMI_FIELDS:
            answers = Counter(cases[row][name] for row in split.train if name in cases[row])
            # Where only test cases answer a field, there is no other answer to go by.
            answers = answers or Counter(case[name] for case in cases if name in case)
            usual.update((name, answer) for answer, _ in answers.most_common(1))
        uncounted = dict.fromkeys(self.lacking_for_rmi, False)
        return np.array([rmi(Findings({**usual, **c, **uncounted}, {})).value for c in cases])


def sample_of(cohort: StudyCohort) -> BinarySample:
    """Cases without CA 125 are left out, as in the paper, unless no case has it."""
    cases = cohort.cases
    if not (lacking := np.isnan(matrix(cases.findings, [CA125])[:, 0])).all():
        cases = cases.without(lacking, "no CA 125")
    cases.require_both_outcomes(_LEAST_OF_EACH, "This study")
    sample = BinarySample(replace(cohort, cases=cases))
    if not sample.available(MODEL1):
        raise Refusal(
            f"The study needs at least one of the paper's inputs ({', '.join(MODEL1)}), and none "
            f"of them varies in {cohort.source}."
        )
    return sample


def first_split(sample: BinarySample) -> tuple[Split, str]:
    """The split by time, or else a random one with the reason why."""
    try:
        return _by_time(sample), ""
    except Refusal as refusal:
        patients, seed = sample.cohort.cases.patients, sample.cohort.seed
        return stratified_holdouts(sample.y, patients, repeats=1, seed=seed)[0], str(refusal)


def _by_time(sample: BinarySample) -> Split:
    """Cases without a date are on neither side."""
    dates = np.array(
        [case.values.get("exam_date") for case in sample.cohort.cases.findings], "M8[D]"
    )
    dated = np.flatnonzero(~np.isnat(dates))
    if 2 * dated.size < dates.size:
        raise Refusal(f"{dates.size - dated.size:,} of the {dates.size:,} cases have no exam_date.")
    patients = sample.cohort.cases.patients
    part = temporal_split(sample.y[dated], dates[dated], [patients[row] for row in dated])
    split = Split(dated[part.train], dated[part.test])
    if np.sort(dates[split.train])[split.train.size // 2] == dates[split.test].max():
        raise Refusal("Most of the cases have one and the same exam_date.")
    sides = (split.train, split.test)
    if min(np.bincount(sample.y[side]).min() for side in sides) < _LEAST_ON_A_SIDE:
        raise Refusal(
            f"The earlier or the later cases hold fewer than {_LEAST_ON_A_SIDE} of one outcome."
        )
    return split
