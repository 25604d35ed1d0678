import pytest


@pytest.fixture(autouse=True)
def blank_figures(monkeypatch):
    """Drawing is the slowest part of a page, and the document view has a test of its own."""
    monkeypatch.setattr("ovarian_desktop.reports.drawing.render", lambda *_, **__: b"<svg/>")
