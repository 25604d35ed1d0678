"""From the worklist to the PACS, in the real window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from ovarian_desktop.exam.attachments import images_of, study_of
from ovarian_desktop.exchange.dicom.servers import Servers
from ovarian_desktop.ui.exam.examples import examples
from tests.exchange.dicom.made_up import ANNA, EWA, Hospital, appointment, as_file, png, scan
from tests.ui.user import SIMPLE_CYST, on_paper, press, retype, seen

FINDINGS = "y" + SIMPLE_CYST.partition("35\nnn")[2]


@pytest.fixture
def hospital(user, clinic):
    made = Hospital([appointment(ANNA), appointment(EWA)], [scan(ANNA, 10), scan(ANNA, 90)])
    with made.serving() as made.server:
        clinic.pacs.set_servers(Servers(made.server, made.server, send_reports=True))
        yield made
        user.settle()


def in_dialog(user, keys):
    user.settle()
    dialog = user.dialog
    dialog.activateWindow()
    user.qtbot.waitUntil(dialog.isActiveWindow)
    press(keys)
    user.settle()
    return dialog


def choose(user, keys):
    user.press("{Ctrl+W}")
    in_dialog(user, keys)


def attach_files(user, monkeypatch, tmp_path, *contents):
    paths = [tmp_path / f"image{number}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
    user.click(user.dialog, "From a file…")
    user.settle()


def ids(user):
    return images_of(user.session.exam.lesions[0])


def test_from_the_worklist_to_the_pacs_with_a_retry(user, clinic, hospital):
    choose(user, "muller\n")
    assert user.session.exam.patient.items() >= ANNA.answers.items()
    user.press(FINDINGS + "{Ctrl+I}")
    assert in_dialog(user, "{Right}\n").today.list.count() == 1
    assert in_dialog(user, "\n").today.list.count() == 1
    user.click(user.dialog, "Close")
    user.press("{Ctrl+S}{Ctrl+Shift+P}")
    user.was_told("Sign the report before")
    user.press("{Ctrl+Shift+S}")
    user.fill("Ada Admin")
    hospital.status = 0xA700
    user.press("{Ctrl+Shift+P}")
    assert "Müller, Anna (P1, born 1961-03-04" in seen(in_dialog(user, "\n"))
    assert "status A700" in seen(user.dialog)
    user.click(user.dialog, "Cancel")
    hospital.status = 0
    user.click(user.window, "⚠ 1 not sent…")
    assert "A700" in user.dialog.table.rows[0][3]
    user.click(user.dialog, "Send…")
    in_dialog(user, "\n")
    assert user.dialog is None and user.window.dicom.unsent.isHidden()
    refused, stored = hospital.stored
    assert (stored.SOPInstanceUID, stored.StudyInstanceUID) == (refused.SOPInstanceUID, ANNA.uid)
    assert stored.EncapsulatedDocument.count(b"/Subtype /Image") == 1
    actions = [each.action for each in clinic.audit.trail("report")][:4]
    assert actions == ["report sent", "sending a report", "report not sent", "sending a report"]
    user.type(patient_id="P2", birth_date="1961-03-04")
    user.answers = ["Correct the saved exam"]
    user.press("{Ctrl+S}")
    assert "The PACS has this exam's report" in seen(user.dialog)
    user.dialog.reject()
    user.more("Withdraw this exam…")
    assert "The PACS has this exam's report" in seen(user.dialog)
    user.dialog.reject()


def test_editing_the_id_unlinks_the_study_and_its_images(user, hospital):
    choose(user, "\n{Down}\n")
    user.press(FINDINGS + "{Ctrl+I}")
    pasted = QImage(40, 30, QImage.Format.Format_RGB32)
    pasted.fill(Qt.GlobalColor.red)
    QGuiApplication.clipboard().setImage(pasted)
    in_dialog(user, "\n")
    in_dialog(user, "{Ctrl+V}").reject()
    QGuiApplication.clipboard().clear()
    before = user.session.exam
    choose(user, "A1\n")
    assert len(ids(user)) == 2
    user.press("")
    retype(user.window, "patient_id", "P2")
    exam = user.session.exam
    assert not ids(user) and not study_of(exam)
    assert exam.patient.keys().isdisjoint(("patient_name", "birth_date", "accession"))
    assert "the study and the images of P1" in user.window.exam.definition.text()
    user.press("{Ctrl+Z}")
    assert user.session.exam == before and "taken" not in user.window.exam.definition.text()


def test_a_second_appointment_of_hers_is_asked_about_and_a_withdrawn_exam_ends(
    user, clinic, hospital
):
    second = replace(ANNA, uid="2.25.9", accession="A9", dicom_referrer="", indication="Pain")
    hospital.appointments.append(appointment(second))
    choose(user, "A1\n")
    user.press(FINDINGS)
    choose(user, "A9\n")  # and Cancel
    assert study_of(user.session.exam) == ANNA
    user.answers = ["Move it"]
    choose(user, "A9\n")
    patient = user.session.exam.patient
    assert patient["indication"] == "Pain" and "referrer" not in patient
    user.press("{Ctrl+S}")
    clinic.cases.withdraw(1, "another woman's findings")
    user.window.login.cases_changed.emit()
    choose(user, "A9\n")
    assert study_of(user.session.exam) == second and not any(user.session.exam.lesions)


def test_another_woman_never_takes_over_the_open_exam(user, hospital):
    choose(user, "A1\n")
    user.press(FINDINGS)
    choose(user, "ewa\n")  # and Cancel
    assert study_of(user.session.exam) == ANNA
    user.answers = ["Discard"]
    choose(user, "ewa\n")
    assert study_of(user.session.exam) == EWA and not any(user.session.exam.lesions)
    assert "pregnant" in user.window.exam.definition.text()


def test_examples_and_an_exam_that_no_longer_agrees_are_not_sent(user, hospital):
    user.window.open_example(next(iter(examples().values())))
    user.press("{Ctrl+Shift+P}")
    user.was_told("Only a patient's saved and signed report")
    choose(user, "A1\n")
    user.press(FINDINGS)
    user.type(birth_date="1962-03-04")
    user.press("{Ctrl+Shift+S}")
    user.fill("Ada Admin")
    user.press("{Ctrl+Shift+P}")
    user.was_told("Its date of birth is 1961-03-04, and this exam's is 1962-03-04")
    assert not hospital.stored and user.dialog is None


def test_a_list_that_broke_off_says_so(user, hospital):
    hospital.find = lambda _: iter([(0xFF00, appointment(ANNA)), (0xC000, None)])
    user.press("{Ctrl+W}")
    said = seen(in_dialog(user, ""))
    assert "The list is not whole" in said and "in all" not in said


def test_files_need_no_server_and_show_again_at_the_follow_up(user, monkeypatch, tmp_path):
    user.press("{Ctrl+W}")
    user.was_told("There is no worklist yet")
    earlier = replace(ANNA, date="2026-01-05")
    user.press("P1\nAnna\n1961-03-04\n" + FINDINGS)
    user.type(exam_date=earlier.date)
    user.press("{Ctrl+I}")
    for contents, cause in (
        ([png(), as_file(scan(EWA))], "another patient"),
        ([as_file(scan(ANNA))], "not the day of this exam"),
        ([png()] * 7, "at most 6"),
    ):
        attach_files(user, monkeypatch, tmp_path, *contents)
        assert cause in user.dialog.notice.text() and not ids(user)
    user.answers = ["Link and attach"]
    attach_files(user, monkeypatch, tmp_path, png(), png(), as_file(scan(earlier)))
    user.dialog.today.list.setCurrentRow(0)
    in_dialog(user, "{Del}").reject()
    assert len(ids(user)) == 2 and study_of(user.session.exam).uid == ANNA.uid
    user.press("{Ctrl+S}{Ctrl+P}")
    assert list(user.dialog.report().pictures) == ids(user)
    assert "not available" not in on_paper(user.qtbot, user.dialog)
    user.dialog.reject()
    user.press("{Ctrl+N}P1\n")
    retype(user.window, "postmenopausal", "ynnnlns")
    assert user.window.dicom.images.text() == "Images (earlier ones)"
    follow_up = user.session.exam
    retype(user.window, "patient_id", "P2{Ctrl+Z}")
    assert user.session.exam == follow_up
    retype(user.window, "patient_id", "P2")
    assert "patient_name" not in user.session.exam.patient
    user.press("{Ctrl+Z}{Ctrl+I}")
    dialog = in_dialog(user, "")
    assert (dialog.earlier.list.count(), dialog.today.list.count()) == (2, 0)
    assert "2026-01-05" in dialog.earlier.heading.text()


def test_an_administrator_tests_and_saves_the_servers(user, clinic):
    with Hospital([appointment(ANNA)]).serving() as server:
        user.choose("Worklist and PACS…")
        dialog = in_dialog(user, str(replace(server, title="WRONG")))
        user.click(dialog, "Test")
        user.settle()
        assert "does not answer to the title WRONG" in seen(dialog)
        dialog.worklist.setText(str(server))
        user.click(dialog, "Test")
        user.settle()
    assert "appointments today: 1" in seen(dialog) and clinic.pacs.servers() == Servers()
    user.click(dialog, "Save")
    assert clinic.pacs.servers() == Servers(server) and user.window.dicom.worklist.isVisible()
