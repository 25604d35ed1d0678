"""The commands and buttons for the worklist, key images and the PACS. Dialogs load when opened."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu

from ovarian_desktop.exam.attachments import all_images, images_of, study_of
from ovarian_desktop.exam.exam import LESION_ID
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui import menus
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.exam.screen import ExamScreen
from ovarian_desktop.ui.widgets.messages import present, showing_refusals
from ovarian_desktop.ui.widgets.text import button

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic


class DicomCommands(QObject):
    def __init__(self, login: Login, saving: Saving, screen: ExamScreen) -> None:
        super().__init__(login)
        self._login, self._saving, self._screen = login, saving, screen
        self._window, self._session = login.window, saving.open_exam.session
        self.worklist = button("Worklist", self.open_worklist)
        self.images = button("Images", self.open_images)
        self.unsent = button("", self.open_unsent, "quiet")
        self.unsent.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.worklist.hide()
        self.unsent.hide()
        self._before = self._session.exam
        self._session.edited.connect(self._say_what_left)
        self._session.assessed.connect(self._follow)
        login.changed.connect(self._look_up)
        login.cases_changed.connect(self._look_up)

    def add_to(self, menu: QMenu) -> None:
        menus.add(menu, "&Worklist…", "Ctrl+W", self.open_worklist)
        menus.add(menu, "Key &images…", "Ctrl+I", self.open_images)

    def open_worklist(self) -> None:
        def show(clinic: Clinic) -> None:
            from ovarian_desktop.ui.dicom.worklist import WorklistDialog

            with showing_refusals(self._window):
                present(
                    WorklistDialog(clinic.pacs.servers(), self._saving, self._screen), modal=True
                )

        self._login.with_user(show)

    def open_images(self) -> None:
        def show(clinic: Clinic) -> None:
            from ovarian_desktop.ui.dicom.key_images import KeyImagesDialog

            with showing_refusals(self._window):
                present(KeyImagesDialog(self._window, clinic, self._saving.open_exam), modal=True)

        self._saving.open_exam.wanted.emit()
        with showing_refusals(self._window):
            if self._session.is_example:
                raise Refusal("An example is no patient, so it takes no images. Start a new exam.")
            if not any(self._session.exam.lesions):
                raise Refusal("An image belongs to a lesion or an ovary. Say first what you see.")
            self._login.with_user(show)

    def open_unsent(self) -> None:
        from ovarian_desktop.ui.dicom.sending import UnsentDialog

        self._login.with_user(lambda clinic: present(UnsentDialog(self._login, clinic), modal=True))

    def open_settings(self) -> None:
        def show(clinic: Clinic) -> None:
            from ovarian_desktop.ui.dicom.settings import ServersDialog

            present(ServersDialog(self._window, clinic, self._look_up), modal=True)

        self._login.with_administrator(show)

    def _say_what_left(self) -> None:
        before, now = self._before, self._session.exam
        old, new = before.patient_id, now.patient_id
        parts = {"the study": study_of, "the images": all_images}
        left = " and ".join(name for name, of in parts.items() if of(before) and not of(now))
        if left and old != new:
            said = f"! Changing the ID has taken {left} of {old} off this exam. Ctrl+Z undoes it."
            self._screen.announce(said, "caution")
        elif old != new and any(of(now) and not of(before) for of in parts.values()):
            self._screen.announce(f"✓ The exam is that of {new}.", "good")

    def _follow(self) -> None:
        self._before = self._session.exam
        lesions, history = self._session.exam.lesions, self._session.history
        scans = (history.get(each.get(LESION_ID, ""), ()) for each in lesions)
        today = len(all_images(self._before))
        earlier = any(images_of(scan.texts) for own in scans for scan in own)
        counts = ", ".join(filter(None, (str(today or ""), "earlier ones" if earlier else "")))
        self.images.setText(f"Images ({counts})" if counts else "Images")

    def _look_up(self) -> None:
        listing, count = False, 0
        if clinic := self._login.clinic:
            with suppress(Refusal):  # these are hints; a fault shows in the draft or the save
                servers, count = clinic.pacs.servers(), len(clinic.pacs.unsent())
                listing = bool(servers.worklist or servers.pacs)
        self.worklist.setVisible(listing)
        self.unsent.setText(f"⚠ {count} not sent…")
        self.unsent.setVisible(count > 0)
