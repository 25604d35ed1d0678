"""How the Cases tab writes a saved exam."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.record.values import OUTCOMES, Histology, Version
from ovarian_desktop.scores.bands import percent
from ovarian_desktop.scores.rmi import VERSIONS

Row = tuple[str, ...]
_NONE = "–"


def lesion_names(exam: Exam) -> list[str]:
    return [
        f"Lesion {number}" + (f", {texts['side']}" if texts.get("side") else "")
        for number, texts in enumerate(exam.lesions, 1)
    ]


_RESULTS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "Band": ("lesion_band", str),
    "ADNEX": ("adnex_risk", percent),
    "O-RADS": ("orads", str),
    "Simple Rules": ("simple_rules", str),
    "LR2": ("lr2_risk", percent),
    VERSIONS[1].name: ("rmi1", lambda index: str(int(index))),
}


def result_rows(version: Version, histology: Mapping[int, Histology]) -> Iterator[Row]:
    """One column for each lesion."""
    lesions = version.issued.lesions
    entries = [histology.get(position) for position in range(len(lesions))]
    yield "Histology", *(_histology(entry) for entry in entries)
    # The model's whole title would crowd out a second lesion, so it stands under the table.
    simulated = any("demonstration" in (each.get("lssvm_model") or "") for each in lesions)
    lssvm = "LS-SVM (demonstration)" if simulated else "LS-SVM"
    for name, (column, written) in {**_RESULTS, lssvm: ("lssvm_risk", percent)}.items():
        values = (each.get(column) for each in lesions)
        yield name, *(_NONE if value is None else written(value) for value in values)


def _histology(entry: Histology | None) -> str:
    return ": ".join(filter(None, (OUTCOMES[entry.outcome], entry.diagnosis))) if entry else _NONE


def finding_rows(exam: Exam, before: Exam | None) -> Iterator[Row]:
    """Each answer as it was typed, and what it was in the version before if that differs."""
    new = _answers(exam)
    old = _answers(before) if before else new
    changed_first = sorted(new | old, key=lambda name: new.get(name) == old.get(name))
    for name in changed_first:
        now, then = new.get(name, _NONE), old.get(name, _NONE)
        yield name, now, "" if now == then else f"was {then}"


def _question(name: str) -> str:
    unit = FIELDS[name].unit if name in FIELDS else ""
    return f"{label_of(name)} ({unit})" if unit else label_of(name)


def _answers(exam: Exam) -> dict[str, str]:
    several = len(exam.lesions) > 1
    parts = [("", exam.patient)]
    parts += [(f"Lesion {n}: " if several else "", each) for n, each in enumerate(exam.lesions, 1)]
    return {
        prefix + _question(name): texts[name]
        for prefix, texts in parts
        for name in {**FIELDS, **texts}
        if texts.get(name) and name != LESION_ID
    }
