"""Choosing the logo that heads the clinic's reports."""

from base64 import b64decode, b64encode
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter, QPixmap
from PySide6.QtWidgets import QFileDialog, QWidget

from ovarian_desktop.assessment.settings import LARGEST_LOGO
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.widgets.messages import showing_refusals
from ovarian_desktop.ui.widgets.panels import row
from ovarian_desktop.ui.widgets.text import button, label

_LARGEST_FILE_MB, _MOST_MEGAPIXELS = 10, 40
_KEPT = QSize(840, 252)
"""Nearly 400 dots per inch on the page."""
_FIT = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation


def read_logo(path: Path) -> bytes:
    """The picture on white, at no more than the size that a report needs."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    size = reader.size()
    if reader.device().size() > _LARGEST_FILE_MB * 1e6 or (
        size.width() * size.height() > _MOST_MEGAPIXELS * 1e6
    ):
        raise Refusal(
            f"{path.name} is too large: a logo may have {_LARGEST_FILE_MB} MB "
            f"and {_MOST_MEGAPIXELS} million pixels."
        )
    if reader.format() == b"svg":
        reader.setScaledSize(size.scaled(_KEPT, _FIT[0]))
    if (image := reader.read()).isNull():
        raise Refusal(f"{path.name} cannot be read as a picture. Choose a PNG, JPEG or SVG file.")
    if image.size().boundedTo(_KEPT) != image.size():
        image = image.scaled(_KEPT, *_FIT)
    flat = QImage(image.size(), QImage.Format.Format_RGB888)
    flat.fill(Qt.GlobalColor.white)
    with QPainter(flat) as painter:
        painter.drawImage(flat.rect(), image)
    lossless = _encoded(flat, "PNG")
    return lossless if len(lossless) <= LARGEST_LOGO else _encoded(flat, "JPEG")


def _encoded(image: QImage, kind: str) -> bytes:
    buffer = QBuffer()
    QPixmap(image).save(buffer, kind)
    return bytes(buffer.data().data())


class LogoChooser(QWidget):
    def __init__(self, logo: str) -> None:
        super().__init__()
        self.picture = label(role="muted")
        self.picture.setAccessibleName("Logo")
        self.choose = button("Choose a &logo…", self._choose)
        self.remove = button("Remove the logo", lambda: self._show(""), "quiet")
        self.setLayout(row(self.picture, self.choose, self.remove, None))
        self._show(logo)

    def _choose(self) -> None:
        kinds = "Pictures (*.png *.jpg *.jpeg *.svg *.bmp *.gif)"
        if chosen := QFileDialog.getOpenFileName(self, "Choose a logo", str(Path.home()), kinds)[0]:
            with showing_refusals(self):
                self._show(b64encode(read_logo(Path(chosen))).decode())

    def _show(self, logo: str) -> None:
        self.logo = logo
        """As the settings keep it."""
        self.remove.setEnabled(bool(logo))
        if (image := QImage.fromData(b64decode(logo))).isNull():
            self.picture.setText("No logo")
        else:
            picture = QPixmap(image.scaled(_KEPT / 6 * self.devicePixelRatio(), *_FIT))
            picture.setDevicePixelRatio(self.devicePixelRatio())
            self.picture.setPixmap(picture)
