"""An exam's key images, put into its report. The stored report only names them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ovarian_desktop.exam.attachments import all_images
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.reports.exam.page import ExamReport

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic


def illustrated(report: ExamReport, exam: Exam, clinic: Clinic | None) -> ExamReport:
    ids = all_images(exam)
    found = clinic.images.read(ids) if clinic and ids else {}
    return replace(report, pictures={**report.pictures, **found})
