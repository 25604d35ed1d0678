"""Round 1: a site's cases as sums that are safe to send."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ovarian_desktop.evaluation.cases import Flags
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125, VARIABLES, matrix, variable
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.gaps import fill_gaps
from ovarian_desktop.learning.summed import Sums, correction_cases, correction_weights
from ovarian_desktop.models.inputs import (
    ADNEX_WITHOUT_CA125,
    STARTS,
    Array,
    design,
    exact_inputs,
)
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.joint import ledger
from ovarian_desktop.research.joint.disclosure import FEWEST_IN_A_GROUP, singling_out, too_few
from ovarian_desktop.research.joint.files import (
    FEWEST_CASES,
    FEWEST_OF_EACH,
    LONGEST_NAME,
    MOST_INPUTS,
    InputDefinition,
    SiteSummary,
    SiteSums,
    parts_of,
    starts_of,
)
from ovarian_desktop.research.joint.ledger import IssuedSummary, among
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.diagnostics import require_outcome_direction
from ovarian_desktop.research.training.exploration import Exploration, explore
from ovarian_desktop.research.training.inputs import USUAL, eligible_cases, gaps_in, inputs_for
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.scores.registry import SCORES

_OUTCOME = " outcome"
"""A key that no input can have."""
_ANSWERED = 0.8
OF_ADNEX = ("Age", CA125, "Asc", "Shadows", "lesion_mm", "solid_mm")
"""For sites that record no more than ADNEX needs."""


@dataclass(frozen=True)
class PreparedSummary:
    """A summary that has not left yet, and what stays here."""

    entry: IssuedSummary
    parts: list[Cases]

    @property
    def summary(self) -> SiteSummary:
        return self.entry.summary

    def issue(self, path: Path) -> None:
        if all(each.summary != self.summary for each in ledger.issued()):
            ledger.remember(self.entry)
        self.summary.save(path)


class CaseChange(NamedTuple):
    """Some cases against one part of an earlier summary of much the same patients."""

    earlier: SiteSummary
    sums: SiteSums
    added: Flags
    removed: int
    patients: int
    """At least so many differ: a corrected case is both removed and added."""


def summarise(
    cases: Cases, site: str = "", inputs: Sequence[str] = (), hybrid: bool = True
) -> PreparedSummary:
    """The default inputs never depend on the cases, since every site must arrive at the same."""
    if len(site := " ".join(site.split())) > LONGEST_NAME:
        raise Refusal(f"Give the site a name of at most {LONGEST_NAME} letters.")
    _require_enough(cases)
    require_outcome_direction(cases)
    data, recipe = explore(cases), Recipe(hybrid=hybrid)
    names = _checked_inputs(data, inputs or default_inputs(hybrid), hybrid)
    every = eligible_cases(data.cases, parts_of(names)[-1], recipe, data.columns)
    main = every.without(gaps_in(every, CA125), "no CA 125") if CA125 in names else every
    _require_enough(main)

    history = ledger.issued()
    changes = list(_changes(main, history))
    for change in (each for each in changes if too_few(each.patients)):
        raise Refusal(
            f"These cases differ in only {change.patients} from a summary that was issued before, "
            "and subtracting the two would show those patients' findings. Use the earlier summary, "
            f"or wait until at least {FEWEST_IN_A_GROUP} differ."
        )
    starts = [starts_of(part, hybrid) for part in parts_of(names)]
    withheld = _revealing(main, names, changes) | _reweighted(main, names, starts[0], changes)
    if not all(sent := [[n for n in part if n not in withheld] for part in parts_of(names)]):
        raise Refusal("Every input would single out a few of these patients. Choose others.")
    parts = [main, _for_the_companion(every, sent[-1], history)] if sent[1:] else [main]
    definitions = _definitions(every, names)
    logged = [each.name for each in definitions if each.scale == "logarithm"]
    key = changes[0].earlier.site_key if changes else secrets.token_hex(8)
    summary = SiteSummary(
        site=site or (changes[-1].earlier.site if changes else f"Site {key[:4].upper()}"),
        site_key=key,
        simulated=bool(cases.simulated),
        hybrid=hybrid,
        inputs=definitions,
        withheld=[name for name in names if name in withheld],
        parts=[_sums(*each, logged, starts[0]) for each in zip(parts, sent, starts, strict=True)],
    )
    return PreparedSummary(IssuedSummary.of(summary, [*sent[0], *starts[-1]], parts), parts)


def default_inputs(hybrid: bool) -> list[str]:
    """As in training, a hybrid has the papillations through ADNEX."""
    return [name for name in USUAL if not (hybrid and variable(name).field == "papillations")]


def filled_rows(cases: Cases, names: Sequence[str], logged: Sequence[str]) -> Array:
    """As in training, gaps take the median: here the site's own."""
    return design(exact_inputs(cases.findings, names, logged), cases.findings, fill=True)


