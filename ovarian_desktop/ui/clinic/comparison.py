"""Where a plan rests, or should rest, on a comparison between her scans."""

from PySide6.QtWidgets import QWidget

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.exam.earlier import linked
from ovarian_desktop.exam.exam import LESION_ID
from ovarian_desktop.exam.fields import SIDES
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.ovaries import lesion_positions
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Version
from ovarian_desktop.reports.exam.advice_wording import plan_text
from ovarian_desktop.reports.exam.findings_text import earlier_lesion
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.clinic.wording import entry_name
from ovarian_desktop.ui.widgets.messages import choose


def settle_same_lesions(window: QWidget, here: OpenExam) -> bool:
    """Asks about each earlier lesion that was passed over, if it would raise the plan.

    That happens unawares when she signs in only to save. False for Cancel.
    """
    session = here.session
    for earlier in session.assessment.unmatched:
        for at in lesion_positions(exam := session.exam):
            texts, asked = exam.lesions[at], (earlier.lesion_id, at)
            sides = {texts.get("side"), earlier.texts.get("side")}
            if texts.get("earlier_mm") or sides == set(SIDES) or asked in here.confirmed:
                continue
            tied = exam.with_lesion(at, linked(texts, earlier))
            plan = assess_exam(tied, session.models, session.settings, session.history).plan
            if not (plan and plan.is_more_urgent_than(session.assessment.plan)):
                continue
            question = (
                f"Is {entry_name(exam, at)} the same as {earlier_lesion(earlier)}?\n\n"
                f"If so, the plan becomes: {plan_text(plan)}."
            )
            same = choose(window, question, {True: "The same lesion", False: "A new lesion"})
            if same is None:
                return False
            if same:
                session.edit(tied)
                break
            here.confirmed.add(asked)
    return True


def later_comparisons(clinic: Clinic, version: Version) -> str:
    """A warning, if later exams took their change in size from this one."""
    her = clinic.patients.known(version.exam.patient_id)
    own = {texts.get(LESION_ID) for texts in version.exam.lesions}
    day = version.exam.findings()[0].values.get("exam_date")
    scans = (scan for each in (her.lesions if her else ()) if each.id in own for scan in each.scans)
    later = listed(sorted({str(scan.date) for scan in scans if day and scan.date > day}))
    return later and (
        f"Her scans since ({later}) were compared with this one, and keep that comparison. "
        "Open them, and check the earlier size and the plan."
    )
