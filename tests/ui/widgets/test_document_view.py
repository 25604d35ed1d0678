from PySide6.QtWidgets import QLabel

from ovarian_desktop.reports.charts import LineChart
from ovarian_desktop.reports.document import Document, Figure, Notice, Paragraph, Section, Table
from ovarian_desktop.ui import theme
from ovarian_desktop.ui.widgets import table
from ovarian_desktop.ui.widgets.document_view import DocumentView
from tests.ui.user import seen

BLOCKS = [
    Paragraph("<b>HE4</b>"),
    Table("counts", "Counts", ("Outcome", "Cases"), [("benign", "12")]),
    Figure("line", "A line", LineChart({"rise": ([0, 1], [0, 1])}, "x", "y")),
]


def test_a_document_is_shown_as_plain_text_and_redrawn_for_the_theme(qtbot):
    theme.apply(theme.LIGHT)
    qtbot.addWidget(view := DocumentView("Report"))
    view.show()
    view.show_document(Document("", "", [Notice("Simulated")], [Section("Results", BLOCKS)]))

    def paper():
        qtbot.waitUntil(lambda: not view.busy, timeout=30_000)
        (picture,) = (each for each in view.findChildren(QLabel) if each.accessibleName())
        return picture.pixmap().toImage().pixelColor(1, 1).lightness()

    assert paper() > 200
    assert {"Simulated", "<b>HE4</b>"} <= set(seen(view).splitlines())
    assert view.findChild(table.TableView).rows == [("benign", "12")]
    theme.apply(theme.DARK)
    qtbot.waitUntil(lambda: paper() < 60)
    theme.apply(theme.LIGHT)