def _sums(
    cases: Cases, names: list[str], start: list[str], logged: list[str], main_start: list[str]
) -> SiteSums:
    rows, y = filled_rows(cases, [*names, *start], logged), cases.malignant
    problem = WeightedCases.labelled(rows, y)
    if start:
        # A case weighs the same in both parts. Otherwise their difference would hold the few
        # whose weights differ.
        problem = correction_cases(rows, y, _weights(cases, main_start))
    order = np.lexsort([*rows.T, problem.weights, y])  # The same cases give the same file.
    return SiteSums.of([*names, *start], Sums.of(problem.rows(order), y))


def _weights(cases: Cases, start: list[str]) -> Array:
    if not start:
        return np.ones(len(cases))
    own, without = ledger.raw_rows(cases, [*start, ADNEX_WITHOUT_CA125]).T
    return correction_weights(np.where(np.isnan(own), without, own))


def _for_the_companion(every: Cases, names: list[str], history: list[IssuedSummary]) -> Cases:
    """Its sums less the model's are those of the cases without CA 125, who must be safe alone."""
    lacking = gaps_in(every, CA125)
    if not lacking.any():
        return every
    group, changes = every.take(np.flatnonzero(lacking)), list(_changes(every, history))
    sizes = [len(set(group.patients)), *(each.patients for each in changes)]
    if any(map(too_few, sizes)) or _revealing(group, names) or _revealing(every, names, changes):
        return every.without(lacking, "no CA 125, and too few such cases to hide one among them")
    return every


def _changes(cases: Cases, history: list[IssuedSummary]) -> Iterator[CaseChange]:
    for entry in history:
        marks = entry.marks(cases)
        for sums, earlier in zip(entry.summary.parts, entry.parts, strict=True):
            kept = among(marks, earlier)
            if kept.sum() > min(len(marks), len(earlier)) / 2:
                removed = len(earlier) - int(kept.sum())
                patients = max(len(set(compress(cases.patients, ~kept))), removed)
                yield CaseChange(entry.summary, sums, ~kept, removed, patients)


def _revealing(cases: Cases, names: list[str], changes: Sequence[CaseChange] = ()) -> set[str]:
    """The inputs that single out a few of the cases, or of those who changed since a summary."""
    known = [name for each in changes for name in each.sums.inputs if name not in STARTS]
    every = list(dict.fromkeys([*names, *known]))
    table = matrix(cases.findings, every)
    columns = dict(zip(every, fill_gaps(table, table)[0].T, strict=True))
    columns[_OUTCOME] = cases.malignant.astype(float)
    # Of inputs that give a patient away together, a new one goes first, and then the rarest.
    order = sorted(names, key=lambda name: (name in known, columns[name].var(), name))
    withheld = singling_out(columns, cases.patients, order)
    for change in changes:
        both = [name for name in order if name in change.sums.inputs]
        if change.added.any():
            added = {name: columns[name][change.added] for name in (*both, _OUTCOME)}
            withheld |= singling_out(added, list(compress(cases.patients, change.added)), both)
        if change.removed:
            withheld |= _rare_among_removed(change, {name: columns[name] for name in both})
    return withheld


