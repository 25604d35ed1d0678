"""The exam's lesions, each named by its side, and the buttons that add and remove one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.ui.exam.draft import MOST_LESIONS
from ovarian_desktop.ui.theme import font
from ovarian_desktop.ui.widgets.panels import row
from ovarian_desktop.ui.widgets.text import button


class LesionBar(QWidget):
    chosen = Signal(int)
    adding = Signal()
    removing = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tabs: list[QPushButton] = []
        self.add = button("+ Add", self.adding.emit, "quiet")
        self.add.setAccessibleName("Add a lesion")
        self.add.setToolTip("Add a lesion (Ctrl+T)")
        self.remove = button("Remove", self.removing.emit, "quiet")
        self.remove.setAccessibleName("Remove this lesion")
        self._line = row(None, spacing=2)
        self.setLayout(self._line)
        self._place(self.add, 0)
        self._place(self.remove, 1)

    def _place(self, control: QPushButton, position: int) -> None:
        # Each has a key in the Exam menu, so none lengthens the way through the form.
        control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._line.insertWidget(position, control, alignment=Qt.AlignmentFlag.AlignBottom)

    def _add_tab(self) -> None:
        position = len(self.tabs)
        tab = button("", partial(self.chosen.emit, position))
        tab.setCheckable(True)
        tab.setFont(font(bold=True))
        tab.setToolTip(f"Ctrl+{position + 1}" if position < MOST_LESIONS else "")
        self._place(tab, position)
        self.tabs.append(tab)

    def show_lesions(self, lesions: Sequence[Findings], current: int | None, roomy: bool) -> None:
        """`lesions` leave out the ovaries that have none."""
        while len(self.tabs) < len(lesions):
            self._add_tab()
        for position, tab in enumerate(self.tabs):
            tab.setVisible(position < len(lesions))
            tab.setChecked(position == current)
        roomy = roomy and len(lesions) < 3
        for position, (tab, lesion) in enumerate(zip(self.tabs, lesions, strict=False)):
            side = str(lesion.values.get("side", "side?")).capitalize()
            name = f"Lesion {position + 1}" if roomy else position + 1
            wrong = "! " if position != current and lesion.problems else ""
            tab.setText(f"{wrong}{name} · {side}" if roomy else f"{wrong}{name} {side}")
            tab.setAccessibleName(f"Lesion {position + 1}, {side}")
        self.add.setText("+ Add" if lesions else "+ Add a lesion")
        self.add.setVisible(len(lesions) < MOST_LESIONS)
