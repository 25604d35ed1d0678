import base64
import csv
from html.parser import HTMLParser

import pytest

from ovarian_desktop.progress import Cancelled
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.charts import LineChart
from ovarian_desktop.reports.document import Document, Figure, Notice, Paragraph, Section, Table
from ovarian_desktop.reports.publishing import write_folder, write_report

TEXT = '"><script src="x">{{ 7 * 7 }} & ± σ'
BLOCKS = [
    Paragraph(TEXT),
    Notice(TEXT),
    Table("counts", TEXT, [TEXT, "n"], [["=1+1", "2 ± 1"], [TEXT, "3"]], TEXT),
    Figure("line", TEXT, LineChart({"a": ([1, 2], [1, 2])}, "x", "y"), TEXT),
]
DOCUMENT = Document(TEXT, TEXT, [Notice(TEXT)], [Section(TEXT, BLOCKS)], "Simulated patients")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


def test_the_page_is_self_contained_and_its_text_stays_text(tmp_path):
    write_report(DOCUMENT, tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert sum(text.endswith(TEXT) for text in page.texts) == 14
    ((tag, image),) = [(tag, attributes) for tag, attributes in page.tags if "src" in attributes]
    assert (tag, image["alt"]) == ("img", TEXT)
    assert b"Simulated patients" in base64.b64decode(image["src"].partition("base64,")[2])
    assert all(attributes.get("href", "#").startswith("#") for _, attributes in page.tags)


def test_the_folder_holds_every_table_and_figure(tmp_path):
    report = write_folder(DOCUMENT, tmp_path / "new" / "study")
    files = {path.relative_to(report.parent).as_posix() for path in report.parent.rglob("*.*")}
    figures = {f"figures/line.{kind}" for kind in ("svg", "pdf", "png")}
    assert files == {"report.html", "tables/counts.csv", "tables/counts.xlsx", *figures}
    with (report.parent / "tables/counts.csv").open(encoding="utf-8-sig", newline="") as file:
        header, first, _ = csv.reader(file)
    assert header == [TEXT, "n", "Data"]
    assert first == ["'=1+1", "2 ± 1", "Simulated patients"]


def test_a_second_run_removes_the_first_ones_files_and_no_others(tmp_path):
    write_folder(DOCUMENT, tmp_path)
    (tmp_path / "tables/mine.csv").write_bytes(b"mine")
    write_folder(Document("", "", [], []), tmp_path)
    assert {path.name for path in tmp_path.rglob("*.*")} == {"report.html", "mine.csv"}


def test_cancelling_writes_nothing(tmp_path):
    def cancel(done, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        write_folder(DOCUMENT, tmp_path / "study", cancel)
    assert not (tmp_path / "study").exists()


def test_a_file_in_the_folders_place_is_refused_and_kept(tmp_path):
    (taken := tmp_path / "study").write_bytes(b"mine")
    with pytest.raises(Refusal, match="could not be made"):
        write_folder(Document("", "", [], []), taken)
    assert taken.read_bytes() == b"mine"