def _reweighted(
    cases: Cases, names: list[str], start: list[str], changes: Sequence[CaseChange]
) -> set[str]:
    """Summed once under other weights, the patients whose weights keep one ratio cancel out."""
    withheld = set()
    for earlier in (each.earlier for each in changes):
        if (before := starts_of(earlier.names, earlier.hybrid)) != start:
            ratios = np.nan_to_num(_weights(cases, start) / _weights(cases, before)).round(9)
            for name, values in zip(names, matrix(cases.findings, names).T, strict=True):
                for side in (values == 0, values > 0):
                    counts = np.unique_counts(ratios[side]).counts
                    if name in earlier.parts[0].inputs and too_few(
                        side.sum() - counts.max(initial=0)
                    ):
                        withheld.add(name)
    return withheld


def _rare_among_removed(change: CaseChange, columns: Mapping[str, Array]) -> set[str]:
    """Their rows are gone, but the earlier summary says how many of them had each finding."""
    rare = set()
    for name, values in columns.items():
        before = change.sums.means[change.sums.inputs.index(name)] * change.sums.cases
        yes = round(before - values[~change.added].sum())
        if np.isin(values, (0, 1)).all() and (too_few(yes) or too_few(change.removed - yes)):
            rare.add(name)
    return rare


def _require_enough(cases: Cases) -> None:
    cases.require_both_outcomes(FEWEST_OF_EACH, "A summary")
    if (patients := len(set(cases.patients))) < FEWEST_CASES:
        left_out = "".join(f" Left out, {why}: {len(n):,}." for why, n in cases.left_out.items())
        raise Refusal(
            f"A summary needs the cases of at least {FEWEST_CASES} patients, so that no one can be "
            f"told from its sums. There are {patients}.{left_out}"
        )


def _checked_inputs(data: Exploration, inputs: Sequence[str], hybrid: bool) -> list[str]:
    """In the order of their declaration, whatever order a site names them in."""
    names = [name for name in VARIABLES if name in inputs] + sorted(set(inputs) - set(VARIABLES))
    if len(names) > MOST_INPUTS or set(names) & set(STARTS):
        raise Refusal(f"A joint model takes at most {MOST_INPUTS} inputs, and none called ADNEX.")
    answered = {name: each.answered for name, each in data.columns.items()}
    if sparse := [n for n in names if answered.get(n, 0) < (1e-9 if n == CA125 else _ANSWERED)]:
        fields = dict.fromkeys(label_of(variable(name).field) for name in sparse)
        rest = ",".join(dict.fromkeys(variable(n).field for n in names if n not in sparse))
        raise Refusal(
            f"Too few of these cases have a value for {listed(fields)}. Add the values, or agree "
            "with the other sites on inputs that all of you have."
            + (f" These cases have: {rest}." if rest else "")
        )
    used = {variable(name).field for name in names}.union(SCORES["adnex"].inputs if hybrid else ())
    for doubt in (each for each in data.diagnostics.implausible if each.field in used):
        raise Refusal(
            f"The values of {label_of(doubt.field)} in {doubt.source} are implausible as a whole. "
            f"Check their {'unit' if doubt.kind == 'scale' else 'coding'}."
        )
    return list(inputs_for(Recipe(inputs=tuple(names)), data.columns))


def _definitions(cases: Cases, names: list[str]) -> list[InputDefinition]:
    """A site's own marker enters by its logarithm, if it has one."""
    own, definitions = {each.name: each for each in cases.own_fields}, []
    for each in exact_inputs(cases.findings, names):
        scale: Literal["yes/no", "number", "logarithm"] = "yes/no" if each.binary else "number"
        if each.name not in VARIABLES and not each.binary and each.low > 0:
            scale = "logarithm"
        unit = "" if each.binary else (own | FIELDS)[each.field].unit
        meaning = each.variable.label
        definitions.append(InputDefinition(name=each.name, meaning=meaning, unit=unit, scale=scale))
    return definitions
