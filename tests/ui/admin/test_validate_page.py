from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from ovarian_desktop.locations import TRAINED_MODELS
from tests.research.studies.reading import records
from tests.ui.admin.researcher import Researcher, write_cases


def test_a_researcher_validates_without_training(window, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "ovarian_desktop.reports.drawing.render_each",
        lambda _, kinds, **__: dict.fromkeys(kinds, b""),
    )
    model = str(TRAINED_MODELS / "demo-ls-svm1-linear.ovmodel")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (model, ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    own = {"marker": lambda row: row["ca125"] + 1, "site": lambda row: f"Site {row['side']}"}
    researcher = Researcher(window)
    researcher.settle()
    researcher.open(write_cases(tmp_path / "cases.csv", 120, **own))
    researcher.onward()
    researcher.click(researcher.page.validate)
    page = researcher.page
    assert (researcher.step, page.write.isEnabled()) == ("Validate", False)

    for chosen in (page.models, page.columns, page.subgroups):
        researcher.click(chosen.add_button)
        QTest.keyClick(chosen.menu, Qt.Key.Key_Down)
        QTest.keyClick(chosen.menu, Qt.Key.Key_Return)
    marker, cut_off = page.columns.boxes["marker"], page.columns.cut_offs["marker"]
    QTest.keyClicks(cut_off, "high")
    researcher.onward()
    assert "cut-off of “marker” cannot be read" in researcher.bench.outcome.text()
    cut_off.selectAll()
    QTest.keyClicks(cut_off, "36")
    researcher.onward()
    scores = {row["Score"]: row for row in records(page.view.document, "scores")}
    assert scores["Column marker"]["Missed cancers"] == scores["CA 125 alone"]["Missed cancers"]
    assert "demonstration model" in next(iter(scores))
    assert records(page.view.document, "subgroups-1")[0]["Subgroup"] == "Site left"

    for _ in range(2):
        researcher.click(page.write)
    assert len(list(tmp_path.glob("validation-*/tables/equation-1.xlsx"))) == 2
    QTest.keyClick(marker, " ")
    assert (page.view.document, page.write.isEnabled()) == (None, False)
