"""Saved exams of a made-up simple cyst."""

from datetime import date, timedelta

from ovarian_desktop.reports.exam.issuing import save_exam
from tests.made_up import answers, assessed


def days_ago(days):
    return str(date.today() - timedelta(days))


def scan(clinic, patient_id, day="2026-03-02", *, sign=False, **changes):
    lesion = answers(changes, patient_id=patient_id, exam_date=day)
    return save_exam(clinic, assessed(lesion), sign=sign)
