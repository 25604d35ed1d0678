"""Fitting one model to lesions with a known outcome.

Validation calls this inside each fold, and gets the model just as it would be written.
"""

import datetime
import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ovarian_desktop import __version__
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.variables import CA125, TUMOUR_TYPES
from ovarian_desktop.learning.lssvm import fit_lssvm
from ovarian_desktop.learning.multiclass import fit_multiclass
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.inputs import (
    ADNEX,
    ADNEX_WITHOUT_CA125,
    STARTS,
    Array,
    complete,
    design,
    exact_inputs,
)
from ovarian_desktop.models.privacy import without_patients
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.refusal import Refusal


def fit_risk_model(
    findings: Sequence[Findings],
    names: Sequence[str],
    *,
    name: str = "LS-SVM",
    source: str = "",
    kernel: str = "rbf",
    logged: Collection[str] = (),
    hybrid: bool = False,
    prune: bool = False,
    posterior: str = "calibrated",
    row_free: bool = True,
) -> RiskModel:
    """One LS-SVM on the named inputs, whose risk never falls as CA 125 rises.

    Cases without CA 125 are left out of a model that uses it, as in the first paper, and cases
    without ADNEX out of a hybrid. Other gaps take the median. Restating an RBF without its rows
    takes longer than fitting it, so a fit that is only compared may do without.
    """
    start = [ADNEX if CA125 in names else ADNEX_WITHOUT_CA125] if hybrid else []
    essential = [CA125, *start] if CA125 in names else start
    usable = np.ones(len(findings), dtype=bool)
    if essential:
        usable = complete(design(exact_inputs(findings, essential), findings))
        findings = list(compress(findings, usable))
    inputs = exact_inputs(findings, [*names, *start], logged)
    rows = design(inputs, findings, fill=True)
    outcomes = binary_outcomes(findings)
    fitted = fit_lssvm(
        rows[:, : len(names)],
        np.array(outcomes) == "malignant",
        kernel,
        prune=prune,
        posterior=posterior,
        rising=list(names).index(CA125) if CA125 in names else None,
        offset=rows[:, -1] if hybrid else None,
    )
    if fitted.left_out is not None:
        left_out = np.full(len(usable), np.nan)
        left_out[usable] = fitted.left_out
        fitted = replace(fitted, left_out=left_out)
    options = (names, kernel, prune, posterior)
    card = new_card(name, source, findings, rows, outcomes, options)
    model = RiskModel(card, inputs, fitted)
    return without_patients(model, rows) if row_free else model


def as_written(model: RiskModel, findings: Sequence[Findings]) -> RiskModel:
    """A fit that was made with `row_free=False`, restated as if it had been made with it."""
    essential = [each.name in (CA125, *STARTS) for each in model.inputs]
    usable = complete(model.design(findings)[:, essential])
    return without_patients(model, model.design(findings, fill=True)[usable])


def with_companion(model: RiskModel, companion: RiskModel) -> RiskModel:
    """`model`, with `companion` to answer under its name while CA 125 is pending."""
    card = replace(
        companion.card, name=f"{model.card.name} without CA 125", version=model.card.version
    )
    return replace(model, companion=replace(companion, card=card))


def fit_type_model(
    findings: Sequence[Findings],
    pair_inputs: Mapping[tuple[str, str], Sequence[str]],
    *,
    name: str = "LSSVM-PC",
    source: str = "",
    kernel: str = "linear",
    logged: Collection[str] = (),
) -> TypeModel:
    """Pruned LSSVM-PC, with its own inputs for each pair of tumour types. Gaps take the median."""
    outcomes = _outcomes(findings)
    types = set(outcomes)
    if types | {"metastatic"} != set(TUMOUR_TYPES):
        raise Refusal(
            "The outcomes must be benign, borderline and invasive, and may be metastatic."
        )
    pair_inputs = {pair: chosen for pair, chosen in pair_inputs.items() if types.issuperset(pair)}
    names = list(dict.fromkeys(each for chosen in pair_inputs.values() for each in chosen))
    inputs = exact_inputs(findings, names, logged)
    rows = design(inputs, findings, fill=True)
    columns = {pair: [names.index(each) for each in chosen] for pair, chosen in pair_inputs.items()}
    fitted = fit_multiclass(
        rows, np.array(outcomes), "lssvm-pc", kernel=kernel, inputs=columns, prune=True
    )
    options = (pair_inputs, kernel)
    card = new_card(name, source, findings, rows, outcomes, options)
    return without_patients(TypeModel(card, inputs, fitted), rows)


def binary_outcomes(findings: Sequence[Findings]) -> list[str]:
    return ["benign" if each == "benign" else "malignant" for each in _outcomes(findings)]


def _outcomes(findings: Sequence[Findings]) -> list[str]:
    if any(lesion.malignant is None for lesion in findings):
        raise Refusal("Every training case needs an outcome.")
    return [lesion.values["outcome"] for lesion in findings]


def new_card(
    name: str,
    source: str,
    findings: Sequence[Findings],
    rows: Array,
    outcomes: list[str],
    options: object,
) -> ModelCard:
    digest = hashlib.sha256(rows.tobytes() + repr((outcomes, options, __version__)).encode())
    return ModelCard(
        name=name,
        version=digest.hexdigest()[:8],
        source=source,
        created=datetime.date.today().isoformat(),
        program_version=__version__,
        simulated=any(map(_is_simulated, findings)),
        counts=dict(sorted(Counter(outcomes).items())),
    )


def _is_simulated(lesion: Findings) -> bool:
    """A mark that cannot be read counts too: only a clear "no", or none, is a real patient."""
    return bool(lesion.values.get("simulated") or "simulated" in lesion.problems)
