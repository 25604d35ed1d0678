"""The manual's links and pictures, in the files and in the window."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt

from ovarian_desktop.locations import DOCS
from ovarian_desktop.ui.guide import PAGES, Guide, anchor

FILES = (DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md", *sorted(DOCS.glob("*.md")))


def links(file):
    found = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8"))
    return [(file.parent / path if path else file, heading) for path, heading in found]


def test_the_guide_and_the_readme_list_every_page():
    pages = set(DOCS.glob("*.md"))
    assert {DOCS / page for page in PAGES} == pages
    assert pages <= {target for target, _ in links(FILES[0])}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_link_leads_somewhere(file):
    for target, heading in links(file):
        assert target.is_file()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in map(anchor, headings)


def test_every_picture_is_used():
    used = {target for file in FILES for target, _ in links(file)}
    assert set((DOCS / "images").iterdir()) <= used


def test_a_click_on_a_link_opens_its_page_at_its_heading(qtbot):
    guide = Guide(None)
    qtbot.addWidget(guide)
    guide.show()
    page = guide.page
    assert page.find("its growth")
    inside = page.cursorRect().center() - QPoint(5, 0)
    qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=inside)
    assert PAGES[guide.contents.currentRow()] == "scores.md"
    assert page.cursorForPosition(QPoint(30, 12)).block().text() == "At a later scan"
