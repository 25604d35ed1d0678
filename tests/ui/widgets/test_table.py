from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ovarian_desktop.ui.widgets.table import TableView


def test_a_row_is_chosen_by_keyboard_and_new_rows_drop_the_choice(qtbot):
    qtbot.addWidget(table := TableView("Cases", ("ID", "Name")))
    table.show_rows([("1", "<b>EX</b>"), ("2", "")])
    table.show()
    table.setCurrentIndex(table.model().index(0, 0))
    with qtbot.waitSignal(table.selected_changed):
        QTest.keyClick(table, Qt.Key_Down)
    assert table.selected == 1
    assert table.model().index(0, 1).data(Qt.ToolTipRole) == "<p>&lt;b&gt;EX&lt;/b&gt;</p>"
    table.show_rows([("3", "")])
    assert table.selected is None
