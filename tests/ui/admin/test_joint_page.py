"""Three data folders, from spreadsheets to an activated joint model: one by the window."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog
from typer.testing import CliRunner

from ovarian_desktop.cli import app
from ovarian_desktop.models.file import load_model
from ovarian_desktop.record.clinic import Clinic
from tests.research.joint.sites import at
from tests.research.studies.reading import records
from tests.ui.admin.researcher import Researcher, write_cases


def ovarian(home, *words):
    with at(home):
        result = CliRunner().invoke(
            app, list(map(str, words)), "pass phrase\n", catch_exceptions=False
        )
    assert result.exit_code == 0, result.output
    return result.stdout


def test_three_hospitals_train_and_activate_one_model(clinic, window, tmp_path, monkeypatch):
    sites = {"Ours": 1, "North": 2, "South": 3}
    sheets, summaries, checks = (
        {site: tmp_path / f"{site}{end}" for site in sites} for end in (".csv", ".json", "-2.json")
    )
    for site, seed in sites.items():
        write_cases(sheets[site], 100, seed, drop=["simulated"])

    def save(path):
        researcher.click(page.go)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        assert not path.exists()
        researcher.click(page.go)

    def receive(*paths):
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
        researcher.click(page.go)

    def open_page():
        researcher.open(sheets["Ours"])
        researcher.onward()
        researcher.go_to("Joint")
        return researcher.page

    window.login.admit(clinic)
    researcher = Researcher(window)
    page = open_page()
    QTest.keyClicks(page.site, "Ours")
    QTest.keyClicks(page.partners, "North, south")
    save(summaries["Ours"])
    assert records(page.view.document, "inputs")[0]["Input"] == "Age"
    for site in ("North", "South"):
        words = [sheets[site], "--site", site, "--output", summaries[site]]
        ovarian(tmp_path / site, "joint", "summarise", *words)
    receive(summaries["South"])
    assert "Awaited: the summary of North. Received: South." in page.status.text()
    receive(summaries["North"])
    save(checks["Ours"])

    for site in ("North", "South"):
        words = [sheets[site], *summaries.values(), "--output", checks[site]]
        assert "AUC 0." in ovarian(tmp_path / site, "joint", "check", *words)
    page = open_page()
    assert "Awaited: the check of North and South." in page.status.text(), "it remembers"
    receive(checks["North"], checks["South"])
    assert records(page.view.document, "centres-1")[3]["Centre"] == "All centres"
    researcher.click(page.go)
    assert "by a model of the other centres alone" in researcher.page.verdict.text()
    researcher.activate()

    model, report = tmp_path / "joint.ovmodel", tmp_path / "report.html"
    files = [*checks.values(), *summaries.values(), "--output", model, "--report", report]
    assert "passes the activation checks" in ovarian(tmp_path / "North", "joint", "fit", *files)
    assert "random-effects" in report.read_text(encoding="utf-8")
    assert window.session.models.risk.card.version == load_model(model).card.version
    with at(tmp_path / "North"), Clinic.create("admin", "pass phrase")[0]:
        pass
    words = [model, "--data", sheets["North"], "--user", "admin", "--password-stdin"]
    assert "Now in use: Joint hybrid" in ovarian(tmp_path / "North", "clinic", "activate", *words)
