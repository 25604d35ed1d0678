"""Step 1: the clinic's saved cases, a file, or both."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.research.training.cases import Source
from ovarian_desktop.ui.admin.import_preview import ImportPreview
from ovarian_desktop.ui.widgets.inputs import choice
from ovarian_desktop.ui.widgets.panels import column, row, scrolling
from ovarian_desktop.ui.widgets.text import button, label, tooltip

_CENTRES = {
    None: "Not stated",
    True: "An oncology centre",
    False: "Another centre",
}


class Chosen(NamedTuple):
    saved: bool
    file: Source | None
    oncology_centre: bool | None


class DataPage(QWidget):
    changed = Signal()

    def __init__(
        self, oncology_centre: bool | None, use: Callable[[Chosen], None], parent: QWidget
    ) -> None:
        # From the outside in, since Qt styles the preview again each time that it gains a parent.
        super().__init__(parent)
        self.setLayout(layout := column(scrolling(place := QWidget(), "The file")))
        self.preview = ImportPreview(place)
        place.setLayout(column(self.preview))
        self.saved = QCheckBox("Use the clinic's saved cases")
        self.saved.setToolTip(tooltip("Those that have a histology."))
        self.centre = choice(_CENTRES, oncology_centre)
        self.centre.setAccessibleName("Where the scans were done")
        self.centre.setToolTip(
            tooltip(
                "ADNEX needs this, for rows that do not say.", FIELDS["oncology_centre"].definition
            )
        )
        self.go = button("Next: explore", lambda: use(self._chosen()), "primary")
        foot = row(self.saved, None, label("Scanned at"), self.centre, self.go, spacing=12)
        layout.addLayout(foot)
        for signal in (self.preview.changed, self.saved.toggled, self.centre.currentIndexChanged):
            signal.connect(self._follow)
        self._follow()

    def _chosen(self) -> Chosen:
        imported, path = self.preview.imported, self.preview.path
        file = Source.of_file(path.name, imported) if imported and path else None
        return Chosen(self.saved.isChecked(), file, self.centre.currentData())

    def _follow(self) -> None:
        # A file with an open question must not be passed over for the saved cases alone.
        read = self.preview.imported is not None and self.preview.outcome.currentIndex() >= 0
        self.go.setEnabled(read if self.preview.path else self.saved.isChecked())
        self.changed.emit()
