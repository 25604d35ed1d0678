"""A lesion's key images beside those of its earlier scan, and the ways to attach one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QGuiApplication,
    QIcon,
    QImage,
    QKeySequence,
    QPainter,
    QPen,
    QPixmap,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QListWidgetItem, QWidget

from ovarian_desktop.exam.attachments import (
    MOST_IMAGES,
    KeyImage,
    images_of,
    study_of,
    with_images,
    with_study,
)
from ovarian_desktop.exam.exam import LESION_ID
from ovarian_desktop.exchange.dicom.identity import linked_study, require_belongs
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.advice_wording import lesion_name
from ovarian_desktop.reports.study_list import whose
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.widgets.inputs import choice
from ovarian_desktop.ui.widgets.messages import ask
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label, note
from ovarian_desktop.ui.widgets.worker import Worker, abandon_work
from ovarian_desktop.ui.wording import patient

if TYPE_CHECKING:
    from ovarian_desktop.exchange.dicom.pulling import Pulled

_LARGE, _SMALL = QSize(480, 360), QSize(144, 108)


def _scaled(jpeg: bytes, size: QSize) -> QImage:
    """At twice the size, for a dense screen. Any thread may do this."""
    keeping, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return QImage.fromData(jpeg).scaled(size * 2, keeping, smooth)


def _framed(pixmap: QPixmap, brush: QBrush) -> QPixmap:
    """The chosen image. Qt would tint it, which looks like Doppler."""
    framed = pixmap.copy()
    with QPainter(framed) as painter:
        painter.setPen(QPen(brush, 16))
        painter.drawRect(framed.rect())
    return framed


class Gallery(QWidget):
    def __init__(self, name: str, size: QSize) -> None:
        super().__init__()
        self._size = size
        self.heading, self.list = label(name, "heading"), QListWidget()
        self.list.setAccessibleName(name)
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setIconSize(size)
        self.list.setSpacing(3)
        self.setLayout(column(self.heading, self.list, spacing=4))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """No image is cut off: they shrink until one, or three side by side, fit."""
        across = 3 if self.width() > 1.5 * self._size.width() else 1
        room = QSize((self.list.width() - 24) // across - 14, self.list.height() - 36)
        fitting = self._size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        self.list.setIconSize(fitting.boundedTo(self._size))

    def show_pictures(self, pictures: Sequence[QImage | None]) -> None:
        self.list.clear()
        for number, picture in enumerate(pictures, 1):
            item = QListWidgetItem(f"{number}" if picture else f"{number}: no longer in the record")
            if picture:
                icon = QIcon(pixmap := QPixmap.fromImage(picture))
                icon.addPixmap(_framed(pixmap, self.palette().link()), QIcon.Mode.Selected)
                item.setIcon(icon)
            self.list.addItem(item)


class KeyImagesDialog(QDialog):
    def __init__(self, window: QWidget, clinic: Clinic, open_exam: OpenExam) -> None:
        super().__init__(window)
        self._clinic, self._open_exam, self._session = clinic, open_exam, open_exam.session
        session, self._pacs = self._session, clinic.pacs.servers().pacs
        self._pulled: list[KeyImage] = []
        self._pictures: dict[str, QImage] = {}
        self._attached: dict[KeyImage, str] = {}
        self.setWindowTitle("Key images")
        self.worker, self._reader, self._puller = Worker(self), Worker(self), Worker(self)
        described = [at for at, each in enumerate(session.exam.lesions) if each]
        names = {at: lesion_name(session.assessment, at) for at in described}
        self.lesion = choice(names, session.lesion if session.lesion in names else described[0])
        self.lesion.setAccessibleName("Lesion")
        self.earlier, self.today = Gallery("Earlier scan", _LARGE), Gallery("This exam", _LARGE)
        self.study = Gallery("Her study in the PACS: Enter or a double click attaches", _SMALL)
        self.study.list.setWrapping(False)
        self.study.list.setFixedHeight(_SMALL.height() + 50)
        self.study.hide()
        self.notice = NoticeLabel()
        self.file = button("From a &file…", self._from_files)
        self.paste = button("&Paste", self._paste)
        self.pull = button("From the P&ACS", self._pull)
        self.remove = button("&Remove", self._remove)
        self.pull.setHidden(self._pacs is None)
        hint = note("A PNG, a JPEG or a pasted image has no ID to check: read the name on it.")
        ways = (self.pull, self.file, self.paste, self.remove)
        layout = column(
            row(label(patient(session.exam), "title"), None, self.lesion),
            row(self.earlier, self.today),
            self.study,
            self.notice,
            ProgressRow(self._puller),
            row(*ways, hint, button("Close", self.reject)),
            margin=12,
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(1070, 700)
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste.click)
        QShortcut(QKeySequence.StandardKey.Delete, self, self.remove.click)
        for way in (*ways, self.lesion):
            self.worker.busy_changed.connect(way.setDisabled)
        self.lesion.currentIndexChanged.connect(self._refresh)
        self.study.list.activated.connect(lambda index: self._attach([self._pulled[index.row()]]))
        self.finished.connect(lambda: abandon_work(self))
        session.replaced.connect(self.reject)
        self._refresh()
        if self._pacs and study_of(session.exam) and not open_exam.case:
            self._pull()

    @property
    def _ids(self) -> list[str]:
        return images_of(self._session.exam.lesions[self.lesion.currentData()])

    def _refresh(self) -> None:
        lesion = self._session.exam.lesions[self.lesion.currentData()]
        scans = self._session.history.get(lesion.get(LESION_ID, ""), [])
        last = next((scan for scan in reversed(scans) if images_of(scan.texts)), None)
        earlier, today = images_of(last.texts) if last else [], self._ids
        self.earlier.setHidden(last is None)
        self.earlier.heading.setText(f"The same lesion on {last.date}" if last else "")
        self.today.heading.setText(f"This exam: {len(today)} of at most {MOST_IMAGES}")
        unread, read = {*earlier, *today} - self._pictures.keys(), self._clinic.images.read

        def show(pictures: Mapping[str, QImage]) -> None:
            self._pictures |= pictures
            for gallery, ids in ((self.earlier, earlier), (self.today, today)):
                gallery.show_pictures(list(map(self._pictures.get, ids)))
            if pictures.keys() & today[-1:] and len(pictures) == 1:  # The one just attached.
                self.today.list.scrollToBottom()

        self.earlier.list.clear()
        self.today.list.clear()
        self._reader.start(
            lambda _: {id: _scaled(image, _LARGE) for id, image in read(unread).items()}, show
        )

    def _refused(self, refusal: Refusal) -> None:
        self.notice.say(str(refusal), "danger")

    def _has_room_for(self, count: int) -> bool:
        room = len(self._ids) + count <= MOST_IMAGES
        self.notice.say("" if room else f"A lesion takes at most {MOST_IMAGES} images.", "danger")
        return room

    def _from_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, "Attach DICOM, PNG or JPEG images")
        self._read(names)

    def _read(self, names: Sequence[str]) -> None:
        def work(progress: Progress) -> list[KeyImage]:
            from ovarian_desktop.exchange.dicom.images import read_image

            return [read_image(Path(name)) for name in names]

        self._decode(len(names), work)

    def _paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        # A copied file comes first: only it says whose it is.
        urls = data.urls() if (data := clipboard.mimeData()) else []
        if files := [url.toLocalFile() for url in urls if url.isLocalFile()]:
            self._read(files)
        elif (pasted := clipboard.image()).isNull():
            self.notice.say("The clipboard holds no image.", "danger")
        else:
            self._decode(1, lambda _: [_from_pasted(pasted)])

    def _decode(self, count: int, work: Callable[[Progress], list[KeyImage]]) -> None:
        if count and self._has_room_for(count):
            self.worker.start(work, self._attach, self._refused)

    def _pull(self) -> None:
        exam, server = self._session.exam, self._pacs

        def work(progress: Progress) -> tuple[Pulled, list[QImage]]:
            from ovarian_desktop.exchange.dicom.pulling import pull

            assert server
            pulled = pull(server, linked_study(exam), progress)
            return pulled, [_scaled(each.jpeg, _SMALL) for each in pulled.found]

        self.notice.say("")
        self._puller.start(work, lambda result: self._offer(*result), self._refused)

    def _offer(self, pulled: Pulled, thumbnails: Sequence[QImage]) -> None:
        self._pulled = pulled.found
        self.study.show_pictures(thumbnails)
        self.study.setVisible(bool(thumbnails))
        self.study.list.setCurrentRow(0)
        self.study.list.setFocus()
        if pulled.problems:
            self.notice.say(f"These are not all of her images. {pulled.problems[0]}", "danger")
        elif not thumbnails:
            self.notice.say("Her study has no images yet.", "caution")

    def _attach(self, images: Sequence[KeyImage]) -> None:
        """All of them or none. The first DICOM file links an exam that has no study."""
        images = [each for each in images if self._attached.get(each) not in self._ids]
        if self.worker.busy or not images or not self._has_room_for(len(images)):
            return
        exam, draft, at = self._session.exam, self._open_exam.draft, self.lesion.currentData()
        try:
            for study in filter(None, (image.study for image in images)):
                require_belongs(exam, study, "The image")
                if not study_of(exam):
                    question = f"The image is of {whose(study)}. Link this exam to its study?"
                    if not ask(self, question, "Link and attach"):
                        return
                    exam = with_study(exam, study)
        except Refusal as refusal:
            self._refused(refusal)
            return

        def attached(ids: list[str]) -> None:
            self._attached.update(zip(images, ids, strict=True))
            self._session.edit(with_images(exam, at, [*self._ids, *ids]))
            self._refresh()

        add = self._clinic.images.add
        self.worker.start(lambda _: [add(i, exam, draft) for i in images], attached, self._refused)

    def _remove(self) -> None:
        ids, chosen = self._ids, self.today.list.selectedIndexes()
        self.notice.say("" if chosen else "Choose one of this exam's images first.", "caution")
        if chosen:
            del ids[chosen[0].row()]
            self._session.edit(with_images(self._session.exam, self.lesion.currentData(), ids))
            self._refresh()


def _from_pasted(pasted: QImage) -> KeyImage:
    from ovarian_desktop.exchange.dicom.images import image_from, require_pixels

    name, buffer = "The pasted image", QBuffer()
    require_pixels(pasted.width(), pasted.height(), name)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pasted.save(buffer, "PNG", 90)  # type: ignore[call-overload]
    return image_from(bytes(buffer.data().data()), name)
