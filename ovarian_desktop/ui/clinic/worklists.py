"""How a list of cases is worded, on the screen and on paper."""

from collections.abc import Sequence
from datetime import date
from itertools import compress
from typing import NamedTuple

from ovarian_desktop.record.values import DUE_WITHIN_DAYS, OUTCOMES, Listed, Waiting
from ovarian_desktop.reports.exam.advice_wording import tone_of
from ovarian_desktop.reports.templates import render
from ovarian_desktop.ui.clinic.wording import Row, plan_in_list
from ovarian_desktop.ui.report.pages import Printout
from ovarian_desktop.ui.widgets.table import Toned


class Worklist(NamedTuple):
    tab: str
    title: str
    if_empty: str


WORKLISTS: dict[Waiting | None, Worklist] = {
    None: Worklist(
        "All",
        "All cases",
        "No case has been saved yet. Save an exam with Ctrl+S, or import a file.",
    ),
    Waiting.OVERDUE: Worklist("Overdue", "Overdue for a scan", "Nobody is overdue for a scan."),
    Waiting.DUE: Worklist(
        "Due",
        f"Due for a scan within {DUE_WITHIN_DAYS} days",
        f"Nobody is due for a scan within {DUE_WITHIN_DAYS} days.",
    ),
    Waiting.SIGNATURE: Worklist("Unsigned", "Unsigned reports", "No report awaits a signature."),
    Waiting.CA125: Worklist("CA 125", "Awaiting CA 125", "No case awaits its CA 125."),
    Waiting.HISTOLOGY: Worklist("Histology", "Awaiting histology", "No case awaits its histology."),
    Waiting.WITHDRAWN: Worklist("Withdrawn", "Withdrawn exams", "No exam has been withdrawn."),
}
HEADER = ("Exam date", "Patient ID", "Name", "Plan", "Next scan", "Status")
_PRINTED_HEADER = ("Next scan", "Patient ID", "Name", "Date of birth", "Exam date", "Plan")


def list_row(case: Listed) -> Row:
    due = str(case.due or "")
    return (
        case.exam_date,
        case.patient_id,
        _name(case),
        Toned(plan_in_list(case.advice), "plain" if case.withdrawn else tone_of(case.advice)),
        Toned(due, "danger") if _is_overdue(case) else due,
        _status(case),
    )


def follow_up_sentence(case: Listed) -> str:
    if case.follow_up_ended:
        return f"Follow-up was ended: {case.follow_up_ended}"
    if _is_overdue(case):
        return f"Overdue: her next scan was due on {case.due}."
    return f"Her next scan is due on {case.due}." if case.due else ""


def printout(title: str, cases: Sequence[Listed]) -> Printout:
    rows = [
        (
            each.due or "",
            each.patient_id,
            _name(each),
            each.birth_date,
            each.exam_date,
            plan_in_list(each.advice),
        )
        for each in cases
    ]
    dated = f"{title}, as of {date.today()}"
    html = render("worklist.html", title=dated, header=_PRINTED_HEADER, rows=rows)
    return Printout(title, f"cases {date.today()}", html, dated)


def _is_overdue(case: Listed) -> bool:
    return case.due is not None and case.due < date.today()


def _name(case: Listed) -> str:
    return f"{case.patient_name} (simulated)".strip() if case.simulated else case.patient_name


def _status(case: Listed) -> str:
    if case.withdrawn:
        return "Withdrawn"
    awaited = compress(("CA 125", "histology"), (case.awaits_ca125, case.awaits_histology))
    states = {
        "Overdue": _is_overdue(case),
        "Unsigned": case.signed == 0,
        f"Awaits {', '.join(awaited)}": case.awaits_ca125 or case.awaits_histology,
        "Follow-up ended": case.follow_up_ended,
    }
    outcomes = (OUTCOMES[code] for code in case.outcomes.split())
    return " · ".join((*outcomes, *(state for state, holds in states.items() if holds)))
