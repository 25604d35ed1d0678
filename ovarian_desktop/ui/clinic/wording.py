"""How the Cases tab writes a saved exam."""

from collections.abc import Iterator, Mapping

from ovarian_desktop.assessment.issued import LSSVM
from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.record.values import OUTCOMES, Histology, Version
from ovarian_desktop.reports.exam.advice_wording import BANDS
from ovarian_desktop.reports.exam.score_table import written_value
from ovarian_desktop.scores.bands import percent
from ovarian_desktop.scores.registry import shown_scores

Row = tuple[str, ...]
_NONE = "–"


def lesion_names(exam: Exam) -> list[str]:
    return [
        f"Lesion {number}" + (f", {texts['side']}" if texts.get("side") else "")
        for number, texts in enumerate(exam.lesions, 1)
    ]


def result_rows(version: Version, histology: Mapping[int, Histology]) -> Iterator[Row]:
    """One column for each lesion."""
    lesions = version.issued.results["lesions"]
    yield "Histology", *(_histology(histology.get(position)) for position in range(len(lesions)))
    yield "Band", *(BANDS.get(each["advice"]["band"], _NONE) for each in lesions)
    for score in shown_scores():
        # O-RADS 0 is no value, so only the advice holds it.
        values = (
            each["scores"].get(score.id, {}).get("value", each["advice"].get(score.id))
            for each in lesions
        )
        yield score.name, *(_NONE if x is None else written_value(score, x) for x in values)
    risks = [each["scores"].get(LSSVM) for each in lesions]
    # The model's whole title would crowd out a second lesion, so it stands under the table.
    name = "LS-SVM (demonstration)" if any(r and r["simulated"] for r in risks) else "LS-SVM"
    yield name, *(percent(risk["value"]) if risk else _NONE for risk in risks)


def _histology(entry: Histology | None) -> str:
    return ": ".join(filter(None, (OUTCOMES[entry.outcome], entry.diagnosis))) if entry else _NONE


def finding_rows(exam: Exam, before: Exam | None) -> Iterator[Row]:
    """Each answer as it was typed, and what it was in the version before if that differs."""
    new = _answers(exam)
    old = _answers(before) if before else new
    several = any(lesion for lesion, _ in new | old)
    for place in sorted(new | old, key=lambda place: new.get(place) == old.get(place)):
        (lesion, name), now, then = place, new.get(place, _NONE), old.get(place, _NONE)
        unit = FIELDS[name].unit if name in FIELDS else ""
        question = f"{label_of(name)} ({unit})" if unit else label_of(name)
        if several and lesion is not None:
            question = f"Lesion {lesion + 1}: {question}"
        yield question, now, "" if now == then else f"was {then}"


def _answers(exam: Exam) -> dict[tuple[int | None, str], str]:
    return {
        (lesion, name): texts[name]
        for lesion, texts in ((None, exam.patient), *enumerate(exam.lesions))
        for name in {**FIELDS, **texts}
        if texts.get(name) and name != LESION_ID
    }
