"""How the clinic's screens write a saved exam."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ovarian_desktop.assessment.issued import LSSVM
from ovarian_desktop.exam.attachments import shown
from ovarian_desktop.exam.changes import AnswerChange
from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.record.values import OUTCOMES, Histology, Send, Version
from ovarian_desktop.reports.exam.advice_wording import (
    ACTION_WORDS,
    BANDS,
    name_among,
    stored_headline,
    tone_of,
)
from ovarian_desktop.reports.exam.growth_wording import signed_percent
from ovarian_desktop.reports.exam.score_table import written_value
from ovarian_desktop.scores.bands import percent
from ovarian_desktop.scores.registry import shown_scores
from ovarian_desktop.ui.widgets.table import Toned
from ovarian_desktop.ui.wording import moment, sentences

Row = tuple[str, ...]
_NONE = "–"
_MOST_CHANGES = 8


def plan_in_list(advice: Mapping[str, Any]) -> str:
    """From the codes of `assessment.issued`. The examiner's own plan never hides the advice."""
    action, months = advice.get("action"), advice.get("rescan_months")
    if not action or advice["today"] or (action == "rescan" and months):
        advised = stored_headline(advice)
    else:
        advised = ACTION_WORDS[action]
    own = advice.get("own_action")
    return f"{advised} (own plan: {ACTION_WORDS[own]})" if own else advised


def issued_advice(version: Version) -> str:
    words, own = version.issued.lesions[0], version.issued.results["advice"].get("own_action")
    step, basis, notes = (words.get(key) for key in ("exam_next_step", "exam_basis", "exam_notes"))
    mine = own and f"The examiner's own plan: {ACTION_WORDS[own]}"
    return sentences(step, mine, version.issued.top_line, basis, notes)


def version_heading(version: Version) -> str:
    text = f"Version {version.of.number}, {moment(version.saved_at)}, {version.saved_by}"
    return f"{text}: {version.reason}" if version.reason else text


def entry_name(exam: Exam, position: int) -> str:
    return name_among(exam.findings(), position)


def described(exam: Exam) -> list[int]:
    """The positions of the lesions, which alone have scores and an outcome."""
    return [at for at, findings in enumerate(exam.findings()) if findings.has_lesion]


def result_rows(version: Version) -> Iterator[Row]:
    """The header, and then the rows. Each lesion has a column."""
    exam, results = version.exam, version.issued.results["lesions"]
    positions = described(exam) or range(len(results))
    lesions = [results[at] for at in positions]
    advice = [each["advice"] for each in lesions]
    yield "", *(entry_name(exam, at) for at in positions)
    if len(lesions) > 1 and any(each.get("action") for each in advice):
        yield "Plan", *(plan_in_list(each) for each in advice)
    yield "Band", *(BANDS.get(each["band"], _NONE) for each in advice)
    if any(growths := [each.get("growth") is not None for each in advice]):
        pairs = zip(advice, growths, strict=True)
        yield (
            "Growth",
            *(signed_percent(each["growth"]) if known else _NONE for each, known in pairs),
        )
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


def outcome_lines(exam: Exam, outcomes: Mapping[int, Histology]) -> Iterator[str]:
    for position, entry in outcomes.items():
        stage = entry.stage and f"stage {entry.stage}"
        parts = (OUTCOMES[entry.outcome], entry.diagnosis, stage, str(entry.date or ""))
        yield f"{entry_name(exam, position)}: {', '.join(filter(None, parts))}."


def scan_row(version: Version) -> Row:
    exam, advice = version.exam, version.issued.results["advice"]
    lesions = [each.values for each in exam.findings()]
    sizes = (
        f"{each.get('side', '')} {each['lesion_mm']:g}".strip()
        for each in lesions
        if "lesion_mm" in each
    )
    day, plan = str(lesions[0].get("exam_date", "")), Toned(plan_in_list(advice), tone_of(advice))
    return day, ", ".join(sizes), exam.patient.get("ca125", ""), plan


def finding_rows(version: Version) -> list[Row]:
    """What this version changed, and then the other answers."""
    exam, changed = version.exam, {(each.lesion, each.field) for each in version.changes}
    rows: list[Row] = [
        (_question(exam, at, name), _answer(name, after), f"was {_answer(name, before)}")
        for at, name, before, after in version.changes
    ]
    return rows + [
        (_question(exam, at, name), _answer(name, shown(name, texts)), "")
        for at, texts in ((None, exam.patient), *enumerate(exam.lesions))
        for name in {**FIELDS, **texts}
        if texts.get(name) and name != LESION_ID and (at, name) not in changed
    ]


def change_lines(changes: Sequence[AnswerChange], exam: Exam) -> list[str]:
    lines = [
        f"•  {_question(exam, at, name)}: {_answer(name, before):.60} → {_answer(name, after):.60}"
        for at, name, before, after in changes[:_MOST_CHANGES]
    ]
    more = len(changes) - len(lines)
    return [*lines, f"•  Further changes: {more}"] if more else lines


def _question(exam: Exam, position: int | None, name: str) -> str:
    unit = FIELDS[name].unit if name in FIELDS else ""
    question = f"{label_of(name)} ({unit})" if unit else label_of(name)
    if position is None or len(exam.lesions) == 1:
        return question
    whose = entry_name(exam, position) if position < len(exam.lesions) else "Removed lesion"
    return f"{whose}: {question}"


def _answer(name: str, text: str) -> str:
    labels = {each.value: each.label for each in FIELDS[name].choices} if name in FIELDS else {}
    return labels.get(text, " ".join(text.split())) or _NONE


def still_in_the_pacs(sends: Iterable[Send]) -> str:
    """A warning for an exam that turns out to be a mistake. An attempt may have arrived too."""
    sent = [send for send in sends if send.sent_at or send.problem]
    if not sent:
        return ""
    has = "has" if any(send.sent_at for send in sent) else "may have"
    return (
        f"The PACS {has} this exam's report, and nothing here can take it back. "
        "If it is with the wrong patient, ask the PACS administrator to remove it."
    )


def send_state(send: Send) -> str:
    if send.sent_at:
        return f"Sent to the PACS on {moment(send.sent_at)}."
    return f"Not sent to the PACS. {send.problem}".strip()
